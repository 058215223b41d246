//! A Subscription that waits for a plan that is gone.

use jiff::SignedDuration;

use super::request::{each_subscription, set_back};
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix, Subject};
use crate::model::{Action, Object, Subscription};

static MISSING: Explanation = Explanation {
    code: Code::SubscriptionPlanMissing,
    on: "Subscription",
    title: "A Subscription waits for an InstallPlan that does not exist",
    meaning: "OLM marks the Subscriptions that it creates for dependencies with olm.generated-by. \
        If such a Subscription is copied or restored without that plan, OLM stops resolving \
        the whole namespace and sets no condition. A Subscription's own plan is normally \
        made again within a minute of its deletion; old releases wait for ever. A settled \
        Subscription's plan may be gone without harm.",
    remedy: "Remove the annotation. If the Subscription's own plan is gone, create the \
        Subscription again.",
};

pub const CHECK: Check = Check {
    explanations: &[&MISSING],
    run: |cx| each_subscription(cx, |cx, s| generator(cx, s).or_else(|| own(cx, s))),
};

/// OLM's `ensureSubscriptionInstallPlanState` returns the error of its lookup.
fn generator(cx: &Context, subscription: &Subscription) -> Option<Finding> {
    let plan = subscription
        .annotation(Subscription::GENERATED_BY)
        .filter(|_| subscription.plan_name().is_none())?;
    cx.objects.plans.get(subscription.namespace(), plan).is_absent().then(|| {
        let remove = Action::annotate(&subscription.reference(), Subscription::GENERATED_BY, None);
        let summary =
            format!("Subscription {} points at plan {plan}, which does not exist", subscription.key());
        let because = format!(
            "its annotation olm.generated-by is {plan}; OLM then stops resolving the namespace and sets no condition"
        );
        Finding::new(Code::SubscriptionPlanMissing, subscription.reference(), summary)
            .note("Because", because)
            .fix(Fix::new("Remove the annotation.", [remove]))
            .stops_resolution(cx, subscription.namespace())
    })
}

fn own(cx: &Context, subscription: &Subscription) -> Option<Finding> {
    let (plan, wanted) = (subscription.plan_name()?, subscription.current_csv()?);
    let said = subscription.status.conditions.if_true("InstallPlanMissing");
    let lookup = cx.plan_of(subscription);
    let is_gone = lookup.is_absent() || (lookup.is_unknown() && said.is_some());
    let since = said
        .and_then(|condition| condition.last_transition_time)
        .or(subscription.status.last_updated);
    let is_waiting = subscription.status.state == "UpgradePending"
        && subscription.installed_csv() != Some(wanted)
        && cx.csv_of(subscription).found().is_none();
    if !is_gone || !is_waiting || cx.age(since) < SignedDuration::from_mins(2) {
        return None;
    }
    // A running operator would be orphaned by a new Subscription, so only the pointer is cleared.
    let fix = match subscription.installed_csv().filter(|_| cx.is_installed(subscription)) {
        Some(installed) => set_back(cx, subscription, installed),
        None => {
            let pin = (!cx.offered(subscription, Some(wanted)).is_absent()).then_some(wanted);
            Fix::new(
                "Save the Subscription and create it again; it has installed nothing.",
                cx.resubscribe(subscription, pin, &[]),
            )
        }
    };
    let finding = Finding::new(
        Code::SubscriptionPlanMissing,
        subscription.reference(),
        format!("Subscription {} waits for plan {plan}, which does not exist", subscription.key()),
    )
    .note(
        "Because",
        format!(
            "it has been UpgradePending for {wanted}{}, and OLM has made no new plan",
            cx.lasting(since)
        ),
    )
    .note("OLM says", said.map(ToString::to_string).unwrap_or_default())
    .fix(fix)
    .affects([subscription])
    .depends_on([Subject::CatalogOperator, Subject::resolution(subscription.namespace())]);
    Some(finding.claims_object())
}
