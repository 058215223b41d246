//! Where an InstallPlan stands, step by step.

use serde::Serialize;

use super::{TimelineEntry, timeline};
use crate::diagnosis::{Code, Context, Options, Report, checks};
use crate::messages::Message;
use crate::messages::api_server::ApiError;
use crate::messages::catalog_operator::plan_error;
use crate::model::{InstallPlan, Key, Object, ObjectRef, Phase, Reader, Step};
use crate::repair;

/// The report, with the plans that it explains.
#[derive(Debug, Clone, Serialize)]
pub struct PlanReport {
    #[serde(flatten)]
    pub report: Report,
    pub plans: Vec<PlanDetails>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PlanDetails {
    pub plan: ObjectRef,
    pub phase: Phase,
    /// The Subscriptions that OLM made it for. None means that it is history.
    pub made_for: Vec<ObjectRef>,
    pub changes: Vec<CsvChange>,
    pub approval: String,
    pub approved: bool,
    /// The Subscriptions that make the namespace's plans Manual.
    pub manual_because_of: Vec<ObjectRef>,
    pub unpacking: Vec<BundleUnpack>,
    pub steps: Vec<StepState>,
    pub error: Option<String>,
    /// Whether OLM will go on with it by itself.
    pub will_retry: bool,
    pub outlook: &'static str,
    pub timeline: Vec<TimelineEntry>,
}

#[derive(Debug, Clone, Serialize)]
pub struct CsvChange {
    pub csv: String,
    /// The installed CSV that it upgrades.
    pub replaces: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct BundleUnpack {
    pub csv: String,
    pub image: String,
    pub state: String,
}

#[derive(Debug, Clone, Serialize)]
pub struct StepState {
    pub kind: String,
    pub name: String,
    pub progress: StepProgress,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum StepProgress {
    Done,
    Failed,
    Left,
}

/// One plan, or with `None` every plan that a Subscription waits on and that is not simply running.
pub fn explain(reader: &Reader, options: &Options, only: Option<&Key>) -> PlanReport {
    let cx = Context::new(reader, options);
    let named = only.and_then(|key| cx.objects.plans.at(key).found()).map(|p| details(&cx, p));
    // The report is narrowed only to a plan that is in use: an old one says nothing of today.
    let focus = (named.as_ref().filter(|details| !details.made_for.is_empty()))
        .map(|details| details.made_for.iter().chain([&details.plan]).cloned().collect());
    let report = repair::report(reader, &Options { focus, ..options.clone() });
    let is_running = |plan: &InstallPlan| {
        let plan = plan.reference();
        report.findings.iter().any(|f| f.code == Code::InstallInProgress && f.object == plan)
    };
    let plans = match only {
        Some(_) => Vec::from_iter(named),
        None => (cx.open_plans().into_iter().filter(|plan| !is_running(plan)))
            .map(|plan| details(&cx, plan))
            .collect(),
    };
    PlanReport { report, plans }
}

fn details(cx: &Context, plan: &InstallPlan) -> PlanDetails {
    let made_for: Vec<ObjectRef> =
        cx.subscriptions_of_plan(plan).into_iter().map(Object::reference).collect();
    // While it waits for an OperatorGroup, no step has been tried.
    let is_checking = plan
        .status
        .conditions
        .if_false("Installed")
        .is_some_and(|c| c.reason == "InstallCheckFailed");
    let failing = plan.next_step().filter(|_| plan_error(plan).is_some() && !is_checking);
    let step = |step: &Step| StepState {
        kind: step.resource.kind.clone(),
        name: step.resource.name.clone(),
        progress: match failing {
            Some(failing) if std::ptr::eq(failing, step) => StepProgress::Failed,
            _ if step.is_done() => StepProgress::Done,
            _ => StepProgress::Left,
        },
    };
    let unpacking = plan.status.bundle_lookups.iter().map(|lookup| {
        let holding = ["BundleLookupFailed", "BundleLookupPending"]
            .iter()
            .find_map(|kind| lookup.conditions.if_true(kind));
        BundleUnpack {
            csv: lookup.identifier.clone(),
            image: lookup.path.to_string(),
            state: holding.map_or("unpacked".into(), ToString::to_string),
        }
    });
    let (will_retry, outlook) = outlook(plan, made_for.is_empty(), is_checking);
    let mut entries = timeline::of(cx, plan, &plan.status.conditions);
    entries.extend(TimelineEntry::at(plan.status.start_time, "began to apply its steps"));
    let lookups = plan.status.bundle_lookups.iter().flat_map(|lookup| &lookup.conditions.0);
    entries.extend(
        lookups
            .filter_map(|condition| TimelineEntry::at(condition.last_transition_time, condition)),
    );
    let is_manual = plan.spec.approval == "Manual";
    PlanDetails {
        plan: plan.reference(),
        phase: plan.status.phase.clone(),
        made_for,
        changes: plan
            .csv_names()
            .into_iter()
            .map(|csv| CsvChange { csv: csv.into(), replaces: cx.replaced_by(plan, csv) })
            .collect(),
        approval: plan.spec.approval.clone(),
        approved: plan.spec.approved,
        manual_because_of: checks::forcing_manual(cx, plan.namespace())
            .into_iter()
            .filter(|_| is_manual)
            .map(Object::reference)
            .collect(),
        unpacking: unpacking.collect(),
        steps: plan.status.steps.iter().map(step).collect(),
        error: plan_error(plan).map(Into::into),
        will_retry,
        outlook,
        timeline: timeline::in_order(entries),
    }
}

fn outlook(plan: &InstallPlan, is_history: bool, is_checking: bool) -> (bool, &'static str) {
    let is_forbidden = plan_error(plan).and_then(ApiError::of).is_some_and(ApiError::is_forbidden);
    match plan.status.phase {
        Phase::Complete => (false, "It is complete. That says nothing of the operator's health."),
        Phase::Failed if plan.status.attenuated_service_account_ref.is_some() => (
            true,
            "OLM starts it again when a Role, RoleBinding or ServiceAccount in the namespace changes.",
        ),
        Phase::Failed if is_history => {
            (false, "No Subscription refers to it any more, so it holds nothing up.")
        }
        Phase::Failed => (false, "OLM will not retry it: Failed is final."),
        _ if is_checking => (true, "OLM goes on once the namespace has a usable OperatorGroup."),
        Phase::RequiresApproval if plan.spec.approved => {
            (true, "It is approved, and OLM is about to run it.")
        }
        Phase::RequiresApproval if is_history => {
            (false, "It is superseded, but OLM would still run it if it were approved.")
        }
        Phase::RequiresApproval => (false, "OLM waits until someone approves it."),
        Phase::Installing if is_forbidden => {
            (true, "OLM keeps trying, and goes on once the rights exist.")
        }
        Phase::Installing => {
            (true, "OLM retries every few seconds, and fails the plan if an error lasts a minute.")
        }
        _ => (false, "OLM has not written its steps. A plan that stays so is ignored for ever."),
    }
}
