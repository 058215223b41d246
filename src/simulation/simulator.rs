//! The state that the controllers share, and how they read and write the copy.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};

use super::deployment::Settings;
use super::queue::Work;
use super::resolution::Inputs;
use super::{Assumption, ClusterChange, Simulation, Unknown};
use crate::model::{
    AnyObject, Condition, Key, Kind, Lookup, Meta, ObjectRef, Objects, Reader, Stored, Target,
};
use crate::resolver::Install;

pub struct Simulator<'a> {
    pub reader: &'a Reader<'a>,
    /// The objects as they were. Faults are read from these, since an action may delete the evidence.
    pub before: &'a Objects,
    pub result: Simulation,
    /// The time of all that is written: so long ago that the checks take what is stuck for stuck.
    pub time: Timestamp,
    pub queue: BTreeSet<Work>,
    /// Counts the writes that changed something.
    pub revision: usize,
    pub saved: BTreeMap<ObjectRef, Lookup<AnyObject>>,
    /// What the actions created, patched or deleted.
    pub edited: BTreeSet<Target>,
    /// The fields that were patched and that the model does not hold, as JSON pointers.
    pub unread_fields: BTreeMap<ObjectRef, Vec<String>>,
    /// The Deployments and catalogs whose pods are about to be created anew.
    pub restarting: BTreeSet<ObjectRef>,
    pub has_restarted_olm: bool,
    /// The namespaces whose resolution OLM has been given a reason to run.
    pub woken: BTreeSet<String>,
    /// What each namespace was last resolved from. `None` once a catalog or a Job has changed.
    pub resolved: BTreeMap<String, Option<Inputs>>,
    /// By CSV, for the plans that were made here.
    pub planned: BTreeMap<Key, Install>,
    /// By CSV, the kinds and names that plans have applied here. `None` stands for the whole bundle.
    pub applied: BTreeMap<Key, Option<BTreeSet<(String, String)>>>,
    /// By Deployment, what OLM last injected.
    pub injected: BTreeMap<Key, Settings>,
    /// By name, the stored version of the CRDs that plans have created here.
    pub new_crds: BTreeMap<String, String>,
    /// Adds the groups that were written here to [`crate::model::ClusterIndex::watchers`].
    pub watchers: BTreeMap<String, BTreeSet<String>>,
}

impl<'a> Simulator<'a> {
    pub fn new(reader: &'a Reader<'a>) -> Self {
        let snapshot = reader.snapshot;
        Self {
            reader,
            before: &snapshot.objects,
            result: Simulation { snapshot: snapshot.clone(), ..Simulation::default() },
            time: snapshot.now.checked_sub(SignedDuration::from_mins(10)).unwrap_or(snapshot.now),
            queue: BTreeSet::new(),
            revision: 0,
            saved: BTreeMap::new(),
            edited: BTreeSet::new(),
            unread_fields: BTreeMap::new(),
            restarting: BTreeSet::new(),
            has_restarted_olm: false,
            woken: BTreeSet::new(),
            resolved: BTreeMap::new(),
            planned: BTreeMap::new(),
            applied: BTreeMap::new(),
            injected: BTreeMap::new(),
            new_crds: BTreeMap::new(),
            watchers: BTreeMap::new(),
        }
    }

    pub fn objects(&self) -> &Objects {
        &self.result.snapshot.objects
    }

    /// Reads the copy. What that takes is asked of the original.
    pub fn read<T>(&self, view: impl FnOnce(&Reader) -> T) -> T {
        self.reader.with_copy(&self.result.snapshot, view)
    }

    pub fn get<T: Stored + Clone>(&self, key: &Key) -> Option<T> {
        T::table(self.objects()).at(key).found().cloned()
    }

    pub fn seen<T: Stored + Clone>(&self, namespace: &str) -> Vec<T> {
        T::table(self.objects()).seen_in(namespace).cloned().collect()
    }

    pub fn put<T: Stored + PartialEq>(&mut self, object: T) {
        if T::table(self.objects()).get(object.namespace(), object.name()).found() != Some(&object)
        {
            self.touch(object.namespace());
            T::table_mut(&mut self.result.snapshot.objects).put(object);
        }
    }

    pub fn edit<T: Stored + Clone + PartialEq>(&mut self, key: &Key, edit: impl FnOnce(&mut T)) {
        if let Some(mut object) = self.get::<T>(key) {
            edit(&mut object);
            self.put(object);
        }
    }

    /// Takes one object away, with no reaction.
    pub fn remove(&mut self, object: &ObjectRef) {
        self.touch(&object.namespace);
        let objects = &mut self.result.snapshot.objects;
        objects.remove(object.kind, &object.namespace, &object.name);
        if !objects.coverage(object.kind).is_complete(&object.namespace) {
            objects.coverage_mut(object.kind).mark_absent(object.key());
        }
    }

    pub fn touch(&mut self, namespace: &str) {
        self.revision += 1;
        if !namespace.is_empty() && !self.result.namespaces.contains(namespace) {
            self.result.namespaces.insert(namespace.into());
        }
    }

    pub fn unknown(&mut self, unknown: Unknown) {
        push_once(&mut self.result.unknowns, unknown);
    }

    pub fn assume(&mut self, assumption: Assumption) {
        push_once(&mut self.result.assumptions, assumption);
    }

    pub fn record(&mut self, change: ClusterChange) {
        self.result.changes.push(change);
    }

    /// Whether an action has changed an object that the message names in quotes.
    pub fn has_edited_subject_of(&self, message: &str) -> bool {
        // A catalog shares its name with its Service, and its own edits are judged by their fields.
        let is_catalog =
            |target: &Target| target.object().is_some_and(|one| one.kind == Kind::CatalogSource);
        let names =
            self.edited.iter().filter(|target| !is_catalog(target)).filter_map(Target::name);
        let mut quoted = message.split('"').skip(1).step_by(2);
        quoted.any(|word| names.clone().any(|name| name == word))
    }

    pub fn has_edited_account(&self, namespace: &str, name: &str) -> bool {
        self.edited.contains(&Target::other("serviceaccounts", namespace, name))
    }

    pub fn meta(&self, namespace: &str, name: &str) -> Meta {
        let (namespace, name) = (namespace.into(), name.into());
        Meta { namespace, name, creation_timestamp: Some(self.time), ..Meta::default() }
    }

    pub fn condition(&self, kind: &str, is_true: bool, reason: &str, message: &str) -> Condition {
        Condition {
            kind: kind.into(),
            status: if is_true { "True" } else { "False" }.into(),
            reason: reason.into(),
            message: message.to_owned().into(),
            last_transition_time: Some(self.time),
            ..Condition::default()
        }
    }
}

/// Repeats come close together, so only the last few are compared.
fn push_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.iter().rev().take(64).any(|known| *known == item) {
        list.push(item);
    }
}
