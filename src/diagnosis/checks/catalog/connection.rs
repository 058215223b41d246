//! OLM's connection to a catalog whose pod shows no fault.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};

use crate::diagnosis::checks::rest::unexplained;
use crate::diagnosis::messages::is_connection_error;
use crate::diagnosis::network::{ServiceState, policies_on, service_state, suspects};
use crate::diagnosis::pod::Trouble;
use crate::diagnosis::{
    Check, Code, Context, Evidence, Explanation, Finding, Fix, Subject, Verdict,
};
use crate::model::{Action, Backing, CatalogSource, Kind, Object, Pod, Show, Target};

pub static UNREACHABLE: Explanation = Explanation {
    code: Code::CatalogUnreachable,
    on: "CatalogSource",
    title: "OLM cannot reach a catalog",
    meaning: "The registry looks well, or is not OLM's to run, yet OLM has not connected for over \
        five minutes, or the Service that it dials leads nowhere. A port-forward skips DNS, \
        the Service and NetworkPolicies, so an answer through one points at those three or \
        at a proxy. OLM can also go on dialling a catalog that was deleted. For a catalog \
        that is out of sight, this code stands for any outage that OLM reports.",
    remedy: "Repair the Service, admit catalog-operator on the registry's port, or exempt .svc \
        from the proxy. OLM reconnects within two minutes. Do not reinstall operators: they \
        are only victims.",
};

pub static STARTING: Explanation = Explanation {
    code: Code::CatalogStarting,
    on: "CatalogSource or ClusterCatalog",
    title: "A catalog is still starting",
    meaning: "A new catalog pulls its image, loads its content and waits for OLM's next dial, \
        which can trail a ready pod by two minutes. Subscriptions show ResolutionFailed \
        meanwhile. The clock starts when the catalog or its pod was created, its spec \
        changed or its pod became ready, whichever is last. A ClusterCatalog also starts anew \
        when catalogd does.",
    remedy: "Wait. After five minutes the same state is reported as an error.",
};

pub const CHECK: Check = Check { explanations: &[&UNREACHABLE, &STARTING], run };

fn run(cx: &Context) -> Vec<Finding> {
    let mut findings = super::each(cx, check);
    findings.extend(super::unseen::dialled(cx));
    findings
}

/// When the catalog last made progress. Retries and `lastConnect` are none.
pub fn clock(cx: &Context, catalog: &CatalogSource) -> Option<Timestamp> {
    let routed = cx.snapshot.route(catalog).ok().map(|route| route.pod);
    let pod = routed.or_else(|| cx.snapshot.serving_pods(catalog).first().copied());
    catalog.metadata.last_edited().max(pod.and_then(|pod| pod.created().max(pod.ready_since())))
}

fn check(cx: &Context, catalog: &CatalogSource) -> Option<Finding> {
    let has_own_pod = catalog.backing()? != Backing::Address && catalog.spec.address.is_empty();
    let pods = cx.snapshot.serving_pods(catalog);
    let has_ready_pod = pods.iter().any(|pod| pod.is_ready());
    let complaint =
        || super::complaint(cx, catalog).filter(|(_, cause)| is_connection_error(cause));
    let is_well = match catalog.state() {
        "READY" => !has_own_pod || has_ready_pod || pods.is_empty(),
        // An unused connection goes idle, and so does one whose server has left.
        "IDLE" if has_ready_pod && has_own_pod => {
            complaint().is_none() || !cx.is_young(clock(cx, catalog))
        }
        "IDLE" => {
            complaint().is_none()
                && (!has_own_pod
                    || (pods.is_empty() && cx.list::<Pod>(catalog.namespace()).is_none()))
        }
        _ => false,
    };
    if is_well {
        return None;
    }

    let (key, object) = (catalog.key(), catalog.reference());
    let waits_for_pod = has_own_pod && !has_ready_pod;
    let service = if waits_for_pod { ServiceState::Unknown } else { service_state(cx, catalog) };
    let since = clock(cx, catalog);
    let address = catalog.dialled_address().unwrap_or_default();
    let state = match catalog.state() {
        "" => "OLM has not dialled it".to_owned(),
        state => format!("{state} at {address}"),
    };

    // OLM makes the Service a moment after the pod, and a new registry's pod takes its time too.
    let is_dead_end = matches!(&service, ServiceState::Broken(_))
        && if has_own_pod {
            has_ready_pod && cx.age(catalog.created()) > SignedDuration::from_secs(20)
        } else {
            cx.snapshot
                .registry_service(catalog)
                .is_some_and(|key| cx.objects.services.at(&key).is_absent())
        };
    let finding = if cx.is_young(since) && !is_dead_end {
        let doing = if waits_for_pod { "is starting" } else { "is waiting for OLM to connect" };
        let pod =
            Trouble::of_pods(cx, pods).filter(|_| waits_for_pod).map(|trouble| trouble.evidence);
        Finding::new(Code::CatalogStarting, object, format!("Catalog {key} {doing}"))
            .note("State", format!("{state}{}; up to five minutes is normal", cx.lasting(since)))
            .evidence(pod.into_iter().flatten())
            .evidence(probed(cx, catalog))
            .calls_for(Verdict::Progressing)
    } else if catalog.state().is_empty()
        || (waits_for_pod && cx.list::<Pod>(catalog.namespace()).is_some())
    {
        let lack = if waits_for_pod && pods.is_empty() {
            "has no pod"
        } else {
            "has not been dialled by OLM"
        };
        unexplained(object, format!("Catalog {key} {lack}"))
            .note("State", format!("{state}{}", cx.lasting(since)))
            .note("OLM says", &catalog.status.message)
            .fix(cx.read_olm_log("catalog-operator"))
    } else {
        let finding = Finding::new(
            Code::CatalogUnreachable,
            object,
            format!("OLM cannot reach catalog {key}"),
        )
        .note("State", format!("{state}{}", cx.lasting(since)))
        .evidence(complaint().map(|(on, cause)| Evidence::new("OLM says", on, cause)));
        unreachable(cx, catalog, finding, service).certain_if(!waits_for_pod)
    };
    Some(super::outage(cx, catalog, finding.depends_on([Subject::CatalogOperator])))
}

fn probed(cx: &Context, catalog: &CatalogSource) -> Option<Evidence> {
    let pod = cx.snapshot.route(catalog).ok()?.pod;
    let text = match cx.probe(&catalog.key(), None).map(|probe| probe.failure()) {
        None => format!("pod {} is ready", pod.name()),
        Some(None) => format!(
            "pod {} answers through a port-forward, which skips DNS, the Service and NetworkPolicies",
            pod.name()
        ),
        Some(Some((_, error))) => {
            format!("pod {} is ready, but fails through a port-forward too: {error}", pod.name())
        }
    };
    Some(Evidence::new("Registry", pod.reference(), text))
}

fn unreachable(
    cx: &Context,
    catalog: &CatalogSource,
    finding: Finding,
    service: ServiceState,
) -> Finding {
    let mut finding = finding.evidence(probed(cx, catalog));
    if !catalog.spec.address.is_empty() && catalog.backing() != Some(Backing::Address) {
        let patch =
            Action::patch_spec(&catalog.reference(), serde_json::json!({ "address": null }));
        finding = finding
            .note("Because", "spec.address is set, so OLM dials it and not the catalog's own pod")
            .fix(Fix::new("Remove spec.address.", [patch]));
    }
    let obstacles = match service {
        ServiceState::Broken(obstacle) => {
            return finding.evidence([obstacle.evidence]).fix(obstacle.fix);
        }
        ServiceState::Sound(_) | ServiceState::Unknown => suspects(cx, catalog),
    };
    let route = cx.snapshot.route(catalog);
    if let (true, Ok(route)) = (obstacles.is_empty(), &route) {
        finding = finding.evidence(policies_on(cx, route.pod));
    }
    let advice = match route {
        Ok(route) => Fix::new(
            format!(
                "Repair the network from catalog-operator to {}:{}: cluster DNS, the Service proxy, the pod network or a firewall. OLM reconnects by itself. To see the nodes involved:",
                route.pod.status.pod_ip, route.port
            ),
            BTreeSet::from_iter(
                cx.layout.home.as_deref().into_iter().chain([route.pod.namespace()]),
            )
            .into_iter()
            .map(|namespace| Action::get(Target::every_in("pods", namespace), Show::Wide)),
        ),
        Err(_) if catalog.spec.address.is_empty() => {
            Fix::new("Look at the catalog's pod.", [Action::list(Kind::Pod, catalog.namespace())])
        }
        Err(_) => Fix::advice(format!(
            "Make sure that a registry listens at {} and that the cluster can reach it, or correct spec.address.",
            catalog.spec.address
        )),
    };
    obstacles
        .into_iter()
        .fold(finding, |finding, o| finding.evidence([o.evidence]).fix(o.fix))
        .fix(advice)
}
