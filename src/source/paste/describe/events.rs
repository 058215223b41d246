//! The table of events that ends a description.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::labeled::Labeled;
use crate::model::Kind;
use crate::pattern;

pub struct EventRow<'a> {
    level: &'a str,
    pub reason: &'a str,
    last_age: Option<SignedDuration>,
    /// How long ago it happened for the first time.
    pub first_age: Option<SignedDuration>,
    pub message: &'a str,
}

pub fn parse(table: Option<Labeled<'_>>) -> Vec<EventRow<'_>> {
    // The source may be empty. It is one word, or in old releases two with a comma.
    let row = pattern!(
        r"^(Normal|Warning)\s+(\S+)\s+(\S+)((?: \(x\d+ over \S+\))?)\s+(?:\S+(?:, \S+)?\s\s+)?(.*)"
    );
    let rows = table.iter().flat_map(Labeled::lines).filter_map(|line| row.groups(line));
    rows.map(|[level, reason, last, repeats, message]| {
        let first = repeats.trim_end_matches(')').rsplit_once(' ').map_or(last, |(_, age)| age);
        EventRow { level, reason, last_age: age(last), first_age: age(first), message }
    })
    .collect()
}

/// `45s`, `3m20s` or `2d4h`. kubectl prints `<unknown>` too.
fn age(text: &str) -> Option<SignedDuration> {
    let span: jiff::Span = text.parse().ok()?;
    span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok()
}

impl EventRow<'_> {
    /// `owner` is the metadata of the described object.
    pub fn to_json(
        &self,
        index: usize,
        kind: Kind,
        owner: &Value,
        now: Option<Timestamp>,
    ) -> Value {
        let name = owner["name"].as_str().unwrap_or_default();
        let time = now.zip(self.last_age).and_then(|(now, age)| now.checked_sub(age).ok());
        json!({
            "metadata": {"name": format!("{name}.{index:04}"), "namespace": owner["namespace"]},
            "involvedObject": {"kind": kind.name(), "name": name},
            "type": self.level,
            "reason": self.reason,
            "message": self.message,
            "lastTimestamp": time,
        })
    }
}
