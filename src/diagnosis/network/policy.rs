//! Evaluates NetworkPolicies. Whatever cannot be decided from the API counts as allowed.

use serde_json::{Value, json};

use crate::diagnosis::Context;
use crate::model::{
    Action, Deployment, Kind, Labels, Namespace, NetworkPolicy, Object, ObjectRef, Pod, PolicyPeer,
    PolicyPort, PolicyRule, Scalar,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Ingress,
    Egress,
}

/// A pod as a NetworkPolicy sees it.
#[derive(Clone, Copy)]
pub struct PodIdentity<'a> {
    namespace: &'a str,
    labels: &'a Labels,
}

impl<'a> PodIdentity<'a> {
    pub fn of_pod(pod: &'a Pod) -> Self {
        Self { namespace: pod.namespace(), labels: &pod.metadata.labels }
    }

    pub fn of_deployment(deployment: &'a Deployment) -> Self {
        Self {
            namespace: deployment.namespace(),
            labels: &deployment.spec.template.metadata.labels,
        }
    }
}

/// The other end of a connection.
#[derive(Clone, Copy)]
pub enum Remote<'a> {
    Pod(PodIdentity<'a>),
    /// Something on a node's own network, such as the API server.
    Host,
    Unknown,
}

/// The policies that isolate `own` in one direction, if none of them allows any of the ports.
pub fn denying<'a>(
    cx: &Context<'a>,
    direction: Direction,
    own: PodIdentity,
    remote: Remote,
    ports: &[u16],
) -> Vec<&'a NetworkPolicy> {
    let applies = |policy: &&NetworkPolicy| {
        let spec = &policy.spec;
        let has_type = match (direction, &spec.policy_types[..]) {
            (Direction::Ingress, []) => true,
            (Direction::Egress, []) => !spec.egress.is_empty(),
            (Direction::Ingress, types) => types.iter().any(|name| name == "Ingress"),
            (Direction::Egress, types) => types.iter().any(|name| name == "Egress"),
        };
        has_type && spec.pod_selector.matches(own.labels)
    };
    let allows = |rule: &PolicyRule| {
        let has_port = |entry| ports.iter().any(|&port| covers(entry, port, remote));
        (rule.ports.is_empty() || rule.ports.iter().any(has_port))
            && (rule.peers.is_empty()
                || rule.peers.iter().any(|peer| selects(cx, peer, own, remote)))
    };
    let policies: Vec<_> = cx.seen::<NetworkPolicy>(own.namespace).filter(applies).collect();
    let mut rules = policies.iter().flat_map(|policy| match direction {
        Direction::Ingress => &policy.spec.ingress,
        Direction::Egress => &policy.spec.egress,
    });
    if rules.any(allows) { Vec::new() } else { policies }
}

fn covers(entry: &PolicyPort, port: u16, remote: Remote) -> bool {
    let matches_number = match &entry.port {
        None => true,
        Some(Scalar::Number(first)) => first.as_u64().is_some_and(|first| {
            (first..=entry.end_port.map_or(first, u64::from)).contains(&port.into())
        }),
        // OLM names the port of every registry pod so.
        Some(Scalar::Text(name)) => name == "grpc" && !matches!(remote, Remote::Host),
    };
    matches_number && matches!(entry.protocol.as_str(), "" | "TCP")
}

fn selects(cx: &Context, peer: &PolicyPeer, own: PodIdentity, remote: Remote) -> bool {
    let is_ip_block = peer.namespace_selector.is_none() && peer.pod_selector.is_none();
    let pod = match remote {
        _ if is_ip_block => return true,
        Remote::Unknown => return true,
        // Some network plugins match the host network by the namespace of its pods.
        Remote::Host => return peer.namespace_selector.is_some(),
        Remote::Pod(pod) => pod,
    };
    let in_namespace = match &peer.namespace_selector {
        None => pod.namespace == own.namespace,
        Some(selector) => {
            let namespace = cx.get::<Namespace>("", pod.namespace).found();
            namespace.is_none_or(|namespace| selector.matches(&namespace.metadata.labels))
        }
    };
    in_namespace && peer.pod_selector.as_ref().is_none_or(|selector| selector.matches(pod.labels))
}

/// The policies that keep pods with these labels from every one of the ports of a server on the
/// host network, such as the API server.
pub fn denied_egress<'a>(
    cx: &Context<'a>,
    namespace: &str,
    labels: &Labels,
    ports: &[u16],
) -> Vec<&'a NetworkPolicy> {
    denying(cx, Direction::Egress, PodIdentity { namespace, labels }, Remote::Host, ports)
}

/// Creates a policy that allows the pods of a label selector to connect to the ports.
pub fn allow_egress(name: &str, namespace: &str, pod_selector: Value, ports: &[u16]) -> Action {
    let ports: Vec<Value> = ports.iter().map(|port| json!({ "port": port })).collect();
    let spec = json!({ "podSelector": pod_selector, "policyTypes": ["Egress"], "egress": [{ "ports": ports }] });
    Action::create(&ObjectRef::new(Kind::NetworkPolicy, namespace, name), json!({ "spec": spec }))
}
