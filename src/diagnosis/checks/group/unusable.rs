//! What the checks of OperatorGroups share: where they look, and what OLM says about a group.

use crate::diagnosis::checks::plan::stopped::plans_in;
use crate::diagnosis::{Context, Evidence, Finding, Subject};
use crate::messages::Message;
use crate::messages::catalog_operator::{InstallError, plan_error};
use crate::messages::olm_operator::CsvMessage;
use crate::model::{Object, OperatorGroup};

/// Runs `check` on the namespaces that have an operator, or want one.
pub fn each_namespace(
    cx: &Context,
    check: impl Fn(&Context, &str) -> Option<Finding>,
) -> Vec<Finding> {
    let has_operator = |ns: &&str| {
        cx.subscriptions_in(ns).next().is_some()
            || cx.objects.csvs.seen_in(ns).next().is_some()
            || !cx.open_plans_in(ns).is_empty()
    };
    cx.namespaces().filter(has_operator).filter_map(|namespace| check(cx, namespace)).collect()
}

pub fn each_group(
    cx: &Context,
    check: impl Fn(&Context, &OperatorGroup) -> Option<Finding>,
) -> Vec<Finding> {
    each_namespace(cx, |cx, namespace| check(cx, cx.group(namespace)?))
}

/// The namespace has no usable group, which stops its plans and fails its CSVs.
pub fn unusable(cx: &Context, namespace: &str, finding: Finding) -> Finding {
    finding.stops_resolution(cx, namespace).claims(Subject::group(namespace))
}

/// What OLM says at present on a plan, a CSV or a Subscription, if it has one of these meanings.
pub fn reported(
    cx: &Context,
    namespace: &str,
    errors: &[InstallError],
    on_csv: Option<CsvMessage>,
) -> Option<Evidence> {
    let is_wanted = |message: &str| InstallError::of(message).is_some_and(|e| errors.contains(&e));
    let plans = plans_in(cx, namespace);
    let plans = plans.iter().filter_map(|plan| Some((plan.reference(), plan_error(plan)?)));
    let csvs = cx.objects.csvs.seen_in(namespace).filter(|csv| !csv.has_succeeded());
    let csvs = csvs.map(|csv| (csv.reference(), &*csv.status.message));
    let csvs = csvs.filter(|(_, text)| is_wanted(text) || on_csv.is_some_and(|m| m.is_in(text)));
    let of_resolver = || {
        let failure = cx.resolution_failure(namespace).filter(|f| is_wanted(f.message))?;
        Some((failure.on.clone(), failure.message))
    };
    let (object, message) =
        plans.filter(|(_, message)| is_wanted(message)).chain(csvs).next().or_else(of_resolver)?;
    Some(Evidence::new("OLM says", object, message))
}
