//! How long a catalog has been starting.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};

use crate::diagnosis::Context;
use crate::model::{CatalogSource, Event, Kind, Object, duration};

/// When the catalog last made progress. Retries and `lastConnect` are not progress, and neither is
/// a new pod when the ones before it did not last.
pub fn clock(cx: &Context, catalog: &CatalogSource) -> Option<Timestamp> {
    let routed = cx.snapshot.route(catalog).ok().map(|route| route.pod);
    let pod = routed.or_else(|| cx.snapshot.serving_pods(catalog).first().copied());
    let mut started = pod.and_then(|pod| pod.created().max(pod.ready_since()));
    if pod.is_some_and(|pod| cx.is_young(pod.created())) && !catalog.is_ready() {
        let recent = RecentPods::within(cx, catalog, SignedDuration::from_mins(15));
        if recent.beyond_polling >= 4 {
            started = recent.first_seen;
        }
    }
    catalog.metadata.last_edited().max(started)
}

/// The pods that OLM has created for a catalog since its spec last changed.
pub struct RecentPods {
    pub count: usize,
    /// Each poll starts one pod under the same name, which is no replacement.
    pub beyond_polling: usize,
    pub first_seen: Option<Timestamp>,
}

impl RecentPods {
    /// Pods that are gone are known from their events.
    pub fn within(cx: &Context, catalog: &CatalogSource, window: SignedDuration) -> Self {
        // The API server cuts generateName to 58 bytes and adds five characters.
        let prefix: String = format!("{}-", catalog.name()).chars().take(58).collect();
        let is_own = |name: &str| {
            name.strip_prefix(&prefix).is_some_and(|rest| rest.len() == 5 && !rest.contains('-'))
        };
        let events = (cx.seen::<Event>(catalog.namespace()))
            .filter(|event| event.involved_object.kind == Kind::Pod.name())
            .filter(|event| is_own(&event.involved_object.name))
            .map(|event| (event.involved_object.name.as_str(), event.time()));
        let present = cx.snapshot.serving_pods(catalog);
        let mut first_seen: BTreeMap<&str, Option<Timestamp>> = BTreeMap::new();
        for (name, time) in events.chain(present.iter().map(|pod| (pod.name(), pod.created()))) {
            first_seen.entry(name).and_modify(|first| *first = time.min(*first)).or_insert(time);
        }
        let edited = catalog.metadata.last_edited();
        first_seen.retain(|_, time| *time >= edited && cx.age(*time) < window);

        let polls = catalog.spec.update_strategy.registry_poll.as_ref().map_or(0, |poll| {
            let interval =
                duration::parse_go(&poll.interval).unwrap_or(SignedDuration::from_mins(15));
            window.as_secs() / interval.as_secs().max(1) + 1
        });
        Self {
            count: first_seen.len(),
            beyond_polling: first_seen.len().saturating_sub(polls as usize),
            first_seen: first_seen.into_values().flatten().min(),
        }
    }
}
