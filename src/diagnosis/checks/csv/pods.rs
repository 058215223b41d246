//! The operator's own pods.

use serde_json::json;

use crate::diagnosis::pod::{Cause, PodCodes, PullError, Refusal, Trouble};
use crate::diagnosis::{Check, Code, Context, Finding, Fix, Severity, Subject};
use crate::model::{Csv, CsvDeployment, Deployment, Lookup, Object, Subscription};
use crate::pattern;

static IMAGE_PULL: Code = Code {
    name: "operator-image-pull",
    severity: Severity::Error,
    on: "ClusterServiceVersion",
    may_clear_by_itself: true,
    title: "An operator's image cannot be pulled",
    meaning: "The catalog, the bundle and the operator are separate images, and a mirror or a pull \
        secret may cover only some. A catalog's spec.secrets does not reach the operator. \
        OLM shows only a CSV that stays Installing and then fails with a timeout.",
    remedy: "Mirror the image, or give the operator's ServiceAccount a pull secret. If the image \
        was withdrawn, move to a version that does not use it. A proxy set on the \
        Subscription does not affect pulls.",
};

static CRASHING: Code = Code {
    name: "operator-pod-crashing",
    severity: Severity::Error,
    on: "ClusterServiceVersion",
    may_clear_by_itself: true,
    title: "An operator keeps crashing",
    meaning: "Its container exits, runs out of memory or is killed by a probe. The CSV can say \
        Succeeded between two crashes.",
    remedy: "Mend what the log says. Set memory and variables in the Subscription's spec.config: \
        OLM reverts edits to the Deployment, and an upgrade discards edits to the CSV.",
};

static UNSCHEDULABLE: Code = Code {
    name: "operator-pod-unschedulable",
    severity: Severity::Error,
    on: "ClusterServiceVersion",
    may_clear_by_itself: true,
    title: "An operator's pod fits no node",
    meaning: "The scheduler has found no node for 30 seconds, or for five minutes once an \
        autoscaler has answered.",
    remedy: "Correct the node selector, tolerations or resources in the Subscription's \
        spec.config, or give the pod a node.",
};

static REJECTED: Code = Code {
    name: "operator-pod-rejected",
    severity: Severity::Error,
    on: "ClusterServiceVersion",
    may_clear_by_itself: false,
    title: "An operator's pod is refused by admission or quota",
    meaning: "The Deployment exists but may create no pod. Only its ReplicaFailure condition says \
        why; the CSV just waits.",
    remedy: "Make room in the quota, or use a build that meets the namespace's Pod Security \
        level, or a namespace of its own with the level that it needs.",
};

static NOT_READY: Code = Code {
    name: "operator-pod-not-ready",
    severity: Severity::Error,
    on: "ClusterServiceVersion",
    may_clear_by_itself: true,
    title: "An operator's pod is not ready",
    meaning: "The pod lacks a Secret or ConfigMap, cannot be set up, or has not passed its \
        readiness probe for five minutes; or the Deployment was scaled to zero. When the \
        pods are out of sight, as in most must-gathers, this is all that the CSV tells.",
    remedy: "Create what is missing, or read the pod's events and log.",
};

static CODES: PodCodes = PodCodes {
    rejected: &REJECTED,
    unschedulable: &UNSCHEDULABLE,
    image_pull: &IMAGE_PULL,
    crashing: &CRASHING,
    not_ready: &NOT_READY,
};

pub const CHECK: Check =
    Check { codes: &[&IMAGE_PULL, &CRASHING, &UNSCHEDULABLE, &REJECTED, &NOT_READY], run };

fn run(cx: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    for csv in cx.csvs().filter(|csv| !csv.is_being_deleted()) {
        let own: Vec<Finding> = csv
            .spec
            .install
            .spec
            .deployments
            .iter()
            .filter_map(|wanted| deployment(cx, csv, wanted))
            .collect();
        let unseen = own.is_empty().then(|| out_of_sight(cx, csv)).flatten();
        // A broken pod is a cause of its own, whatever else holds up the CSV; two alike are one.
        findings.extend(own.into_iter().map(|finding| {
            let alike = Subject::Pods(csv.reference(), finding.code.name);
            let finding = finding.unless([alike.clone()]).explains([alike, Subject::of(csv)]);
            finding.affects(cx.subscriptions_of_csv(csv))
        }));
        findings.extend(unseen.map(|finding| super::stuck(cx, csv, finding)));
    }
    findings
}

fn deployment<'a>(cx: &Context<'a>, csv: &'a Csv, wanted: &CsvDeployment) -> Option<Finding> {
    let found = cx.objects.deployments.get(csv.namespace(), &wanted.name);
    let deployment = if csv.has_succeeded() {
        found
    } else {
        cx.get::<Deployment>(csv.namespace(), &wanted.name)
    }
    .found()?;
    // During an upgrade both versions name the Deployment, and its label says whose it is now.
    let is_own =
        deployment.label("olm.owner").map_or(!csv.is_being_replaced(), |owner| owner == csv.name());
    if !is_own || wanted.spec.replicas == Some(0) {
        return None;
    }
    let finding = |code, what: &str| {
        let finding = Finding::new(code, csv.reference(), format!("Operator {} {what}", csv.key()));
        // OLM's own package server has a check of its own.
        finding.unless((csv.name() == "packageserver").then(|| Subject::of(csv)))
    };
    if deployment.wanted_replicas() == 0 {
        let scale = cx.shell.scale(&deployment.reference(), wanted.spec.replicas.unwrap_or(1));
        let because = format!(
            "Deployment {} has spec.replicas 0, which OLM does not undo",
            deployment.name()
        );
        return Some(
            finding(&NOT_READY, "is scaled to zero")
                .cite("Because", deployment, because)
                .fix(Fix::safe("Scale it up, unless it was stopped on purpose.", [scale])),
        );
    }
    // A pod without a readiness probe looks well between two crashes, so recent trouble counts too.
    let available_since =
        deployment.status.conditions.if_true("Available").and_then(|c| c.last_transition_time);
    let looks_well =
        deployment.is_rolled_out() && csv.has_succeeded() && !cx.is_young(available_since);
    if looks_well && !cx.objects.pods.coverage.is_complete(csv.namespace()) {
        return None;
    }
    let trouble = Trouble::of_deployment(cx, deployment)?;
    let since = if csv.has_succeeded() || csv.is_being_replaced() {
        trouble.pod.and_then(Object::created)
    } else {
        csv.attempt_started()
    };
    if trouble.is_starting() && cx.is_young(since) {
        return None;
    }
    let code = trouble.code(&CODES);
    let subscription = cx.subscriptions_of_csv(csv).first().copied();
    let lacks_account = matches!(trouble.cause, Cause::Refused(Refusal::ServiceAccount(_)));
    let finding = finding(code, &trouble.headline())
        .fixes(step_over(cx, csv, &trouble))
        .fixes(own_fix(cx, subscription, deployment, &trouble))
        .fixes(trouble.advice(cx))
        .unless(lacks_account.then(|| Subject::of(csv)));
    Some(finding.evidence(trouble.evidence))
}

/// Only a Succeeded CSV hands over to its successor, so a broken one blocks its own cure.
fn step_over(cx: &Context, csv: &Csv, trouble: &Trouble) -> Option<Fix> {
    let next = cx
        .successor(csv)
        .filter(|next| next.status.phase == "Pending" && !csv.is_being_replaced())?;
    let is_in_the_build = [&IMAGE_PULL, &CRASHING].contains(&trouble.code(&CODES));
    let description = format!(
        "{} is ready to take over, but waits for this version to succeed. Save and delete this CSV, and {0} is installed in its place.",
        next.name()
    );
    let fix = Fix::disruptive(description, [cx.shell.save_and_delete(&csv.reference(), &[])]);
    (is_in_the_build && next.status.reason != "OperatorConditionNotUpgradeable").then_some(fix)
}

fn own_fix(
    cx: &Context,
    subscription: Option<&Subscription>,
    deployment: &Deployment,
    trouble: &Trouble,
) -> Option<Fix> {
    let configure = |description: &str, config| {
        Some(Fix::safe(
            description,
            [cx.shell.patch_spec(&subscription?.reference(), json!({ "config": config }))],
        ))
    };
    match &trouble.cause {
        Cause::OutOfMemory { limit, .. } => {
            let doubled = limit.as_deref().and_then(|limit| {
                let [amount, unit] = pattern!(r"^(\d+)([KMG]i?)$").groups(limit)?;
                Some(format!("{}{unit}", amount.parse::<u64>().ok()?.checked_mul(2)?))
            });
            let description = "Raise its memory limit in the Subscription, where it outlasts upgrades. This sets the resources of all its containers.";
            let limits = json!({ "resources": { "limits": { "memory": doubled.as_deref().unwrap_or("<amount>") } } });
            Some(configure(description, limits)?.needs_input_if(doubled.is_none()))
        }
        Cause::Unschedulable if !subscription?.spec.config.node_selector.is_empty() => configure(
            "Remove the node selector from the Subscription's config.",
            json!({ "nodeSelector": null }),
        ),
        Cause::Pull(pull) if pull.error == PullError::Unauthorized => {
            let pod = &deployment.spec.template.spec;
            let account = if pod.service_account_name.is_empty() {
                "default"
            } else {
                &pod.service_account_name
            };
            let secrets = trouble
                .pod?
                .spec
                .image_pull_secrets
                .iter()
                .map(|secret| secret.name.as_str())
                .chain(["<pull secret>"]);
            let patch = json!({ "imagePullSecrets": secrets.map(|name| json!({ "name": name })).collect::<Vec<_>>() }).to_string();
            let link = cx.shell.run(&[
                "patch",
                "serviceaccount",
                account,
                "-n",
                deployment.namespace(),
                "-p",
                &patch,
            ]);
            let description = "Give its ServiceAccount a pull secret, and delete the pod so that the next one has it.";
            Some(
                Fix::safe(description, [link, cx.shell.delete(&trouble.pod?.reference())])
                    .needs_input(),
            )
        }
        _ => None,
    }
}

/// Without its pods, the CSV's own words say which Deployment it has waited for.
fn out_of_sight(cx: &Context, csv: &Csv) -> Option<Finding> {
    let since = csv.attempt_started();
    if csv.has_succeeded() || csv.is_being_replaced() || cx.is_young(since) {
        return None;
    }
    let waiting = pattern!(
        r#"waiting for deployment (\S+) to become ready|deployment "?([^\s"]+)"? not ready"#
    );
    let latest = [&csv.status.message]
        .into_iter()
        .chain(csv.attempt().iter().rev().take(4).map(|step| &step.message));
    let (message, name) = latest
        .into_iter()
        .find_map(|message| Some((message, waiting.groups::<2>(message)?.concat())))?;
    let namespace = csv.namespace();
    if matches!(cx.objects.deployments.get(namespace, &name), Lookup::Found(deployment) if deployment.is_rolled_out())
    {
        return None;
    }
    let look = [
        cx.shell.run(&["describe", "pods", "-n", namespace]),
        cx.shell.deployment_log(namespace, &name),
    ];
    let finding = Finding::new(
        &NOT_READY,
        csv.reference(),
        format!("Operator {} has not become ready{}", csv.key(), cx.lasting(since)),
    )
    .note("OLM says", message)
    .note("Pods", format!("the pods of Deployment {name} are not in sight"))
    .fix(Fix::safe("Look at its pods and its log.", look))
    .unless([Subject::OlmOperator, Subject::group(namespace)]);
    Some(finding.likely())
}
