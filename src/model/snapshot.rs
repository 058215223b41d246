//! Everything that a diagnosis may read, at one moment.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::Serialize;

use super::text::Masked;
use super::{
    Access, AnyObject, Fetched, Key, Kind, LogKey, Meta, Objects, Registry, Shared, Skipped,
    Unavailable, Unchecked, Unreadable,
};

#[derive(Debug, Clone, Default)]
pub struct Snapshot {
    pub origin: Origin,
    /// The server's clock, or the time at which a dump was taken.
    pub now: Timestamp,
    pub objects: Objects,
    /// The tails of container logs.
    pub logs: Shared<BTreeMap<LogKey, Fetched<Masked>>>,
    pub registries: Shared<BTreeMap<Key, Registry>>,
    /// What the API server said that the user may do. `None` if it did not say.
    pub access: Shared<BTreeMap<Access, Option<bool>>>,
    /// The metadata of the objects of a CRD, by its name.
    pub custom_resources: Shared<BTreeMap<String, Fetched<Vec<Meta>>>>,
    /// The API server's `gitVersion`.
    pub server_version: Option<Fetched<String>>,
    /// What the source could not read, apart from the gaps that each table records.
    pub skipped: Vec<Skipped>,
    /// How long the server took over the slowest request for each kind.
    pub read_times: BTreeMap<Kind, Duration>,
    /// It was written by `snapshot`, so its lists and gaps are those of a live read.
    pub is_replay: bool,
    /// It holds a few objects that someone pasted, so no finding is certain.
    pub is_paste: bool,
    /// The namespaces whose Subscriptions, plans or CSVs may be in a file that could not be read.
    /// An empty name stands for all of them.
    pub unread_in: BTreeSet<String>,
    /// The global catalog namespace as the user gave it, which overrides detection.
    pub global_namespace: Option<String>,
}

/// Where the objects came from.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Origin {
    Cluster {
        context: String,
        server: String,
    },
    Dump {
        path: String,
        /// The context that a snapshot was taken from.
        #[serde(default, skip_serializing_if = "String::is_empty")]
        context: String,
        /// The API server that a snapshot was taken from.
        #[serde(default, skip_serializing_if = "String::is_empty")]
        server: String,
    },
    /// Several clusters, by their kubeconfig contexts.
    Contexts {
        contexts: Vec<String>,
    },
    /// Manifests and catalog folders alone.
    Files,
}

impl Default for Origin {
    fn default() -> Self {
        Self::Dump { path: String::new(), context: String::new(), server: String::new() }
    }
}

impl Origin {
    pub fn context(&self) -> Option<&str> {
        match self {
            Self::Cluster { context, .. } | Self::Dump { context, .. } if !context.is_empty() => {
                Some(context)
            }
            _ => None,
        }
    }
}

impl Snapshot {
    /// Stores an object, or records that its list has a hole.
    pub fn add(&mut self, parsed: Result<AnyObject, Unreadable>) {
        match parsed {
            Ok(object) => self.objects.insert(object),
            Err(error) => {
                let coverage = self.objects.coverage_mut(error.object.kind);
                coverage.mark_damaged(&error.object.namespace, error.to_string());
                self.skipped.push(Skipped::new(
                    Unchecked::Object(error.object),
                    Unavailable::Damaged(format!("it cannot be read: {}", error.cause)),
                ));
            }
        }
    }

    /// Whether the user has a permission, as far as that was asked. A broader one includes it.
    pub fn allows(&self, access: &Access) -> Option<bool> {
        let answer = |access: &Access| self.access.get(access).copied().flatten();
        let broader = [access.in_any_namespace(), access.of_any_name()];
        let is_included = || broader.iter().any(|broader| answer(broader) == Some(true));
        answer(access).or_else(|| is_included().then_some(true))
    }

    /// How long ago something happened. An unknown time is long ago, so it earns no patience.
    pub fn age(&self, time: Option<Timestamp>) -> SignedDuration {
        time.map_or(SignedDuration::MAX, |time| self.now.duration_since(time))
    }

    /// Whoever collected it was not after OLM v0.
    pub fn is_dump_of_v1_alone(&self) -> bool {
        !self.is_live() && self.objects.has_olm_v1() && !self.objects.has_olm_v0()
    }

    /// Whether it holds what an API server answered, as opposed to what someone chose to collect.
    pub fn is_live(&self) -> bool {
        self.is_replay || matches!(self.origin, Origin::Cluster { .. })
    }
}
