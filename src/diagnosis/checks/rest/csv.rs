//! CSVs that have not Succeeded and are not accounted for.

use super::{in_progress, unexplained};
use crate::diagnosis::{Context, Finding, Fix, Subject};
use crate::model::{Csv, Object, Phase};

pub fn run(cx: &Context) -> Vec<Finding> {
    cx.csvs().filter_map(|csv| check(cx, csv)).collect()
}

fn check<'a>(cx: &Context<'a>, csv: &'a Csv) -> Option<Finding> {
    let status = &csv.status;
    let is_handing_over =
        csv.is_being_replaced() && cx.successor(csv).is_some_and(|next| !next.has_succeeded());
    if (csv.has_succeeded() && !csv.is_being_deleted()) || is_handing_over {
        return None;
    }
    let handed_over = cx
        .successor(csv)
        .filter(|_| csv.is_being_replaced())
        .and_then(|next| next.status.last_transition_time);
    let since = csv.metadata.deletion_timestamp.or(handed_over).or(csv.attempt_started());
    let (reason, message) = csv.failure().unwrap_or((&status.reason, &status.message));
    // OLM leaves these failures at once to try again.
    let is_retried =
        matches!(reason, "ComponentUnhealthy" | "APIServiceResourceIssue" | "RequirementsNotMet")
            || message.contains("has been modified");
    let phase = if csv.failure().is_some() { &Phase::Failed } else { &status.phase };
    let finding = if cx.is_young(since) && (*phase != Phase::Failed || is_retried) {
        let doing = if csv.is_being_deleted() || csv.is_being_replaced() {
            "is being removed"
        } else {
            "is rolling out"
        };
        in_progress(csv.reference(), format!("Operator {} {doing}", csv.key()))
    } else {
        let is_defect = matches!(
            reason,
            "InvalidInstallStrategy" | "InvalidWebhookDescription" | "InvalidInstallModes"
        );
        let defect = is_defect.then(|| Fix::advice("This is a defect of the bundle. Report it to the publisher, and use another version."));
        let stuck = if csv.is_being_deleted() {
            "is stuck in deletion".into()
        } else {
            format!("is {}", phase.described())
        };
        unexplained(csv.reference(), format!("CSV {} {stuck}", csv.key()))
            .fixes(defect)
            .fix(cx.read_olm_log("olm-operator"))
    };
    let said = if message.is_empty() { String::new() } else { format!(": {message}") };
    let reason = if reason.is_empty() { String::new() } else { format!(" ({reason})") };
    let old = cx.predecessor(csv).filter(|_| *phase == Phase::Pending);
    let waits_for_plan = matches!(phase, Phase::Pending | Phase::None);
    let finding = finding
        .note("State", format!("{}{reason}{}{said}", phase.described(), cx.lasting(since)))
        .affects(cx.subscriptions_of_csv(csv))
        .depends_on([Subject::OlmOperator, Subject::group(csv.namespace())])
        .depends_on(old.map(Subject::of))
        .depends_on(waits_for_plan.then(|| Subject::Requirements(csv.reference())));
    Some(finding.claims_object())
}
