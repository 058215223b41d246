//! Which controllers an edit sets to work, and the loop that runs them.

use std::collections::BTreeMap;

use super::Unknown;
use super::simulator::Simulator;
use crate::model::{Controller, Deployment, Key, Kind, Object, ObjectRef};

/// In the order in which it is done.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Work {
    Deployment(Key),
    Catalog(Key),
    ClusterCatalog(String),
    /// The groups, Subscriptions, plans and CSVs of a namespace.
    Namespace(String),
    Extension(String),
}

pub const CATALOG_OPERATOR: &str = "catalog-operator";
pub const OLM_OPERATOR: &str = "olm-operator";

/// An upgrade takes about four passes. Past this many without a new CSV, OLM goes round in a circle.
const MOST_IDLE_PASSES: usize = 40;
/// How often one action may set the same controller to work on the same object.
const MOST_VISITS: usize = 50;

impl Simulator<'_> {
    pub fn settle(&mut self) {
        let mut visits: BTreeMap<Work, usize> = BTreeMap::new();
        while let Some(work) = self.queue.pop_first() {
            let count = visits.entry(work.clone()).and_modify(|count| *count += 1).or_insert(1);
            match work {
                Work::Deployment(Key { namespace: place, .. })
                | Work::Catalog(Key { namespace: place, .. })
                | Work::ClusterCatalog(place)
                | Work::Namespace(place)
                | Work::Extension(place)
                    if *count > MOST_VISITS =>
                {
                    self.unknown(Unknown::Unsettled(place));
                }
                Work::Deployment(key) => self.sync_deployment(&key),
                Work::Catalog(key) => self.sync_catalog(&key),
                Work::ClusterCatalog(name) => self.sync_cluster_catalog(&name),
                Work::Namespace(namespace) => self.sync_namespace(&namespace),
                Work::Extension(name) => self.sync_extension(&name),
            }
        }
    }

    fn sync_namespace(&mut self, namespace: &str) {
        let has_resolver = self.is_running(CATALOG_OPERATOR);
        let has_installer = self.is_running(OLM_OPERATOR);
        let (mut planned, mut idle) = (self.planned.len(), 0);
        while idle < MOST_IDLE_PASSES {
            let revision = self.revision;
            if has_installer {
                self.sync_groups(namespace);
            }
            if has_resolver {
                self.sync_plans(namespace);
                self.sync_subscriptions(namespace);
            }
            if has_installer {
                self.sync_csvs(namespace);
            }
            if has_resolver && self.revision == revision {
                self.resolve(namespace);
            }
            if self.revision == revision {
                self.woken.remove(namespace);
                return;
            }
            idle = if self.planned.len() > planned { 0 } else { idle + 1 };
            planned = self.planned.len();
        }
        self.unknown(Unknown::Unsettled(namespace.into()));
    }

    /// One of OLM's controllers that was not read is taken to run.
    pub fn is_running(&self, controller: &str) -> bool {
        let Some(home) = &self.reader.layout.home else { return true };
        let find = |name| self.objects().deployments.get(home, name);
        match find(controller).found() {
            Some(deployment) => deployment.status.available_replicas > 0,
            None if find(controller).is_unknown() => true,
            // With a hosted control plane both run elsewhere.
            None => [CATALOG_OPERATOR, OLM_OPERATOR].iter().all(|one| find(one).found().is_none()),
        }
    }

    /// Has OLM resolve the namespace at once, as any change to a Subscription or a group does.
    pub fn wake(&mut self, namespace: &str) {
        self.woken.insert(namespace.into());
        self.result.awaiting_resync.remove(namespace);
        self.queue.insert(Work::Namespace(namespace.into()));
    }

    /// Queues the controllers that watch an object which was created, edited or deleted.
    pub fn notify(&mut self, object: &ObjectRef) {
        let (namespace, name) = (&object.namespace, &object.name);
        match object.kind {
            Kind::Subscription | Kind::OperatorGroup => self.wake(namespace),
            Kind::CatalogSource => self.queue_work(Work::Catalog(object.key())),
            Kind::ClusterCatalog => self.queue_work(Work::ClusterCatalog(name.clone())),
            Kind::ClusterExtension => self.queue_work(Work::Extension(name.clone())),
            Kind::OperatorHub => self.sync_operator_hub(),
            Kind::Deployment => {
                self.queue_work(Work::Deployment(object.key()));
                self.queue_work(Work::Namespace(namespace.clone()));
            }
            Kind::Namespace => {
                let groups = self.objects().groups.seen();
                let selecting = groups.filter(|group| !group.spec.selector.is_empty());
                let work: Vec<_> =
                    selecting.map(|g| Work::Namespace(g.namespace().into())).collect();
                self.queue.extend(work);
                self.notify_all_in(name);
            }
            Kind::Service | Kind::NetworkPolicy => self.notify_unready_catalogs(),
            Kind::Pod | Kind::Job => {}
            Kind::Csv | Kind::InstallPlan | Kind::OperatorCondition => {
                self.queue_work(Work::Namespace(namespace.clone()));
            }
            _ => self.notify_all_in(namespace),
        }
    }

    /// Queues all that could be waiting for something in a namespace, or in the cluster.
    pub fn notify_all_in(&mut self, namespace: &str) {
        let objects = &self.result.snapshot.objects;
        let extensions = objects.extensions_in(Some(namespace).filter(|one| !one.is_empty()));
        let unsettled = extensions.filter(|extension| !extension.is_settled());
        self.queue.extend(unsettled.map(|extension| Work::Extension(extension.name().into())));
        if namespace.is_empty() {
            self.queue.extend(self.reader.index().retrying.iter().cloned().map(Work::Namespace));
            return;
        }
        let stuck = objects.deployments.seen_in(namespace).filter(|one| !one.is_rolled_out());
        self.queue.extend(stuck.map(|deployment| Work::Deployment(deployment.key())));
        self.queue.extend(objects.catalogs.seen_in(namespace).map(|one| Work::Catalog(one.key())));
        self.queue_work(Work::Namespace(namespace.into()));
    }

    pub fn notify_unready_catalogs(&mut self) {
        let catalogs = self.result.snapshot.objects.catalogs.seen();
        self.queue
            .extend(catalogs.filter(|one| !one.is_ready()).map(|one| Work::Catalog(one.key())));
    }

    /// A controller that starts looks at every object.
    pub fn notify_started(&mut self, deployment: &Deployment) {
        let name = deployment.name();
        if Controller::ALL.iter().any(|controller| controller.deployment_name() == name) {
            let objects = &self.result.snapshot.objects;
            let catalogs = objects.cluster_catalogs.seen();
            self.queue.extend(catalogs.map(|one| Work::ClusterCatalog(one.name().into())));
            self.queue
                .extend(objects.extensions.seen().map(|one| Work::Extension(one.name().into())));
        }
        let is_at_home = self.reader.layout.home.as_deref() == Some(deployment.namespace());
        if !is_at_home || ![CATALOG_OPERATOR, OLM_OPERATOR].contains(&name) {
            return;
        }
        self.has_restarted_olm = true;
        let objects = self.objects();
        let places = objects.subscriptions.namespaces().chain(objects.csvs.namespaces());
        let was_down = self.before.deployments.at(&deployment.key()).found();
        let was_down = was_down.is_none_or(|old| old.status.available_replicas == 0);
        for namespace in places.map(str::to_owned).collect::<Vec<_>>() {
            if name == CATALOG_OPERATOR && (was_down || self.is_unresolved(&namespace)) {
                self.resolved.insert(namespace.clone(), None);
            }
            self.wake(&namespace);
        }
        self.notify_unready_catalogs();
    }

    pub fn queue_work(&mut self, work: Work) {
        self.queue.insert(work);
    }
}
