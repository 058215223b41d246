//! What goes into a snapshot file.

use std::collections::BTreeSet;

use super::mark::Mark;
use super::scope::Confinement;
use crate::model::{Kind, ObjectRef, Objects, Snapshot};
use crate::source::dump::is_workload;

pub struct Capture {
    pub(super) snapshot: Snapshot,
    /// The one namespace that it is about.
    pub(super) namespace: Option<String>,
    /// What the diagnosis saw. More workloads could change its report, so the lists that were read
    /// after it are replayed only on request.
    pub(super) diagnosed: Objects,
}

impl Capture {
    /// `diagnosed` is what `snapshot` held when the diagnosis ended, and `evidence` the objects
    /// that its findings rest on.
    pub fn new(
        snapshot: Snapshot,
        diagnosed: Objects,
        namespace: Option<String>,
        evidence: BTreeSet<ObjectRef>,
    ) -> Self {
        let mut capture = Self { snapshot, namespace, diagnosed };
        if let Some(namespace) = &capture.namespace {
            let confinement = Confinement::new(&capture.snapshot, namespace, evidence);
            confinement.apply(&mut capture.snapshot);
            confinement.apply_to_objects(&mut capture.diagnosed);
        }
        capture
    }

    /// The objects as a replay first has them.
    pub(super) fn first_read(&self, kind: Kind) -> &Objects {
        if is_workload(kind) { &self.diagnosed } else { &self.snapshot.objects }
    }

    pub(super) fn marks(&self) -> Vec<Mark> {
        let of_kind = |&kind: &Kind| Mark::all_of(kind, self.first_read(kind).coverage(kind));
        Kind::ALL.iter().flat_map(of_kind).collect()
    }

    pub(super) fn extra_lists(&self) -> impl Iterator<Item = (Kind, &str)> {
        Kind::ALL.iter().flat_map(move |&kind| {
            let places = self.snapshot.objects.coverage(kind).listed();
            places.filter(move |place| self.is_extra(kind, place)).map(move |place| (kind, place))
        })
    }

    pub(super) fn is_extra(&self, kind: Kind, namespace: &str) -> bool {
        self.snapshot.objects.coverage(kind).is_complete(namespace)
            && !self.first_read(kind).coverage(kind).is_complete(namespace)
    }
}
