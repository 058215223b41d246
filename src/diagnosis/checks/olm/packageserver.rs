//! The aggregated API that lists packages.

use super::controller::down_since;
use super::upgrading::excused;
use crate::diagnosis::checks::rest::in_progress;
use crate::diagnosis::pod::Trouble;
use crate::diagnosis::{Check, Code, Context, Evidence, Explanation, Finding, Fix, Subject};
use crate::model::{Action, ApiService, Condition, Deployment, Kind, Object, ObjectRef, Patch};
use crate::pattern;

static UNAVAILABLE: Explanation = Explanation {
    code: Code::PackageServerUnavailable,
    on: "APIService or Deployment",
    title: "The package server does not answer",
    meaning: "The API packages.operators.coreos.com is served by OLM's packageserver. OLM's \
        resolver does not use it, so installs go on. But while it is down, API discovery \
        fails for every client, the console lists no operators, and deleted namespaces stay \
        Terminating.",
    remedy: "If its pods are ready, the API server cannot reach them: allow TCP 5443 from the \
        control plane. Otherwise mend the pods. Do not strip finalizers from namespaces, \
        which leaves the cause in place.",
};

pub const CHECK: Check =
    Check { explanations: &[&UNAVAILABLE], run: |cx| outage(cx).into_iter().collect() };

const NAME: &str = "packageserver";

fn outage(cx: &Context) -> Option<Finding> {
    let api = cx.objects.api_services.get("", ApiService::PACKAGES).found();
    let refusal = api.and_then(|api| api.status.conditions.if_false("Available"));
    let home = cx.layout.home.as_deref().unwrap_or_default();
    let deployment = cx.objects.deployments.get(home, NAME).found();
    let stopped = deployment.filter(|deployment| deployment.status.available_replicas == 0);
    let (object, since) = match (api.zip(refusal), stopped) {
        (Some((api, refusal)), _) => (api.reference(), refusal.last_transition_time),
        (None, Some(deployment)) => (deployment.reference(), down_since(deployment)),
        (None, None) => return None,
    };
    let said = refusal.map(|refusal| Evidence::new("API says", object.clone(), refusal));
    let trouble = deployment.and_then(|deployment| Trouble::of_deployment(cx, deployment));
    let down = |summary: &str| {
        Finding::new(
            Code::PackageServerUnavailable,
            object.clone(),
            format!("The package server {summary}"),
        )
    };
    let finding = match (stopped, trouble) {
        (Some(deployment), _) if deployment.wanted_replicas() == 0 => down("is scaled to zero")
            .cite("Because", deployment, "its Deployment has spec.replicas 0")
            .fix(Fix::new("Scale it up.", [Action::scale(&deployment.reference(), 1)])),
        (_, Some(trouble)) if trouble.is_starting() && cx.is_young(since) => {
            in_progress(object.clone(), "The package server is starting").evidence(trouble.evidence)
        }
        (_, Some(trouble)) => {
            down(&trouble.headline()).fixes(trouble.advice()).evidence(trouble.evidence)
        }
        (Some(deployment), None) => down("has no available pod")
            .cite(
                "Because",
                deployment,
                format!("its Deployment has been unavailable{}", cx.lasting(since)),
            )
            .fix(Fix::new(
                "Look at the Deployment and its events.",
                [Action::describe(&deployment.reference())],
            )),
        (None, None) => path_fault(down("does not answer the API server"), refusal?, deployment),
    };
    let parts = [
        ObjectRef::new(Kind::Csv, home, NAME),
        ObjectRef::new(Kind::ApiService, "", ApiService::PACKAGES),
        ObjectRef::new(Kind::ClusterOperator, "", "operator-lifecycle-manager-packageserver"),
    ];
    Some(excused(cx, since, finding.evidence(said)).explains(parts.map(Subject::Object)))
}

fn path_fault(finding: Finding, refusal: &Condition, deployment: Option<&Deployment>) -> Finding {
    let message = &refusal.message;
    let port = pattern!(r"https://\S+?:(\d+)/").groups(message).map_or("5443", |[port]| port);
    let look = || vec![Action::describe(&finding.object)];
    let fix = match (refusal.reason.as_str(), deployment) {
        (_, Some(deployment)) if message.contains("x509") => Fix::new(
            "Restart it, so that it serves its present certificate.",
            [Action::change(&deployment.reference(), Patch::Restart)],
        ),
        _ if pattern!(r"bad status from \S+ 40[13]").is_match(message) => Fix::new(
            "The path works, but access is refused: check the API server's front-proxy certificate and packageserver's RBAC.",
            look(),
        ),
        ("FailedDiscoveryCheck", _) => Fix::advice(format!(
            "Allow TCP {port} from the control plane to the pods, in the firewall and in any NetworkPolicy."
        )),
        _ => Fix::new(
            "Restore its Service and pods; olm-operator makes them from the CSV packageserver.",
            look(),
        ),
    };
    match deployment {
        Some(deployment) => finding.cite(
            "Pods",
            deployment,
            "its pods are ready, so the fault is on the way to them",
        ),
        None => finding,
    }
    .fix(fix)
}
