//! An approval mode that OLM does not know.

use serde_json::json;

use super::request::each_subscription;
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix};
use crate::model::text::nearest;
use crate::model::{Action, Object, Subscription};

static INVALID: Explanation = Explanation {
    code: Code::SubscriptionApprovalInvalid,
    on: "Subscription",
    title: "A Subscription's installPlanApproval is misspelt",
    meaning: "Only the exact word Manual holds upgrades back. OLM takes anything else, manual \
        included, for Automatic, so an operator that its owner believes pinned upgrades by \
        itself.",
    remedy: "Write Manual or Automatic.",
};

pub const CHECK: Check =
    Check { explanations: &[&INVALID], run: |cx| each_subscription(cx, check) };

const MODES: [&str; 2] = ["Manual", "Automatic"];

fn check(_: &Context, subscription: &Subscription) -> Option<Finding> {
    let written = subscription.spec.install_plan_approval.as_str();
    if written.is_empty() || MODES.contains(&written) {
        return None;
    }
    let by_prefix =
        || MODES.into_iter().find(|mode| mode.to_lowercase().starts_with(&written.to_lowercase()));
    let meant = nearest(written, MODES).first().copied().or_else(by_prefix);
    let mode = meant.unwrap_or("<Manual or Automatic>");
    let patch =
        Action::patch_spec(&subscription.reference(), json!({ "installPlanApproval": mode }));
    let finding = Finding::new(
        Code::SubscriptionApprovalInvalid,
        subscription.reference(),
        format!("Subscription {} has an approval mode that OLM does not know", subscription.key()),
    )
    .note(
        "Because",
        format!(
            "installPlanApproval is \"{written}\"; OLM takes anything but Manual for Automatic"
        ),
    )
    .fix(Fix::new(format!("Write {mode}."), [patch]).needs_input_if(meant.is_none()))
    .affects([subscription]);
    Some(finding)
}
