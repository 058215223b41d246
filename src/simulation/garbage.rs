//! Deletion: finalizers, garbage collection by owner, and OLM's own clean-up after a CSV.

use super::ClusterChange;
use super::pod::Fault;
use super::queue::{OLM_OPERATOR, Work};
use super::simulator::Simulator;
use crate::model::{
    AnyObject, Crd, Csv, Key, Kind, Lookup, Meta, Object, ObjectRef, Owner, Pod, Target, Within,
};

const CSV_FINALIZER: &str = "operators.coreos.com/csv-cleanup";

impl Simulator<'_> {
    pub fn delete(&mut self, reference: &ObjectRef, orphan: bool) {
        let Lookup::Found(mut object) = self.objects().get(reference) else { return };
        if self.is_held(reference.kind, object.meta()) {
            if object.meta().deletion_timestamp.is_none() {
                object.meta_mut().deletion_timestamp = Some(self.time);
                self.touch(&reference.namespace);
                self.result.snapshot.objects.put(object);
            }
            return;
        }
        self.remove(reference);
        match &object {
            AnyObject::Csv(csv) => self.clean_up_csv(csv, orphan),
            AnyObject::Deployment(deployment) if !orphan => self.stop(deployment),
            AnyObject::Pod(pod) => self.replace_pod(pod),
            AnyObject::Job(job) => self.forget_job(job),
            AnyObject::CatalogSource(catalog) => self.notify_readers(&catalog.key(), false),
            AnyObject::OperatorGroup(group) => self.notify_rivals(group),
            AnyObject::Crd(crd) => self.clean_up_crd(crd),
            AnyObject::ClusterExtension(extension) => self.uninstall_extension(extension),
            AnyObject::Namespace(namespace) => self.empty_namespace(namespace.name()),
            _ => {}
        }
        if !orphan {
            self.collect_dependents(reference);
        }
        // `clean_up_crd` has queued the users of a CRD, and nothing reads an Operator object.
        if !matches!(reference.kind, Kind::Crd | Kind::Operator) {
            self.notify(reference);
        }
    }

    /// A finalizer of OLM or Kubernetes is removed at once. Nothing is known of anyone else's.
    fn is_held(&self, kind: Kind, meta: &Meta) -> bool {
        meta.finalizers.iter().any(|finalizer| match finalizer.as_str() {
            CSV_FINALIZER => !self.is_running(OLM_OPERATOR),
            _ => {
                let is_of_kubernetes = !finalizer.contains('/') || finalizer.contains(".k8s.io/");
                let is_of_olm = finalizer.starts_with("olm.operatorframework.io/");
                kind != Kind::Pod && !is_of_kubernetes && !is_of_olm
            }
        })
    }

    /// An object goes once all its owners have gone.
    fn collect_dependents(&mut self, owner: &ObjectRef) {
        let kinds: &[Kind] = match owner.kind {
            Kind::Subscription => &[Kind::InstallPlan],
            Kind::ConfigMap => &[Kind::Job],
            Kind::Job => &[Kind::Pod],
            Kind::CatalogSource => {
                &[Kind::Pod, Kind::Service, Kind::NetworkPolicy, Kind::ConfigMap]
            }
            Kind::Csv => {
                &[Kind::OperatorCondition, Kind::Service, Kind::ConfigMap, Kind::NetworkPolicy]
            }
            _ => return,
        };
        let objects = self.objects();
        let is_it = |one: &Owner| one.kind == owner.kind.name() && one.name == owner.name;
        let is_gone = |one: &Owner| {
            let kind = Kind::ALL.iter().find(|kind| kind.name() == one.kind);
            kind.is_some_and(|kind| {
                objects.meta(&ObjectRef::new(*kind, &owner.namespace, &one.name)).is_none()
            })
        };
        let mut dependents = Vec::new();
        for &kind in kinds {
            for meta in objects.metas(kind, Some(&owner.namespace)) {
                let owners = &meta.owner_references;
                if owners.iter().any(is_it) && owners.iter().all(is_gone) {
                    dependents.push(ObjectRef::new(kind, &meta.namespace, &meta.name));
                }
            }
        }
        dependents.into_iter().for_each(|dependent| self.collect(dependent));
    }

    fn collect(&mut self, object: ObjectRef) {
        if self.objects().meta(&object).is_some() {
            self.record(ClusterChange::Collected(object.clone()));
            self.delete(&object, false);
        }
    }

    /// `processFinalizer` and `handleClusterServiceVersionDeletion`.
    fn clean_up_csv(&mut self, csv: &Csv, orphan: bool) {
        let successor = self.successor(csv).filter(|next| next.has_succeeded());
        // An old OLM recorded no package on a CSV.
        let subscribed = || {
            let mut subscriptions = self.before.subscriptions.seen_in(csv.namespace());
            Some(subscriptions.find(|one| one.names_csv(csv.name()))?.spec.package.clone())
        };
        self.record(ClusterChange::CsvDeleted {
            csv: csv.key(),
            package: csv.package().or_else(subscribed).unwrap_or_default(),
            version: csv.spec.version.clone(),
            replaced_by: successor.as_ref().map(|next| next.name().into()),
        });
        if !orphan {
            self.delete_deployments(csv);
        }
        if successor.is_some() {
            return;
        }
        let is_own = |meta: &&Meta| {
            let label = |name| meta.labels.get(name).map(String::as_str);
            label("olm.owner") == Some(csv.name())
                && label("olm.owner.namespace") == Some(csv.namespace())
        };
        let serves = !csv.spec.webhooks.is_empty() || !csv.spec.api_services.owned.is_empty();
        for kind in [Kind::ValidatingWebhooks, Kind::MutatingWebhooks, Kind::ApiService] {
            let own = if serves { self.objects().metas(kind, None) } else { Vec::new() };
            let own: Vec<_> =
                own.into_iter().filter(is_own).map(|meta| meta.name.clone()).collect();
            own.iter().for_each(|name| self.collect(ObjectRef::new(kind, "", name)));
        }
        for owned in csv.spec.crds.owned.iter().filter(|_| serves) {
            self.edit(&Key::new("", &owned.name), |crd: &mut Crd| {
                let service = crd.spec.conversion.webhook.client_config.service.as_ref();
                if service.is_some_and(|service| service.namespace == csv.namespace()) {
                    crd.spec.conversion = Default::default();
                }
            });
        }
    }

    fn clean_up_crd(&mut self, crd: &Crd) {
        self.record(ClusterChange::ResourcesDeleted(Target::every(
            crd.name(),
            Within::AllNamespaces,
        )));
        let users = self.result.snapshot.objects.csvs.seen().filter(|csv| {
            let crds = &csv.spec.crds;
            crds.owned.iter().chain(&crds.required).any(|used| used.name == crd.name())
        });
        self.queue.extend(users.map(|csv| Work::Namespace(csv.namespace().into())));
    }

    fn empty_namespace(&mut self, namespace: &str) {
        for &kind in Kind::ALL.iter().filter(|kind| kind.endpoint().namespaced) {
            let metas = self.objects().metas(kind, Some(namespace));
            let names: Vec<String> = metas.into_iter().map(|meta| meta.name.clone()).collect();
            names.iter().for_each(|name| self.collect(ObjectRef::new(kind, namespace, name)));
        }
    }

    fn replace_pod(&mut self, pod: &Pod) {
        let (objects, namespace) = (self.objects(), pod.namespace());
        let catalog = objects.catalogs.seen_in(namespace).find(|one| one.is_served_by(pod));
        let deployment = objects.deployments.seen_in(namespace).find(|one| one.owns(pod));
        // The next poll, or the Job's next try, starts the same pod.
        let is_retried = objects.catalogs.seen_in(namespace).any(|one| one.is_updated_by(pod))
            || objects.jobs.seen_in(namespace).any(|job| job.owns(pod) && !job.is_complete());
        if let Some(owner) = catalog.map(Object::reference).or(deployment.map(Object::reference)) {
            self.notify(&owner);
            self.restarting.insert(owner);
        } else if is_retried && Fault::of(pod).is_some_and(|fault| fault.outlasts_its_pod()) {
            self.put(pod.clone());
        }
    }
}
