//! Reads the output of `kubectl describe` back into objects.
//!
//! Custom resources are printed by kubectl's `printUnstructuredContent`, and pods by `describePod`.

mod events;
mod labeled;
mod pod;
mod resource;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::{QuotedLines, ends_output};
use crate::model::{AnyObject, Kind, Unreadable};
use labeled::Labeled;

/// A value that spans lines continues in the first column, so only known labels count there.
const RESOURCE_LABELS: [&str; 10] = [
    "Name",
    "Namespace",
    "Labels",
    "Annotations",
    "API Version",
    "Kind",
    "Metadata",
    "Spec",
    "Status",
    "Events",
];

/// An object and its events.
#[derive(Default)]
pub struct Description {
    pub objects: Vec<Result<AnyObject, Unreadable>>,
    /// The earliest time at which it can have been printed.
    pub time: Option<Timestamp>,
}

pub(super) fn starts_at(lines: QuotedLines) -> bool {
    let mut labels = lines.map(|(line, _)| line.and_then(top_label));
    labels.next() == Some(Some("Name"))
        && matches!(labels.next(), Some(Some("Namespace" | "Labels")))
}

/// It reaches to the end of its last section. Fences and prompts before that are part of a value:
/// the description of a CSV is Markdown.
pub(super) fn length(mut lines: QuotedLines) -> usize {
    let (mut length, mut seen) = (0, 0);
    let (mut is_in_section, mut is_after_output) = (true, false);
    let mut labels = Vec::new();
    while seen == 0 || !starts_at(lines) {
        let Some((Some(line), size)) = lines.next() else { break };
        seen += size;
        let is_section =
            matches!(line.trim_end(), "Status:" | "Events:") || line.contains("<none>");
        match top_label(line).filter(|label| !labels.contains(label)) {
            Some(label) if is_section || !is_after_output => {
                labels.push(label);
                is_in_section = true;
            }
            _ if line.is_empty() || line.starts_with(' ') => {}
            _ if labels.last() == Some(&"Events") => break,
            _ => {
                is_in_section = false;
                is_after_output |= ends_output(line);
            }
        }
        if is_in_section {
            length = seen;
        }
    }
    length
}

fn top_label(line: &str) -> Option<&str> {
    let (label, _) = labeled::split(line)?;
    (RESOURCE_LABELS.contains(&label) || pod::LABELS.contains(&label)).then_some(label)
}

/// The description of a kind that is not read gives no objects.
pub fn parse(text: &str) -> Description {
    let lines: Vec<&str> = text.lines().collect();
    let mut top = labeled::at_indent(&lines, 0, |label| RESOURCE_LABELS.contains(&label));
    let has_line = |start| lines.iter().any(|line| line.starts_with(start));
    let kind = match Kind::identify(value(&top, "API Version"), value(&top, "Kind")) {
        Some(kind) => kind,
        None if has_line("Node:") && has_line("Containers:") => Kind::Pod,
        None => return Description::default(),
    };
    if kind == Kind::Pod {
        top = labeled::at_indent(&lines, 0, |label| {
            RESOURCE_LABELS.contains(&label) || pod::LABELS.contains(&label)
        });
    }
    let metadata = metadata(&top);
    let events = events::parse(find(&top, "Events"));
    let (object, created, newest) = match kind {
        Kind::Pod => pod::read(&top, metadata.clone(), &events),
        _ => resource::read(kind, &top, &metadata, &lines),
    };
    let oldest_event = events.iter().filter_map(|event| event.first_age).max();
    let by_events = created.zip(oldest_event).and_then(|(time, age)| time.checked_add(age).ok());
    let time = newest.max(by_events);
    let events = events.iter().enumerate().map(|(index, event)| {
        AnyObject::parse(Kind::Event, event.to_json(index, kind, &metadata, time))
    });
    let events = events.filter(|_| kind.endpoint().namespaced);
    Description { objects: std::iter::once(object).chain(events).collect(), time }
}

fn find<'a>(entries: &[Labeled<'a>], label: &str) -> Option<Labeled<'a>> {
    entries.iter().find(|entry| entry.label == label).copied()
}

fn value<'a>(entries: &[Labeled<'a>], label: &str) -> &'a str {
    find(entries, label).map_or("", |entry| entry.value)
}

/// The part of `metadata` that every description starts with.
fn metadata(top: &[Labeled]) -> Value {
    json!({
        "name": value(top, "Name"),
        "namespace": value(top, "Namespace"),
        "labels": labels(find(top, "Labels")),
        "annotations": find(top, "Annotations").map(annotations),
    })
}

fn labels(entry: Option<Labeled>) -> Value {
    let pairs = entry.iter().flat_map(Labeled::lines).filter_map(|line| line.split_once('='));
    Value::Object(pairs.map(|(key, value)| (key.into(), value.into())).collect())
}

/// kubectl puts a long value below its key, and cuts it off with `...`. Such a value is left out.
fn annotations(entry: Labeled) -> Value {
    let key_indent = entry.below.iter().map(|line| labeled::indent(line)).min();
    let mut pairs: Vec<(&str, String)> = Vec::new();
    for (index, line) in std::iter::once(&entry.value).chain(entry.below).enumerate() {
        let is_value = index > 0
            && (Some(labeled::indent(line)) > key_indent || line.trim().starts_with(['{', '[']));
        match (labeled::split(line.trim()).filter(|_| !is_value), pairs.last_mut()) {
            (Some((key, value)), _) => pairs.push((key, value.into())),
            (None, Some((_, value))) => value.push_str(line.trim()),
            (None, None) => {}
        }
    }
    pairs.into_iter().filter(|(_, value)| !value.ends_with("...")).collect()
}
