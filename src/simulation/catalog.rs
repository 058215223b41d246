//! CatalogSources: their pod, their Service and OLM's connection (`syncCatalogSources`).

use super::pod::{Fault, NextPod};
use super::queue::CATALOG_OPERATOR;
use super::simulator::Simulator;
use super::{Assumption, Unknown};
use crate::model::{
    Address, Backing, CatalogSource, ConfigMap, Container, Key, Kind, Labels, Lookup, Named,
    Object, ObjectRef, Owner, Pod, PodSpec, Registry, RegistryService, Service, ServicePort,
    Snapshot, Target, duration,
};

impl Simulator<'_> {
    pub fn note_catalog_edit(&mut self, old: &CatalogSource, new: &CatalogSource) {
        if pod_spec(old) != pod_spec(new) || self.unread_fields.contains_key(&new.reference()) {
            self.restarting.insert(new.reference());
        }
        let is_valid = |one: &CatalogSource| Address::parse(&one.spec.address).is_ok();
        let is_moved = old.spec.address != new.spec.address && is_valid(old) && is_valid(new);
        let [from, to] = [old, new].map(|one| (&one.spec.image, &one.spec.config_map));
        if from != to || (is_moved && old.is_ready()) {
            self.find_content(new);
        }
        if from != to || is_moved || old.spec.priority != new.spec.priority {
            self.notify_readers(&new.key(), true);
        }
    }

    /// The content of a new image is known only if another catalog serves it, or the user gave it.
    pub fn find_content(&mut self, catalog: &CatalogSource) {
        let key = catalog.key();
        if self.reader.is_replaced(&key) {
            return;
        }
        let is_twin = |other: &&CatalogSource| {
            let [this, that] =
                [catalog, other].map(|one| (one.backing(), &one.spec.image, &one.spec.address));
            this == that && catalog.backing() != Some(Backing::ConfigMap)
        };
        let twin = self.before.catalogs.seen().find(is_twin).map(Object::key);
        let twin = twin.filter(|twin| self.reader.content(twin).is_some());
        let known = twin.and_then(|twin| self.reader.snapshot.registries.get(&twin)).cloned();
        match known {
            Some(registry) => drop(self.result.snapshot.registries.insert(key, registry)),
            None => self.forget_content(&key),
        }
    }

    pub fn forget_content(&mut self, catalog: &Key) {
        if !self.reader.is_replaced(catalog) {
            self.result.snapshot.registries.insert(catalog.clone(), Registry::not_served(catalog));
        }
    }

    pub fn sync_catalog(&mut self, key: &Key) {
        let Some(mut catalog) = self.get::<CatalogSource>(key) else { return };
        if !self.is_running(CATALOG_OPERATOR) {
            return;
        }
        let old = self.before.catalogs.at(key).found();

        let was_ready = catalog.is_ready();
        match self.spec_error(&catalog) {
            Some((reason, message)) if reason != catalog.status.reason => {
                (catalog.status.reason, catalog.status.message) = (reason.into(), message.into());
            }
            Some(_) => {}
            None if self.ensure_pod(&mut catalog, old) => {
                self.put(catalog.clone());
                self.connect(&mut catalog, old);
            }
            None => catalog.status = old.map(|old| old.status.clone()).unwrap_or_default(),
        }
        let is_ready = catalog.is_ready();
        let is_new_error = !catalog.status.reason.is_empty() && old.is_none();
        self.put(catalog);
        if is_ready != was_ready || is_new_error {
            self.notify_readers(key, is_ready);
        }
    }

    /// `validateSourceType` and `syncConfigMap`.
    fn spec_error(&self, catalog: &CatalogSource) -> Option<(&'static str, String)> {
        let (kind, name) = (&catalog.spec.source_type, &catalog.spec.config_map);
        let Some(backing) = catalog.backing() else {
            let message = match kind.as_str() {
                "grpc" => format!(
                    "image and address unset: at least one must be set for sourcetype: {kind}"
                ),
                "configmap" | "internal" => {
                    format!("configmap name unset: must be set for sourcetype: {kind}")
                }
                _ => format!("unknown sourcetype: {kind}"),
            };
            return Some(("SpecInvalidError", message));
        };
        let missing = format!("configmaps \"{name}\" not found");
        let is_missing = backing == Backing::ConfigMap
            && self.read(|copy| match copy.get::<ConfigMap>(catalog.namespace(), name) {
                Lookup::Unknown => catalog.status.message.contains(&missing),
                found => found.is_absent(),
            });
        is_missing.then(|| {
            ("ConfigMapError", format!("failed to get catalog config map {name}: {missing}"))
        })
    }

    /// `EnsureRegistryServer`. `false` if the pod fails as it did.
    fn ensure_pod(&mut self, catalog: &mut CatalogSource, old: Option<&CatalogSource>) -> bool {
        let owner = catalog.reference();
        let is_replaced = self.restarting.remove(&owner);
        if catalog.backing() == Some(Backing::Address) {
            return true;
        }
        let pods: Vec<Pod> =
            self.result.snapshot.serving_pods(catalog).into_iter().cloned().collect();
        let is_listed = self.objects().pods.coverage.is_complete(catalog.namespace());
        let is_sound = match pods.first() {
            Some(pod) => Fault::of(pod).is_none() && !self.was_refused_its_service(catalog),
            None => !is_listed && !catalog.state().is_empty() && catalog.status.reason.is_empty(),
        };
        if is_sound && !is_replaced {
            return true;
        }
        let spec = pod_spec(catalog);
        match old.and_then(|old| Some((old, self.fault_of_catalog(old)?))) {
            None => self.assume(Assumption::Starts(owner.clone())),
            Some((old, Fault::Refused(message))) if becomes_restricted(old, catalog, &message) => {
                self.assume(Assumption::Starts(owner.clone()));
            }
            Some((old, fault)) => {
                let next = NextPod {
                    owner: owner.clone(),
                    old: &pod_spec(old),
                    new: &spec,
                    is_other_version: false,
                    has_unread_change: self.unread_fields.contains_key(&owner),
                    is_replaced,
                };
                if !self.is_cured(&fault, &next) {
                    for pod in self.reader.snapshot.serving_pods(old) {
                        self.put(pod.clone());
                    }
                    return false;
                }
            }
        }
        let labels = [(CatalogSource::SERVING_LABEL, catalog.name()), ("olm.managed", "true")];
        let labels: Labels = labels.map(|(key, value)| (key.into(), value.into())).into();
        self.start_pod(&owner, &pods, labels.clone(), spec);
        self.ensure_service(catalog, labels);
        if let Some(registry) =
            self.result.snapshot.registries.get(&owner.key()).filter(|r| r.probe.is_some())
        {
            let registry = Registry { probe: None, ..registry.clone() };
            self.result.snapshot.registries.insert(owner.key(), registry);
        }
        true
    }

    /// Of a catalog as it was.
    fn fault_of_catalog(&self, catalog: &CatalogSource) -> Option<Fault> {
        let pods = self.reader.snapshot.serving_pods(catalog);
        let is_unseen = !self.before.pods.coverage.is_complete(catalog.namespace());
        match pods.first() {
            Some(pod) if !self.was_refused_its_service(catalog) => Fault::of(pod),
            _ if catalog.status.reason == "RegistryServerError" => {
                Some(Fault::Refused(catalog.status.message.to_string()))
            }
            None if is_unseen
                && catalog.state() == "TRANSIENT_FAILURE"
                && has_valid_address(catalog) =>
            {
                self.reader.want_list::<Pod>(catalog.namespace());
                Some(Fault::NotReady)
            }
            _ => None,
        }
    }

    fn was_refused_its_service(&self, catalog: &CatalogSource) -> bool {
        catalog.status.reason == "RegistryServerError"
            && self.before.services.get(catalog.namespace(), &catalog.service_name()).is_absent()
    }

    /// An edited Service keeps its hash label, so OLM leaves it as it is.
    fn ensure_service(&mut self, catalog: &mut CatalogSource, selector: Labels) {
        let key = Key::new(catalog.namespace(), &catalog.service_name());
        if self.objects().services.at(&key).is_absent() {
            let mut service =
                Service { metadata: self.meta(&key.namespace, &key.name), ..Service::default() };
            let (kind, name) = (Kind::CatalogSource.name().into(), catalog.name().into());
            service.metadata.owner_references.push(Owner { kind, name });
            service.spec.selector = selector;
            service
                .spec
                .ports
                .push(ServicePort { port: CatalogSource::PORT, ..ServicePort::default() });
            self.put(service);
        }
        catalog.status.registry_service = Some(RegistryService {
            service_name: key.name,
            service_namespace: key.namespace,
            port: CatalogSource::PORT.to_string(),
        });
    }

    /// `syncConnection`. An outage whose cause the objects do not show stays.
    fn connect(&mut self, catalog: &mut CatalogSource, old: Option<&CatalogSource>) {
        let key = catalog.key();
        let poll = catalog.spec.update_strategy.registry_poll.as_ref();
        if catalog.status.reason != "InvalidIntervalError"
            || poll.is_none_or(|poll| duration::parse_go(&poll.interval).is_some())
        {
            (catalog.status.reason, catalog.status.message) = Default::default();
        }
        let path = leads_to_pod(&self.result.snapshot, catalog);
        let is_up = |one: &CatalogSource| matches!(one.state(), "READY" | "IDLE");
        let is_readdressed =
            old.is_none_or(|old| old.dialled_address() != catalog.dialled_address());
        let had_visible_fault = old.is_some_and(|old| {
            old.state().is_empty()
                || matches!(&*old.status.reason, "SpecInvalidError" | "ConfigMapError")
                || leads_to_pod(self.reader.snapshot, old) == Some(false)
                || self.fault_of_catalog(old).is_some()
        });
        let state = match path {
            Some(false) => "TRANSIENT_FAILURE",
            _ if is_up(catalog) && !is_readdressed => return,
            None if is_readdressed && !catalog.spec.address.is_empty() => {
                self.unknown(Unknown::Connection(key));
                "READY"
            }
            _ if is_readdressed || had_visible_fault || old.is_some_and(is_up) => {
                self.assume(Assumption::Connects(key));
                "READY"
            }
            _ if self.has_edited_network() => {
                self.unknown(Unknown::Connection(key));
                "READY"
            }
            _ => return,
        };
        catalog.status.connection_state.address =
            catalog.dialled_address().unwrap_or_default().into();
        catalog.status.connection_state.last_observed_state = state.into();
    }

    fn has_edited_network(&self) -> bool {
        let is_on_path = |object: &ObjectRef| {
            matches!(object.kind, Kind::Service | Kind::NetworkPolicy)
                || object.name == CATALOG_OPERATOR
        };
        self.edited.iter().filter_map(Target::object).any(is_on_path)
    }
}

/// Whether the address that OLM dials ends at a ready pod. `None` if the objects do not show it.
fn leads_to_pod(snapshot: &Snapshot, catalog: &CatalogSource) -> Option<bool> {
    if !has_valid_address(catalog) {
        return Some(false);
    }
    let key = snapshot.registry_service(catalog)?;
    let service = match snapshot.objects.services.at(&key) {
        Lookup::Found(service) if !service.spec.selector.is_empty() => service,
        Lookup::Absent => return Some(false),
        Lookup::Found(_) | Lookup::Unknown => return None,
    };
    let is_listed = snapshot.objects.pods.coverage.is_complete(&key.namespace);
    let Ok(route) = snapshot.route(catalog) else { return is_listed.then_some(false) };
    let is_own = catalog.spec.address.is_empty();
    let has_port = !is_own || service.target_port(route.port, route.pod) == Some(route.port);
    Some(service.selects(route.pod) && has_port)
}

fn has_valid_address(catalog: &CatalogSource) -> bool {
    catalog.dialled_address().is_none_or(|address| Address::parse(&address).is_ok())
}

fn becomes_restricted(old: &CatalogSource, new: &CatalogSource, refusal: &str) -> bool {
    let [old, new] =
        [old, new].map(|one| one.spec.grpc_pod_config.security_context_config == "restricted");
    !old && new
        && (refusal.contains("PodSecurity") || refusal.contains("security context constraint"))
}

/// As much of the pod as the catalog's spec decides.
fn pod_spec(catalog: &CatalogSource) -> PodSpec {
    let (spec, config) = (&catalog.spec, &catalog.spec.grpc_pod_config);
    let cache = config.extract_content.as_ref().map(|content| &content.cache_dir);
    let options = [&spec.source_type, &spec.config_map, &config.security_context_config];
    let server = Container {
        name: "registry-server".into(),
        image: spec.image.clone(),
        args: options.into_iter().chain(cache).map(|option| option.clone().into()).collect(),
        ..Container::default()
    };
    PodSpec {
        containers: vec![server],
        node_selector: config.node_selector.clone(),
        service_account_name: catalog.name().into(),
        image_pull_secrets: spec.secrets.iter().map(|name| Named { name: name.clone() }).collect(),
        ..PodSpec::default()
    }
}
