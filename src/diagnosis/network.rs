//! What could stand between OLM and a registry that runs: its Service, policies and proxies.

use serde_json::json;

use super::{Context, Evidence, Fix};
use crate::model::text::{count, list};
use crate::model::{
    Address, CatalogSource, Deployment, EndpointSlice, Endpoints, Key, Kind, Labels, Lookup,
    NetworkPolicy, Object, ObjectRef, Pod, PolicyPeer, PolicyRule, Scalar, Service, label_list,
};

pub struct Obstacle {
    pub evidence: Evidence,
    pub fix: Fix,
}

/// The Service behind a catalog's address, as the API shows it.
pub enum ServiceState {
    Sound(String),
    Broken(Obstacle),
    /// The address names no Service, or it is out of sight.
    Unknown,
}

fn dialled_port(catalog: &CatalogSource) -> u16 {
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
        ServiceState::Broken(Obstacle {
            evidence: Evidence::new("Service", reference.clone(), text),
            fix,
        })
    };
    let own_pod = cx
        .snapshot
        .serving_pods(catalog)
        .into_iter()
        .find(|pod| pod.is_ready())
        .filter(|_| catalog.spec.address.is_empty());
    let readdress = || {
        let patch = cx.shell.patch_spec(
            &catalog.reference(),
            json!({ "address": "<service>.<namespace>.svc:<port>" }),
        );
        Fix::safe(
            "Point spec.address at a registry that runs, or start the one that it names.",
            [patch],
        )
        .needs_input()
    };
    let service = match cx.objects.services.at(&key) {
        Lookup::Found(service) if service.spec.external_name.is_empty() => service,
        Lookup::Absent => {
            let recreate = |pod: &Pod| {
                Fix::safe(
                    "Delete the catalog's pod; OLM then makes pod and Service anew.",
                    [cx.shell.delete(&pod.reference())],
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
            let patch = json!({ "selector": wanted.collect::<std::collections::BTreeMap<_, _>>() });
            let fix = Fix::safe(
                "Restore the Service's selector.",
                [cx.shell.patch_spec(&reference, patch)],
            );
            return broken(
                format!(
                    "Service {key} has the selector {selector}, which misses pod {}",
                    pod.name()
                ),
                fix,
            );
        }
        if service.target_port(port, pod) != Some(CatalogSource::PORT) {
            let patch = json!({ "ports": [{ "name": "grpc", "port": port, "targetPort": port }] });
            let fix =
                Fix::safe("Restore the Service's port.", [cx.shell.patch_spec(&reference, patch)]);
            return broken(
                format!(
                    "Service {key} does not lead port {port} to the pod's port {port} (its ports or targetPort were changed)"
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
                let offered = list(service.spec.ports.iter().map(|offered| offered.port));
                return broken(
                    format!("Service {key} has no port {port}; it has {offered}"),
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
            fix: Fix::safe(
                "Let the Service answer all nodes.",
                [cx.shell.patch_spec(
                    &service.reference(),
                    json!({ "internalTrafficPolicy": "Cluster" }),
                )],
            ),
        });
    let port = route.map_or(dialled_port(catalog), |route| route.port);
    cx.want_list::<NetworkPolicy>(catalog.namespace());
    [
        is_node_local,
        route.and_then(|route| blocked_ingress(cx, catalog, route.pod, port, operator)),
        operator
            .and_then(|operator| blocked_egress(cx, operator, route.map(|route| route.pod), port)),
        operator.and_then(|operator| proxy(cx, catalog, operator)),
    ]
    .into_iter()
    .flatten()
    .collect()
}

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
                .get::<crate::model::Namespace>("", other.namespace)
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

fn blocked_ingress(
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
        fix: Fix::safe("Admit OLM to the registry's port.", [cx.shell.create(&policy, &spec)]),
    })
}

fn blocked_egress(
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
        fix: Fix::safe(
            "Let catalog-operator out to the registry's port.",
            [cx.shell.create(&policy, &spec)],
        ),
    })
}

fn proxy(cx: &Context, catalog: &CatalogSource, operator: &Deployment) -> Option<Obstacle> {
    let pod = &operator.spec.template.spec;
    let variable = |name: &str| {
        pod.env(name).or_else(|| pod.env(&name.to_lowercase())).filter(|var| !var.value.is_empty())
    };
    let proxy = variable("GRPC_PROXY").or_else(|| variable("HTTPS_PROXY"))?;
    let address = catalog.dialled_address()?;
    let host = Address::parse(&address).ok()?.host;
    let exempt = variable("NO_PROXY").map_or("", |var| var.value.as_str());
    let mut entries = exempt
        .split(',')
        .map(|entry| entry.trim().trim_start_matches(['*', '.']).trim())
        .filter(|e| !e.is_empty());
    if exempt.trim() == "*"
        || entries.any(|entry| host == entry || host.ends_with(&format!(".{entry}")))
    {
        return None;
    }
    let addition = if host.ends_with(".svc") { ".svc" } else { host };
    let setting = format!("NO_PROXY={}", format!("{exempt},{addition}").trim_start_matches(','));
    let text = format!(
        "catalog-operator has {}={}, and NO_PROXY does not cover {host}",
        proxy.name, proxy.value
    );
    let fix = match cx.layout.is_openshift {
        true => Fix::advice(format!(
            "Add {addition} to noProxy in the cluster's Proxy; a change to the Deployment would be reverted."
        )),
        false => Fix::safe(
            "Exempt the registry from the proxy; catalog-operator restarts.",
            [cx.shell.on("set env", &operator.reference(), &[&setting])],
        ),
    };
    Some(Obstacle { evidence: Evidence::new("Proxy", operator.reference(), text), fix })
}
