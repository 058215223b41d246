//! Values that a tool fills in, and the parameters of an OpenShift Template.

use std::collections::BTreeMap;

use super::schema::child;
use crate::pattern;
use crate::source::document::{Data, Dialect, Node, json};

/// Fields whose value decides nothing that is predicted.
const INCIDENTAL: [&str; 10] = [
    "metadata.annotations",
    "metadata.labels",
    "spec.config",
    "spec.description",
    "spec.displayName",
    "spec.icon",
    "spec.image",
    "spec.publisher",
    "spec.source.image.ref",
    "status",
];

/// By the marks of Go templates, Jinja, envsubst, Flux and kustomize's variables.
pub fn is_templated(text: &str) -> bool {
    pattern!(r"\{\{|\{%|\$[{(A-Za-z_]").is_match(text)
}

/// The paths of the templated fields: those that decide what OLM does, and the others.
pub fn templated_fields(object: &Node) -> (Vec<String>, Vec<String>) {
    fn collect(node: &Node, path: &str, found: &mut Vec<String>) {
        match &node.data {
            Data::Text(text) if is_templated(text) => found.push(path.into()),
            Data::List(items) => items.iter().for_each(|item| collect(item, path, found)),
            _ => node.fields().iter().for_each(|(key, one)| collect(one, &child(path, key), found)),
        }
    }
    let mut found = Vec::new();
    collect(object, "", &mut found);
    found.dedup();
    found.into_iter().partition(|path| !INCIDENTAL.iter().any(|start| path.starts_with(start)))
}

/// The objects of a Template, with its defaults. A parameter without one stays as it is written.
pub fn process<'a>(template: &Node<'a>) -> Vec<Node<'a>> {
    let default = |parameter: &Node| {
        let value = match &parameter.field("value")?.data {
            Data::Text(text) if !text.is_empty() => text.to_string(),
            Data::Number(_, spelling) | Data::Bool(_, spelling) => spelling.to_string(),
            _ => return None,
        };
        Some((parameter.text("name").to_owned(), value))
    };
    let defaults = template.list("parameters").iter().filter_map(default).collect();
    let mut objects = template.list("objects").to_vec();
    objects.iter_mut().for_each(|object| substitute(object, &defaults));
    objects
}

fn substitute(node: &mut Node, defaults: &BTreeMap<String, String>) {
    // Longer than any name, and short enough that a small file cannot fill the memory.
    const LONGEST: usize = 1024;
    match &mut node.data {
        Data::List(items) => items.iter_mut().for_each(|item| substitute(item, defaults)),
        Data::Object(fields) => fields.iter_mut().for_each(|(_, one)| substitute(one, defaults)),
        Data::Text(text) if text.len() <= LONGEST => {
            let default = |name: &str| defaults.get(name).filter(|value| value.len() <= LONGEST);
            if let Some([name]) = pattern!(r"^\$\{\{(\w+)\}\}$").groups(text) {
                // A list of further references would grow with each Template within this one.
                if let Some(value) = default(name).filter(|value| !value.contains("${")) {
                    node.data = typed(value, node.line);
                }
                return;
            }
            let (mut filled, mut rest) = (String::new(), &**text);
            for [reference, name] in pattern!(r"(\$\{(\w+)\})").all_groups(text) {
                let Some((before, after)) = rest.split_once(reference) else { break };
                filled.extend([before, default(name).map_or(reference, String::as_str)]);
                rest = after;
            }
            let filled = filled + rest;
            if filled.len() <= LONGEST {
                *text = filled.into();
            }
        }
        _ => {}
    }
}

/// `${{NAME}}` is replaced by JSON, or by text if the value is none.
fn typed(value: &str, line: u32) -> Data<'static> {
    // The parser needs to see where a number ends.
    match json::parse(format!("{value} ").as_bytes(), line, Dialect::General) {
        Ok((node, length)) if length >= value.trim_end().len() => node.into_owned().data,
        _ => Data::Text(value.to_owned().into()),
    }
}
