//! Two packages that provide one API.

use super::conflict::{reported_on, with_conflict};
use crate::diagnosis::{Code, Context, Explanation, Finding, Fix, ResolutionFailure, Subject};
use crate::model::text::list;
use crate::model::{Action, Kind, Object, ObjectRef};
use crate::resolver::{Conflict, ConflictCause, Fact};

pub static CONFLICT: Explanation = Explanation {
    code: Code::ApiConflict,
    on: "Subscription or ClusterServiceVersion",
    title: "Two operators in a namespace provide the same API",
    meaning: "Only one operator in a namespace may own an API. The community and the vendor build \
        of a product are different packages with the same CRDs, and so is a package that was \
        renamed. A CSV that already exists fails with OwnerConflict, as does one whose APIService \
        belongs to something else.",
    remedy: "Keep one. Delete the Subscription that has installed nothing; to change over, \
        uninstall the other operator first and keep its CRDs.",
};

const UNINSTALL: &str = "Uninstall one of the operators, and keep its CRDs.";

pub fn from_conflict(cx: &Context, namespace: &str, conflict: &Conflict) -> Option<Finding> {
    let newcomer = reported_on(cx, namespace, conflict)
        .filter(|_| conflict.cause == ConflictCause::ApiConflict)?;
    let summary =
        format!("Subscription {} cannot be resolved: {}", newcomer.key(), conflict.summary);

    let said = cx.resolution_failure(namespace).filter(|failure| !failure.exclusive.is_empty());
    let finding = with_conflict(
        cx,
        namespace,
        Finding::new(Code::ApiConflict, newcomer.reference(), summary),
        conflict,
    )
    .evidence(said.map(|failure| failure.evidence()))
    .fixes(conflict.changes.is_empty().then(|| Fix::advice(UNINSTALL)));
    let providers = conflict.facts.iter().flat_map(|fact| match fact {
        Fact::OneProvider { bundles, .. } => &bundles[..],
        _ => &[],
    });
    let ownership = providers.map(|bundle| ownership(namespace, &bundle.name));
    Some(finding.explains(ownership).stops_resolution(cx, namespace))
}

/// If both CSVs exist, olm-operator reports the same conflict on them.
fn ownership(namespace: &str, csv: &str) -> Subject {
    Subject::Ownership(ObjectRef::new(Kind::Csv, namespace, csv))
}

pub fn from_message(cx: &Context, namespace: &str, failure: &ResolutionFailure) -> Option<Finding> {
    let (api, providers) = failure.shared_api()?;
    let subscriptions = &cx.objects.subscriptions;
    let parties =
        failure.subscriptions.iter().map(|name| (*name, subscriptions.get(namespace, name)));
    let parties: Vec<_> = parties.filter(|(_, found)| !found.is_absent()).collect();
    // With one party it is an upgrade under way: the old and the new version share their APIs.
    if parties.len() < 2 && failure.requirements.is_empty() {
        return None;
    }
    let (name, newcomer) = parties.into_iter().max_by_key(|(_, found)| match found.found() {
        Some(one) if !cx.is_installed(one) => (2, one.created()),
        None => (1, None),
        Some(one) => (0, one.created()),
    })?;
    let object = ObjectRef::new(Kind::Subscription, namespace, name);
    let summary = format!("Subscription {} brings a second provider of {api}", object.key());
    let fix = match newcomer.found().is_some_and(|one| !cx.is_installed(one)) {
        true => Fix::new(
            "Delete this Subscription; it has installed nothing.",
            Action::save_and_delete(&object),
        ),
        false => Fix::advice(UNINSTALL),
    };
    let finding = Finding::new(Code::ApiConflict, object, summary)
        .note(
            "Because",
            format!(
                "{} provide it, and a namespace may have only one",
                list(providers.iter().map(|id| id.csv))
            ),
        )
        .evidence([failure.evidence()])
        .fix(fix)
        .explains(providers.iter().map(|id| ownership(namespace, id.csv)))
        .depends_on([Subject::Conflict(namespace.into())]);
    Some(finding.stops_resolution(cx, namespace))
}
