//! A plan that failed for any other reason, or for one that has since gone away.

use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix, Subject};
use crate::model::{Action, Csv, InstallPlan, Kind, Object, ObjectRef, Subscription};

static FAILED: Explanation = Explanation {
    code: Code::InstallPlanFailed,
    on: "InstallPlan",
    title: "A plan has failed",
    meaning: "A plan fails once an error has lasted a minute, and OLM never runs it again, even \
        when the cause goes away. Its CSV is created first, so the Subscription can say \
        AtLatestKnown beside it. On OpenShift 4.8 a plan that came before its OperatorGroup \
        failed this way. Failed plans that no Subscription refers to are history.",
    remedy: "Mend the cause. If the plan created no CSV, delete it and OLM makes a new one. \
        Otherwise set it running again, which keeps an older version running; the last \
        resort is to reinstall.",
};

pub const CHECK: Check = Check { explanations: &[&FAILED], run };

fn run(cx: &Context) -> Vec<Finding> {
    let seen =
        cx.open_plans().into_iter().filter(|plan| plan.has_failed()).map(|plan| failed(cx, plan));
    seen.chain(cx.subscriptions().filter_map(|subscription| out_of_sight(cx, subscription)))
        .collect()
}

fn failed(cx: &Context, plan: &InstallPlan) -> Finding {
    let error = plan.error().unwrap_or_default();
    let has = |signs: &[&str]| signs.iter().any(|sign| error.contains(sign));
    let is_about_group = has(&["operator group", "service account exists"]);
    // The checks for these causes have found nothing, or this finding is folded into theirs.
    let passed = if is_about_group {
        Some("the namespace had no usable OperatorGroup at the time")
    } else if has(&["not found on the cluster", "Unable to find GVK"]) {
        Some("the API that it lacked is served now")
    } else if has(&["risk of data loss"]) {
        Some("the CRD no longer lists that stored version")
    } else if has(&[
        "has been modified",
        "etcdserver",
        "connection refused",
        "timeout",
        "currently unable to handle",
    ]) {
        Some("an error of this kind usually passes")
    } else {
        None
    };
    let what = if passed.is_some() {
        "has failed for good, over something that has passed"
    } else {
        "has failed"
    };
    let finding = super::stopped(cx, Code::InstallPlanFailed, plan, what)
        .note("Because", passed.unwrap_or_default());
    let when =
        if passed.is_some() { "To retry," } else { "Once what the message names is mended," };
    let half_installed =
        cx.subscriptions_of_plan(plan).into_iter().filter_map(|s| Some((s, cx.csv_of(s).found()?)));
    // The steps point at unpacked content that is gone, so only a new plan can succeed.
    let needs_new_plan = has(&["unpacked bundle configmap"]);
    // Taking down a version that runs is safe only when the next plan is known to succeed.
    let may_reinstall = |csv: &Csv| {
        passed.is_some()
            || needs_new_plan
            || (!csv.has_succeeded() && cx.predecessor(csv).is_none())
    };
    let mut fixes: Vec<Fix> = half_installed
        .filter(|(_, csv)| may_reinstall(csv))
        .map(|(s, csv)| cx.reinstall(s, csv.name()))
        .collect();
    if !needs_new_plan || fixes.is_empty() {
        fixes.insert(0, cx.retry_plan(plan, when));
    }
    finding.fixes(fixes).depends_on(is_about_group.then(|| Subject::group(plan.namespace())))
}

fn out_of_sight(cx: &Context, subscription: &Subscription) -> Option<Finding> {
    let said = subscription
        .status
        .conditions
        .if_true("InstallPlanFailed")
        .filter(|_| cx.plan_of(subscription).is_unknown())?;
    let plan =
        ObjectRef::new(Kind::InstallPlan, subscription.namespace(), subscription.plan_name()?);
    let csv = subscription.current_csv().map(|name| {
        Subject::Requirements(ObjectRef::new(Kind::Csv, subscription.namespace(), name))
    });
    let finding = Finding::new(
        Code::InstallPlanFailed,
        plan.clone(),
        format!("Plan {} has failed", plan.key()),
    )
    .cite("OLM says", subscription, said)
    .fix(Fix::new("Read the plan's own status.", [Action::show(&plan)]))
    .affects([subscription])
    .explains(csv);
    Some(finding.claims_object())
}
