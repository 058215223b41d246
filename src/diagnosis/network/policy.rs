//! NetworkPolicies between catalog-operator and a registry.

use serde_json::json;

use super::Obstacle;
use crate::diagnosis::{Context, Evidence, Fix};
use crate::model::text::list;
use crate::model::{
    Action, CatalogSource, Deployment, Kind, Labels, Namespace, NetworkPolicy, Object, ObjectRef,
    Pod, PolicyPeer, PolicyRule, Scalar,
};

/// The policies on the registry's pod, for when none of them is plainly at fault.
pub fn policies_on(cx: &Context, pod: &Pod) -> Option<Evidence> {
    let selects = |policy: &&NetworkPolicy| policy.spec.pod_selector.matches(&pod.metadata.labels);
    let policies: Vec<_> = cx.seen::<NetworkPolicy>(pod.namespace()).filter(selects).collect();
    let foreign = policies.iter().find(|policy| !policy.metadata.is_from_olm())?;
    let names = list(policies.iter().map(|policy| policy.name()));
    let text = format!("NetworkPolicy {names} applies to the pod, though as written OLM is let in");
    Some(Evidence::new("Policy", foreign.reference(), text))
}

/// A pod as a NetworkPolicy sees it.
#[derive(Clone, Copy)]
struct Party<'a> {
    namespace: &'a str,
    labels: &'a Labels,
}

impl<'a> Party<'a> {
    fn of_pod(pod: &'a Pod) -> Self {
        Self { namespace: pod.namespace(), labels: &pod.metadata.labels }
    }

    fn of_deployment(deployment: &'a Deployment) -> Self {
        Self {
            namespace: deployment.namespace(),
            labels: &deployment.spec.template.metadata.labels,
        }
    }
}

/// The policies that isolate `own` in one direction, if none of them lets `other` through.
fn isolating<'a>(
    cx: &Context<'a>,
    direction: &str,
    own: Party,
    other: Option<Party>,
    port: u16,
) -> Vec<&'a NetworkPolicy> {
    let is_ingress = direction == "Ingress";
    let applies = |policy: &&NetworkPolicy| {
        let spec = &policy.spec;
        let implied = spec.policy_types.is_empty() && (is_ingress || !spec.egress.is_empty());
        spec.pod_selector.matches(own.labels)
            && (implied || spec.policy_types.iter().any(|kind| kind == direction))
    };
    let is_peer = |peer: &PolicyPeer| {
        // What is out of sight, or given as an IP block, gets the benefit of the doubt.
        let Some(other) = other else { return true };
        let in_namespace = match &peer.namespace_selector {
            Some(selector) => cx
                .get::<Namespace>("", other.namespace)
                .found()
                .is_none_or(|ns| selector.matches(&ns.metadata.labels)),
            None => peer.pod_selector.is_none() || other.namespace == own.namespace,
        };
        in_namespace
            && peer.pod_selector.as_ref().is_none_or(|selector| selector.matches(other.labels))
    };
    let allows = |rule: &PolicyRule| {
        let has_port = rule.ports.iter().filter(|p| matches!(p.protocol.as_str(), "" | "TCP")).any(
            |p| match &p.port {
                Some(Scalar::Number(first)) => first.as_u64().is_some_and(|first| {
                    (first..=p.end_port.map_or(first, u64::from)).contains(&port.into())
                }),
                Some(Scalar::Text(name)) => name == "grpc",
                None => true,
            },
        );
        (rule.ports.is_empty() || has_port)
            && (rule.peers.is_empty() || rule.peers.iter().any(is_peer))
    };
    let policies: Vec<&NetworkPolicy> =
        cx.seen::<NetworkPolicy>(own.namespace).filter(applies).collect();
    let mut rules = policies
        .iter()
        .flat_map(|policy| if is_ingress { &policy.spec.ingress } else { &policy.spec.egress });
    if rules.any(allows) { Vec::new() } else { policies }
}

pub fn blocked_ingress(
    cx: &Context,
    catalog: &CatalogSource,
    pod: &Pod,
    port: u16,
    operator: Option<&Deployment>,
) -> Option<Obstacle> {
    let policies =
        isolating(cx, "Ingress", Party::of_pod(pod), operator.map(Party::of_deployment), port);
    let first = policies.first()?.reference();
    let names = list(policies.iter().map(|policy| policy.name()));
    let labels = if catalog.is_served_by(pod) {
        json!({ CatalogSource::SERVING_LABEL: catalog.name() })
    } else {
        json!(pod.metadata.labels)
    };
    let from = cx.layout.home.as_ref().map_or(
        json!({}),
        |home| json!({ "matchLabels": { "kubernetes.io/metadata.name": home } }),
    );
    let spec = json!({
        "podSelector": { "matchLabels": labels },
        "ingress": [{ "from": [{ "namespaceSelector": from }], "ports": [{ "port": port }] }],
    });
    let policy = ObjectRef::new(
        Kind::NetworkPolicy,
        pod.namespace(),
        &format!("allow-olm-to-{}", catalog.name()),
    );
    Some(Obstacle {
        evidence: Evidence::new(
            "Policy",
            first,
            format!(
                "NetworkPolicy {names} isolates the pod, and no rule admits OLM on port {port}"
            ),
        ),
        fix: Fix::new(
            "Admit OLM to the registry's port.",
            [Action::create(&policy, json!({ "spec": spec }))],
        ),
    })
}

pub fn blocked_egress(
    cx: &Context,
    operator: &Deployment,
    pod: Option<&Pod>,
    port: u16,
) -> Option<Obstacle> {
    let policies =
        isolating(cx, "Egress", Party::of_deployment(operator), pod.map(Party::of_pod), port);
    let first = policies.first()?.reference();
    let names = list(policies.iter().map(|policy| policy.key()));
    let spec = json!({
        "podSelector": { "matchLabels": operator.spec.selector.match_labels },
        "policyTypes": ["Egress"],
        "egress": [{ "ports": [{ "port": port }] }],
    });
    let policy = ObjectRef::new(
        Kind::NetworkPolicy,
        operator.namespace(),
        &format!("allow-registries-on-{port}"),
    );
    Some(Obstacle {
        evidence: Evidence::new(
            "Policy",
            first,
            format!(
                "NetworkPolicy {names} isolates catalog-operator, and no rule lets it out to port {port}"
            ),
        ),
        fix: Fix::new(
            "Let catalog-operator out to the registry's port.",
            [Action::create(&policy, json!({ "spec": spec }))],
        ),
    })
}
