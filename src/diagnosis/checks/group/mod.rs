//! OperatorGroups. OLM is at its quietest about these, so they are judged from structure.

mod annotation;
mod install_mode;
mod missing;
mod multiple;
mod overlap;
mod service_account;
mod targets;

use std::collections::BTreeSet;

use crate::catalog::InstallMode;
use crate::diagnosis::{Check, Context, Evidence, Finding, Subject};
use crate::model::{Object, OperatorGroup, Targets};

pub static CHECKS: &[Check] = &[
    missing::CHECK,
    multiple::CHECK,
    service_account::CHECK,
    targets::CHECK,
    annotation::CHECK,
    install_mode::CHECK,
    overlap::CHECK,
];

/// Runs `check` on the namespaces that have an operator, or want one.
fn each_namespace(cx: &Context, check: impl Fn(&Context, &str) -> Option<Finding>) -> Vec<Finding> {
    let has_operator = |ns: &&str| {
        cx.subscriptions_in(ns).next().is_some() || cx.objects.csvs.seen_in(ns).next().is_some()
    };
    cx.namespaces().filter(has_operator).filter_map(|namespace| check(cx, namespace)).collect()
}

fn each_group(
    cx: &Context,
    check: impl Fn(&Context, &OperatorGroup) -> Option<Finding>,
) -> Vec<Finding> {
    each_namespace(cx, |cx, namespace| check(cx, cx.group(namespace)?))
}

/// The namespace has no usable group, which holds up its plans and fails its CSVs.
fn unusable(cx: &Context, namespace: &str, finding: Finding) -> Finding {
    finding.stops_resolution(cx, namespace).claims(Subject::group(namespace))
}

/// What OLM says at present, on a plan, a CSV or a Subscription, that holds one of the signs.
fn complaint(cx: &Context, namespace: &str, signs: &[&str]) -> Option<Evidence> {
    let plans =
        cx.subscriptions_in(namespace).filter_map(|subscription| cx.plan_of(subscription).found());
    let plans = plans.filter_map(|plan| Some((plan.reference(), plan.error()?)));
    let csvs =
        cx.objects.csvs.seen_in(namespace).map(|csv| (csv.reference(), &*csv.status.message));
    let failure = cx.failure(namespace).map(|failure| (failure.on, failure.message));
    let (object, message) = plans
        .chain(csvs)
        .chain(failure)
        .find(|(_, message)| signs.iter().any(|sign| message.contains(sign)))?;
    Some(Evidence::new("OLM says", object, message))
}

/// The install modes of each operator that is in the namespace or wanted there, as far as known.
fn supported_modes(cx: &Context, namespace: &str) -> Vec<Option<BTreeSet<InstallMode>>> {
    let present = cx.objects.csvs.seen_in(namespace).filter(|csv| !csv.is_being_replaced());
    let wanted = cx
        .subscriptions_in(namespace)
        .filter(|subscription| cx.csv_of(subscription).found().is_none());
    let wanted = wanted.map(|subscription| {
        let named = subscription
            .current_csv()
            .or(Some(subscription.spec.starting_csv.as_str()).filter(|name| !name.is_empty()));
        let bundle = cx.offered(subscription, named).found().or_else(|| {
            // A wrong channel is a finding of its own, and the default one is the likely correction.
            let mut corrected = subscription.clone();
            corrected.spec.channel.clear();
            cx.offered(&corrected, None).found()
        });
        bundle?.install_modes.clone()
    });
    present.map(|csv| Some(csv.install_modes())).chain(wanted).collect()
}

fn suits(targets: &Targets, namespace: &str, modes: &[Option<BTreeSet<InstallMode>>]) -> bool {
    let needed = targets.modes_needed(namespace);
    !needed.is_empty() && modes.iter().flatten().all(|supported| needed.is_subset(supported))
}

fn target_list(targets: &Targets) -> serde_json::Value {
    match targets {
        Targets::All => serde_json::Value::Null,
        Targets::Some(names) => serde_json::json!(names),
    }
}

/// The namespaces that installs set aside for operators that watch the whole cluster.
fn is_shared(namespace: &str) -> bool {
    matches!(namespace, "openshift-operators" | "operators")
}
