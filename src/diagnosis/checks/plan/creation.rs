//! A plan that OLM cannot store.

use std::collections::BTreeMap;

use super::sync::sync_error;
use crate::diagnosis::checks::{csv_name, refusal};
use crate::diagnosis::controller_log::WORTH_READING;
use crate::diagnosis::{Check, Code, Context, Evidence, Explanation, Finding, Fix, Subject};
use crate::messages::Message;
use crate::messages::api_server::ApiError;
use crate::messages::catalog_operator::InstallStage;
use crate::model::text::{count, list};
use crate::model::{InstallPlan, Object, Phase, Subscription};

static TOO_LARGE: Explanation = Explanation {
    code: Code::InstallPlanTooLarge,
    on: "Subscription or InstallPlan",
    title: "A plan is larger than the API server stores",
    meaning: "OLM writes every step of a plan into its status, and etcd accepts about 1.5 MiB by \
        default. The plan then stays without a status, and OLM makes one empty plan after \
        another. Recent releases report this as BundleUnpackFailed, although the bundle was \
        unpacked.",
    remedy: "Use a release of the operator with a smaller bundle. Deleting the plans, the unpack \
        Job or the Subscription does not help.",
};

pub const CHECK: Check = Check { explanations: &[&TOO_LARGE], run };

fn run(cx: &Context) -> Vec<Finding> {
    let uncreated = cx.namespaces().filter_map(|namespace| not_created(cx, namespace));
    uncreated.chain(cx.open_plans().into_iter().filter_map(|plan| not_updated(cx, plan))).collect()
}

fn not_created(cx: &Context, namespace: &str) -> Option<Finding> {
    let (empty, error) = (empty_plans(cx, namespace), sync_error(cx, namespace));
    let planned_for = empty.first().and_then(|plan| subscription_of(cx, plan));
    let finding = match error {
        Some(error) if error.stage() == Some(InstallStage::Unpacking) => return None,
        Some(error) if error.innermost().api() == Some(ApiError::TooLarge) => {
            too_large(planned_for.unwrap_or(error.subscription)).evidence([error.evidence.clone()])
        }
        Some(error) if error.stage() == Some(InstallStage::CreatingPlan) => {
            let (inner, subscription) = (error.innermost(), error.subscription);
            let fix = refusal::advice(&inner, namespace)?;
            let summary = format!(
                "OLM cannot create a plan for Subscription {}: {}",
                subscription.key(),
                inner.meaning()?
            );
            Finding::new(Code::InstallPlanFailed, subscription.reference(), summary)
                .evidence([error.evidence.clone()])
                .fix(fix)
        }
        None if empty.len() >= 3 => too_large(planned_for?).likely(),
        _ => return None,
    };
    let plans = empty.first().map(|plan| {
        let (number, csvs) = (count(empty.len(), "plan"), list(plan.csv_names()));
        Evidence::new("Plans", plan.reference(), format!("{number} for {csvs}, with no status"))
    });
    let finding = finding.evidence(plans).claims_object().depends_on([Subject::CatalogOperator]);
    Some(finding.stops_resolution(cx, namespace))
}

/// `createInstallPlan` writes the status in a second request, and leaves the plan when that fails.
/// These are the plans without one for the same CSVs, which no later plan has followed.
fn empty_plans<'a>(cx: &Context<'a>, namespace: &str) -> Vec<&'a InstallPlan> {
    let (empty, others): (Vec<_>, Vec<_>) =
        cx.objects.plans.seen_in(namespace).partition(|plan| plan.status.phase == Phase::None);
    let last_stored = others.iter().map(|plan| plan.spec.generation).max();
    let mut by_csvs: BTreeMap<Vec<&str>, Vec<&InstallPlan>> = BTreeMap::new();
    for plan in empty.into_iter().filter(|plan| Some(plan.spec.generation) > last_stored) {
        by_csvs.entry(plan.csv_names()).or_default().push(plan);
    }
    by_csvs.into_values().max_by_key(Vec::len).unwrap_or_default()
}

fn subscription_of<'a>(cx: &Context<'a>, plan: &InstallPlan) -> Option<&'a Subscription> {
    let names = plan.csv_names().into_iter().filter_map(csv_name::split);
    let packages: Vec<&str> = names.map(|(prefix, _)| prefix).collect();
    cx.subscriptions_in(plan.namespace())
        .min_by_key(|s| (!packages.contains(&&*s.spec.package), cx.is_settled(s)))
}

fn too_large(subscription: &Subscription) -> Finding {
    let summary = format!("The plan for Subscription {} is too large for etcd", subscription.key());
    Finding::new(Code::InstallPlanTooLarge, subscription.reference(), summary).fix(smaller_bundle())
}

fn smaller_bundle() -> Fix {
    Fix::advice(
        "Use a release of the operator with a smaller bundle, and report the size to its \
         publisher. Another attempt ends the same way.",
    )
}

/// Where the plan comes before the unpacking, it is the write of its steps that fails.
fn not_updated(cx: &Context, plan: &InstallPlan) -> Option<Finding> {
    if !plan.status.steps.is_empty() || plan.has_failed() || cx.age(plan.created()) < WORTH_READING
    {
        return None;
    }
    let logged = cx.catalog_operator_log().failure_since(&plan.key(), plan.created())?;
    ApiError::TooLarge.find(&logged.sync.error)?;
    let summary = format!("Plan {} is too large for etcd", plan.key());
    let finding = Finding::new(Code::InstallPlanTooLarge, plan.reference(), summary)
        .evidence([logged.evidence()])
        .fix(smaller_bundle());
    Some(finding.affects(cx.subscriptions_of_plan(plan)).claims_object())
}
