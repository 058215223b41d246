//! Whether the Service that OLM dials reaches a registry.

use std::collections::BTreeMap;

use serde_json::json;

use super::fault::NetworkFault;
use crate::diagnosis::{Context, Evidence, Fix};
use crate::model::text::{count, list};
use crate::model::{
    Action, Address, CatalogSource, EndpointSlice, Endpoints, Key, Kind, Lookup, Object, ObjectRef,
    Pod, Service, label_list,
};

/// The Service behind a catalog's address, as the API shows it.
pub enum ServiceState {
    Sound(String),
    Broken(Box<NetworkFault>),
    /// The address names no Service, or it could not be read.
    Unknown,
}

pub fn dialled_port(catalog: &CatalogSource) -> u16 {
    Address::parse(&catalog.spec.address).map_or(CatalogSource::PORT, |address| address.port)
}

pub fn service_state(cx: &Context, catalog: &CatalogSource) -> ServiceState {
    cx.want_list::<Service>(catalog.namespace());
    let Some(key) = cx.snapshot.registry_service(catalog) else { return ServiceState::Unknown };
    cx.want_list::<Service>(&key.namespace);
    let pods = cx.list::<Pod>(&key.namespace);
    let endpoints = ready_endpoints(cx, &key);
    let reference = ObjectRef::new(Kind::Service, &key.namespace, &key.name);
    let broken = |text: String, fix| {
        let evidence = Evidence::new("Service", reference.clone(), text);
        ServiceState::Broken(Box::new(NetworkFault { evidence, fix }))
    };
    let own_pod = cx
        .snapshot
        .serving_pods(catalog)
        .into_iter()
        .find(|pod| pod.is_ready())
        .filter(|_| catalog.spec.address.is_empty());
    let readdress = || {
        let patch = Action::patch_spec(
            &catalog.reference(),
            json!({ "address": "<service>.<namespace>.svc:<port>" }),
        );
        Fix::new(
            "Point spec.address at a registry that runs, or start the one that it names.",
            [patch],
        )
        .needs_input()
    };
    let service = match cx.objects.services.at(&key) {
        Lookup::Found(service) if service.spec.external_name.is_empty() => service,
        Lookup::Absent => {
            let recreate = |pod: &Pod| {
                Fix::new(
                    "Delete the catalog's pod; OLM then creates the pod and the Service again.",
                    [Action::delete(&pod.reference())],
                )
            };
            return broken(
                format!("Service {key} does not exist"),
                own_pod.map_or_else(readdress, recreate),
            );
        }
        Lookup::Found(_) | Lookup::Unknown => return ServiceState::Unknown,
    };
    let selector = label_list(&service.spec.selector);
    let port = dialled_port(catalog);
    if let Some(pod) = own_pod {
        if !service.selects(pod) {
            let stray = service
                .spec
                .selector
                .iter()
                .filter(|(k, v)| pod.label(k) != Some(v))
                .map(|(k, _)| (k.as_str(), None));
            let wanted = stray.chain([(CatalogSource::SERVING_LABEL, Some(catalog.name()))]);
            let patch = json!({ "selector": wanted.collect::<BTreeMap<_, _>>() });
            let fix = Fix::new(
                "Restore the Service's selector.",
                [Action::patch_spec(&reference, patch)],
            );
            return broken(
                format!(
                    "Service {key} has the selector {selector}, which does not match pod {}",
                    pod.name()
                ),
                fix,
            );
        }
        if service.target_port(port, pod) != Some(CatalogSource::PORT) {
            let patch = json!({ "ports": [{ "name": "grpc", "port": port, "targetPort": port }] });
            let fix =
                Fix::new("Restore the Service's port.", [Action::patch_spec(&reference, patch)]);
            return broken(
                format!(
                    "Service {key} does not forward port {port} to the pod's port {port} (its ports or targetPort were changed)"
                ),
                fix,
            );
        }
    } else if let Some(pods) = pods.filter(|_| !service.spec.selector.is_empty()) {
        match pods.iter().find(|pod| pod.is_ready() && service.selects(pod)) {
            None => {
                return broken(
                    format!("Service {key} has no endpoints: no ready pod matches {selector}"),
                    readdress(),
                );
            }
            Some(pod) if service.target_port(port, pod).is_none() => {
                let ports = list(service.spec.ports.iter().map(|entry| entry.port));
                return broken(
                    format!("Service {key} has no port {port}; it has {ports}"),
                    readdress(),
                );
            }
            Some(_) => {}
        }
    }
    ServiceState::Sound(match endpoints {
        Some(ready) => format!("{key}, {}", count(ready, "ready endpoint")),
        None => key.to_string(),
    })
}

fn ready_endpoints(cx: &Context, service: &Key) -> Option<usize> {
    let slices = cx.list::<EndpointSlice>(&service.namespace).filter(|slices| !slices.is_empty());
    let Some(slices) = slices else {
        let endpoints = cx.objects.endpoints.at(service).found();
        return endpoints
            .map(|e: &Endpoints| e.subsets.iter().map(|subset| subset.addresses.len()).sum());
    };
    let own = slices
        .into_iter()
        .filter(|slice| slice.label("kubernetes.io/service-name") == Some(&service.name));
    Some(
        own.flat_map(|slice| &slice.endpoints)
            .filter(|endpoint| endpoint.conditions.ready != Some(false))
            .count(),
    )
}
