//! The pods of a CSV.

use crate::diagnosis::checks::operator::{
    CODES, CRASHING, IMAGE_PULL, NOT_READY, REJECTED, UNSCHEDULABLE, Workload, own_fix,
};
use crate::diagnosis::pod::Trouble;
use crate::diagnosis::{Check, Code, Context, Finding, Fix, Subject};
use crate::model::{Action, Csv, CsvDeployment, Deployment, Lookup, Object, Phase, Target};
use crate::pattern;

pub const CHECK: Check =
    Check { explanations: &[&IMAGE_PULL, &CRASHING, &UNSCHEDULABLE, &REJECTED, &NOT_READY], run };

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
        findings.extend(own.into_iter().map(|finding| {
            finding.explains([Subject::of(csv)]).affects(cx.subscriptions_of_csv(csv))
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
    let is_trying = !csv.has_succeeded() && !csv.is_being_replaced();
    let workload = Workload {
        owner: csv.reference(),
        deployment,
        replicas: wanted.spec.replicas,
        is_settled: csv.has_succeeded(),
        attempt_started: csv.attempt_started().filter(|_| is_trying),
    };
    let subscription = cx.subscriptions_of_csv(csv).first().copied();
    let fixes = |trouble: &Trouble| {
        let own = own_fix(cx, subscription, deployment, trouble);
        step_over(cx, csv, trouble).into_iter().chain(own).collect()
    };
    // OLM's own package server has a check of its own.
    let is_package_server = csv.name() == "packageserver";
    Some(workload.check(cx, fixes)?.depends_on(is_package_server.then(|| Subject::of(csv))))
}

/// Only a Succeeded CSV hands over to its successor, so a broken one blocks its own cure.
fn step_over(cx: &Context, csv: &Csv, trouble: &Trouble) -> Option<Fix> {
    let next = cx
        .successor(csv)
        .filter(|next| next.status.phase == Phase::Pending && !csv.is_being_replaced())?;
    let is_in_the_build =
        matches!(trouble.code(&CODES), Code::OperatorImagePull | Code::OperatorPodCrashing);
    let description = format!(
        "{} is ready to take over, but waits for this version to succeed. Save and delete this CSV, and {0} is installed in its place.",
        next.name()
    );
    let fix = Fix::new(description, Action::save_and_delete(&csv.reference()));
    // OLM's `transitionCSVState` leaves this reason only on a CSV whose requirements are met.
    (is_in_the_build && next.status.reason == "RequirementsUnknown").then_some(fix)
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
        Action::describe(Target::every_in("pods", namespace)),
        Action::deployment_log(namespace, &name),
    ];
    let finding = Finding::new(
        Code::OperatorPodNotReady,
        csv.reference(),
        format!("Operator {} has not become ready{}", csv.key(), cx.lasting(since)),
    )
    .note("OLM says", message)
    .note("Pods", format!("the pods of Deployment {name} are not in sight"))
    .fix(Fix::new("Look at its pods and its log.", look))
    .depends_on([Subject::OlmOperator, Subject::group(namespace)]);
    Some(finding.likely())
}
