//! OLM's controllers: catalog-operator and olm-operator, and in v1 catalogd and operator-controller.

use super::upgrading::unless_upgrading;
use crate::diagnosis::pod::{PodProblem, pods_of, unavailable_since};
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix, Subject};
use crate::model::{Action, Controller, Deployment, Kind, Lookup, Object, ObjectRef};

pub static DOWN: Explanation = Explanation {
    code: Code::OlmControllerDown,
    on: "Deployment",
    title: "One of OLM's controllers does not run",
    meaning: "catalog-operator connects to catalogs, resolves Subscriptions and runs plans. \
        olm-operator reconciles CSVs and OperatorGroups. In OLM v1 catalogd serves catalogs and \
        operator-controller installs extensions. While one is down, operators that run keep \
        running, but nothing installs or upgrades, new objects get no status, and the status \
        of old ones goes stale. If you may not read the Deployment, a Subscription that has had \
        no status for a minute is taken as the sign.",
    remedy: "Scale the Deployment back up, or fix what keeps its pod from running. Leave \
        Subscriptions and CSVs alone meanwhile: nothing would bring them back.",
};

pub const CHECK: Check = Check { explanations: &[&DOWN], run };

const CONTROLLERS: [(&str, Subject, &str); 2] = [
    ("catalog-operator", Subject::CatalogOperator, "operator-lifecycle-manager-catalog"),
    ("olm-operator", Subject::OlmOperator, "operator-lifecycle-manager"),
];

fn run(cx: &Context) -> Vec<Finding> {
    let mut findings = of_olm_v0(cx);
    findings.extend(Controller::ALL.into_iter().filter_map(|controller| of_olm_v1(cx, controller)));
    findings
}

fn of_olm_v1(cx: &Context, controller: Controller) -> Option<Finding> {
    let finding = outage(cx, cx.uses_olm_v1().then(|| controller.find(cx.objects))??)?;
    let blocked: Vec<_> =
        cx.extensions().filter(|e| finding.is_error() || !e.is_settled()).collect();
    let subject = match controller {
        Controller::Catalogd => Subject::Catalogd,
        Controller::Extensions => Subject::OperatorController,
    };
    let reported_as = Subject::Object(ObjectRef::new(Kind::ClusterOperator, "", "olm"));
    Some(finding.affects(blocked).explains([subject, reported_as]))
}

fn of_olm_v0(cx: &Context) -> Vec<Finding> {
    let Some(home) = &cx.layout.home else { return Vec::new() };
    let check = |(name, subject, cluster_operator): (&str, Subject, &str)| {
        let finding = match cx.get::<Deployment>(home, name) {
            Lookup::Found(deployment) => outage(cx, deployment)?,
            Lookup::Absent => deleted(cx, home, name)?,
            Lookup::Unknown => return None,
        };
        let reported_as =
            Subject::Object(ObjectRef::new(Kind::ClusterOperator, "", cluster_operator));
        // A restart is no reason to keep `--wait` from operators that already run.
        let blocked = cx.subscriptions().filter(|s| finding.is_error() || !cx.is_settled(s));
        let blocked: Vec<_> = blocked.collect();
        Some(finding.affects(blocked).explains([subject, reported_as]))
    };
    CONTROLLERS.into_iter().filter_map(check).collect()
}

/// With a hosted control plane both controllers run elsewhere, so only one alone can be missing.
fn deleted(cx: &Context, home: &str, name: &str) -> Option<Finding> {
    CONTROLLERS.iter().find_map(|(other, ..)| cx.objects.deployments.get(home, other).found())?;
    let object = ObjectRef::new(Kind::Deployment, home, name);
    let because = format!("namespace {home} has OLM's other controller, but no Deployment {name}");
    let advice = "Apply OLM's manifests again. On OpenShift, find out why the cluster version operator does not.";
    let finding =
        Finding::new(Code::OlmControllerDown, object, format!("OLM's {name} does not exist"));
    Some(finding.note("Because", because).fix(Fix::advice(advice)).likely())
}

/// OpenShift scales its own Deployments back up, unless it was told not to.
fn unmanaged(cx: &Context, deployment: &ObjectRef) -> Option<Fix> {
    let restorer = cx.snapshot.restorer_of(deployment)?;
    Some(Fix::advice(format!(
        "Find out why {restorer} has not scaled it up: it may be stopped, or overridden in the ClusterVersion."
    )))
}

/// The finding for a Deployment of OLM's that has no working pod.
pub fn outage(cx: &Context, deployment: &Deployment) -> Option<Finding> {
    let (name, object) = (deployment.name(), deployment.reference());
    if deployment.wanted_replicas() == 0 {
        return Some(
            Finding::new(
                Code::OlmControllerDown,
                object.clone(),
                format!("OLM's {name} is scaled to zero"),
            )
            .note("Because", format!("Deployment {} has spec.replicas 0", deployment.key()))
            .fix(Fix::new("Scale it up.", [Action::scale(&object, 1)]))
            .fixes(unmanaged(cx, &object)),
        );
    }
    let is_available = deployment.status.available_replicas > 0;
    let is_idle =
        || cx.subscriptions().all(|s| cx.is_settled(s)) && cx.extensions().all(|e| e.is_settled());
    if is_available && cx.snapshot.is_live() && is_idle() {
        // Its pods are worth a request only when something waits for it.
        return None;
    }
    let pods = pods_of(cx, deployment);
    if is_available
        && (pods.is_empty() || pods.iter().any(|pod| PodProblem::of_pod(cx, pod).is_none()))
    {
        return None;
    }
    let since = unavailable_since(deployment);
    let finding = match PodProblem::of_deployment(cx, deployment) {
        Some(problem) if problem.is_starting() && cx.is_young(since) => {
            Finding::in_progress(object, format!("OLM's {name} is starting"))
                .evidence(problem.evidence)
        }
        Some(problem) => Finding::new(
            Code::OlmControllerDown,
            object,
            format!("OLM's {name} {}", problem.headline()),
        )
        .fixes(problem.advice())
        .evidence(problem.evidence),
        None if cx.is_young(since) => {
            Finding::in_progress(object, format!("OLM's {name} is starting"))
                .note("Because", "it has no available pod yet")
        }
        None => Finding::new(
            Code::OlmControllerDown,
            object.clone(),
            format!("OLM's {name} does not run"),
        )
        .note("Because", format!("it has had no available pod{}", cx.lasting(since)))
        .fix(Fix::new("Look at the Deployment and its events.", [Action::describe(&object)])),
    };
    Some(unless_upgrading(cx, since, finding))
}
