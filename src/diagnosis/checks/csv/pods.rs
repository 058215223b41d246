//! The pods of a CSV.

use super::blocked::blocks_csv;
use super::requirements::replace_by_successor;
use crate::diagnosis::checks::operator::{
    CODES, CRASHING, IMAGE_PULL, NOT_READY, REJECTED, UNSCHEDULABLE, Workload, owner_fix,
};
use crate::diagnosis::pod::PodProblem;
use crate::diagnosis::{Check, Code, Context, Finding, Fix, Subject};
use crate::messages::Message;
use crate::messages::olm_operator::CsvMessage;
use crate::model::{Action, Csv, CsvDeployment, Deployment, Lookup, Object, Pod, Target};

pub const CHECK: Check =
    Check { explanations: &[&IMAGE_PULL, &CRASHING, &UNSCHEDULABLE, &REJECTED, &NOT_READY], run };

fn run(cx: &Context) -> Vec<Finding> {
    cx.csvs().filter(|csv| !csv.is_being_deleted()).flat_map(|csv| findings(cx, csv)).collect()
}

pub fn findings<'a>(cx: &Context<'a>, csv: &'a Csv) -> Vec<Finding> {
    let wanted = csv.spec.install.spec.deployments.iter();
    let found = wanted.filter_map(|wanted| deployment(cx, csv, wanted));
    let mut findings: Vec<Finding> = found
        .map(|finding| finding.explains([Subject::of(csv)]).affects(cx.subscriptions_of_csv(csv)))
        .collect();
    if findings.is_empty() {
        findings.extend(unlisted_pods(cx, csv).map(|finding| blocks_csv(cx, csv, finding)));
    }
    findings
}

fn deployment<'a>(cx: &Context<'a>, csv: &'a Csv, wanted: &CsvDeployment) -> Option<Finding> {
    let found = cx.objects.deployments.get(csv.namespace(), &wanted.name);
    let found = if csv.has_succeeded() {
        found
    } else {
        cx.get::<Deployment>(csv.namespace(), &wanted.name)
    };
    if found.is_unknown() {
        return pods_alone(cx, csv, &wanted.name);
    }
    let deployment = found.found()?;
    // During an upgrade both versions name the Deployment, and its label says whose it is now.
    let is_own =
        deployment.label("olm.owner").map_or(!csv.is_being_replaced(), |owner| owner == csv.name());
    if !is_own || wanted.spec.replicas == Some(0) {
        return None;
    }
    let is_trying = !csv.has_succeeded() && !csv.is_being_replaced();
    let workload = Workload {
        owner: csv.reference(),
        deployment,
        replicas: wanted.spec.replicas,
        is_settled: csv.has_succeeded(),
        attempt_started: csv.attempt_started().filter(|_| is_trying),
    };
    let subscription = cx.subscriptions_of_csv(csv).first().copied();
    let fixes = |problem: &PodProblem| {
        let own = owner_fix(cx, subscription, deployment, problem);
        let is_in_the_build =
            matches!(problem.code(&CODES), Code::OperatorImagePull | Code::OperatorPodCrashing);
        replace_by_successor(cx, csv).filter(|_| is_in_the_build).into_iter().chain(own).collect()
    };
    // OLM's own package server has a check of its own.
    let is_package_server = csv.name() == "packageserver";
    Some(workload.check(cx, fixes)?.depends_on(is_package_server.then(|| Subject::of(csv))))
}

/// Pods can be at fault where their Deployment is not known, as in a paste.
fn pods_alone<'a>(cx: &Context<'a>, csv: &'a Csv, deployment: &str) -> Option<Finding> {
    let is_own = |pod: &&Pod| {
        let set =
            pod.metadata.owner("ReplicaSet").or(pod.name().rsplit_once('-').map(|(set, _)| set));
        set.and_then(|set| set.rsplit_once('-')).is_some_and(|(name, _)| name == deployment)
    };
    let pods = cx.objects.pods.seen_in(csv.namespace()).filter(is_own);
    let pod = pods
        .filter(|pod| !pod.has_ended() && !pod.is_being_deleted())
        .max_by_key(|pod| pod.created())?;
    let problem = PodProblem::of_pod(cx, pod).filter(|_| !csv.is_being_replaced())?;
    if problem.is_starting() && cx.is_young(pod.created()) {
        return None;
    }
    let (code, summary) =
        (problem.code(&CODES), format!("Operator {} {}", csv.key(), problem.headline()));
    let finding =
        Finding::new(code, csv.reference(), summary).claims(Subject::Pods(csv.reference(), code));
    Some(finding.fixes(problem.advice()).evidence(problem.evidence))
}

/// Without its pods, the CSV's own words say which Deployment it has waited for.
fn unlisted_pods(cx: &Context, csv: &Csv) -> Option<Finding> {
    let since = csv.attempt_started();
    if csv.has_succeeded() || csv.is_being_replaced() || cx.is_young(since) {
        return None;
    }
    let earlier = csv.attempt().iter().rev().take(4).map(|step| &step.message);
    let (message, name) = [&csv.status.message].into_iter().chain(earlier).find_map(|message| {
        Some((message, CsvMessage::WaitingForDeployment.find(message)?.name("deployment")))
    })?;
    let namespace = csv.namespace();
    if matches!(cx.objects.deployments.get(namespace, name), Lookup::Found(deployment) if deployment.is_rolled_out())
    {
        return None;
    }
    let look = [
        Action::describe(Target::every_in("pods", namespace)),
        Action::deployment_log(namespace, name),
    ];
    let finding = Finding::new(
        Code::OperatorPodNotReady,
        csv.reference(),
        format!("Operator {} has not become ready{}", csv.key(), cx.lasting(since)),
    )
    .note("OLM says", message)
    .note("Pods", format!("the pods of Deployment {name} could not be listed"))
    .fix(Fix::new("Look at its pods and its log.", look))
    .depends_on([Subject::OlmOperator, Subject::group(namespace)]);
    Some(finding.likely())
}
