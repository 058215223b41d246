//! What OpenShift and OLM restore, and the default catalogs that OperatorHub switches.

use super::Reverted;
use super::queue::Work;
use super::simulator::Simulator;
use crate::model::{
    AnyObject, ApiService, CatalogSource, ClusterOperator, Controller, Deployment, GroupSpec, Key,
    Kind, Object, ObjectRef, OperatorHub, Restorer,
};

impl Simulator<'_> {
    /// Records it if so. `has_unread` says that a field which the model lacks was patched too.
    pub fn is_reverted(&mut self, old: &AnyObject, new: &AnyObject, has_unread: bool) -> bool {
        let object = old.reference();
        let mut restorer = self.result.snapshot.restorer_of(&object);
        let is_restored = match (old, new) {
            (AnyObject::CatalogSource(old), AnyObject::CatalogSource(new)) => old.spec != new.spec,
            (AnyObject::Csv(old), AnyObject::Csv(new)) => old.spec != new.spec,
            (AnyObject::ClusterCatalog(old), AnyObject::ClusterCatalog(new)) => {
                (&old.spec.source, old.spec.priority) != (&new.spec.source, new.spec.priority)
            }
            // CVO leaves the ServiceAccount alone (resourcemerge.EnsureOperatorGroup).
            (AnyObject::OperatorGroup(old), AnyObject::OperatorGroup(new)) => {
                let service_account_name = new.spec.service_account_name.clone();
                GroupSpec { service_account_name, ..old.spec.clone() } != new.spec
            }
            // The rollout makes the CSV unhealthy, and OLM then installs it again.
            (AnyObject::Deployment(old), AnyObject::Deployment(new)) => {
                let is_stopped = restorer.is_some() && new.wanted_replicas() == 0;
                restorer = restorer.or(self.csv_of_deployment(old).map(|_| Restorer::Olm));
                is_stopped || old.spec.template != new.spec.template
            }
            _ => {
                let [old, new] = [old, new].map(|one| one.to_value()["spec"].take());
                old != new
            }
        };
        let by = restorer.filter(|_| is_restored || has_unread);
        self.result.reverted.extend(by.map(|by| Reverted { object, by }));
        by.is_some()
    }

    /// Whether the platform creates the object again when it is deleted. Records it if so.
    pub fn is_recreated(&mut self, object: &ObjectRef) -> bool {
        let Some(by) = self.result.snapshot.restorer_of(object) else { return false };
        self.result.reverted.push(Reverted { object: object.clone(), by });
        true
    }

    /// marketplace's `defaults.Ensure`. A hosted control plane does not read `spec.sources`.
    pub fn sync_operator_hub(&mut self) {
        let Some(mut hub) = self.get::<OperatorHub>(&Key::new("", "cluster")) else { return };
        if self.result.snapshot.is_hosted() {
            let by = Restorer::HostedControlPlane;
            return self.result.reverted.push(Reverted { object: hub.reference(), by });
        }
        let old = self.before.operator_hubs.at(&hub.key()).found().map(|old| &old.spec);
        let mut names: Vec<String> = (hub.spec.sources.iter())
            .chain(&hub.status.sources)
            .chain(old.iter().flat_map(|old| &old.sources))
            .map(|source| source.name.clone())
            .collect();
        names.sort();
        names.dedup();
        for name in names {
            let entry = hub.spec.sources.iter().rfind(|source| source.name == name);
            let disabled = entry.map_or(hub.spec.disable_all_default_sources, |one| one.disabled);
            let catalog =
                ObjectRef::new(Kind::CatalogSource, &self.reader.layout.global_namespace, &name);
            let is_managed = self.result.snapshot.restorer_of(&catalog).is_some();
            let is_default = CatalogSource::DEFAULTS.contains(&name.as_str());
            if disabled && is_managed {
                self.delete(&catalog, false);
            } else if !disabled
                && is_default
                && self.objects().catalogs.at(&catalog.key()).is_absent()
            {
                self.create_default_catalog(&catalog.key());
            }
            for source in hub.status.sources.iter_mut().filter(|source| source.name == name) {
                source.disabled = disabled;
            }
        }
        self.put(hub);
    }

    fn create_default_catalog(&mut self, key: &Key) {
        let mut catalog = self.before.catalogs.at(key).found().cloned().unwrap_or_default();
        catalog.metadata = self.meta(&key.namespace, &key.name);
        let (annotation, manager) = CatalogSource::MANAGED_BY;
        catalog.metadata.annotations.insert(annotation.into(), manager.into());
        catalog.status = Default::default();
        if catalog.backing().is_none() {
            catalog.spec.source_type = "grpc".into();
            catalog.spec.image = key.name.clone().into();
        }
        if self.before.catalogs.at(key).found().is_none() {
            self.forget_content(key);
        }
        self.put(catalog);
        self.queue_work(Work::Catalog(key.clone()));
    }

    /// A part of OLM that has started writes its ClusterOperator anew, and serves its API.
    pub fn report_available(&mut self, deployment: &Deployment) {
        let name = deployment.name();
        let is_at_home = self.reader.layout.home.as_deref() == Some(deployment.namespace());
        let operator = match name {
            "olm-operator" if is_at_home => "operator-lifecycle-manager",
            "catalog-operator" if is_at_home => "operator-lifecycle-manager-catalog",
            "packageserver" if is_at_home => "operator-lifecycle-manager-packageserver",
            "marketplace-operator" => "marketplace",
            _ if Controller::ALL.iter().any(|one| one.deployment_name() == name) => "olm",
            _ => return,
        };
        let available = self.condition("Available", true, "", "");
        let sound = self.condition("Degraded", false, "", "");
        self.edit(&Key::new("", operator), |operator: &mut ClusterOperator| {
            operator.status.conditions.set(available.clone());
            operator.status.conditions.set(sound);
        });
        let key = Key::new("", ApiService::PACKAGES);
        let api = self.objects().api_services.at(&key).found();
        let refusal = api.and_then(|api| api.status.conditions.if_false("Available"));
        if let Some(refusal) = refusal.filter(|_| name == "packageserver") {
            // With ready pods, the fault was on the way to them or in their certificate.
            if refusal.reason == "FailedDiscoveryCheck" {
                self.unknown(super::Unknown::Error(ObjectRef::new(
                    Kind::ApiService,
                    "",
                    &key.name,
                )));
            }
            self.edit(&key, |api: &mut ApiService| api.status.conditions.set(available));
        }
    }
}
