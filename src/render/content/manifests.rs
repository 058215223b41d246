//! The manifests that install a package, as a YAML stream.

use anyhow::Result;

use crate::model::Action;
use crate::model::text::printable;
use crate::repair::procedure::Installation;

pub fn manifests(plan: &Installation) -> Result<String> {
    let watching = plan.new_group.as_ref().map(|targets| format!(", watching {targets}"));
    let summary = format!("Installs {}{}.", plan.bundle.csv, watching.unwrap_or_default());
    // U+FFFE and U+FFFF are no control characters, yet YAML forbids them.
    let comment = |text: &String| printable(text).replace(['\u{fffe}', '\u{ffff}'], "");
    let comments: String = (std::iter::once(&summary).chain(&plan.remarks))
        .map(|text| textwrap::indent(&textwrap::fill(&comment(text), 78), "# ") + "\n")
        .collect();
    let documents = plan.actions().into_iter().filter_map(|action| match action {
        Action::Create { manifest, .. } => Some(serde_saphyr::to_string(&manifest)),
        _ => None,
    });
    Ok(comments + &documents.collect::<Result<Vec<_>, _>>()?.join("---\n"))
}
