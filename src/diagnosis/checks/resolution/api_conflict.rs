//! Two packages that provide one API.

use super::told::{culprit, tell};
use crate::diagnosis::messages::Failure;
use crate::diagnosis::{Code, Context, Explanation, Finding, Fix, Subject};
use crate::model::text::list;
use crate::model::{Action, Object, Subscription};
use crate::resolver::{Cause, Conflict};

pub static CONFLICT: Explanation = Explanation {
    code: Code::ApiConflict,
    on: "Subscription",
    title: "Two operators in a namespace provide the same API",
    meaning: "Only one operator in a namespace may own an API. The community and the vendor build \
        of a product are different packages with the same CRDs, and so is a package that was \
        renamed.",
    remedy: "Keep one. Delete the Subscription that has installed nothing; to change over, \
        uninstall the other operator first and keep its CRDs.",
};

const UNINSTALL: &str = "Uninstall one of the operators, and keep its CRDs.";

pub fn from_conflict(cx: &Context, namespace: &str, conflict: &Conflict) -> Option<Finding> {
    let newcomer =
        culprit(cx, namespace, conflict).filter(|_| conflict.cause == Cause::ApiConflict)?;
    let summary =
        format!("Subscription {} cannot be resolved: {}", newcomer.key(), conflict.summary);

    let said = cx.failure(namespace).filter(|failure| !failure.rivals().is_empty());
    let finding = tell(
        cx,
        namespace,
        Finding::new(Code::ApiConflict, newcomer.reference(), summary),
        conflict,
    )
    .evidence(said.map(|failure| failure.evidence()))
    .fixes(conflict.changes.is_empty().then(|| Fix::advice(UNINSTALL)));
    Some(finding.stops_resolution(cx, namespace))
}

pub fn from_message(cx: &Context, namespace: &str, failure: &Failure) -> Option<Finding> {
    let rivals = failure.rivals().into_iter().find(|rivals| rivals.api.is_some())?;
    let named = failure.subscriptions();
    let parties: Vec<&Subscription> =
        cx.subscriptions_in(namespace).filter(|s| named.contains(&s.name())).collect();
    // With one party it is an upgrade under way: the old and the new version share their APIs.
    if parties.len() < 2 && failure.requirements().is_empty() {
        return None;
    }
    let newcomer = parties.into_iter().max_by_key(|s| (!cx.is_installed(s), s.created()))?;
    let api = rivals.api?;
    let summary = format!("Subscription {} brings a second provider of {api}", newcomer.key());
    let fix = match cx.is_installed(newcomer) {
        true => Fix::advice(UNINSTALL),
        false => Fix::new(
            "Delete this Subscription; it has installed nothing.",
            Action::save_and_delete(&newcomer.reference()),
        ),
    };
    let finding = Finding::new(Code::ApiConflict, newcomer.reference(), summary)
        .note(
            "Because",
            format!(
                "{} provide it, and a namespace may have only one",
                list(rivals.bundles.iter().map(|id| id.csv))
            ),
        )
        .evidence([failure.evidence()])
        .fix(fix)
        .depends_on([Subject::Conflict(namespace.into())]);
    Some(finding.stops_resolution(cx, namespace))
}
