//! What happened to an object, from its conditions and events.

use jiff::Timestamp;
use serde::Serialize;

use crate::diagnosis::Context;
use crate::model::text::shorten;
use crate::model::{Conditions, Object};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Moment {
    pub time: Timestamp,
    pub text: String,
}

impl Moment {
    pub(super) fn at(time: Option<Timestamp>, text: impl ToString) -> Option<Self> {
        Some(Self { time: time?, text: shorten(&text.to_string(), 160).into_owned() })
    }
}

pub(super) fn of(cx: &Context, object: &impl Object, conditions: &Conditions) -> Vec<Moment> {
    let reference = object.reference();
    let changes =
        conditions.0.iter().map(|condition| Moment::at(condition.last_transition_time, condition));
    let events = cx
        .events(&reference)
        .into_iter()
        .map(|event| Moment::at(event.time(), format!("{}: {}", event.reason, event.message)));
    let created =
        Moment::at(object.created(), format!("{} {} created", reference.kind, reference.name));
    [created].into_iter().chain(changes).chain(events).flatten().collect()
}

/// Oldest first. A loop repeats its messages, so only the last of each is kept.
pub(super) fn in_order(mut moments: Vec<Moment>) -> Vec<Moment> {
    moments.sort_by_key(|moment| moment.time);
    let mut seen = std::collections::BTreeSet::new();
    moments.reverse();
    moments.retain(|moment| seen.insert(moment.text.clone()));
    moments.reverse();
    moments
}
