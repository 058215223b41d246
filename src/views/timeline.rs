//! What happened to an object, from its conditions and events.

use jiff::Timestamp;
use serde::Serialize;

use crate::diagnosis::Context;
use crate::model::text::shorten;
use crate::model::{Conditions, Object};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct TimelineEntry {
    pub time: Timestamp,
    pub text: String,
}

impl TimelineEntry {
    pub(super) fn at(time: Option<Timestamp>, text: impl ToString) -> Option<Self> {
        Some(Self { time: time?, text: shorten(&text.to_string(), 160).into_owned() })
    }
}

pub(super) fn of(
    cx: &Context,
    object: &impl Object,
    conditions: &Conditions,
) -> Vec<TimelineEntry> {
    let reference = object.reference();
    let changes = conditions
        .0
        .iter()
        .map(|condition| TimelineEntry::at(condition.last_transition_time, condition));
    let events = cx.events(&reference).into_iter().map(|event| {
        TimelineEntry::at(event.time(), format!("{}: {}", event.reason, event.message))
    });
    let created = TimelineEntry::at(
        object.created(),
        format!("{} {} created", reference.kind, reference.name),
    );
    [created].into_iter().chain(changes).chain(events).flatten().collect()
}

/// Oldest first. A loop repeats its messages, so only the last of each is kept.
pub(super) fn in_order(mut entries: Vec<TimelineEntry>) -> Vec<TimelineEntry> {
    entries.sort_by_key(|entry| entry.time);
    let mut seen = std::collections::BTreeSet::new();
    entries.reverse();
    entries.retain(|entry| seen.insert(entry.text.clone()));
    entries.reverse();
    entries
}
