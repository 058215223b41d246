//! From a resolved bundle to an applied one: unpacking, approval and the plan's steps.

pub mod approval;
mod crd;
mod failed;
mod forbidden;
mod missing_api;
pub mod unpack;

use crate::diagnosis::{Check, Code, Context, Finding, Fix, Subject};
use crate::model::text::list;
use crate::model::{InstallPlan, Kind, Object, ObjectRef};

pub static CHECKS: &[Check] = &[
    unpack::CHECK,
    crd::CHECK,
    missing_api::CHECK,
    forbidden::CHECK,
    failed::CHECK,
    approval::CHECK,
];

/// Runs `check` on each open plan that has met an error.
fn each_error(
    cx: &Context,
    check: impl Fn(&Context, &InstallPlan, &str) -> Option<Finding>,
) -> Vec<Finding> {
    cx.open_plans().into_iter().filter_map(|plan| check(cx, plan, plan.error()?)).collect()
}

/// A finding on a plan that stopped at an error.
fn stopped(cx: &Context, code: Code, plan: &InstallPlan, what: &str) -> Finding {
    let fate =
        if plan.has_failed() { "Failed, and OLM will not try again" } else { "OLM keeps trying" };
    let step = plan
        .next_step()
        .map(|step| format!(" at {} {}", step.resource.kind, step.resource.name))
        .unwrap_or_default();
    let finding = Finding::new(code, plan.reference(), format!("Plan {} {what}", plan.key()))
        .note("Plan", format!("it installs {} and stopped{step}; {fate}", list(plan.csv_names())))
        .note("OLM says", plan.error().unwrap_or_default());
    holding_up(cx, plan, finding.claims_object())
}

/// A plan's CSVs are created first, so they complain of all that the plan has yet to create.
pub(super) fn holding_up(cx: &Context, plan: &InstallPlan, finding: Finding) -> Finding {
    let csvs = plan
        .csv_names()
        .into_iter()
        .map(|name| Subject::Requirements(ObjectRef::new(Kind::Csv, plan.namespace(), name)));
    finding.affects(cx.subscriptions_of_plan(plan)).explains(csvs).explains([Subject::of(plan)])
}

/// What sets the plan going again once its cause is gone. One that still runs needs nothing.
/// Reinstalling is not offered: while the cause stands, the operator would not come back.
fn afterwards(cx: &Context, plan: &InstallPlan) -> Option<Fix> {
    plan.has_failed().then(|| cx.retry_plan(plan, "After that,").after("Remove the cause."))
}
