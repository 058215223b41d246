//! The links across namespaces, found once so that no simulation has to search the cluster.

use std::collections::{BTreeMap, BTreeSet};

use super::{Coverage, Key, Object, Objects, OperatorGroup, Phase, Targets};

#[derive(Debug, Default)]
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
        let mut index = Self::default();
        objects.groups.seen().for_each(|group| Self::add_watcher(&mut index.watchers, group));
        for plan in objects.plans.seen().filter(|plan| plan.status.phase == Phase::Installing) {
            index.retrying.insert(plan.namespace().into());
            if plan.status.steps.is_empty() {
                index.unpacking.insert(plan.namespace().into());
            }
        }
        let stuck =
            objects.csvs.seen().filter(|csv| csv.is_being_deleted() || !csv.has_succeeded());
        index.retrying.extend(stuck.map(|csv| csv.namespace().into()));
        for subscription in objects.subscriptions.seen() {
            let mut conditions = subscription.status.conditions.0.iter();
            if conditions.any(|one| one.kind.starts_with("BundleUnpack") && one.status == "True") {
                index.unpacking.insert(subscription.namespace().into());
            }
        }
        let jobs = objects.jobs.seen().filter(|job| !job.is_complete());
        let bundles = jobs.filter_map(|job| Some(Key::new(job.namespace(), job.bundle_image()?)));
        index.unfinished_bundles = bundles.collect();
        index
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
