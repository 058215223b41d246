//! A CSV whose Deployment, webhooks or APIServices OLM cannot apply.

use super::blocked::{blocks_csv, each_csv};
use crate::diagnosis::checks::refusal;
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix};
use crate::messages::Message;
use crate::messages::api_server::ApiError;
use crate::messages::catalog_operator::InnermostError;
use crate::messages::olm_operator::{CsvMessage, CsvReason};
use crate::model::{Action, Csv, Kind, Object, ObjectRef, Phase, Show};

static REJECTED: Explanation = Explanation {
    code: Code::CsvDeploymentRejected,
    on: "ClusterServiceVersion",
    title: "OLM cannot apply an operator's Deployment, webhooks or APIServices",
    meaning: "OLM or the API server refuses what the CSV describes. Most often a new version \
        changes the Deployment's selector, which is immutable. The CSV's install strategy or \
        webhooks can also be invalid, a Subscription's config can make the Deployment invalid, \
        and a scoped ServiceAccount may lack a permission. OLM loops through Failed and \
        Pending, so the cause is in the CSV's history.",
    remedy: "For a changed selector, delete the Deployment and OLM creates the new one. An invalid \
        CSV takes a corrected bundle. Edits to the Deployment are reverted, and edits to the CSV \
        are lost at the next upgrade.",
};

pub const CHECK: Check = Check { explanations: &[&REJECTED], run: |cx| each_csv(cx, check) };

fn check<'a>(cx: &Context<'a>, csv: &'a Csv) -> Option<Finding> {
    let (reason, message) = csv.failure()?;
    let reason = CsvReason::of(reason)?;
    let (what, fixes) = match (reason, CsvMessage::of(message)) {
        (CsvReason::Invalid, _) | (_, Some(CsvMessage::Invalid)) => {
            ("is not valid".into(), vec![refusal::report_to_publisher()])
        }
        (_, Some(cause @ CsvMessage::CrdPreservesUnknownFields)) => {
            let advice = "Set spec.preserveUnknownFields of the CRD to false, once its schema has \
                every field that its objects use.";
            (format!("cannot be installed: {cause}"), vec![Fix::advice(advice)])
        }
        (CsvReason::ComponentFailed | CsvReason::ComponentFailedNoRetry, _) => {
            refused(cx, csv, reason, &InnermostError::parse(message))?
        }
        _ => return None,
    };
    let summary = format!("CSV {} {what}", csv.key());
    let finding = Finding::new(Code::CsvDeploymentRejected, csv.reference(), summary);
    Some(blocks_csv(cx, csv, finding.note("OLM says", message).fixes(fixes)))
}

fn refused<'a>(
    cx: &Context<'a>,
    csv: &'a Csv,
    reason: CsvReason,
    error: &InnermostError,
) -> Option<(String, Vec<Fix>)> {
    let subscription = cx.subscriptions_of_csv(csv).first().copied();
    let (kind, name) = (error.get("kind").unwrap_or("Deployment"), error.get("name"));
    let fixes = match (error.api(), name) {
        _ if error.is_transient() => return None,
        (Some(ApiError::ImmutableField), Some(name)) if kind == Kind::Deployment.name() => {
            let delete = Action::delete(&ObjectRef::new(Kind::Deployment, csv.namespace(), name));
            let description = format!(
                "Delete the Deployment. The operator is down until OLM has created it for {}.",
                csv.name()
            );
            let what = format!("changes the selector of Deployment {name}, which is immutable");
            return Some((what, vec![Fix::new(description, [delete])]));
        }
        (Some(ApiError::Invalid | ApiError::ImmutableField | ApiError::TooLarge), _) => {
            let description = "If the field that the message names comes from the Subscription's \
                spec.config, correct it there. Otherwise the bundle is at fault: report it to the \
                publisher. To see the config:";
            let look =
                subscription.map(|s| Action::get(&s.reference(), Show::Field(".spec.config")));
            let fix =
                look.map_or_else(refusal::report_to_publisher, |l| Fix::new(description, [l]));
            return Some((format!("has a {kind} that the API server refuses"), vec![fix]));
        }
        _ => match refusal::advice(error, csv.namespace()) {
            // `transitionCSVState` never leaves this reason by itself.
            Some(advice) if reason == CsvReason::ComponentFailedNoRetry => {
                let subscription = subscription.filter(|_| csv.status.phase == Phase::Failed);
                let reinstall = subscription.map(|s| cx.reinstall(s, csv.name()));
                let advice = advice.adding("OLM does not try again, so reinstall afterwards.");
                [advice]
                    .into_iter()
                    .chain(reinstall.map(|f| f.after("Remove the cause.")))
                    .collect()
            }
            Some(advice) => vec![advice],
            None => vec![cx.read_olm_log("olm-operator")],
        },
    };
    let cause = error.meaning().map(|cause| format!(": {cause}")).unwrap_or_default();
    Some((format!("cannot be installed{cause}"), fixes))
}
