//! Why an operator's Deployment does not run, whether a CSV or a ClusterExtension owns it.

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::diagnosis::pod::{PodCause, PodCodes, PodProblem};
use crate::diagnosis::{Code, Context, Explanation, Finding, Fix, Subject};
use crate::messages::admission::AdmissionError;
use crate::messages::runtime::PullError;
use crate::model::{
    Action, Deployment, Object, ObjectRef, Pod, Resources, Scalar, Subscription, Target,
};

pub static IMAGE_PULL: Explanation = Explanation {
    code: Code::OperatorImagePull,
    on: "ClusterServiceVersion or ClusterExtension",
    title: "An operator's image cannot be pulled",
    meaning: "The catalog, the bundle and the operator are separate images, and a mirror or a pull \
        secret may cover only some. A catalog's spec.secrets does not reach the operator. \
        OLM shows only a CSV that stays Installing and then fails with a timeout.",
    remedy: "Mirror the image, or give the operator's ServiceAccount a pull secret. If the image \
        was withdrawn, move to a version that does not use it. A proxy set on the \
        Subscription does not affect pulls.",
};

pub static CRASHING: Explanation = Explanation {
    code: Code::OperatorPodCrashing,
    on: "ClusterServiceVersion or ClusterExtension",
    title: "An operator keeps crashing",
    meaning: "Its container exits, runs out of memory, is killed by a probe or is built for another \
        architecture. The CSV can say \
        Succeeded between two crashes.",
    remedy: "Fix the error in the log. Set memory and variables in the Subscription's spec.config: \
        OLM reverts edits to the Deployment, and an upgrade discards edits to the CSV.",
};

pub static UNSCHEDULABLE: Explanation = Explanation {
    code: Code::OperatorPodUnschedulable,
    on: "ClusterServiceVersion or ClusterExtension",
    title: "An operator's pod cannot be scheduled",
    meaning: "The scheduler has found no node for 30 seconds, or for five minutes once an \
        autoscaler has responded.",
    remedy: "Correct the node selector, tolerations or resources in the Subscription's \
        spec.config, or add a node that suits the pod.",
};

pub static REJECTED: Explanation = Explanation {
    code: Code::OperatorPodRejected,
    on: "ClusterServiceVersion or ClusterExtension",
    title: "An operator's pod is refused by admission or quota",
    meaning: "The Deployment exists but may create no pod. Only its ReplicaFailure condition says \
        why; the CSV just waits.",
    remedy: "Raise the quota, or use a build that meets the namespace's Pod Security \
        level, or a namespace of its own with the level that it needs.",
};

pub static NOT_READY: Explanation = Explanation {
    code: Code::OperatorPodNotReady,
    on: "ClusterServiceVersion or ClusterExtension",
    title: "An operator's pod is not ready",
    meaning: "The pod lacks a Secret or ConfigMap, cannot be set up, or has not passed its \
        readiness probe for five minutes; or the Deployment was scaled to zero. An image that \
        runs as root cannot start under runAsNonRoot. When the pods could not be listed, as in \
        most must-gathers, this is all that the CSV shows.",
    remedy: "Create what is missing, or read the pod's events and log.",
};

pub static CODES: PodCodes = PodCodes {
    rejected: Code::OperatorPodRejected,
    unschedulable: Code::OperatorPodUnschedulable,
    image_pull: Code::OperatorImagePull,
    crashing: Code::OperatorPodCrashing,
    not_ready: Code::OperatorPodNotReady,
};

pub struct Workload<'a> {
    pub owner: ObjectRef,
    pub deployment: &'a Deployment,
    /// As the owner wants them, if it says.
    pub replicas: Option<i64>,
    /// Whether OLM counts the owner as installed.
    pub is_settled: bool,
    /// When the owner began to roll out, if it keeps a clock. Otherwise the pod's age counts.
    pub attempt_started: Option<Timestamp>,
}

impl<'a> Workload<'a> {
    /// `fixes` are the owner's own, which come before the general advice.
    pub fn check(
        &self,
        cx: &Context<'a>,
        fixes: impl Fn(&PodProblem) -> Vec<Fix>,
    ) -> Option<Finding> {
        let Self { owner, deployment, .. } = self;
        let finding = |code: Code, what: &str| {
            // A broken pod is a cause of its own, whatever else blocks its owner; two alike are one.
            Finding::new(code, owner.clone(), format!("Operator {} {what}", owner.key()))
                .claims(Subject::Pods(owner.clone(), code))
        };
        if deployment.wanted_replicas() == 0 {
            let scale = Action::scale(&deployment.reference(), self.replicas.unwrap_or(1));
            let because = format!(
                "Deployment {} has spec.replicas 0, which OLM does not undo",
                deployment.name()
            );
            return Some(
                finding(Code::OperatorPodNotReady, "is scaled to zero")
                    .cite("Because", *deployment, because)
                    .fix(Fix::new("Scale it up, unless it was stopped on purpose.", [scale])),
            );
        }
        // A pod without a readiness probe looks healthy between two crashes, so a recent outage counts too.
        let available = deployment.status.conditions.if_true("Available");
        let is_steady = !cx.is_young(available.and_then(|c| c.last_transition_time));
        let looks_healthy = deployment.is_rolled_out() && self.is_settled && is_steady;
        if looks_healthy && !cx.objects.pods.coverage.is_complete(deployment.namespace()) {
            return None;
        }
        let problem = PodProblem::of_deployment(cx, deployment)?;
        let since = self.attempt_started.or(problem.pod.and_then(Object::created));
        if problem.is_starting() && cx.is_young(since) {
            return None;
        }
        let lacks_account = matches!(
            problem.cause,
            PodCause::Rejected { error: AdmissionError::ServiceAccountMissing, .. }
        );
        let finding = finding(problem.code(&CODES), &problem.headline())
            .fixes(fixes(&problem))
            .fixes(problem.advice())
            .depends_on(lacks_account.then(|| Subject::Object(owner.clone())));
        Some(finding.evidence(problem.evidence))
    }
}

/// What can be changed without OLM undoing it. Most of it takes a Subscription.
pub fn owner_fix(
    cx: &Context,
    subscription: Option<&Subscription>,
    deployment: &Deployment,
    problem: &PodProblem,
) -> Option<Fix> {
    let configure = |description: &str, config| {
        Some(Fix::new(
            description,
            [Action::patch_spec(&subscription?.reference(), json!({ "config": config }))],
        ))
    };
    match &problem.cause {
        PodCause::OutOfMemory => {
            let description = "Raise its memory limit in the Subscription, which upgrades keep. This sets the resources of all its containers.";
            match more_memory(cx, deployment, &problem.container?.name) {
                Some(resources) => configure(description, json!({ "resources": resources })),
                None => subscription.map(|_| Fix::advice(
                    "Set spec.config.resources in the Subscription. OLM gives those to every container of the operator, so choose limits that suit the largest.",
                )),
            }
        }
        PodCause::Unschedulable if !subscription?.spec.config.node_selector.is_empty() => {
            configure(
                "Remove the node selector from the Subscription's config.",
                json!({ "nodeSelector": null }),
            )
        }
        PodCause::Pull(pull) if pull.registry_error() == Some(PullError::Unauthorized) => {
            Some(pull_secret(deployment, problem.pod?))
        }
        _ => None,
    }
}

fn pull_secret(deployment: &Deployment, pod: &Pod) -> Fix {
    let name = deployment.spec.template.spec.service_account_name.as_str();
    let name = if name.is_empty() { "default" } else { name };
    let present = pod.spec.image_pull_secrets.iter().map(|secret| secret.name.as_str());
    let secrets: Vec<Value> =
        present.chain(["<pull secret>"]).map(|name| json!({ "name": name })).collect();
    let account = Target::other("serviceaccounts", deployment.namespace(), name);
    let link = Action::patch(account, json!({ "imagePullSecrets": secrets }));
    let description =
        "Give its ServiceAccount a pull secret, and delete the pod so that the next one has it.";
    Fix::new(description, [link, Action::delete(&pod.reference())]).needs_input()
}

/// Resources that at least double one container's memory limit and lower no other. OLM's
/// `InjectResourcesIntoDeployment` replaces those of every container of every Deployment of a CSV.
fn more_memory(cx: &Context, deployment: &Deployment, container: &str) -> Option<Value> {
    let is_sibling =
        |other: &&Deployment| other.label("olm.owner") == deployment.label("olm.owner");
    let siblings = cx.seen::<Deployment>(deployment.namespace()).filter(is_sibling);
    let all: Vec<&Resources> = siblings
        .flat_map(|sibling| &sibling.spec.template.spec.containers)
        .map(|container| &container.resources)
        .collect();
    let largest = |amounts: Vec<&Scalar>| {
        amounts.into_iter().max_by_key(|amount| amount.millis()).map(ToString::to_string)
    };
    let limit =
        |name: &str| largest(all.iter().map(|r| r.limits.get(name)).collect::<Option<_>>()?);
    // Without a request, Kubernetes takes the limit for it.
    let request = |name: &str| {
        let effective = all.iter().filter_map(|r| r.requests.get(name).or(r.limits.get(name)));
        largest(effective.collect())
    };
    let own = deployment.spec.template.spec.container(container)?.resources.limits.get("memory")?;
    let doubled = Scalar::Text(format!("{}Mi", (own.millis()? / 500).div_ceil(1 << 20)));
    let memory = largest(vec![&doubled, &Scalar::Text(limit("memory")?)]);
    Some(json!({
        "limits": { "memory": memory, "cpu": limit("cpu") },
        "requests": { "memory": request("memory"), "cpu": request("cpu") },
    }))
}
