//! What the checks of plans share: a plan's error, and what a stopped plan blocks.

use crate::diagnosis::{Code, Context, Finding, Fix, Subject};
use crate::messages::catalog_operator::{InnermostError, plan_error};
use crate::model::text::list;
use crate::model::{InstallPlan, Kind, Object, ObjectRef};

/// Runs `check` on each open plan that has met an error.
pub fn each_error(
    cx: &Context,
    check: impl Fn(&Context, &InstallPlan, &InnermostError) -> Option<Finding>,
) -> Vec<Finding> {
    let with_error = |plan| check(cx, plan, &InnermostError::parse(plan_error(plan)?));
    cx.open_plans().into_iter().filter_map(with_error).collect()
}

/// A finding on a plan that stopped at an error.
pub fn stopped(cx: &Context, code: Code, plan: &InstallPlan, what: &str) -> Finding {
    let state = match plan.has_failed() {
        true => "it is Failed, and OLM does not try again",
        false => "OLM keeps trying",
    };
    let step = plan.next_step().map(|step| &step.resource);
    let step = step.map(|step| format!(" at {} {}", step.kind, step.name)).unwrap_or_default();
    let finding = Finding::new(code, plan.reference(), format!("Plan {} {what}", plan.key()))
        .note("Plan", format!("it installs {} and stopped{step}; {state}", list(plan.csv_names())))
        .note("OLM says", plan_error(plan).unwrap_or_default());
    blocks_plan(cx, plan, finding.claims_object())
}

/// `ExecutePlan` creates the CSVs first, so they report all that the plan has yet to create.
pub fn blocks_plan(cx: &Context, plan: &InstallPlan, finding: Finding) -> Finding {
    let requirements =
        |name| Subject::Requirements(ObjectRef::new(Kind::Csv, plan.namespace(), name));
    finding
        .affects(cx.subscriptions_of_plan(plan))
        .explains(plan.csv_names().into_iter().map(requirements))
        .explains([Subject::of(plan)])
}

/// What retries the plan once its cause is gone. One that still runs needs nothing.
/// Reinstalling is not offered: while the cause stands, the operator would not come back.
pub fn retry_afterwards(cx: &Context, plan: &InstallPlan) -> Option<Fix> {
    plan.has_failed().then(|| cx.retry_plan(plan, "After that,").after("Remove the cause."))
}
