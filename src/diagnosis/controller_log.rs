//! The failed syncs in the log of catalog-operator or olm-operator.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};

use super::finding::Evidence;
use crate::messages::Message;
use crate::messages::api_server::ApiError;
use crate::messages::sync_log::SyncFailure;
use crate::model::{Key, LogKey, Object, ObjectRef, Pod, Reader};

/// How long an object may wait for OLM before a log is worth the request.
pub const WORTH_READING: SignedDuration = SignedDuration::from_mins(1);

/// client-go's queue tries a failing sync again within 1000 seconds.
const LONGEST_BACKOFF: SignedDuration = SignedDuration::from_mins(20);

/// The last failure of each object, unless OLM has since tried again without one.
#[derive(Default)]
pub struct ControllerLog<'a>(BTreeMap<Key, LoggedFailure<'a>>);

pub struct LoggedFailure<'a> {
    pub pod: ObjectRef,
    pub sync: SyncFailure<'a>,
}

impl<'a> ControllerLog<'a> {
    /// Empty unless OLM's namespace is known, which takes the right to read its Deployments.
    pub(super) fn read(reader: &Reader<'a>, controller: &str) -> Self {
        let Some(home) = &reader.layout.home else { return Self::default() };
        let pods = reader.seen::<Pod>(home).filter(|pod| pod.label("app") == Some(controller));
        let log =
            pods.filter(|pod| pod.is_ready()).max_by_key(|pod| pod.created()).and_then(|pod| {
                let container = pod.spec.container(controller).or(pod.spec.containers.first())?;
                let key =
                    LogKey { pod: pod.key(), container: container.name.clone(), previous: false };
                Some((pod, reader.log(key)?))
            });
        let Some((pod, log)) = log else { return Self::default() };
        let failures = log.lines().filter_map(|line| SyncFailure::parse(line, reader.snapshot.now));
        // Lost races are logged all the time, and would hide the error that lasts.
        let lasting = failures.filter(|sync| {
            sync.time.is_none_or(|time| reader.snapshot.age(Some(time)) < LONGEST_BACKOFF)
                && !ApiError::Conflict.is_in(&sync.error)
        });
        let entry = |sync: SyncFailure<'a>| {
            (sync.object.clone(), LoggedFailure { pod: pod.reference(), sync })
        };
        Self(lasting.map(entry).collect())
    }

    /// The object's last failure, unless it dates from before `since`.
    pub fn failure_since(
        &self,
        object: &Key,
        since: Option<Timestamp>,
    ) -> Option<&LoggedFailure<'a>> {
        self.0.get(object).filter(|logged| logged.sync.time.is_none() || logged.sync.time >= since)
    }
}

impl LoggedFailure<'_> {
    pub fn evidence(&self) -> Evidence {
        Evidence::new("OLM logs", self.pod.clone(), &self.sync.error)
    }
}
