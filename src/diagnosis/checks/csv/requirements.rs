//! A CSV whose CRDs, accounts, rights or Kubernetes version are not there.

use jiff::SignedDuration;
use serde_json::json;

use super::blocked::{blocks_csv, each_csv};
use crate::diagnosis::checks::refusal;
use crate::diagnosis::{Check, Code, Context, Evidence, Explanation, Finding, Fix, Subject};
use crate::messages::Message;
use crate::messages::olm_operator::{CsvReason, RequirementMessage};
use crate::model::text::list;
use crate::model::{
    Action, Csv, InstallPlan, Kind, Object, ObjectRef, Phase, RequirementStatus, Step, Target,
};

static UNMET: Explanation = Explanation {
    code: Code::CsvRequirementsUnmet,
    on: "ClusterServiceVersion",
    title: "A CSV lacks something that it requires",
    meaning: "OLM holds a CSV at Pending until its CRDs, APIs, ServiceAccounts and their rights \
        exist and the cluster meets its minKubeVersion. It fails a running one when any of \
        them goes away. While a plan is under way or has failed, this is only the plan's \
        symptom.",
    remedy: "Bring back what is missing; running the completed plan's steps again does so without \
        touching the operator. For a newer Kubernetes, upgrade the cluster or use an older \
        version of the operator.",
};

pub const CHECK: Check = Check { explanations: &[&UNMET], run: |cx| each_csv(cx, check) };

fn check<'a>(cx: &Context<'a>, csv: &'a Csv) -> Option<Finding> {
    if !CsvReason::RequirementsNotMet.is_in(&csv.status.reason) {
        return None;
    }
    let subscriptions = cx.subscriptions_of_csv(csv);
    let plan = plan_of(cx, csv);
    let unmet = unmet(csv, plan);
    let is_lasting = unmet.iter().any(|requirement| is_beyond_any_plan(requirement));
    if !is_lasting && may_be_passing(cx, csv, plan) {
        return None;
    }

    let what = unmet
        .first()
        .map_or("waits for something that it does not name".into(), |first| headline(csv, first));
    let needs = unmet.iter().map(|r| {
        let why = if r.message.is_empty() { &r.status } else { &*r.message };
        Evidence::new("Needs", csv.reference(), format!("{} {}: {why}", r.kind, r.name))
    });
    // The same bundle brings the same CRD again.
    let is_unserved =
        unmet.iter().any(|r| meaning(r) == Some(RequirementMessage::CrdVersionNotServed));
    let reinstall = subscriptions.first().filter(|_| !is_lasting && !is_unserved);
    let reinstall = reinstall.map(|s| cx.reinstall(s, csv.name()));
    let mut finding = Finding::new(
        Code::CsvRequirementsUnmet,
        csv.reference(),
        format!("CSV {} {what}", csv.key()),
    )
    .evidence(needs)
    .note("OLM says", if unmet.is_empty() { &csv.status.message } else { "" })
    .fixes(replace_by_successor(cx, csv))
    .fixes(plan.and_then(|plan| rerun(cx, csv, plan, &unmet)))
    .fixes(
        unmet.iter().filter_map(|requirement| remedy(csv, requirement, !subscriptions.is_empty())),
    )
    .fixes(reinstall)
    .depends_on((!is_lasting).then(|| Subject::Requirements(csv.reference())));
    if finding.fixes.is_empty() {
        finding = finding
            .fix(Fix::new("Read the CSV's requirementStatus.", [Action::show(&csv.reference())]));
    }
    Some(blocks_csv(cx, csv, finding))
}

fn meaning(requirement: &RequirementStatus) -> Option<RequirementMessage> {
    RequirementMessage::of(&requirement.message)
}

fn headline(csv: &Csv, requirement: &RequirementStatus) -> String {
    let RequirementStatus { kind, name, .. } = requirement;
    match meaning(requirement) {
        Some(RequirementMessage::PermissionsMissing) => {
            format!("waits for permissions for ServiceAccount {name}")
        }
        Some(RequirementMessage::CrdVersionNotServed) => {
            let crds = csv.spec.crds.owned.iter().chain(&csv.spec.crds.required);
            let versions = list(crds.filter(|crd| crd.name == *name).map(|crd| &crd.version));
            format!("requires {versions} of CRD {name}, which the CRD does not serve")
        }
        Some(
            cause @ (RequirementMessage::MinKubeVersionInvalid
            | RequirementMessage::ServerVersionUnknown
            | RequirementMessage::ServiceAccountOfOtherCsv),
        ) => format!("cannot be installed: {cause}"),
        _ if kind == Kind::Csv.name() => "waits for a newer Kubernetes".into(),
        _ => format!("waits for {kind} {name}"),
    }
}

/// Only a Succeeded CSV hands over to its successor, so a broken one blocks the upgrade that fixes it.
pub fn replace_by_successor<'a>(cx: &Context<'a>, csv: &'a Csv) -> Option<Fix> {
    let next = cx.successor(csv).filter(|_| !csv.is_being_replaced())?;
    let description = format!(
        "{} is ready to take over, but waits for this version to succeed. Save and delete this \
         CSV, and {0} is installed in its place.",
        next.name()
    );
    let (all, left) = listed_as_unmet(next, plan_of(cx, next));
    // OLM's `transitionCSVState` leaves the first reason only on a CSV whose requirements are met.
    let is_ready = match CsvReason::of(&next.status.reason) {
        Some(CsvReason::RequirementsUnknown) => true,
        Some(CsvReason::RequirementsNotMet) => !all.is_empty() && left.is_empty(),
        _ => false,
    };
    (is_ready && next.status.phase == Phase::Pending)
        .then(|| Fix::new(description, Action::save_and_delete(&csv.reference())))
}

fn plan_of<'a>(cx: &Context<'a>, csv: &'a Csv) -> Option<&'a InstallPlan> {
    let subscriptions = cx.subscriptions_of_csv(csv);
    let mut plans = subscriptions.iter().filter_map(|s| cx.plan_of(s).found());
    plans.find(|plan| plan.csv_names().contains(&csv.name()))
}

/// What the plan has created since counts only if nothing else is left.
fn unmet<'a>(csv: &'a Csv, plan: Option<&InstallPlan>) -> Vec<&'a RequirementStatus> {
    let (all, left) = listed_as_unmet(csv, plan);
    if left.is_empty() { all } else { left }
}

/// All of them, and those that the plan has not created since. OLM writes `requirementStatus` only
/// when the phase changes, so the list can date from the middle of the plan.
fn listed_as_unmet<'a>(
    csv: &'a Csv,
    plan: Option<&InstallPlan>,
) -> (Vec<&'a RequirementStatus>, Vec<&'a RequirementStatus>) {
    let all: Vec<_> =
        csv.status.requirements.iter().filter(|requirement| !requirement.is_met()).collect();
    let later = plan.filter(|plan| {
        plan.is_complete() && plan.last_transition() >= csv.status.last_transition_time
    });
    let steps = later.map_or(&[][..], |plan| &plan.status.steps);
    let left = all.iter().copied().filter(|r| !steps.iter().any(|step| provides(step, csv, r)));
    let left = left.collect();
    (all, left)
}

fn is_beyond_any_plan(requirement: &RequirementStatus) -> bool {
    requirement.kind == Kind::Csv.name()
        || meaning(requirement) == Some(RequirementMessage::NativeApiMissing)
}

/// Its plan is still at work, or it is really waiting for the version before it to succeed.
fn may_be_passing(cx: &Context, csv: &Csv, plan: Option<&InstallPlan>) -> bool {
    let has_run = csv.status.history.iter().any(|step| step.phase == Phase::Succeeded);
    let built = csv.created().max(plan.and_then(InstallPlan::last_transition));
    plan.is_some_and(|plan| plan.status.phase == Phase::Installing)
        || (!has_run && cx.age(built) < SignedDuration::from_secs(20))
        || cx.predecessor(csv).is_some_and(|old| !old.has_succeeded() && !old.is_being_replaced())
}

fn provides(step: &Step, csv: &Csv, requirement: &RequirementStatus) -> bool {
    let resource = &step.resource;
    let is_rbac = requirement.kind == "ServiceAccount" && resource.kind.contains("Role");
    step.resolving == csv.name()
        && !is_beyond_any_plan(requirement)
        && (is_rbac || (resource.kind == requirement.kind && resource.name == requirement.name))
}

/// If the completed plan once created all that is missing, it can do so again.
fn rerun(cx: &Context, csv: &Csv, plan: &InstallPlan, unmet: &[&RequirementStatus]) -> Option<Fix> {
    let can_return = |r: &&RequirementStatus| {
        let is_gone = match meaning(r) {
            Some(RequirementMessage::CrdVersionNotServed) => false,
            Some(RequirementMessage::PermissionsMissing) => true,
            _ => r.status == "NotPresent",
        };
        is_gone && plan.status.steps.iter().any(|step| provides(step, csv, r))
    };
    (plan.is_complete() && !unmet.is_empty() && unmet.iter().all(can_return)).then(|| {
        let description = format!(
            "Run those steps of plan {} again; they create what is missing and touch nothing else.",
            plan.name()
        );
        Fix::new(description, [cx.rerun(plan, |step| unmet.iter().any(|r| provides(step, csv, r)))])
    })
}

fn remedy(csv: &Csv, requirement: &RequirementStatus, is_subscribed: bool) -> Option<Fix> {
    use RequirementMessage::*;
    let RequirementStatus { kind, name, .. } = requirement;
    let is_owned = csv.spec.crds.owned.iter().any(|crd| crd.name == *name);
    let has_run = csv.status.history.iter().any(|step| step.phase == Phase::Succeeded);
    let account = Target::other("serviceaccounts", csv.namespace(), name);
    Some(match meaning(requirement) {
        Some(MinKubeVersionInvalid) => refusal::report_to_publisher(),
        Some(CrdVersionNotServed) if is_owned && !has_run => refusal::report_to_publisher(),
        Some(ServerVersionUnknown) => {
            Fix::advice("Check that olm-operator reaches the API server.")
        }
        Some(ServiceAccountMissing | PermissionsMissing) if !is_subscribed && !has_run => {
            Fix::advice(
                "Only a plan creates a CSV's ServiceAccount and roles. Install the operator with \
                 a Subscription, or create them yourself.",
            )
        }
        Some(ServiceAccountMissing) => Fix::new(
            "Create the ServiceAccount; its role bindings still name it.",
            [Action::create_service_account(csv.namespace(), name)],
        ),
        Some(ServiceAccountOfOtherCsv) => Fix::new(
            "Remove the ownerReferences of the ServiceAccount, so that both CSVs can use it.",
            [Action::patch(account, json!({ "metadata": { "ownerReferences": null } }))],
        ),
        Some(CrdVersionNotServed | CrdNotEstablished | CrdOfOtherCsv) => Fix::new(
            "The CRD is not as this version needs it; another install may have changed it. To see it:",
            [Action::describe(&ObjectRef::new(Kind::Crd, "", name))],
        ),
        _ if kind == Kind::Csv.name() => Fix::advice(
            "Upgrade the cluster, or install a version of the operator that supports it.",
        ),
        _ if is_owned || kind == "ServiceAccount" => return None,
        _ => Fix::advice(format!("Install whatever provides {kind} {name}.")),
    })
}
