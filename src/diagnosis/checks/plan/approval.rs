//! Plans that wait for a person.

use serde_json::json;

use super::stopped::blocks_plan;
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix, Verdict};
use crate::model::text::list;
use crate::model::{Action, InstallPlan, Object, Subscription};

static NEEDED: Explanation = Explanation {
    code: Code::InstallPlanNeedsApproval,
    on: "InstallPlan",
    title: "A plan waits for approval",
    meaning: "The Subscription is Manual, so OLM plans each install and upgrade and then waits. A \
        first install that waits makes the verdict waiting. An upgrade that waits above a \
        running operator is a pin, and the cluster counts as healthy.",
    remedy: "Approve the plan when you want what it holds. It installs every CSV that it lists, \
        and OLM has no rollback.",
};

static INHERITED: Explanation = Explanation {
    code: Code::InstallPlanApprovalInherited,
    on: "InstallPlan",
    title: "An Automatic Subscription waits for approval",
    meaning: "One plan holds all changes of a namespace, and one Manual Subscription makes it \
        Manual, even if that operator does not change. The mode is fixed when the plan is \
        made, so switching to Automatic does not release it.",
    remedy: "Approve the plan, after reading what else it upgrades. To end the coupling, give the \
        pinned operator a namespace of its own.",
};

pub const CHECK: Check = Check { explanations: &[&NEEDED, &INHERITED], run };

fn run(cx: &Context) -> Vec<Finding> {
    cx.open_plans()
        .into_iter()
        .filter(|plan| plan.awaits_approval())
        .map(|plan| waiting(cx, plan))
        .collect()
}

/// The Subscriptions that make the plans of a namespace Manual.
pub fn forcing_manual<'a>(cx: &Context<'a>, namespace: &str) -> Vec<&'a Subscription> {
    cx.subscriptions_in(namespace).filter(|subscription| subscription.is_manual()).collect()
}

fn waiting(cx: &Context, plan: &InstallPlan) -> Finding {
    let csvs = plan.csv_names();
    let is_changed = |s: &&Subscription| {
        s.current_csv().is_some_and(|csv| csvs.contains(&csv) && cx.csv_of(s).found().is_none())
    };
    let changed: Vec<&Subscription> =
        cx.subscriptions_in(plan.namespace()).filter(is_changed).collect();
    let names = |subscriptions: &[&Subscription]| list(subscriptions.iter().map(|s| s.name()));
    let (manual, automatic): (Vec<&Subscription>, Vec<&Subscription>) =
        changed.iter().partition(|s| s.is_manual());
    let pinned: Vec<&Subscription> =
        manual.iter().copied().filter(|s| cx.is_installed(s)).collect();

    let changes = csvs.iter().map(|csv| match cx.replaced_by(plan, csv) {
        Some(old) => format!("upgrades {old} to {csv}"),
        None => format!("installs {csv}"),
    });
    let changes = changes.collect::<Vec<_>>().join(", ");
    let approve = Fix::new(
        format!("Approve the plan. It {changes}."),
        [Action::patch_spec(&plan.reference(), json!({ "approved": true }))],
    );
    let approve = replan(cx, plan, &changed).unwrap_or(approve);
    let moves_pin = !pinned.is_empty()
        && changed.len() > 1
        && (!automatic.is_empty() || changed.iter().any(|s| !cx.is_installed(s)));
    let keep_pin = moves_pin.then(|| {
        Fix::advice(format!(
            "Approving would also upgrade {}, which is pinned. To keep the pin, give the \
             operators separate namespaces.",
            names(&pinned)
        ))
    });

    let finding = if automatic.is_empty() {
        let is_first_install = changed.iter().any(|subscription| !cx.is_installed(subscription));
        let finding = Finding::new(
            Code::InstallPlanNeedsApproval,
            plan.reference(),
            format!("Plan {} waits for approval", plan.key()),
        );
        if is_first_install { finding.calls_for(Verdict::Waiting) } else { finding }
    } else {
        let forcing = forcing_manual(cx, plan.namespace());
        let because = match &forcing[..] {
            [] => "the plan was made while a Subscription here was Manual, and it keeps that mode"
                .into(),
            _ => format!(
                "{} is Manual, which makes every plan in the namespace Manual",
                names(&forcing)
            ),
        };
        Finding::new(
            Code::InstallPlanApprovalInherited,
            plan.reference(),
            format!(
                "Plan {} waits for approval, although {} is Automatic",
                plan.key(),
                names(&automatic)
            ),
        )
        .note("Because", because)
        .calls_for(Verdict::Waiting)
    };
    let finding = finding
        .note("Plan", format!("it {changes}, and has waited{}", cx.lasting(plan.created())))
        .fixes(keep_pin)
        .fix(approve);
    blocks_plan(cx, plan, finding.affects(changed).claims_object())
}

/// OLM does not resolve again while a plan waits, so the catalog may have moved on.
fn replan(cx: &Context, plan: &InstallPlan, changed: &[&Subscription]) -> Option<Fix> {
    let (csv, head) = changed.iter().find_map(|subscription| {
        let (csv, head) = (subscription.current_csv()?, cx.offered(subscription, None).found()?);
        cx.offered(subscription, Some(csv)).is_absent().then_some((csv, &head.name))
    })?;
    let description = format!(
        "Do not approve it: the catalog has withdrawn {csv}, and the channel's head is {head}. \
         Delete the plan, and OLM makes a new one."
    );
    Some(Fix::new(description, cx.delete_plan(plan)))
}
