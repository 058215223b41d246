//! What an Insights archive says of operators. It has no CSVs, so this is reported and not diagnosed.

use serde_json::Value;

use crate::model::Skipped;
use crate::model::text::mask;
use crate::source::document;

/// The operators of `config/olm_operators.json` whose last condition is not Succeeded.
pub fn unhealthy_operators(file: &[u8]) -> Vec<Skipped> {
    let documents = document::values(file).unwrap_or_default();
    let operators = documents.iter().filter_map(Value::as_array).flatten();
    let gap = |operator: &Value| {
        let last = operator["csv_conditions"].as_array()?.last()?;
        let field = |name| last[name].as_str().unwrap_or_default();
        let (phase, reason, message) = (field("phase"), field("reason"), field("message"));
        let why = format!(
            "its CSV is {phase} ({reason}: {message}), and an Insights archive holds too little to say why"
        );
        let what = format!("operator {}", operator["name"].as_str()?);
        (phase != "Succeeded").then(|| Skipped::new(what, mask(why)))
    };
    operators.filter_map(gap).collect()
}
