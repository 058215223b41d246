//! What is known of each list: where it is complete, and why it is not elsewhere.

use serde::{Deserialize, Deserializer, Serialize};

use super::reasons::SavedReason;
use crate::model::text::mask;
use crate::model::{Coverage, Key, Kind, Snapshot};

/// An empty namespace is the whole cluster.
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
    Damaged {
        #[serde(deserialize_with = "kind")]
        kind: Kind,
        namespace: String,
        why: String,
    },
    Absent {
        #[serde(deserialize_with = "kind")]
        kind: Kind,
        namespace: String,
        name: String,
    },
}

impl Mark {
    pub fn all_of(kind: Kind, coverage: &Coverage) -> impl Iterator<Item = Self> {
        let listed =
            coverage.listed().map(move |place| Self::Listed { kind, namespace: place.into() });
        let refused = coverage.refused().map(move |(place, why)| Self::Refused {
            kind,
            namespace: place.into(),
            why: SavedReason(why.clone()),
        });
        let damaged = coverage.damaged().map(move |(place, why)| Self::Damaged {
            kind,
            namespace: place.into(),
            why: mask(why.into()),
        });
        let absent = coverage.absent().cloned();
        let absent =
            absent.map(move |Key { namespace, name }| Self::Absent { kind, namespace, name });
        listed.chain(refused).chain(damaged).chain(absent)
    }

    pub fn apply(&self, snapshot: &mut Snapshot) {
        let coverage = snapshot.objects.coverage_mut(self.place().0);
        match self {
            Self::Listed { namespace, .. } => coverage.mark_listed(namespace),
            Self::Refused { namespace, why, .. } => coverage.mark_refused(namespace, why.0.clone()),
            Self::Damaged { namespace, why, .. } => coverage.mark_damaged(namespace, why.clone()),
            Self::Absent { namespace, name, .. } => coverage.mark_absent(Key::new(namespace, name)),
        }
    }

    pub fn place(&self) -> (Kind, &str) {
        let (Self::Listed { kind, namespace }
        | Self::Refused { kind, namespace, .. }
        | Self::Damaged { kind, namespace, .. }
        | Self::Absent { kind, namespace, .. }) = self;
        (*kind, namespace)
    }
}

pub(super) fn kind<'de, D: Deserializer<'de>>(input: D) -> Result<Kind, D::Error> {
    let name = String::deserialize(input)?;
    let known = Kind::ALL.iter().copied().find(|kind| kind.name() == name);
    known.ok_or_else(|| serde::de::Error::custom(format!("unknown kind {name}")))
}
