//! What a cluster sent, as it sent it but for credentials. A `Snapshot` keeps only a few fields.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::{SavedReason, redact};
use crate::model::text::mask;
use crate::model::{AnyObject, Key, Kind, LogKey, ObjectRef, Snapshot, Unreadable};
use crate::source::dump::is_workload;

#[derive(Debug, Default)]
pub struct Recording {
    pub(super) objects: BTreeMap<ObjectRef, Value>,
    pub(super) logs: BTreeMap<LogKey, String>,
    pub(super) marks: Vec<Mark>,
    /// The objects that the diagnosis saw, once it has ended.
    pub(super) diagnosed: Option<BTreeSet<ObjectRef>>,
    /// Lists of workloads that were read after it. More to see could change its report, so they
    /// are replayed only on request.
    pub(super) extra_lists: BTreeSet<(Kind, String)>,
}

/// What a request proved about a list. An empty namespace is the whole cluster.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "outcome", rename_all = "camelCase")]
pub enum Mark {
    Listed {
        #[serde(deserialize_with = "kind")]
        kind: Kind,
        namespace: String,
    },
    Refused {
        #[serde(deserialize_with = "kind")]
        kind: Kind,
        namespace: String,
        why: SavedReason,
    },
    Absent {
        #[serde(deserialize_with = "kind")]
        kind: Kind,
        namespace: String,
        name: String,
    },
}

impl Mark {
    pub fn apply(&self, snapshot: &mut Snapshot) {
        let (Self::Listed { kind, .. } | Self::Refused { kind, .. } | Self::Absent { kind, .. }) =
            self;
        let coverage = snapshot.objects.coverage_mut(*kind);
        match self {
            Self::Listed { namespace, .. } => coverage.mark_listed(namespace),
            Self::Refused { namespace, why, .. } => coverage.mark_refused(namespace, why.0.clone()),
            Self::Absent { namespace, name, .. } => coverage.mark_absent(Key::new(namespace, name)),
        }
    }
}

pub(super) fn kind<'de, D: Deserializer<'de>>(input: D) -> Result<Kind, D::Error> {
    let name = String::deserialize(input)?;
    let known = Kind::ALL.iter().copied().find(|kind| kind.name() == name);
    known.ok_or_else(|| serde::de::Error::custom(format!("unknown kind {name}")))
}

impl Recording {
    pub fn add_object(&mut self, parsed: &Result<AnyObject, Unreadable>, mut json: Value) {
        let reference = match parsed {
            Ok(object) => {
                ObjectRef::new(object.kind(), &object.meta().namespace, &object.meta().name)
            }
            Err(unreadable) => unreadable.object.clone(),
        };
        if self.diagnosed.as_ref().is_none_or(|seen| !seen.contains(&reference)) {
            redact::object(&mut json);
            self.objects.insert(reference, json);
        }
    }

    pub fn add_log(&mut self, key: &LogKey, tail: &[u8]) {
        self.logs.insert(key.clone(), mask(String::from_utf8_lossy(tail).replace('\0', "")));
    }

    pub fn add_mark(&mut self, mark: Mark) {
        match mark {
            Mark::Listed { kind, namespace } if self.diagnosed.is_some() && is_workload(kind) => {
                self.extra_lists.insert((kind, namespace));
            }
            mark => self.marks.push(mark),
        }
    }

    pub fn end_diagnosis(&mut self) {
        self.diagnosed = Some(self.objects.keys().cloned().collect());
    }

    /// The lists that were read whole, but for the extra ones.
    pub(super) fn complete_lists(&self) -> BTreeSet<(Kind, &str)> {
        let lists = self.marks.iter().filter_map(|mark| match mark {
            Mark::Listed { kind, namespace } => Some((*kind, namespace.as_str())),
            _ => None,
        });
        lists.collect()
    }
}
