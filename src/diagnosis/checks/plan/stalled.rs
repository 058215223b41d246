//! Plans that are not complete, for no reason that another check knows.

use super::stopped::blocks_plan;
use crate::diagnosis::{Check, Context, Finding, Subject};
use crate::messages::catalog_operator::{InnermostError, plan_error};
use crate::model::text::list;
use crate::model::{InstallPlan, Object, Phase};

pub const CHECK: Check = Check {
    explanations: &[],
    run: |cx| cx.open_plans().into_iter().map(|plan| check(cx, plan)).collect(),
};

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
    let (key, error) = (plan.key(), plan_error(plan).unwrap_or_default());
    let finding = if cx.is_young(since) {
        let summary = format!("Plan {key} is installing {}", list(plan.csv_names()));
        Finding::in_progress(plan.reference(), summary)
    } else {
        let is_silent = error.is_empty() && !plan.awaits_approval();
        let logged = is_silent.then(|| cx.catalog_operator_log().failure_since(&key, since));
        // `syncInstallPlans` ignores a plan whose status was never written.
        let retry = (plan.status.phase == Phase::None).then(|| cx.retry_plan(plan, "To retry,"));
        Finding::unexplained(plan.reference(), format!("Plan {key} makes no progress"))
            .evidence(logged.flatten().map(|logged| logged.evidence()))
            .fix(cx.read_olm_log("catalog-operator"))
            .fixes(retry)
    };
    let steps = &plan.status.steps;
    let done = steps.iter().filter(|step| step.is_done()).count();
    let (phase, lasting) = (plan.status.phase.described(), cx.lasting(since));
    // A group gets its targets from olm-operator, and without them counts as missing.
    let lacks_group = InnermostError::parse(error).is_about_operator_group();
    let finding = finding
        .note("State", format!("{phase}{lasting}, {done} of {} steps done", steps.len()))
        .note("OLM says", error)
        .claims_object()
        .depends_on([Subject::CatalogOperator, Subject::group(plan.namespace())])
        .depends_on(lacks_group.then_some(Subject::OlmOperator));
    blocks_plan(cx, plan, finding)
}
