//! The names, labels and annotations that the API server takes.

use super::schema::SchemaCheck;
use super::template::is_templated;
use crate::model::Kind;
use crate::pattern;
use crate::source::document::{Data, Node};

impl SchemaCheck<'_> {
    /// The rules of apimachinery's `ValidateObjectMeta`.
    pub(super) fn check_names(&mut self, kind: Kind, metadata: &Node) {
        if let (None, Some(prefix)) = (metadata.field("name"), metadata.field("generateName")) {
            let what = "it has generateName and no name, which `kubectl apply` refuses";
            self.note(prefix, what.into(), "Give it a name.".into());
        }
        for (field, is_label) in [("name", kind == Kind::Namespace), ("namespace", true)] {
            let Some(node @ Node { data: Data::Text(name), .. }) = metadata.field(field) else {
                continue;
            };
            let (longest, signs) = if is_label { (63, "-") } else { (253, "- or .") };
            let is_valid =
                name.len() <= longest && is_dns_name(name) && !(is_label && name.contains('.'));
            let is_ignored =
                field == "namespace" && (name.is_empty() || !kind.endpoint().namespaced);
            if !is_valid && !is_ignored && !is_templated(name) {
                let remedy = format!(
                    "Use up to {longest} lower-case letters and digits, with {signs} between them."
                );
                self.note(node, format!("metadata.{field} cannot be {name:?}"), remedy);
            }
        }
        let is_word = |text: &str| {
            text.len() <= 63 && pattern!(r"^[[:alnum:]]([[:word:].-]*[[:alnum:]])?$").is_match(text)
        };
        for field in ["labels", "annotations"] {
            for (key, value) in metadata.field(field).map(Node::fields).unwrap_or_default() {
                let (prefix, name) = key.split_once('/').unwrap_or(("a", key));
                let prefix = if field == "labels" { prefix.into() } else { prefix.to_lowercase() };
                let text = if field == "labels" { value.as_text() } else { "" };
                let what = match () {
                    () if is_templated(key) => continue,
                    () if !is_dns_name(&prefix) || !is_word(name) => format!("the key {key:?}"),
                    () if text.is_empty() || is_word(text) || is_templated(text) => continue,
                    () => format!("that value for {key}"),
                };
                let remedy = "Use up to 63 letters and digits, with -, _ or . between them.";
                self.note(value, format!("metadata.{field} cannot have {what}"), remedy.into());
            }
        }
    }
}

fn is_dns_name(name: &str) -> bool {
    name.split('.').all(|part| pattern!("^[a-z0-9]([a-z0-9-]*[a-z0-9])?$").is_match(part))
}
