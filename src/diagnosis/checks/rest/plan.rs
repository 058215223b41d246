//! Plans that are neither complete nor accounted for.

use super::{in_progress, unexplained};
use crate::diagnosis::checks::plan::holding_up;
use crate::diagnosis::{Context, Finding, Subject};
use crate::model::text::list;
use crate::model::{InstallPlan, Object};

pub fn run(cx: &Context) -> Vec<Finding> {
    cx.open_plans().into_iter().map(|plan| check(cx, plan)).collect()
}

fn check(cx: &Context, plan: &InstallPlan) -> Finding {
    let group_edited = cx.group(plan.namespace()).and_then(|group| group.metadata.last_edited());
    // Without managedFields, the Subscription's last update is the only trace of an approval.
    let approved = cx
        .subscriptions_of_plan(plan)
        .iter()
        .filter_map(|s| s.status.conditions.if_true("InstallPlanPending")?.last_transition_time)
        .max();
    let since =
        plan.metadata.last_edited().max(plan.status.start_time).max(group_edited).max(approved);
    let done = plan.status.steps.iter().filter(|step| step.is_done()).count();
    let phase = plan.status.phase.described();
    let finding = if cx.is_young(since) {
        in_progress(
            plan.reference(),
            format!("Plan {} is installing {}", plan.key(), list(plan.csv_names())),
        )
    } else {
        let retry = plan.status.steps.is_empty().then(|| cx.retry_plan(plan, "To retry,"));
        unexplained(plan.reference(), format!("Plan {} makes no progress", plan.key()))
            .fix(cx.read_olm_log("catalog-operator"))
            .fixes(retry)
    };
    let finding = finding
        .note(
            "State",
            format!(
                "{phase}{}, {done} of {} steps done",
                cx.lasting(since),
                plan.status.steps.len()
            ),
        )
        .note("OLM says", plan.error().unwrap_or_default())
        .claims_object()
        .depends_on([Subject::CatalogOperator, Subject::group(plan.namespace())]);
    // A group gets its targets from olm-operator, and without them counts as missing.
    let lacks_group = plan.error().is_some_and(|error| error.contains("operator group"));
    holding_up(cx, plan, finding.depends_on(lacks_group.then_some(Subject::OlmOperator)))
}
