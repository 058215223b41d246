//! The cluster that manifests are tried on when there is none: what OpenShift or upstream OLM
//! brings, and a stand-in for whatever else they use and may be there.

use std::collections::BTreeSet;

use super::located::located;
use super::platform::{PLATFORMS, Platform, UPSTREAM, platform, stock_home, subscriptions};
use super::{creates_namespace, written};
use crate::catalog::InstallMode;
use crate::diagnosis::{Code, Finding, Fix, Severity};
use crate::model::{
    AnyObject, CatalogSource, ClusterCatalog, Coverage, Key, Kind, Layout, Manifest, ManifestFiles,
    Meta, Object, ObjectRef, OperatorGroup, Registry, Skipped, Snapshot, Subscription, Unavailable,
};

/// Red Hat's logging operators share this namespace, and only one of them brings its group.
const SHARED: &str = "openshift-operators-redhat";

pub struct StockCluster {
    pub snapshot: Snapshot,
    platform: Option<&'static Platform>,
    /// The OperatorGroups that stand in for unknown ones.
    stand_ins: BTreeSet<ObjectRef>,
    /// The catalogs that stand in for one that comes only with the other platform.
    borrowed: BTreeSet<Key>,
}

impl StockCluster {
    /// `given` holds only what the flags say.
    pub fn new(given: &Snapshot, files: &ManifestFiles, manifests: &[Manifest]) -> Self {
        let platform = platform(given, manifests);
        let (stand_ins, borrowed) = Default::default();
        let mut cluster = Self { snapshot: given.clone(), platform, stand_ins, borrowed };
        for kind in Kind::OLM.into_iter().chain(Kind::OLM_V1) {
            cluster.snapshot.objects.coverage_mut(kind).mark_listed(Coverage::EVERYWHERE);
        }
        let mut sources = subscriptions(manifests).map(|one| one.spec.source_namespace.as_str());
        let global = (platform.map(|platform| platform.global_namespace))
            .or_else(|| sources.find(|source| Layout::USUAL_HOMES.contains(source)))
            .unwrap_or(UPSTREAM.global_namespace);
        let global = cluster.snapshot.global_namespace.get_or_insert(global.into()).clone();
        cluster.add_catalogs(&global, manifests);
        cluster.add_cluster_catalogs(manifests);
        cluster.add_groups(files, manifests);
        cluster
    }

    fn meta(&self, key: &Key) -> Meta {
        let Key { namespace, name } = key.clone();
        Meta { namespace, name, creation_timestamp: Some(self.snapshot.now), ..Meta::default() }
    }

    fn add_catalogs(&mut self, global: &str, manifests: &[Manifest]) {
        let of_kind = manifests.iter().filter(|one| one.reference.kind == Kind::CatalogSource);
        let declared: BTreeSet<Key> = of_kind.map(|one| one.reference.key()).collect();
        let given = self.snapshot.registries.keys().filter(|key| !key.namespace.is_empty());
        let mut present: BTreeSet<Key> = given.cloned().collect();
        let names = self.platform.map(|platform| platform.catalogs).unwrap_or_default();
        let stock: Vec<Key> = names.iter().map(|name| Key::new(global, name)).collect();
        let mut uses_stock = false;
        for key in subscriptions(manifests).map(Subscription::catalog) {
            if declared.contains(&key) {
                continue;
            }
            let is_own = self.snapshot.registries.contains_key(&key) && !stock.contains(&key);
            uses_stock |= (stock_home(&key).is_some() && !is_own)
                || stock.iter().any(|one| resembles(&key, one));
            let mut known = stock.iter().chain(&declared).chain(self.snapshot.registries.keys());
            let is_slip =
                known.clone().any(|one| resembles(&key, one)) || stock_home(&key).is_some();
            if known.any(|one| *one == key) || !(is_slip || key.name.is_empty()) {
                present.insert(key);
            } else if key == Key::new(Layout::MARKETPLACE, UPSTREAM.catalogs[0]) {
                // Many administrators of OpenShift do add OperatorHub.io's catalog.
                self.borrowed.insert(key.clone());
                present.insert(key);
            }
        }
        // A cluster with catalogs of its own may have switched the stock ones off.
        present.extend(stock.into_iter().filter(|_| uses_stock));
        for key in present.difference(&declared) {
            let mut catalog =
                CatalogSource { metadata: self.meta(key), ..CatalogSource::default() };
            catalog.spec.source_type = "grpc".into();
            catalog.spec.image = key.name.clone().into();
            catalog.status.connection_state.last_observed_state = "READY".into();
            self.snapshot.objects.catalogs.insert(catalog);
            self.snapshot.registries.entry(key.clone()).or_insert_with(|| not_given(key));
        }
    }

    fn add_cluster_catalogs(&mut self, manifests: &[Manifest]) {
        let mut catalogs = Vec::new();
        for manifest in manifests {
            if let Some(AnyObject::ClusterCatalog(catalog)) = &manifest.object {
                catalogs.push((**catalog).clone());
            }
        }
        let is_declared = |key: &Key| catalogs.iter().any(|catalog| catalog.key() == *key);
        let given = self.snapshot.registries.keys().filter(|key| key.namespace.is_empty());
        let given: Vec<Key> = given.filter(|key| !is_declared(key)).cloned().collect();
        let declared = catalogs.len();
        catalogs.extend(
            given.iter().map(|key| ClusterCatalog {
                metadata: self.meta(key),
                ..ClusterCatalog::default()
            }),
        );
        for catalog in &mut catalogs {
            let key = catalog.key();
            catalog.metadata.labels.insert(ClusterCatalog::NAME_LABEL.into(), key.name.clone());
            self.snapshot.registries.entry(key.clone()).or_insert_with(|| not_given(&key));
        }
        let mut extensions = manifests.iter().filter_map(Manifest::extension);
        let lacks_catalog =
            extensions.any(|one| !catalogs.iter().any(|catalog| one.reads(catalog)));
        let table = &mut self.snapshot.objects.cluster_catalogs;
        catalogs.into_iter().skip(declared).for_each(|catalog| table.insert(catalog));
        if lacks_catalog {
            let why = "they are not in the files; --catalog NAME=DIR supplies the content of one";
            table.coverage.mark_damaged(Coverage::EVERYWHERE, why.into());
        }
    }

    fn add_groups(&mut self, files: &ManifestFiles, manifests: &[Manifest]) {
        let groups = || manifests.iter().filter(|one| one.reference.kind == Kind::OperatorGroup);
        let stock = self.platform.map(|platform| platform.groups).unwrap_or_default();
        for (index, (namespace, name)) in stock.iter().enumerate() {
            if manifests.iter().any(|manifest| manifest.home() == *namespace) {
                self.add_group(&Key::new(namespace, name), index == 0);
            }
        }
        let may_hide_one = !files.unrendered.is_empty()
            || groups().any(|one| one.unknown.is_some() || one.is_namespace_assumed);
        for subscription in subscriptions(manifests) {
            let namespace = subscription.namespace();
            let mut own = groups().filter(|group| group.home() == namespace);
            let is_known = own.clone().any(|group| group.object.is_some())
                || self.snapshot.objects.groups.seen_in(namespace).next().is_some();
            let is_absent = self.other_platform_of(namespace).is_some()
                || (creates_namespace(manifests, namespace)
                    && !may_hide_one
                    && namespace != SHARED);
            let is_told = own.next().is_some();
            if is_known || (is_absent && !is_told) {
                continue;
            }
            let watches_all = self.needs_all_namespaces(subscription);
            self.add_group(&Key::new(namespace, "unknown"), watches_all);
            self.stand_ins.insert(ObjectRef::new(Kind::OperatorGroup, namespace, "unknown"));
            self.snapshot.skipped.extend((!is_told).then(|| {
                let what = format!("the OperatorGroup of namespace {namespace}");
                Skipped::new(what, "it is not in the files, and OLM needs exactly one")
            }));
        }
    }

    fn add_group(&mut self, key: &Key, watches_all: bool) {
        let mut group = OperatorGroup { metadata: self.meta(key), ..OperatorGroup::default() };
        let target = if watches_all { String::new() } else { key.namespace.clone() };
        group.spec.target_namespaces.extend((!watches_all).then(|| target.clone()));
        group.status.namespaces.push(target);
        self.snapshot.objects.groups.insert(group);
    }

    fn needs_all_namespaces(&self, subscription: &Subscription) -> bool {
        let registry = self.snapshot.registries.get(&subscription.catalog());
        let content = registry.and_then(|registry| registry.content.as_ref()?.as_ref().ok());
        let package = content.and_then(|content| content.packages.get(&subscription.spec.package));
        let bundles = package.into_iter().flat_map(|package| package.bundles.values());
        let mut modes = bundles.filter_map(|bundle| bundle.install_modes.as_ref());
        modes.any(|modes| !modes.contains(&InstallMode::OwnNamespace))
    }

    /// The platform whose shared namespace this is, if the manifests are for the other one.
    fn other_platform_of(&self, namespace: &str) -> Option<&'static Platform> {
        let own = self.platform?;
        PLATFORMS.into_iter().find(|other| other.name != own.name && other.groups[0].0 == namespace)
    }

    /// A warning for each Subscription to a catalog that its platform does not come with.
    pub fn doubts(&self, manifests: &[Manifest]) -> Vec<Finding> {
        let doubt = |subscription: &Subscription| {
            let key = self.borrowed.get(&subscription.catalog())?;
            let summary = format!(
                "Subscription {} names catalog {key}, which does not come with OpenShift",
                subscription.key()
            );
            let advice = format!(
                "Add its CatalogSource to the manifests, or pass --catalog {key}=DIR if the cluster \
                 has it. With upstream OLM, set spec.sourceNamespace to \"olm\"."
            );
            let code = Code::SubscriptionCatalogMissing;
            let mut finding = Finding::new(code, subscription.reference(), summary).likely();
            finding.severity = Severity::Warning;
            Some(located(finding.fix(Fix::advice(advice)), manifests))
        };
        subscriptions(manifests).filter_map(doubt).collect()
    }

    /// Says what a finding rests on. `None` if it rests on a stand-in, or on what only a cluster shows.
    pub fn qualify(&self, finding: Finding, manifests: &[Manifest]) -> Option<Finding> {
        let cited = finding.evidence.iter().map(|one| &one.object);
        if cited.chain([&finding.object]).any(|object| self.stand_ins.contains(object)) {
            return None;
        }
        let subscription = written(manifests, &finding.object).and_then(Manifest::subscription);
        let assumed = match finding.code {
            Code::OperatorGroupNoTargets => return None,
            Code::SubscriptionCatalogMissing => {
                let key = subscription?.catalog();
                let home = stock_home(&key).map(|Platform { name, global_namespace, .. }| {
                    format!("{} comes with {name}, in {global_namespace}. ", key.name)
                });
                let flag =
                    format!("If the cluster does have this catalog, pass --catalog {key}=DIR");
                home.unwrap_or_default() + &flag
            }
            Code::SubscriptionCatalogNotVisible if self.platform.is_none() => {
                "the global namespace is the usual one; --global-namespace sets another".into()
            }
            Code::OperatorGroupMissing => {
                match self.other_platform_of(&finding.object.name).zip(self.platform) {
                    Some((other, own)) => format!(
                        "the manifests are for {}, whose shared namespace is {}. {} has a group \
                         only with {}",
                        own.name, own.groups[0].0, finding.object.name, other.name
                    ),
                    None => "the files create the namespace, and nothing else adds a group".into(),
                }
            }
            Code::DependencyMissing => {
                "the cluster has no other catalog; --catalog adds one".into()
            }
            _ => return Some(finding),
        };
        Some(finding.note("Assumed", assumed).likely())
    }
}

/// Whether `written` is likelier a slip for `known` than a catalog of its own. Digits are versions.
fn resembles(written: &Key, known: &Key) -> bool {
    let letters = |key: &Key| key.name.replace(|c: char| c.is_ascii_digit(), "");
    let is_misspelt = strsim::osa_distance(&written.name, &known.name) == 1
        && letters(written) != letters(known)
        && known.name.len() > 3;
    is_misspelt || (written.name == known.name && written.namespace != known.namespace)
}

fn not_given(catalog: &Key) -> Registry {
    let why =
        || Unavailable::from(format!("it was not given; --catalog {catalog}=DIR supplies it"));
    Registry { names: Some(Err(why())), content: Some(Err(why())), ..Registry::default() }
}
