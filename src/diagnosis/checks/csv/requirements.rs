//! A CSV whose CRDs, accounts, rights or Kubernetes version are not there.

use jiff::SignedDuration;
use serde_json::json;

use crate::diagnosis::{Check, Code, Context, Evidence, Explanation, Finding, Fix, Subject};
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

pub const CHECK: Check = Check { explanations: &[&UNMET], run: |cx| super::each(cx, check) };

fn check<'a>(cx: &Context<'a>, csv: &'a Csv) -> Option<Finding> {
    if csv.status.reason != "RequirementsNotMet" {
        return None;
    }
    let subscriptions = cx.subscriptions_of_csv(csv);
    let mut plans = subscriptions.iter().filter_map(|s| cx.plan_of(s).found());
    let plan = plans.find(|plan| plan.csv_names().contains(&csv.name()));
    let unmet = unmet(csv, plan);
    let is_lasting = unmet.iter().any(|requirement| is_beyond_any_plan(requirement));
    if !is_lasting && may_be_passing(cx, csv, plan) {
        return None;
    }

    let what = match unmet.first() {
        Some(first) if first.kind == "ClusterServiceVersion" => "a newer Kubernetes".into(),
        Some(first) if first.message.contains("Policy rule") => {
            format!("rights for ServiceAccount {}", first.name)
        }
        Some(first) => format!("{} {}", first.kind, first.name),
        None => "something that it does not name".into(),
    };
    let needs = unmet.iter().map(|r| {
        let why = if r.message.is_empty() { &r.status } else { &*r.message };
        Evidence::new("Needs", csv.reference(), format!("{} {}: {why}", r.kind, r.name))
    });
    let reinstall =
        subscriptions.first().filter(|_| !is_lasting).map(|s| cx.reinstall(s, csv.name()));
    let mut finding = Finding::new(
        Code::CsvRequirementsUnmet,
        csv.reference(),
        format!("CSV {} waits for {what}", csv.key()),
    )
    .evidence(needs)
    .note("OLM says", if unmet.is_empty() { &csv.status.message } else { "" })
    .fixes(plan.and_then(|plan| rerun(cx, csv, plan, &unmet)))
    .fixes(unmet.iter().filter_map(|requirement| remedy(csv, requirement)))
    .fixes(reinstall)
    .depends_on((!is_lasting).then(|| Subject::Requirements(csv.reference())));
    if finding.fixes.is_empty() {
        finding = finding
            .fix(Fix::new("Read the CSV's requirementStatus.", [Action::show(&csv.reference())]));
    }
    Some(super::stuck(cx, csv, finding))
}

/// OLM writes `requirementStatus` only when the phase changes, so the list can date from the
/// middle of the plan. What the plan has created since counts only if nothing else is left.
fn unmet<'a>(csv: &'a Csv, plan: Option<&InstallPlan>) -> Vec<&'a RequirementStatus> {
    let all: Vec<_> =
        csv.status.requirements.iter().filter(|requirement| !requirement.is_met()).collect();
    let later = plan.filter(|plan| {
        plan.is_complete() && plan.last_transition() >= csv.status.last_transition_time
    });
    let steps = later.map_or(&[][..], |plan| &plan.status.steps);
    let others: Vec<_> =
        all.iter().copied().filter(|r| !steps.iter().any(|step| provides(step, csv, r))).collect();
    if others.is_empty() { all } else { others }
}

fn is_beyond_any_plan(requirement: &RequirementStatus) -> bool {
    requirement.kind == "ClusterServiceVersion" || requirement.message.contains("Native API")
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
        && (is_rbac || (resource.kind == requirement.kind && resource.name == requirement.name))
}

/// If the completed plan once created all that is missing, it can do so again.
fn rerun(cx: &Context, csv: &Csv, plan: &InstallPlan, unmet: &[&RequirementStatus]) -> Option<Fix> {
    let can_return = |r: &&RequirementStatus| {
        let is_gone = (r.status == "NotPresent" && !r.message.contains("not served"))
            || r.message.contains("Policy rule");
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

fn remedy(csv: &Csv, requirement: &RequirementStatus) -> Option<Fix> {
    let RequirementStatus { kind, name, message, .. } = requirement;
    let is_owned = csv.spec.crds.owned.iter().any(|crd| crd.name == *name);
    Some(match kind.as_str() {
        "ClusterServiceVersion" => Fix::advice(
            "Upgrade the cluster, or install a version of the operator that supports it.",
        ),
        "ServiceAccount" if requirement.status == "NotPresent" => Fix::new(
            "Create the ServiceAccount; its role bindings still name it.",
            [Action::create_service_account(csv.namespace(), name)],
        ),
        "ServiceAccount" if message.contains("owned by another") => {
            let account = Target::other("serviceaccounts", csv.namespace(), name);
            Fix::new(
                "Release the ServiceAccount from the other CSV, so that both can use it.",
                [Action::patch(account, json!({ "metadata": { "ownerReferences": null } }))],
            )
        }
        "CustomResourceDefinition"
            if requirement.status != "NotPresent" || message.contains("not served") =>
        {
            Fix::new(
                "The CRD is not as this version needs it; another install may have changed it. To see it:",
                [Action::describe(&ObjectRef::new(Kind::Crd, "", name))],
            )
        }
        "CustomResourceDefinition" if is_owned => return None,
        "ServiceAccount" => return None,
        _ => Fix::advice(format!("Install whatever provides {kind} {name}.")),
    })
}
