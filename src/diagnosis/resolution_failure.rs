//! Why OLM last failed to resolve a namespace.

use std::borrow::Cow;
use std::ops::Deref;

use super::controller_log::{ControllerLog, WORTH_READING};
use super::finding::Evidence;
use crate::messages::resolution::ResolverMessage;
use crate::model::{Event, Key, Object, ObjectRef, Reader};

#[derive(Debug, Clone)]
pub struct ResolutionFailure<'a> {
    pub message: &'a str,
    /// Where the message was read.
    pub on: ObjectRef,
    parsed: ResolverMessage<'a>,
}

impl<'a> Deref for ResolutionFailure<'a> {
    type Target = ResolverMessage<'a>;

    fn deref(&self) -> &ResolverMessage<'a> {
        &self.parsed
    }
}

impl<'a> ResolutionFailure<'a> {
    const REASON: &'static str = "ResolutionFailed";

    /// `syncResolvingNamespace` sets the same condition on every Subscription of the namespace.
    pub(super) fn read<'l>(
        reader: &Reader<'a>,
        namespace: &str,
        log: impl FnOnce() -> &'l ControllerLog<'a>,
    ) -> Option<Self>
    where
        'a: 'l,
    {
        let subscriptions = reader.snapshot.objects.subscriptions.seen_in(namespace);
        let latest = (subscriptions.clone())
            .filter_map(|s| Some((s, s.status.conditions.if_true(Self::REASON)?)))
            .max_by_key(|(s, condition)| (s.status.last_updated, &condition.message));
        if let Some((subscription, condition)) = latest {
            return Some(Self::new(&condition.message, subscription.reference()));
        }
        // Before OpenShift 4.9 there is only an event, which outlives the failure.
        if reader.snapshot.openshift_release() >= Some((4, 9)) {
            return None;
        }
        let unresolved = subscriptions.filter(|s| s.current_csv().is_none());
        let since = unresolved.clone().map(|s| s.metadata.last_edited()).min()?;
        let events = reader.seen::<Event>("default").filter(|event| {
            let about = &event.involved_object;
            event.reason == Self::REASON && about.name == namespace && event.time() >= since
        });
        if let Some(event) = events.max_by_key(|event| event.time()) {
            return Some(Self::new(&event.message, ObjectRef::of_namespace(namespace)));
        }
        // Still older releases only log it, and do not quote it.
        let mut conditions = unresolved.flat_map(|s| &s.status.conditions.0);
        if reader.snapshot.age(since) < WORTH_READING || conditions.any(|c| c.status == "True") {
            return None;
        }
        let logged = log().failure_since(&Key::new("", namespace), since)?;
        let Cow::Borrowed(message) = logged.sync.error else { return None };
        Some(Self::new(message, logged.pod.clone())).filter(|failure| failure.error.is_some())
    }

    fn new(message: &'a str, on: ObjectRef) -> Self {
        Self { message, on, parsed: ResolverMessage::parse(message) }
    }

    pub fn evidence(&self) -> Evidence {
        Evidence::new("OLM says", self.on.clone(), self.message)
    }
}
