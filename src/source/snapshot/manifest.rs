//! What the layout of a snapshot cannot say: what was asked for, and what came of it.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::identity;

use anyhow::{Context, Result, bail};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::answers::Answers;
use super::capture::Capture;
use super::mark::Mark;
use super::reasons::{Saved, SavedReason, SavedSkip, restore, save};
use crate::model::{Access, Key, Kind, LogKey, Meta, Origin, Registry, Skipped, Snapshot};
use crate::source::text;

/// Raised only for a change that an older release would misread.
const FORMAT_VERSION: u64 = 1;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    format_version: u64,
    written_by: String,
    pub captured_at: Timestamp,
    context: String,
    server: String,
    /// The one namespace that the capture was about.
    pub namespace: Option<String>,
    global_namespace: Option<String>,
    requests: Vec<Mark>,
    extra_lists: Vec<ExtraList>,
    skipped: Vec<SavedSkip>,
    unread_logs: Vec<UnreadLog>,
    catalogs: Vec<Answers>,
    #[serde(default)]
    access_reviews: Vec<AccessReview>,
    #[serde(default)]
    pub taken_from: TakenFrom,
    #[serde(default)]
    unread_in: BTreeSet<String>,
    #[serde(default)]
    server_version: Option<Saved<String>>,
    /// By CRD.
    #[serde(default)]
    custom_resources: BTreeMap<String, Saved<Vec<CustomResource>>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum TakenFrom {
    #[default]
    Cluster,
    Dump,
    Paste,
}

#[derive(Debug, Serialize, Deserialize)]
struct CustomResource {
    namespace: String,
    name: String,
    finalizers: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
struct ExtraList {
    #[serde(deserialize_with = "super::mark::kind")]
    kind: Kind,
    namespace: String,
}

#[derive(Debug, Serialize, Deserialize)]
struct AccessReview {
    #[serde(flatten)]
    access: Access,
    allowed: Option<bool>,
}

#[derive(Debug, Serialize, Deserialize)]
struct UnreadLog {
    namespace: String,
    pod: String,
    container: String,
    previous: bool,
    why: SavedReason,
}

impl Manifest {
    pub fn new(capture: &Capture) -> Self {
        let snapshot = &capture.snapshot;
        let (context, server) = match snapshot.origin.clone() {
            Origin::Cluster { context, server } | Origin::Dump { context, server, .. } => {
                (context, server)
            }
            Origin::Contexts { .. } | Origin::Files => Default::default(),
        };
        let unread_logs = snapshot.logs.iter().filter_map(|(key, log)| {
            let LogKey { pod: Key { namespace, name: pod }, container, previous } = key.clone();
            Some(UnreadLog {
                namespace,
                pod,
                container,
                previous,
                why: SavedReason(log.as_ref().err()?.clone()),
            })
        });
        let skipped = snapshot.skipped.iter().cloned().map(SavedSkip::from);
        let catalogs = snapshot.registries.iter().map(|(key, one)| Answers::new(key, one.clone()));
        let reviews = snapshot.access.iter();
        let custom_resources = snapshot.custom_resources.iter().map(|(crd, found)| {
            let one = |Meta { namespace, name, finalizers, .. }| CustomResource {
                namespace,
                name,
                finalizers,
            };
            (crd.clone(), save(found.clone(), |all| all.into_iter().map(one).collect()))
        });
        Self {
            format_version: FORMAT_VERSION,
            written_by: concat!("kubectl-olm ", env!("CARGO_PKG_VERSION")).into(),
            captured_at: snapshot.now,
            context,
            server,
            namespace: capture.namespace.clone(),
            global_namespace: snapshot.global_namespace.clone(),
            requests: capture.marks(),
            extra_lists: (capture.extra_lists())
                .map(|(kind, namespace)| ExtraList { kind, namespace: namespace.into() })
                .collect(),
            skipped: skipped.collect(),
            unread_logs: unread_logs.collect(),
            catalogs: catalogs.collect(),
            access_reviews: reviews
                .map(|(access, allowed)| AccessReview { access: access.clone(), allowed: *allowed })
                .collect(),
            taken_from: match snapshot.is_live() {
                true => TakenFrom::Cluster,
                false if snapshot.is_paste => TakenFrom::Paste,
                false => TakenFrom::Dump,
            },
            unread_in: snapshot.unread_in.clone(),
            server_version: snapshot.server_version.clone().map(|version| save(version, identity)),
            custom_resources: custom_resources.collect(),
        }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        const DAMAGED: &str = "the snapshot's manifest is damaged";
        let json: serde_json::Value =
            serde_json::from_str(&text::decode(bytes)).context(DAMAGED)?;
        match json["formatVersion"].as_u64() {
            Some(version) if version > FORMAT_VERSION => bail!(
                "it is a snapshot of format {version}, and this release reads {FORMAT_VERSION}. \
                 Upgrade the plugin"
            ),
            _ => serde_json::from_value(json).context(DAMAGED),
        }
    }

    /// Without the path, which only the reader knows.
    pub fn origin(&self) -> Origin {
        Origin::Dump {
            path: String::new(),
            context: self.context.clone(),
            server: self.server.clone(),
        }
    }

    pub fn extra_lists(&self) -> impl Iterator<Item = (Kind, String)> {
        self.extra_lists.iter().map(|list| (list.kind, list.namespace.clone()))
    }

    /// Puts back what the live run knew, and returns the registries' answers.
    pub fn restore(self, snapshot: &mut Snapshot) -> BTreeMap<Key, Registry> {
        self.requests.iter().for_each(|mark| mark.apply(snapshot));
        snapshot.skipped.extend(self.skipped.into_iter().map(Skipped::from));
        for UnreadLog { namespace, pod, container, previous, why } in self.unread_logs {
            let key = LogKey { pod: Key { namespace, name: pod }, container, previous };
            snapshot.logs.insert(key, Err(why.0));
        }
        let reviews = self.access_reviews.into_iter();
        snapshot.access.extend(reviews.map(|review| (review.access, review.allowed)));
        snapshot.global_namespace = self.global_namespace;
        snapshot.unread_in.extend(self.unread_in);
        snapshot.server_version = self.server_version.map(|version| restore(version, identity));
        snapshot.custom_resources.extend(self.custom_resources.into_iter().map(|(crd, found)| {
            let one = |CustomResource { namespace, name, finalizers }| Meta {
                namespace,
                name,
                finalizers,
                ..Meta::default()
            };
            (crd, restore(found, |all| all.into_iter().map(one).collect()))
        }));
        self.catalogs.into_iter().map(Answers::into_registry).collect()
    }
}
