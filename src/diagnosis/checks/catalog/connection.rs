//! OLM's connection to a catalog whose pod shows no fault.

use std::collections::BTreeSet;

use jiff::SignedDuration;
use serde_json::json;

use super::clock::clock;
use super::outage::{each_catalog, failed_listing, outage};
use crate::diagnosis::network::{ServiceState, faults_on_path, policies_on, service_state};
use crate::diagnosis::pod::PodProblem;
use crate::diagnosis::{
    Check, Code, Context, Evidence, Explanation, Finding, Fix, Subject, Verdict,
};
use crate::messages::Message;
use crate::messages::grpc::GrpcError;
use crate::model::{Action, Backing, CatalogSource, Kind, Object, Pod, Service, Show, Target};

static UNREACHABLE: Explanation = Explanation {
    code: Code::CatalogUnreachable,
    on: "CatalogSource",
    title: "OLM cannot reach a catalog",
    meaning: "The registry looks healthy, or OLM does not run it, but OLM has not connected for \
        over five minutes, or the Service that it dials has no endpoint. A port-forward bypasses \
        DNS, the Service and NetworkPolicies, so an answer through one points to those three or \
        to a proxy. OLM can also keep dialling a catalog that was deleted. For a catalog that you \
        may not read, or that runs in the management cluster of a hosted cluster, this code \
        stands for any outage that OLM reports.",
    remedy: "Repair the Service, allow catalog-operator on the registry's port, or exempt .svc \
        from the proxy. OLM reconnects within two minutes. Do not reinstall operators: they are \
        not the cause.",
};

static STARTING: Explanation = Explanation {
    code: Code::CatalogStarting,
    on: "CatalogSource or ClusterCatalog",
    title: "A catalog is still starting",
    meaning: "A new catalog pulls its image, loads its content and waits for OLM to connect, which \
        can take two minutes after the pod is ready. Subscriptions show ResolutionFailed \
        meanwhile. The time counts from when the catalog or its pod was created, its spec changed \
        or its pod became ready, whichever is last; pods that keep being replaced do not reset \
        it. A ClusterCatalog also starts again when catalogd does.",
    remedy: "Wait. After five minutes the same state is reported as an error.",
};

pub const CHECK: Check =
    Check { explanations: &[&UNREACHABLE, &STARTING], run: |cx| each_catalog(cx, check) };

fn check(cx: &Context, catalog: &CatalogSource) -> Option<Finding> {
    let has_own_pod = catalog.backing()? != Backing::Address && catalog.spec.address.is_empty();
    let pods = cx.snapshot.serving_pods(catalog);
    let has_ready_pod = pods.iter().any(|pod| pod.is_ready());
    let pods_are_known = || cx.list::<Pod>(catalog.namespace()).is_some();
    let failure = || failed_listing(cx, catalog).filter(|failure| failure.is_connection_error);
    let is_connected = match catalog.state() {
        "READY" => !has_own_pod || has_ready_pod || pods.is_empty(),
        // An unused connection goes idle, and so does one whose server has stopped.
        "IDLE" if has_ready_pod && has_own_pod => {
            failure().is_none() || !cx.is_young(clock(cx, catalog))
        }
        "IDLE" => failure().is_none() && (!has_own_pod || (pods.is_empty() && !pods_are_known())),
        _ => false,
    };
    if is_connected {
        return None;
    }

    let (key, object) = (catalog.key(), catalog.reference());
    let waits_for_pod = has_own_pod && !has_ready_pod;
    let service = if waits_for_pod { ServiceState::Unknown } else { service_state(cx, catalog) };
    let since = clock(cx, catalog);
    let state = match catalog.state() {
        "" => "OLM has not dialled it".to_owned(),
        state => format!("{state} at {}", catalog.dialled_address().unwrap_or_default()),
    } + &cx.lasting(since);

    let finding = if cx.is_young(since) && !cannot_recover(cx, catalog, &service) {
        let doing = if waits_for_pod { "is starting" } else { "is waiting for OLM to connect" };
        let pod = waits_for_pod.then(|| PodProblem::of_pods(cx, pods)).flatten();
        Finding::new(Code::CatalogStarting, object, format!("Catalog {key} {doing}"))
            .note("State", format!("{state}; up to five minutes is normal"))
            .evidence(pod.into_iter().flat_map(|problem| problem.evidence))
            .evidence(probed(cx, catalog))
            .calls_for(Verdict::Progressing)
    } else if catalog.state().is_empty() || (waits_for_pod && pods_are_known()) {
        let lack = match waits_for_pod && pods.is_empty() {
            true => "has no pod",
            false => "has not been dialled by OLM",
        };
        Finding::unexplained(object, format!("Catalog {key} {lack}"))
            .note("State", state)
            .note("OLM says", &catalog.status.message)
            .fix(cx.read_olm_log("catalog-operator"))
    } else {
        let finding = Finding::new(
            Code::CatalogUnreachable,
            object,
            format!("OLM cannot reach catalog {key}"),
        );
        let said = failure().map(|failure| failure.evidence);
        let is_not_grpc = said.as_ref().is_some_and(|said| GrpcError::NotGrpc.is_in(&said.text));
        let protocol = is_not_grpc.then(|| {
            Fix::advice("The server answers, but not with plain gRPC. OLM uses no TLS: remove any TLS, HTTP proxy or service mesh in between.")
        });
        let finding = finding.note("State", state).evidence(said).fixes(protocol);
        with_cause(cx, catalog, finding, service).certain_if(!waits_for_pod)
    };
    Some(outage(cx, catalog, finding.depends_on([Subject::CatalogOperator])))
}

/// Whether waiting cannot help. OLM creates the Service a moment after the pod, and the pod of a
/// registry that the user runs takes its time too.
fn cannot_recover(cx: &Context, catalog: &CatalogSource, service: &ServiceState) -> bool {
    if !matches!(service, ServiceState::Broken(_)) {
        return false;
    }
    if catalog.spec.address.is_empty() {
        return cx.age(catalog.created()) > SignedDuration::from_secs(20);
    }
    let key = cx.snapshot.registry_service(catalog);
    key.is_some_and(|key| cx.get::<Service>(&key.namespace, &key.name).is_absent())
}

fn probed(cx: &Context, catalog: &CatalogSource) -> Option<Evidence> {
    let pod = cx.snapshot.route(catalog).ok()?.pod;
    let state = match cx.probe(&catalog.key(), None).map(|probe| probe.failure()) {
        None => "is ready".into(),
        Some(None) => {
            "answers through a port-forward, which bypasses DNS, the Service and NetworkPolicies"
                .into()
        }
        Some(Some((_, error))) => {
            format!("is ready, but fails through a port-forward too: {error}")
        }
    };
    Some(Evidence::new("Registry", pod.reference(), format!("pod {} {state}", pod.name())))
}

fn with_cause(
    cx: &Context,
    catalog: &CatalogSource,
    finding: Finding,
    service: ServiceState,
) -> Finding {
    if catalog.runs_in_management_cluster() {
        let advice = format!(
            "Ask the owner of the management cluster to check the pod of {} in the hosted control \
             plane's namespace. It cannot be edited, deleted or disabled from this cluster.",
            catalog.name()
        );
        let because = "this is a hosted cluster, and the catalog runs in the management cluster";
        return finding.note("Because", because).fix(Fix::advice(advice));
    }
    let mut finding = finding.evidence(probed(cx, catalog));
    if !catalog.spec.address.is_empty() && catalog.backing() != Some(Backing::Address) {
        let patch = Action::patch_spec(&catalog.reference(), json!({ "address": null }));
        finding = finding
            .note("Because", "spec.address is set, so OLM dials it and not the catalog's own pod")
            .fix(Fix::new("Remove spec.address.", [patch]));
    }
    if let ServiceState::Broken(fault) = service {
        return finding.evidence([fault.evidence]).fix(fault.fix);
    }
    let faults = faults_on_path(cx, catalog);
    let route = cx.snapshot.route(catalog).ok();
    if faults.is_empty() {
        finding = finding.evidence(route.and_then(|route| policies_on(cx, route.pod)));
    }
    let advice = match route {
        Some(_) if cx.snapshot.is_hosted() => Fix::new(
            "In a hosted cluster, catalog-operator runs in the management cluster and connects through \
             konnectivity. Check its agents here, then ask the owner of the management cluster.",
            [Action::get(
                Target::labelled(Kind::Pod, "kube-system", "app", "konnectivity-agent"),
                Show::Wide,
            )],
        ),
        Some(route) => {
            let namespaces: BTreeSet<&str> =
                cx.layout.home.as_deref().into_iter().chain([route.pod.namespace()]).collect();
            let description = format!(
                "Repair the network from catalog-operator to {}:{}: cluster DNS, the Service proxy, \
                 the pod network or a firewall. To see the nodes involved:",
                route.pod.status.pod_ip, route.port
            );
            let look = |namespace| Action::get(Target::every_in("pods", namespace), Show::Wide);
            Fix::new(description, namespaces.into_iter().map(look))
        }
        None if catalog.spec.address.is_empty() => {
            Fix::new("Look at the catalog's pod.", [Action::list(Kind::Pod, catalog.namespace())])
        }
        None => Fix::advice(format!(
            "Make sure that a registry listens at {} and that the cluster can reach it, or correct spec.address.",
            catalog.spec.address
        )),
    };
    let finding = (faults.into_iter())
        .fold(finding, |finding, fault| finding.evidence([fault.evidence]).fix(fault.fix));
    finding.fix(advice)
}
