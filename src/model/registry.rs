//! What is known of a catalog's content, and how its registry can be reached.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use super::{
    Address, Backing, BundleKey, CatalogSource, Fetched, Key, Object, Pod, Scalar, Service,
    Snapshot, has_labels,
};
use crate::catalog::{Bundle, Catalog, Outline};

/// The answers of one registry, from the cheapest to the costliest. An inner `None` means that the
/// registry has no such package or bundle.
#[derive(Debug, Clone, Default)]
pub struct Registry {
    pub probe: Option<Fetched<ProbeRecord>>,
    pub names: Option<Fetched<BTreeSet<String>>>,
    pub outlines: BTreeMap<String, Fetched<Option<Outline>>>,
    pub bundles: BTreeMap<BundleKey, Fetched<Option<Bundle>>>,
    /// When present it answers every other question, so it can also stand in for a live catalog.
    pub content: Option<Fetched<Arc<Catalog>>>,
    /// The content is the user's stand-in, of which no status in the cluster knows.
    pub is_replaced: bool,
}

impl Registry {
    /// Of a catalog that is yet to be created, or to get another image.
    pub fn not_served(catalog: &Key) -> Self {
        let why = || format!("it is not served yet; --catalog {catalog}=DIR supplies it").into();
        Self { names: Some(Err(why())), content: Some(Err(why())), ..Self::default() }
    }
}

/// The calls of a probe in order. It ends with the first that failed.
#[derive(Debug, Clone, Default)]
pub struct ProbeRecord {
    pub calls: Vec<ProbeCall>,
}

#[derive(Debug, Clone)]
pub struct ProbeCall {
    pub step: ProbeStep,
    pub took: Duration,
    /// What came back, or the error.
    pub outcome: Result<String, String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ProbeStep {
    Connect,
    /// Only catalogd has one.
    Tls,
    Health,
    ListPackages,
    Package,
}

impl ProbeRecord {
    pub fn failure(&self) -> Option<(ProbeStep, &str)> {
        self.calls.iter().find_map(|call| Some((call.step, call.outcome.as_ref().err()?.as_str())))
    }
}

/// The pod and port behind the address that OLM dials.
#[derive(Debug, Clone, Copy)]
pub struct Route<'a> {
    pub pod: &'a Pod,
    pub port: u16,
}

impl Snapshot {
    /// The Service that a catalog's address names, if it names one.
    pub fn registry_service(&self, catalog: &CatalogSource) -> Option<Key> {
        if catalog.spec.address.is_empty() {
            let has_pod = matches!(catalog.backing()?, Backing::Image | Backing::ConfigMap);
            return has_pod.then(|| Key::new(catalog.namespace(), &catalog.service_name()));
        }
        let address = Address::parse(&catalog.spec.address).ok()?;
        if let Some((name, namespace)) = address.service() {
            return Some(Key::new(namespace, name));
        }
        // `name.namespace` looks like any domain, so it counts only when such a Service is seen.
        let short = address.host.split_once('.');
        let mut services = self.objects.services.seen();
        let named = |s: &&Service| {
            s.spec.cluster_ip == address.host || short == Some((s.name(), s.namespace()))
        };
        services.find(named).map(Object::key)
    }

    /// The pods that serve a catalog, or are meant to: ready ones first, then the newest.
    pub fn serving_pods(&self, catalog: &CatalogSource) -> Vec<&Pod> {
        let pods = self.objects.pods.seen_in(catalog.namespace());
        let mut pods: Vec<&Pod> = pods.filter(|pod| catalog.is_served_by(pod)).collect();
        pods.sort_by_key(|pod| {
            (
                !pod.is_ready(),
                pod.is_being_deleted(),
                pod.has_ended(),
                std::cmp::Reverse(pod.created()),
            )
        });
        pods
    }

    /// Where a port-forward reaches the registry that OLM dials. The error says why it cannot.
    pub fn route(&self, catalog: &CatalogSource) -> Result<Route<'_>, String> {
        if catalog.spec.address.is_empty() {
            let pod = self.serving_pods(catalog).into_iter().find(|pod| pod.is_ready());
            let pod = pod.ok_or("no ready pod of the catalog was found")?;
            return Ok(Route { pod, port: CatalogSource::PORT });
        }
        let address = Address::parse(&catalog.spec.address)
            .map_err(|why| format!("its address is invalid: {why}"))?;
        let Some(key) = self.registry_service(catalog) else {
            let mut pods = self.objects.pods.seen_in(catalog.namespace());
            let pod = pods.find(|pod| pod.status.pod_ip == address.host && pod.is_ready());
            return pod.map(|pod| Route { pod, port: address.port }).ok_or_else(|| {
                format!("its address {} names no Service, and is dialled only with `probe catalog --address`", catalog.spec.address)
            });
        };
        let service = self.objects.services.at(&key).found();
        let service = service.ok_or_else(|| format!("Service {key} was not found"))?;
        let mut pods = self.objects.pods.seen_in(&key.namespace);
        let pod = pods.find(|pod| pod.is_ready() && service.selects(pod));
        let pod = pod.ok_or_else(|| format!("Service {key} selects no ready pod"))?;
        let port = service.target_port(address.port, pod);
        Ok(Route {
            pod,
            port: port.ok_or_else(|| format!("Service {key} has no port {}", address.port))?,
        })
    }
}

impl Service {
    pub fn selects(&self, pod: &Pod) -> bool {
        !self.spec.selector.is_empty() && has_labels(&pod.metadata.labels, &self.spec.selector)
    }

    /// The port of `pod` that a connection to the Service's `port` ends at.
    pub fn target_port(&self, port: u16, pod: &Pod) -> Option<u16> {
        if self.spec.cluster_ip == "None" {
            return Some(port);
        }
        match &self.spec.ports.iter().find(|offered| offered.port == port)?.target_port {
            None => Some(port),
            Some(Scalar::Number(number)) => number.as_u64()?.try_into().ok(),
            Some(Scalar::Text(name)) => {
                let mut ports = pod.spec.containers.iter().flat_map(|container| &container.ports);
                ports.find(|port| port.name == *name).map(|port| port.container_port)
            }
        }
    }
}
