//! A Deployment that the API server will not take.

use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix};
use crate::model::{Action, Csv, Kind, Object, ObjectRef, Phase};
use crate::pattern;

static REJECTED: Explanation = Explanation {
    code: Code::CsvDeploymentRejected,
    on: "ClusterServiceVersion",
    title: "OLM cannot create or update an operator's Deployment",
    meaning: "The API server refuses what the CSV describes. Most often a new version changes the \
        Deployment's selector, which is immutable. A Subscription's config can also make the \
        Deployment invalid, and a scoped ServiceAccount may lack the right. OLM loops \
        through Failed and Pending, so the cause is in the CSV's history.",
    remedy: "For a changed selector, delete the Deployment and OLM creates the new one. Edits to \
        the Deployment are reverted, and edits to the CSV are lost at the next upgrade.",
};

pub const CHECK: Check = Check { explanations: &[&REJECTED], run: |cx| super::each(cx, check) };

fn check<'a>(cx: &Context<'a>, csv: &'a Csv) -> Option<Finding> {
    let (reason, message) = csv.failure()?;
    if !reason.starts_with("InstallComponentFailed") || message.contains("has been modified") {
        return None;
    }
    let named = pattern!(r#"[Dd]eployments?\.apps "([^"]+)""#).groups(message).map(|[name]| name);
    let subscription = cx.subscriptions_of_csv(csv).first().copied();
    let (what, fix) = match named {
        Some(name) if message.contains("field is immutable") => {
            let delete = Action::delete(&ObjectRef::new(Kind::Deployment, csv.namespace(), name));
            let description = format!(
                "Delete the Deployment. The operator is down until OLM has created it anew as {}.",
                csv.name()
            );
            (
                format!("changes the selector of Deployment {name}, which is immutable"),
                Fix::new(description, [delete]),
            )
        }
        _ if message.contains("forbidden") && message.contains(" cannot ") => (
            "is forbidden to create its Deployment".into(),
            Fix::advice(
                "Grant the OperatorGroup's ServiceAccount the right that the message names. OLM does not try again by itself, so reinstall afterwards.",
            ),
        ),
        _ => (
            "has a Deployment that the API server refuses".into(),
            Fix::new(
                "Correct what the message names, in the Subscription's spec.config if it comes from there, or else in the bundle.",
                subscription.map(|subscription| Action::show(&subscription.reference())),
            ),
        ),
    };
    let reinstall = subscription
        .filter(|_| reason.ends_with("NoRetry") && csv.status.phase == Phase::Failed)
        .map(|s| cx.reinstall(s, csv.name()));
    let finding = Finding::new(
        Code::CsvDeploymentRejected,
        csv.reference(),
        format!("CSV {} {what}", csv.key()),
    )
    .note("OLM says", message);
    Some(super::stuck(cx, csv, finding.fix(fix).fixes(reinstall)))
}
