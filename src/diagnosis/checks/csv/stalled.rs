//! CSVs that have not Succeeded, for no reason that another check knows.

use super::blocked::{blocks_csv, each_csv};
use crate::diagnosis::{Check, Context, Evidence, Finding, Subject};
use crate::messages::Message;
use crate::messages::api_server::ApiError;
use crate::messages::olm_operator::CsvReason;
use crate::model::{Csv, Object, Phase};

pub const CHECK: Check = Check { explanations: &[], run: |cx| each_csv(cx, check) };

fn check<'a>(cx: &Context<'a>, csv: &'a Csv) -> Option<Finding> {
    let (key, status) = (csv.key(), &csv.status);
    let successor = cx.successor(csv).filter(|_| csv.is_being_replaced());
    if csv.has_succeeded() || successor.is_some_and(|next| !next.has_succeeded()) {
        return None;
    }
    let replaced = successor.and_then(|next| next.status.last_transition_time);
    let since = replaced.or(csv.attempt_started());
    let (reason, message) = csv.failure().unwrap_or((&status.reason, &status.message));
    // OLM's `transitionCSVState` leaves these failures at once to try again.
    let is_retried =
        matches!(CsvReason::of(reason), Some(CsvReason::Unhealthy | CsvReason::RequirementsNotMet))
            || ApiError::of(message).is_some_and(ApiError::is_transient);
    let phase = if csv.failure().is_some() { &Phase::Failed } else { &status.phase };
    let finding = if cx.is_young(since) && (*phase != Phase::Failed || is_retried) {
        let doing = if csv.is_being_replaced() { "is being removed" } else { "is rolling out" };
        Finding::in_progress(csv.reference(), format!("Operator {key} {doing}"))
    } else {
        // In these phases OLM only logs why it does not go on.
        let is_silent = matches!(phase, Phase::None | Phase::InstallReady | Phase::Deleting);
        let logged = is_silent.then(|| cx.olm_operator_log().failure_since(&key, since));
        Finding::unexplained(csv.reference(), format!("CSV {key} is {}", phase.described()))
            .evidence(logged.flatten().map(|logged| logged.evidence()))
            .evidence(unavailable_api(cx, csv))
            .fix(cx.read_olm_log("olm-operator"))
    };
    let message = if message.is_empty() { String::new() } else { format!(": {message}") };
    let reason = if reason.is_empty() { String::new() } else { format!(" ({reason})") };
    let old = cx.predecessor(csv).filter(|_| *phase == Phase::Pending);
    let waits_for_plan = matches!(phase, Phase::Pending | Phase::None);
    let finding = finding
        .note("State", format!("{}{reason}{}{message}", phase.described(), cx.lasting(since)))
        .depends_on([Subject::OlmOperator, Subject::group(csv.namespace())])
        .depends_on(old.map(Subject::of))
        .depends_on(waits_for_plan.then(|| Subject::Requirements(csv.reference())));
    Some(blocks_csv(cx, csv, finding))
}

/// OLM's `areAPIServicesAvailable` keeps the CSV at Installing, and does not say why.
fn unavailable_api(cx: &Context, csv: &Csv) -> Option<Evidence> {
    csv.spec.api_services.owned.iter().find_map(|owned| {
        let name = format!("{}.{}", owned.version, owned.group);
        let api = cx.objects.api_services.get("", &name).found()?;
        let condition = api.status.conditions.if_false("Available")?;
        Some(Evidence::new("APIService", api.reference(), format!("{name} has {condition}")))
    })
}
