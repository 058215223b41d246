//! What a check sees: the snapshot, the scope, and the links between OLM's objects.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;
use std::rc::Rc;

use jiff::{SignedDuration, Timestamp};

use super::controller_log::ControllerLog;
use super::memo::Memos;
use super::options::Options;
use super::resolution_failure::ResolutionFailure;
use crate::model::{
    CatalogSource, ClusterExtension, Csv, Deployment, Event, InstallPlan, Key, Lookup, Object,
    ObjectRef, Objects, OperatorGroup, Reader, Subscription, duration,
};

/// How long connecting, pulling, unpacking and rolling out may take before they count as stuck.
pub const PATIENCE: SignedDuration = SignedDuration::from_mins(5);

pub struct Context<'a> {
    reader: &'a Reader<'a>,
    pub objects: &'a Objects,
    pub(super) memos: Memos<'a>,
    scope: Option<&'a str>,
    namespaces: BTreeSet<&'a str>,
    by_csv: BTreeMap<(&'a str, &'a str), Vec<&'a Subscription>>,
    /// These span the cluster, so a diagnosis of one namespace builds them only if it must.
    subscribers: OnceCell<BTreeMap<Key, Vec<&'a Subscription>>>,
    csvs_by_name: OnceCell<BTreeMap<&'a str, Vec<&'a Csv>>>,
}

impl<'a> Deref for Context<'a> {
    type Target = Reader<'a>;

    fn deref(&self) -> &Reader<'a> {
        self.reader
    }
}

impl<'a> Context<'a> {
    pub fn new(reader: &'a Reader<'a>, options: &'a Options) -> Self {
        let objects = &reader.snapshot.objects;
        let scope = options.namespace.as_deref();
        let namespaces = match scope {
            Some(namespace) => [namespace].into(),
            None => (objects.subscriptions.namespaces())
                .chain(objects.csvs.namespaces())
                .chain(objects.catalogs.namespaces())
                .chain(objects.plans.namespaces())
                .collect(),
        };
        let mut cx = Self {
            reader,
            objects,
            scope,
            namespaces,
            memos: Memos::default(),
            by_csv: BTreeMap::new(),
            subscribers: OnceCell::new(),
            csvs_by_name: OnceCell::new(),
        };
        let lineages = cx.subscriptions().flat_map(|subscription| {
            let names = cx.lineage(subscription).into_iter();
            names.map(move |name| ((subscription.namespace(), name), subscription))
        });
        cx.by_csv = grouped(lineages);
        cx
    }

    /// The CSVs that a Subscription names, and those that they are still replacing.
    pub fn lineage(&self, subscription: &'a Subscription) -> BTreeSet<&'a str> {
        let mut names = BTreeSet::new();
        for start in [subscription.current_csv(), subscription.installed_csv()] {
            let mut next = start;
            while let Some(name) = next.filter(|name| names.insert(*name)) {
                let csv = self.objects.csvs.get(subscription.namespace(), name).found();
                next = csv.and_then(|csv| self.predecessor(csv)).map(Object::name);
            }
        }
        names
    }

    /// The one namespace in scope, if the scope is not the whole cluster.
    pub fn scope(&self) -> Option<&'a str> {
        self.scope
    }

    /// The namespaces in scope that have a Subscription, a plan, a CSV or a catalog.
    pub fn namespaces(&self) -> impl Iterator<Item = &'a str> {
        self.namespaces.iter().copied()
    }

    pub fn subscriptions(&self) -> impl Iterator<Item = &'a Subscription> {
        self.namespaces().flat_map(|namespace| self.subscriptions_in(namespace))
    }

    pub fn subscriptions_in(
        &self,
        namespace: &str,
    ) -> impl Iterator<Item = &'a Subscription> + Clone + use<'a> {
        self.objects.subscriptions.seen_in(namespace)
    }

    pub fn csvs(&self) -> impl Iterator<Item = &'a Csv> {
        self.namespaces().flat_map(|namespace| self.objects.csvs.seen_in(namespace))
    }

    /// The extensions that install into the scope.
    pub fn extensions(&self) -> impl Iterator<Item = &'a ClusterExtension> + Clone + use<'a> {
        self.objects.extensions_in(self.scope)
    }

    /// Whether a fault of OLM v1 itself bears on the scope.
    pub fn uses_olm_v1(&self) -> bool {
        self.scope.is_none() || self.extensions().next().is_some()
    }

    /// The first read has them by their label. A dump may have none, which is then noted.
    pub fn deployments_of(&self, extension: &ClusterExtension) -> Vec<&'a Deployment> {
        let namespace = &extension.spec.namespace;
        let is_own = |found: &&Deployment| {
            found.label(ClusterExtension::OWNER_LABEL) == Some(extension.name())
        };
        let own: Vec<_> = self.objects.deployments.seen_in(namespace).filter(is_own).collect();
        if own.is_empty() && extension.installed().is_some() {
            self.want_list::<Deployment>(namespace);
        }
        own
    }

    /// The CSVs of this name in any namespace.
    pub fn csvs_named(&self, name: &str) -> &[&'a Csv] {
        let index = || grouped(self.objects.csvs.seen().map(|csv| (csv.name(), csv)));
        self.csvs_by_name.get_or_init(index).get(name).map_or(&[], Vec::as_slice)
    }

    /// The catalogs of the scope and those that act on it.
    pub fn catalogs(&self) -> Vec<&'a CatalogSource> {
        match self.scope {
            Some(namespace) => self.visible_catalogs(namespace),
            None => self.objects.catalogs.seen().collect(),
        }
    }

    pub fn visible_catalogs(&self, namespace: &str) -> Vec<&'a CatalogSource> {
        self.layout.visible_catalogs(self.snapshot, namespace)
    }

    /// The Subscriptions that name the catalog, in any namespace.
    pub fn subscribers(&self, catalog: &Key) -> &[&'a Subscription] {
        let index = || grouped(self.objects.subscriptions.seen().map(|s| (s.catalog(), s)));
        self.subscribers.get_or_init(index).get(catalog).map_or(&[], Vec::as_slice)
    }

    /// The namespaces in scope that have Subscriptions and read this catalog when they resolve.
    pub fn readers_of(&self, catalog: &Key) -> Vec<&'a str> {
        let candidates: Vec<&str> = if catalog.namespace == self.layout.global_namespace {
            self.namespaces().collect()
        } else {
            self.namespaces.get(catalog.namespace.as_str()).copied().into_iter().collect()
        };
        let reads = |namespace: &&str| {
            self.subscriptions_in(namespace).next().is_some()
                && self.layout.can_see(self.snapshot, namespace, catalog)
        };
        candidates.into_iter().filter(reads).collect()
    }

    /// The catalog that a Subscription names, if it exists and OLM will read it.
    pub fn catalog_of(&self, subscription: &Subscription) -> Option<&'a CatalogSource> {
        let key = subscription.catalog();
        let is_visible = self.layout.can_see(self.snapshot, subscription.namespace(), &key);
        self.objects.catalogs.at(&key).found().filter(|_| is_visible)
    }

    /// The CSV that OLM last chose for the Subscription. `Absent` also when it has chosen none.
    pub fn csv_of(&self, subscription: &Subscription) -> Lookup<&'a Csv> {
        match subscription.current_csv().or(subscription.installed_csv()) {
            Some(name) => self.objects.csvs.get(subscription.namespace(), name),
            None => Lookup::Absent,
        }
    }

    pub fn installed_csv(&self, subscription: &Subscription) -> Option<&'a Csv> {
        self.objects.csvs.get(subscription.namespace(), subscription.installed_csv()?).found()
    }

    /// Whether a change to the Subscription could touch an operator that runs.
    pub fn is_installed(&self, subscription: &Subscription) -> bool {
        (subscription.installed_csv())
            .is_some_and(|name| !self.objects.csvs.get(subscription.namespace(), name).is_absent())
    }

    /// OLM has nothing left to do for it.
    pub fn is_settled(&self, subscription: &Subscription) -> bool {
        self.csv_of(subscription).found().is_some_and(Csv::has_succeeded)
    }

    pub fn plan_of(&self, subscription: &Subscription) -> Lookup<&'a InstallPlan> {
        match subscription.plan_name() {
            Some(name) => self.objects.plans.get(subscription.namespace(), name),
            None => Lookup::Absent,
        }
    }

    /// The unfinished plans that a Subscription refers to. All others are history. Where the
    /// Subscriptions are not known, as in a paste, the newest plan counts.
    pub fn open_plans_in(&self, namespace: &str) -> Vec<&'a InstallPlan> {
        let mut subscriptions = self.subscriptions_in(namespace);
        let referenced = subscriptions.clone().filter_map(|s| self.plan_of(s).found());
        let lacks_subscriptions = !self.objects.subscriptions.coverage.is_complete(namespace)
            && subscriptions.next().is_none();
        let plans = self.objects.plans.seen_in(namespace).filter(|_| lacks_subscriptions);
        let newest = plans.max_by_key(|plan| (plan.spec.generation, plan.created()));
        let unfinished = referenced.chain(newest).filter(|plan| !plan.is_complete());
        let open: BTreeMap<&str, _> = unfinished.map(|plan| (plan.name(), plan)).collect();
        open.into_values().collect()
    }

    pub fn open_plans(&self) -> Vec<&'a InstallPlan> {
        self.namespaces().flat_map(|namespace| self.open_plans_in(namespace)).collect()
    }

    /// The Subscriptions that a plan was made for. Its owners say nothing: all neighbours are owners.
    pub fn subscriptions_of_plan(&self, plan: &InstallPlan) -> Vec<&'a Subscription> {
        self.subscriptions_in(plan.namespace())
            .filter(|s| s.plan_name() == Some(plan.name()))
            .collect()
    }

    /// The Subscriptions that a CSV belongs to, also while it is being replaced.
    pub fn subscriptions_of_csv(&self, csv: &'a Csv) -> Vec<&'a Subscription> {
        if !self.namespaces.contains(csv.namespace()) {
            let neighbours = self.subscriptions_in(csv.namespace());
            return neighbours.filter(|s| self.lineage(s).contains(csv.name())).collect();
        }
        self.by_csv.get(&(csv.namespace(), csv.name())).cloned().unwrap_or_default()
    }

    pub fn predecessor(&self, csv: &Csv) -> Option<&'a Csv> {
        self.objects
            .csvs
            .get(csv.namespace(), &csv.spec.replaces)
            .found()
            .filter(|old| old.name() != csv.name())
    }

    pub fn successor(&self, csv: &Csv) -> Option<&'a Csv> {
        let by_replaced = self.memos.successors.get(csv.namespace(), || {
            let csvs = self.objects.csvs.seen_in(csv.namespace());
            let upgrades = csvs.filter(|new| new.spec.replaces != new.name());
            Rc::new(upgrades.map(|new| (new.spec.replaces.as_str(), new)).collect())
        });
        by_replaced.get(csv.name()).copied()
    }

    /// The namespace's OperatorGroup, if exactly one is seen.
    pub fn group(&self, namespace: &str) -> Option<&'a OperatorGroup> {
        let mut groups = self.objects.groups.seen_in(namespace);
        groups.next().filter(|_| groups.next().is_none())
    }

    /// Why OLM last failed to resolve the namespace, in its words. It may be out of date.
    pub fn resolution_failure(&self, namespace: &str) -> Option<Rc<ResolutionFailure<'a>>> {
        let log = || self.catalog_operator_log();
        let read = || ResolutionFailure::read(self.reader, namespace, log).map(Rc::new);
        self.memos.resolution_failures.get(namespace, read)
    }

    /// It costs a request, so ask only when the objects leave a question open.
    pub fn catalog_operator_log(&self) -> &ControllerLog<'a> {
        let read = || ControllerLog::read(self.reader, "catalog-operator");
        self.memos.catalog_operator_log.get_or_init(read)
    }

    pub fn olm_operator_log(&self) -> &ControllerLog<'a> {
        self.memos.olm_operator_log.get_or_init(|| ControllerLog::read(self.reader, "olm-operator"))
    }

    /// The events about an object, oldest first.
    pub fn events(&self, object: &ObjectRef) -> Vec<&'a Event> {
        let place = if object.namespace.is_empty() { "default" } else { &object.namespace };
        let is_about = |event: &&Event| {
            event.involved_object.name == object.name
                && event.involved_object.kind == object.kind.name()
        };
        let mut events: Vec<&Event> = self.seen::<Event>(place).filter(is_about).collect();
        events.sort_by_key(|event| event.time());
        events
    }

    pub fn age(&self, time: Option<Timestamp>) -> SignedDuration {
        self.snapshot.age(time)
    }

    /// Whether something that began then is still within its normal time.
    pub fn is_young(&self, start: Option<Timestamp>) -> bool {
        self.age(start) < PATIENCE
    }

    /// ` for 12m`, or nothing when the time is not known.
    pub fn lasting(&self, since: Option<Timestamp>) -> String {
        since.map(|_| format!(" for {}", duration::brief(self.age(since)))).unwrap_or_default()
    }
}

fn grouped<K: Ord, V>(pairs: impl Iterator<Item = (K, V)>) -> BTreeMap<K, Vec<V>> {
    let mut groups: BTreeMap<K, Vec<V>> = BTreeMap::new();
    pairs.for_each(|(key, value)| groups.entry(key).or_default().push(value));
    groups
}
