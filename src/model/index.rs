//! The links across namespaces, found once so that no simulation has to search the cluster.

use std::collections::{BTreeMap, BTreeSet};

use super::{Coverage, Key, Object, Objects, OperatorGroup, Phase, Targets};

#[derive(Debug, Clone, Default)]
pub struct ClusterIndex {
    /// By namespace, the other namespaces whose OperatorGroup targets it. Those that target all
    /// are under [`Coverage::EVERYWHERE`].
    pub watchers: BTreeMap<String, BTreeSet<String>>,
    /// The namespaces in which OLM keeps trying a plan, a Deployment or the deletion of a CSV.
    pub retrying: BTreeSet<String>,
    /// The namespaces that wait for a bundle to be unpacked.
    pub unpacking: BTreeSet<String>,
    /// The namespace and bundle image of each unpack Job that has not completed.
    pub unfinished_bundles: BTreeSet<Key>,
}

impl ClusterIndex {
    pub(super) fn of(objects: &Objects) -> Self {
        let namespaces = (objects.groups.namespaces())
            .chain(objects.plans.namespaces())
            .chain(objects.csvs.namespaces())
            .chain(objects.subscriptions.namespaces())
            .chain(objects.jobs.namespaces());
        let mut index = Self::default();
        BTreeSet::from_iter(namespaces).into_iter().for_each(|name| index.update(objects, name));
        index
    }

    /// Reads one namespace again. Former watchers and Jobs stay, since their users check them.
    pub fn update(&mut self, objects: &Objects, namespace: &str) {
        objects
            .groups
            .seen_in(namespace)
            .for_each(|group| Self::add_watcher(&mut self.watchers, group));
        let mut plans =
            objects.plans.seen_in(namespace).filter(|plan| plan.status.phase == Phase::Installing);
        let is_retrying = plans.clone().next().is_some()
            || objects
                .csvs
                .seen_in(namespace)
                .any(|csv| csv.is_being_deleted() || !csv.has_succeeded());
        let mut conditions =
            objects.subscriptions.seen_in(namespace).flat_map(|one| &one.status.conditions.0);
        let is_unpacking = plans.any(|plan| plan.status.steps.is_empty())
            || conditions.any(|one| one.kind.starts_with("BundleUnpack") && one.status == "True");
        for (set, is_in) in [(&mut self.retrying, is_retrying), (&mut self.unpacking, is_unpacking)]
        {
            set.remove(namespace);
            set.extend(is_in.then(|| namespace.into()));
        }
        let jobs = objects.jobs.seen_in(namespace).filter(|job| !job.is_complete());
        self.unfinished_bundles
            .extend(jobs.filter_map(|job| Some(Key::new(namespace, job.bundle_image()?))));
    }

    pub fn add_watcher(watchers: &mut BTreeMap<String, BTreeSet<String>>, group: &OperatorGroup) {
        let names = match group.targets() {
            Targets::All => [Coverage::EVERYWHERE.to_owned()].into(),
            Targets::Some(names) => names,
        };
        for name in names.into_iter().filter(|name| name != group.namespace()) {
            watchers.entry(name).or_default().insert(group.namespace().into());
        }
    }
}
