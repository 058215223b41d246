//! What the files of one input say about that input as a whole.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use jiff::Timestamp;

use super::clock;
use super::parse::{ListId, ParsedFile};
use crate::model::{AnyObject, Key, Kind};
use crate::source::fbc;

#[derive(Default)]
pub struct InputSummary {
    pub captured: Option<Timestamp>,
    pub newest_event: Option<Timestamp>,
    pub newest_member: Option<Timestamp>,
    /// The time in a support bundle's name, read as UTC.
    pub named_time: Option<Timestamp>,
    pub collected_together: BTreeSet<ListId>,
    pub catalog_files: BTreeMap<Key, fbc::CatalogBuilder>,
    pub snapshot_manifests: Vec<Vec<u8>>,
    pub is_insights: bool,
    pub inner_archive: Option<String>,
    pub has_objects: bool,
    /// A program collected it, as opposed to a person who chose a few objects.
    pub is_collected: bool,
    /// A file holds objects of OLM that were never applied.
    pub has_manifests: bool,
    /// The uid of each object that is made once in a cluster's life.
    identity: BTreeSet<(Kind, String, String)>,
}

impl InputSummary {
    /// The capture time, or the earliest that it can have been.
    pub fn time(&self, other_event: Option<Timestamp>) -> Option<Timestamp> {
        let newest = self.newest_event.max(other_event);
        let named = self
            .named_time
            .zip(newest)
            .and_then(|(named, newest)| clock::in_some_zone(named, newest));
        // Only Insights writes its own archive; other files get the time at which they were copied.
        self.captured.or(self.newest_member.filter(|_| self.is_insights).max(named).max(newest))
    }

    pub fn add(&mut self, file: &mut ParsedFile) {
        self.newest_event = self.newest_event.max(file.newest_event);
        self.collected_together.append(&mut file.collected_together);
        self.has_objects |= !file.objects.is_empty() || !file.described.is_empty();
        self.has_manifests |= file.manifests > 0;
        self.inner_archive = self.inner_archive.take().or(file.archive.take());
        file.objects.iter().flatten().for_each(|object| self.note_identity(object));
    }

    fn note_identity(&mut self, object: &AnyObject) {
        let meta = object.meta();
        let lasts = match object.kind() {
            Kind::Namespace => super::is_platform(&meta.name) || meta.name == "kube-system",
            kind => kind == Kind::ClusterVersion,
        };
        if lasts && !meta.uid.is_empty() {
            self.identity.insert((object.kind(), meta.name.clone(), meta.uid.clone()));
        }
    }
}

pub fn refuse_several_clusters(path: &str, inputs: &[InputSummary]) -> Result<()> {
    let all: BTreeSet<_> = inputs.iter().flat_map(|summary| &summary.identity).collect();
    let mut pairs = all.iter().zip(all.iter().skip(1));
    if let Some(((kind, name, _), _)) = pairs.find(|(a, b)| (a.0, &a.1) == (b.0, &b.1)) {
        bail!(
            "{path}: these are dumps of different clusters ({kind} {name} has two uids). \
             Give --from the dumps of one cluster"
        );
    }
    Ok(())
}
