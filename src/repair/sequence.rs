//! Steps that are rehearsed one after another, each on what the steps before it leave.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::trial::Trial;
use crate::diagnosis::{Client, Fix, RepairStep};
use crate::model::{
    Action, ClusterIndex, Csv, Kind, Object, ObjectRef, Objects, Patch, Precondition, Reader,
    Snapshot, Target, Until,
};

pub struct Sequence<'a> {
    reader: &'a Reader<'a>,
    client: &'a Client,
    /// After the steps so far.
    pub snapshot: Snapshot,
    index: Rc<ClusterIndex>,
    pub steps: Vec<RepairStep>,
    /// Where the steps have changed something, or made OLM resolve again.
    pub namespaces: BTreeSet<String>,
    /// What a step has changed already, and so cannot be expected to be as it was read.
    changed: BTreeSet<ObjectRef>,
}

impl<'a> Sequence<'a> {
    pub fn new(reader: &'a Reader<'a>, client: &'a Client) -> Self {
        let snapshot = reader.snapshot.clone();
        let (steps, namespaces, changed) = Default::default();
        Self { reader, client, snapshot, index: reader.index().clone(), steps, namespaces, changed }
    }

    /// What the actions would do as the next step.
    pub fn try_next(&self, actions: &[Action]) -> Trial {
        self.reader
            .with_copy(&self.snapshot, |copy| Trial::run(copy.use_index(&self.index), actions))
    }

    /// Makes a trial the next step, under the description of `fix`.
    pub fn add(&mut self, fix: &Fix, trial: Trial, findings: Vec<usize>) {
        let fix = trial.describe(self.reader, self.client, fix);
        let awaits =
            if trial.is_tested() { awaited(&self.snapshot.objects, &trial) } else { Vec::new() };
        let mut preconditions = Vec::new();
        for action in trial.actions.iter().filter(|action| !action.is_resync()) {
            let object = action.changes().and_then(|target| target.object().cloned());
            if let Some(object) = object.filter(|object| self.changed.insert(object.clone())) {
                preconditions.extend(precondition(
                    &self.reader.snapshot.objects,
                    object,
                    &trial.actions,
                ));
            }
        }
        self.snapshot = trial.simulation.snapshot;
        self.snapshot.objects.compact();
        for namespace in trial.simulation.namespaces {
            Rc::make_mut(&mut self.index).update(&self.snapshot.objects, &namespace);
            self.namespaces.insert(namespace);
        }
        self.steps.push(RepairStep { findings, fix, cluster: None, preconditions, awaits });
    }

    /// Adds a step that no script can run. Later steps do not count on it.
    pub fn add_for_a_person(&mut self, fix: Fix, findings: Vec<usize>) {
        self.steps.push(RepairStep {
            findings,
            fix,
            cluster: None,
            preconditions: Vec::new(),
            awaits: Vec::new(),
        });
    }

    pub fn finish(mut self) -> Vec<RepairStep> {
        let cluster = self.identity();
        if let Some(first) = self.steps.first_mut() {
            first.cluster = cluster;
        }
        self.steps
    }

    /// The UID of an object that outlasts the steps: in a namespace that they change if there is
    /// one, since the user may read that.
    fn identity(&self) -> Option<Precondition> {
        let (before, after) = (&self.reader.snapshot.objects, &self.snapshot.objects);
        let near =
            self.changed.iter().map(|object| &*object.namespace).find(|name| !name.is_empty());
        let kinds = [
            Kind::OperatorGroup,
            Kind::Subscription,
            Kind::CatalogSource,
            Kind::ClusterCatalog,
            Kind::Namespace,
        ];
        let mut places = [near, None].into_iter().flat_map(|place| kinds.map(|kind| (kind, place)));
        places.find_map(|(kind, place)| {
            before.metas(kind, place).into_iter().find_map(|meta| {
                let object = ObjectRef::new(kind, &meta.namespace, &meta.name);
                let stays = !meta.uid.is_empty()
                    && !self.changed.contains(&object)
                    && after.meta(&object).is_some();
                stays.then(|| Precondition {
                    object,
                    fields: vec![(".metadata.uid", meta.uid.clone())],
                })
            })
        })
    }
}

/// The generation changes with the spec. A status changes all the time, so only the field that a
/// patch of it would overwrite is compared.
fn precondition(objects: &Objects, object: ObjectRef, actions: &[Action]) -> Option<Precondition> {
    let meta = objects.meta(&object)?;
    let patches_status = actions.iter().any(|action| {
        matches!(action, Action::Patch { target, patch: Patch::Status(_) } if target.object() == Some(&object))
    });
    let status = match object.kind {
        _ if !patches_status => None,
        Kind::Subscription => objects
            .subscriptions
            .at(&object.key())
            .found()
            .map(|found| (".status.currentCSV", found.status.current_csv.clone())),
        Kind::InstallPlan => objects
            .plans
            .at(&object.key())
            .found()
            .map(|found| (".status.phase", found.status.phase.to_string())),
        _ => None,
    };
    let uid = (!meta.uid.is_empty()).then(|| (".metadata.uid", meta.uid.clone()));
    let generation =
        (meta.generation > 0).then(|| (".metadata.generation", meta.generation.to_string()));
    let fields: Vec<_> = uid.into_iter().chain(generation).chain(status).collect();
    (!fields.is_empty()).then_some(Precondition { object, fields })
}

/// What shows that a step has taken effect: all that it made healthy in the simulation.
fn awaited(before: &Objects, trial: &Trial) -> Vec<Action> {
    let after = &trial.simulation.snapshot.objects;
    let changed: Vec<Target> = trial.actions.iter().filter_map(Action::changes).collect();
    let was_changed = |object: ObjectRef| changed.contains(&Target::Object(object));
    let mut waits = Vec::new();
    for namespace in &trial.simulation.namespaces {
        let scaled = after.deployments.seen_in(namespace).filter(|deployment| {
            deployment.is_rolled_out()
                && was_changed(deployment.reference())
                && deployment.label("olm.owner").is_none()
        });
        waits.extend(scaled.map(|found| Action::Wait {
            target: Target::Object(found.reference()),
            until: Until::RolledOut,
        }));
        let connected = after.catalogs.seen_in(namespace).filter(|catalog| {
            catalog.is_ready()
                && before.catalogs.at(&catalog.key()).found().is_none_or(|old| !old.is_ready())
        });
        let state = ".status.connectionState.lastObservedState";
        waits.extend(
            connected.map(|catalog| Action::wait_for(&catalog.reference(), state, "READY")),
        );
    }
    let csvs =
        trial.simulation.namespaces.iter().flat_map(|namespace| after.csvs.seen_in(namespace));
    let has_recovered = |csv: &&Csv| {
        let had_succeeded = before.csvs.at(&csv.key()).found().is_some_and(Csv::has_succeeded);
        csv.has_succeeded() && (!had_succeeded || was_changed(csv.reference()))
    };
    waits.extend(
        csvs.filter(has_recovered)
            .map(|csv| Action::wait_for(&csv.reference(), ".status.phase", "Succeeded")),
    );
    let extensions =
        trial.effects.iter().filter(|effect| effect.object.kind == Kind::ClusterExtension);
    waits.extend(extensions.filter_map(|effect| {
        let bundle = after.extensions.at(&effect.object.key()).found()?.installed()?;
        Some(Action::wait_for(&effect.object, ".status.install.bundle.name", &bundle.name))
    }));
    waits.dedup();
    waits.retain(|wait| !trial.actions.contains(wait));
    waits
}
