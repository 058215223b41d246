//! What could stand between OLM and a registry that runs: its Service, policies and proxies.

mod policy;
mod proxy;
mod service;

use serde_json::json;

pub use policy::policies_on;
pub use service::{ServiceState, service_state};

use super::{Context, Evidence, Fix};
use crate::model::{Action, Address, CatalogSource, NetworkPolicy, Object};

pub struct Obstacle {
    pub evidence: Evidence,
    pub fix: Fix,
}

fn dialled_port(catalog: &CatalogSource) -> u16 {
    Address::parse(&catalog.spec.address).map_or(CatalogSource::PORT, |address| address.port)
}

/// Settings that could keep OLM from a registry whose pod and Service look sound.
pub fn suspects(cx: &Context, catalog: &CatalogSource) -> Vec<Obstacle> {
    let operator = cx
        .layout
        .home
        .as_ref()
        .and_then(|home| cx.objects.deployments.get(home, "catalog-operator").found());
    let route = cx.snapshot.route(catalog).ok();
    let service =
        cx.snapshot.registry_service(catalog).and_then(|key| cx.objects.services.at(&key).found());
    let is_node_local = service
        .filter(|service| service.spec.internal_traffic_policy == "Local")
        .map(|service| Obstacle {
            evidence: Evidence::new(
                "Service",
                service.reference(),
                "internalTrafficPolicy is Local, so only the pod's own node reaches it",
            ),
            fix: Fix::new(
                "Let the Service answer all nodes.",
                [Action::patch_spec(
                    &service.reference(),
                    json!({ "internalTrafficPolicy": "Cluster" }),
                )],
            ),
        });
    let port = route.map_or(dialled_port(catalog), |route| route.port);
    cx.want_list::<NetworkPolicy>(catalog.namespace());
    [
        is_node_local,
        route.and_then(|route| policy::blocked_ingress(cx, catalog, route.pod, port, operator)),
        operator.and_then(|operator| {
            policy::blocked_egress(cx, operator, route.map(|route| route.pod), port)
        }),
        operator.and_then(|operator| proxy::in_the_way(cx, catalog, operator)),
    ]
    .into_iter()
    .flatten()
    .collect()
}
