//! The path from catalog-operator to a registry whose pod and Service show no fault.

use serde_json::json;

use super::fault::NetworkFault;
use super::policy::{Direction, PodIdentity, Remote, allow_egress, denying};
use super::proxy;
use super::service::dialled_port;
use crate::diagnosis::{Context, Evidence, Fix};
use crate::model::text::list;
use crate::model::{
    Action, CatalogSource, Deployment, Kind, NetworkPolicy, Object, ObjectRef, Pod, Service,
};

/// The settings that could keep OLM from the registry.
pub fn faults_on_path(cx: &Context, catalog: &CatalogSource) -> Vec<NetworkFault> {
    let home = cx.layout.home.as_deref();
    let operator = home.and_then(|home| cx.get::<Deployment>(home, "catalog-operator").found());
    let route = cx.snapshot.route(catalog).ok();
    let port = route.map_or(dialled_port(catalog), |route| route.port);
    let pod = route.map(|route| route.pod);
    let faults = [
        node_local_service(cx, catalog),
        pod.and_then(|pod| denied_ingress(cx, catalog, pod, port, operator)),
        operator.and_then(|operator| denied_operator_egress(cx, operator, pod, port)),
        operator.and_then(|operator| proxy::misdirected(cx, catalog, operator)),
    ];
    faults.into_iter().flatten().collect()
}

/// The policies on the registry's pod, for when none of them is clearly at fault.
pub fn policies_on(cx: &Context, pod: &Pod) -> Option<Evidence> {
    let selects = |policy: &&NetworkPolicy| policy.spec.pod_selector.matches(&pod.metadata.labels);
    let policies: Vec<_> = cx.seen::<NetworkPolicy>(pod.namespace()).filter(selects).collect();
    let foreign = policies.iter().find(|policy| !policy.metadata.is_from_olm())?;
    let names = list(policies.iter().map(|policy| policy.name()));
    let text =
        format!("NetworkPolicy {names} applies to the pod, but its rules appear to allow OLM");
    Some(Evidence::new("Policy", foreign.reference(), text))
}

fn node_local_service(cx: &Context, catalog: &CatalogSource) -> Option<NetworkFault> {
    let key = cx.snapshot.registry_service(catalog)?;
    let service = cx.seen::<Service>(&key.namespace).find(|service| service.name() == key.name)?;
    let text = "internalTrafficPolicy is Local, so only the pod's own node reaches it";
    let patch =
        Action::patch_spec(&service.reference(), json!({ "internalTrafficPolicy": "Cluster" }));
    (service.spec.internal_traffic_policy == "Local").then(|| NetworkFault {
        evidence: Evidence::new("Service", service.reference(), text),
        fix: Fix::new("Open the Service to all nodes.", [patch]),
    })
}

fn denied_ingress(
    cx: &Context,
    catalog: &CatalogSource,
    pod: &Pod,
    port: u16,
    operator: Option<&Deployment>,
) -> Option<NetworkFault> {
    let client = match operator {
        Some(operator) => Remote::Pod(PodIdentity::of_deployment(operator)),
        // A hosted control plane connects through konnectivity-agent, on the nodes' network.
        None if cx.snapshot.is_hosted() => Remote::Host,
        None => Remote::Unknown,
    };
    let policies = denying(cx, Direction::Ingress, PodIdentity::of_pod(pod), client, &[port]);
    let first = policies.first()?.reference();
    let names = list(policies.iter().map(|policy| policy.name()));
    let labels = match catalog.is_served_by(pod) {
        true => json!({ CatalogSource::SERVING_LABEL: catalog.name() }),
        false => json!(pod.metadata.labels),
    };
    let mut rule = json!({ "ports": [{ "port": port }] });
    if let Some(home) = &cx.layout.home {
        let selector = json!({ "matchLabels": { "kubernetes.io/metadata.name": home } });
        rule["from"] = json!([{ "namespaceSelector": selector }]);
    }
    let spec = json!({ "podSelector": { "matchLabels": labels }, "ingress": [rule] });
    let name = format!("allow-olm-to-{}", catalog.name());
    let policy = ObjectRef::new(Kind::NetworkPolicy, pod.namespace(), &name);
    let text =
        format!("NetworkPolicy {names} isolates the pod, and no rule allows OLM on port {port}");
    Some(NetworkFault {
        evidence: Evidence::new("Policy", first, text),
        fix: Fix::new(
            "Allow ingress from OLM to the registry's port.",
            [Action::create(&policy, json!({ "spec": spec }))],
        ),
    })
}

fn denied_operator_egress(
    cx: &Context,
    operator: &Deployment,
    pod: Option<&Pod>,
    port: u16,
) -> Option<NetworkFault> {
    let server = pod.map_or(Remote::Unknown, |pod| Remote::Pod(PodIdentity::of_pod(pod)));
    let policies =
        denying(cx, Direction::Egress, PodIdentity::of_deployment(operator), server, &[port]);
    let first = policies.first()?.reference();
    let names = list(policies.iter().map(|policy| policy.key()));
    let text = format!(
        "NetworkPolicy {names} isolates catalog-operator, and no rule allows egress to port {port}"
    );
    let selector = json!({ "matchLabels": operator.spec.selector.match_labels });
    let allow = allow_egress(
        &format!("allow-registries-on-{port}"),
        operator.namespace(),
        selector,
        &[port],
    );
    Some(NetworkFault {
        evidence: Evidence::new("Policy", first, text),
        fix: Fix::new("Allow egress from catalog-operator to the registry's port.", [allow]),
    })
}
