//! `kubectl apply` of manifests, and the rollout of catalog content that the user has supplied.

use super::queue::Work;
use super::simulator::Simulator;
use super::{ClusterChange, Simulation};
use crate::model::{AnyObject, InstallPlan, Kind, Lookup, Reader, Skipped, Snapshot, Unchecked};

/// Applies the objects at once, and rolls out the catalogs that `--catalog` has replaced. The first
/// plans that then wait are approved, to show where they lead.
///
/// Also returns the copy as it is before OLM reacts.
pub fn simulate_apply(reader: &Reader, objects: &[AnyObject]) -> (Snapshot, Simulation) {
    let mut simulator = Simulator::new(reader);
    let (namespaces, others): (Vec<_>, Vec<_>) =
        objects.iter().partition(|one| one.kind() == Kind::Namespace);
    namespaces.iter().for_each(|namespace| simulator.note_new_namespace(&namespace.meta().name));
    namespaces.into_iter().chain(others).for_each(|object| simulator.apply_object(object.clone()));
    let applied = simulator.result.snapshot.clone();
    for key in reader.snapshot.registries.keys().filter(|key| reader.is_replaced(key)) {
        match key.namespace.is_empty() {
            true => simulator.queue_work(Work::ClusterCatalog(key.name.clone())),
            false => simulator.notify_readers(key, true),
        }
    }
    simulator.settle();
    for change in simulator.result.changes.clone() {
        if let ClusterChange::PlanCreated { plan, needs_approval: true, .. } = change {
            simulator.edit(&plan, |plan: &mut InstallPlan| plan.spec.approved = true);
            simulator.wake(&plan.namespace);
        }
    }
    simulator.settle();
    (applied, simulator.result)
}

impl Simulator<'_> {
    /// An object that exists keeps its identity and its status, and takes the manifest's `spec`.
    fn apply_object(&mut self, mut object: AnyObject) {
        let reference = object.reference();
        self.edited.insert((&reference).into());
        let Lookup::Found(old) = self.objects().get(&reference) else {
            if self.objects().namespaces.get("", &reference.namespace).is_absent()
                && !reference.namespace.is_empty()
            {
                self.mark_empty(&reference.namespace);
            }
            return self.add(object);
        };
        let mut metadata = old.meta().clone();
        metadata.labels.append(&mut object.meta_mut().labels);
        metadata.annotations.append(&mut object.meta_mut().annotations);
        let mut manifest = object.to_value();
        manifest["metadata"] = serde_json::json!(metadata);
        manifest["status"] = old.to_value()["status"].take();
        if let Ok(new) = AnyObject::parse(reference.kind, manifest) {
            self.update(&old, new, Vec::new());
        }
    }

    /// A namespace that the manifests declare and a dump knows nothing of is taken to be new.
    fn note_new_namespace(&mut self, name: &str) {
        let objects = self.objects();
        let is_unheard_of = objects.namespaces.get("", name).is_unknown()
            && !self.reader.snapshot.is_live()
            && !objects.subscriptions.coverage.is_complete(name)
            && objects.subscriptions.seen_in(name).next().is_none()
            && objects.csvs.seen_in(name).next().is_none();
        if is_unheard_of {
            self.mark_empty(name);
            let what = Unchecked::Other(format!("what namespace {name} holds now"));
            let gap = Skipped::new(what, "it is not in the dump, and was taken to be new");
            self.result.snapshot.skipped.push(gap);
        }
    }
}
