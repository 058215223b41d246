//! What OpenShift reports about OLM and marketplace.

use super::controller;
use super::upgrading::unless_upgrading;
use crate::diagnosis::pod::{PodProblem, pods_of};
use crate::diagnosis::{Check, Code, Context, Evidence, Explanation, Finding, Fix, Subject};
use crate::messages::Message;
use crate::messages::kubelet::ProbeEvent;
use crate::model::text::count;
use crate::model::{Action, ClusterOperator, Deployment, Kind, Layout, Object, ObjectRef, Pod};

static DEGRADED: Explanation = Explanation {
    code: Code::ClusterOperatorDegraded,
    on: "ClusterOperator",
    title: "OpenShift reports OLM or marketplace as unavailable or degraded",
    meaning: "The ClusterOperator is written by the controller that it describes, so its message \
        is the first place to look, and that controller's pods are the next: restarts, kills by the \
        liveness probe, or a second replica that overwrites the first one's status. A \
        healthy marketplace says nothing about its catalogs.",
    remedy: "Fix what the pods show. If they look healthy, delete the pod: its replacement reports \
        the status again.",
};

pub const CHECK: Check = Check { explanations: &[&DEGRADED], run };

const MARKETPLACE: &str = "marketplace-operator";

fn run(cx: &Context) -> Vec<Finding> {
    let reported =
        cx.objects.cluster_operators.seen().filter_map(|operator| degraded(cx, operator));
    // A recent marketplace reports Available even when it stops, so its Deployment is checked too.
    let marketplace = cx.objects.deployments.get(Layout::MARKETPLACE, MARKETPLACE).found();
    let silent = marketplace.filter(|deployment| deployment.status.available_replicas == 0);
    let silent = silent.and_then(|deployment| controller::outage(cx, deployment)).map(|finding| {
        let own = Subject::Object(finding.object.clone());
        finding.depends_on([own])
    });
    reported.chain(silent).collect()
}

fn degraded(cx: &Context, operator: &ClusterOperator) -> Option<Finding> {
    let home = cx.layout.home.as_deref().unwrap_or(Layout::USUAL_HOMES[0]);
    let (namespace, controller) = match operator.name() {
        "marketplace" => (Layout::MARKETPLACE, MARKETPLACE),
        "operator-lifecycle-manager" => (home, "olm-operator"),
        "operator-lifecycle-manager-catalog" => (home, "catalog-operator"),
        "operator-lifecycle-manager-packageserver" => (home, "packageserver"),
        "olm" if cx.uses_olm_v1() => ("openshift-cluster-olm-operator", "cluster-olm-operator"),
        _ => return None,
    };
    let conditions = &operator.status.conditions;
    let (unavailable, degraded) =
        (conditions.if_false("Available"), conditions.if_true("Degraded"));
    let since = unavailable.or(degraded)?.last_transition_time;
    let state = if unavailable.is_some() { "unavailable" } else { "degraded" };
    let summary =
        format!("ClusterOperator {} has been {state}{}", operator.name(), cx.lasting(since));
    let said = unavailable
        .into_iter()
        .chain(degraded)
        .map(|c| Evidence::new("It says", operator.reference(), c));
    let mut finding = Finding::new(Code::ClusterOperatorDegraded, operator.reference(), summary)
        .evidence(said)
        .depends_on([Subject::of(operator)]);

    if let Some(deployment) = cx.get::<Deployment>(namespace, controller).found() {
        finding = with_pods(cx, finding, deployment).explains([Subject::of(deployment)]);
    }
    // The one for the package server only mirrors that CSV.
    finding = finding.explains([Subject::Object(ObjectRef::new(Kind::Csv, namespace, controller))]);
    let log = match cx.snapshot.is_hosted() && operator.name() != "olm" {
        true => Fix::advice(format!(
            "Ask the owner of the management cluster to check {controller} in the hosted control plane."
        )),
        false => Fix::new(
            format!("Read the log of {controller}."),
            [Action::deployment_log(namespace, controller)],
        ),
    };
    Some(unless_upgrading(cx, since, finding.fix(log)))
}

fn with_pods(cx: &Context, finding: Finding, deployment: &Deployment) -> Finding {
    let name = deployment.name();
    if deployment.wanted_replicas() == 0 {
        let scale = Fix::new("Scale it up.", [Action::scale(&deployment.reference(), 1)]);
        return finding.cite("Because", deployment, format!("{name} is scaled to zero")).fix(scale);
    }
    if let Some(problem) = PodProblem::of_deployment(cx, deployment) {
        let finding = finding.cite("Because", deployment, format!("{name} {}", problem.headline()));
        return finding.fixes(problem.advice()).evidence(problem.evidence);
    }
    let pods = pods_of(cx, deployment);
    let mut finding = finding.evidence(pods.iter().map(|pod| history(cx, pod)));
    if pods.len() > 1 && name == MARKETPLACE {
        let text = format!(
            "{name} runs as {} replicas, and a second replica overwrites the status of the first",
            pods.len()
        );
        finding = finding.cite("Replicas", deployment, text);
        if deployment.wanted_replicas() > 1 {
            finding = finding
                .fix(Fix::new("Run one replica.", [Action::scale(&deployment.reference(), 1)]));
        }
    }
    let deletions: Vec<_> = pods.iter().map(|pod| Action::delete(&pod.reference())).collect();
    let restart = (!deletions.is_empty()).then(|| {
        Fix::new(format!("Restart {name}; the new pod reports its status again."), deletions)
    });
    finding.fixes(restart)
}

fn history(cx: &Context, pod: &Pod) -> Evidence {
    let events = cx.events(&pod.reference());
    let kill = events.iter().rfind(|event| {
        [ProbeEvent::LivenessKill, ProbeEvent::LivenessFailed]
            .iter()
            .any(|probe| probe.is_in(&event.message))
    });
    let kill = kill.map(|event| format!("; {}", event.message)).unwrap_or_default();
    let state = if pod.is_ready() { "runs" } else { "is not ready" };
    Evidence::new(
        "Pod",
        pod.reference(),
        format!("{} {state}, {}{kill}", pod.name(), count(pod.restarts() as usize, "restart")),
    )
}
