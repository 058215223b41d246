//! What the checks of plans share: a plan's error, and what a stopped plan blocks.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::diagnosis::{Code, Context, Finding, Fix, Subject};
use crate::messages::catalog_operator::{InnermostError, plan_error};
use crate::model::text::list;
use crate::model::{Condition, InstallPlan, Kind, Object, ObjectRef, Phase, Subscription};

/// The open plans of a namespace, and those that could not be read but whose error is known.
pub fn plans_in<'a>(cx: &Context<'a>, namespace: &str) -> Vec<Cow<'a, InstallPlan>> {
    let unread = cx.subscriptions_in(namespace).filter(|s| cx.plan_of(s).is_unknown());
    let implied: BTreeMap<_, _> = unread.filter_map(implied).map(|one| (one.key(), one)).collect();
    let read = cx.open_plans_in(namespace).into_iter().map(Cow::Borrowed);
    read.chain(implied.into_values().map(Cow::Owned)).collect()
}

pub fn plans<'a>(cx: &Context<'a>) -> Vec<Cow<'a, InstallPlan>> {
    cx.namespaces().flat_map(|namespace| plans_in(cx, namespace)).collect()
}

/// OLM's `CheckInstallPlanStatus` copies a plan's error to its Subscriptions.
fn implied(subscription: &Subscription) -> Option<InstallPlan> {
    let conditions = &subscription.status.conditions;
    let failed = conditions.if_true("InstallPlanFailed");
    let pending = conditions.if_true("InstallPlanPending").filter(|one| !one.message.is_empty());
    let copied = failed.or(pending)?.clone();
    let mut plan = InstallPlan::default();
    plan.metadata.name = subscription.plan_name()?.into();
    plan.metadata.namespace = subscription.namespace().into();
    plan.metadata.creation_timestamp = copied.last_transition_time;
    plan.spec.csv_names.extend(subscription.current_csv().map(Into::into));
    plan.status.phase = if failed.is_some() { Phase::Failed } else { Phase::Installing };
    let (kind, status) = ("Installed".into(), "False".into());
    plan.status.conditions.set(Condition { kind, status, ..copied });
    Some(plan)
}

/// Runs `check` on each plan that has met an error.
pub fn each_error(
    cx: &Context,
    check: impl Fn(&Context, &InstallPlan, &InnermostError) -> Option<Finding>,
) -> Vec<Finding> {
    let plans = plans(cx);
    let errors = plans.iter().filter_map(|plan| Some((plan, plan_error(plan)?)));
    errors.filter_map(|(plan, error)| check(cx, plan, &InnermostError::parse(error))).collect()
}

/// A finding on a plan that stopped at an error.
pub fn stopped(cx: &Context, code: Code, plan: &InstallPlan, what: &str) -> Finding {
    let state = match plan.has_failed() {
        true => "it is Failed, and OLM does not try again",
        false => "OLM keeps trying",
    };
    let step = plan.next_step().map(|step| &step.resource);
    let step =
        step.map(|step| format!(" and stopped at {} {}", step.kind, step.name)).unwrap_or_default();
    let finding = Finding::new(code, plan.reference(), format!("Plan {} {what}", plan.key()))
        .note("Plan", format!("it installs {}{step}; {state}", list(plan.csv_names())))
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
