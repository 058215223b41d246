//! What OpenShift and upstream OLM come with, and which of them manifests are for.

use crate::model::{CatalogSource, Key, Kind, Layout, Manifest, Snapshot, Subscription};

pub struct Platform {
    pub name: &'static str,
    pub global_namespace: &'static str,
    pub catalogs: &'static [&'static str],
    /// By namespace and name. The first watches all namespaces.
    pub groups: &'static [(&'static str, &'static str)],
}

pub static OPENSHIFT: Platform = Platform {
    name: "OpenShift",
    global_namespace: Layout::MARKETPLACE,
    catalogs: &CatalogSource::DEFAULTS,
    groups: &[
        ("openshift-operators", "global-operators"),
        (Layout::OPENSHIFT_HOME, "olm-operators"),
        ("openshift-monitoring", "openshift-cluster-monitoring"),
    ],
};

pub static UPSTREAM: Platform = Platform {
    name: "upstream OLM",
    global_namespace: "olm",
    catalogs: &["operatorhubio-catalog"],
    groups: &[("operators", "global-operators"), ("olm", "olm-operators")],
};

pub static PLATFORMS: [&Platform; 2] = [&OPENSHIFT, &UPSTREAM];

pub fn subscriptions(manifests: &[Manifest]) -> impl Iterator<Item = &Subscription> {
    manifests.iter().filter_map(Manifest::subscription)
}

/// The platform that most signs point to. A stock catalog's name says more than the namespace `olm`.
pub fn platform(given: &Snapshot, manifests: &[Manifest]) -> Option<&'static Platform> {
    if let Some(global) = &given.global_namespace {
        return PLATFORMS.into_iter().find(|platform| platform.global_namespace == global);
    }
    let declared = manifests.iter().filter(|one| one.reference.kind == Kind::CatalogSource);
    let own: Vec<Key> =
        declared.map(|one| one.reference.key()).chain(given.registries.keys().cloned()).collect();
    let weight = |platform: &Platform| {
        let of_catalog = |key: &Key| match () {
            () if key.namespace == Layout::MARKETPLACE => {
                3 * usize::from(platform.name == OPENSHIFT.name)
            }
            () if platform.catalogs.contains(&&*key.name) && !own.contains(key) => 3,
            () if key.namespace == platform.global_namespace => 2,
            () => 0,
        };
        let named = subscriptions(manifests).map(Subscription::catalog);
        // Only OpenShift has these namespaces, while any cluster may have one named `operators`.
        let is_at_home = |manifest: &Manifest| {
            let mut groups = platform.groups.iter();
            groups.any(|(home, _)| *home == manifest.home() && home.starts_with("openshift-"))
        };
        let by_catalogs: usize = named.chain(own.iter().cloned()).map(|key| of_catalog(&key)).sum();
        by_catalogs + 4 * usize::from(manifests.iter().any(is_at_home))
    };
    let weighed = PLATFORMS.into_iter().rev().map(|platform| (weight(platform), platform));
    let best = weighed.filter(|(weight, _)| *weight > 0).max_by_key(|(weight, _)| *weight);
    best.map(|(_, platform)| platform)
}

/// The platform that brings a catalog of this name.
pub fn stock_home(catalog: &Key) -> Option<&'static Platform> {
    PLATFORMS.into_iter().find(|platform| platform.catalogs.contains(&&*catalog.name))
}
