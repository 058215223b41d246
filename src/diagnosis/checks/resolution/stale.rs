//! A `ResolutionFailed` stays until a pass succeeds in full, so it can outlive its cause.

use crate::diagnosis::Context;
use crate::diagnosis::messages::Failure;
use crate::model::Object;
use crate::resolver::{self, Fetch, Verdict};

/// Whether the cluster shows that a failure which no check explains no longer holds.
pub fn is_stale(cx: &Context, namespace: &str, failure: &Failure) -> bool {
    let objects = cx.objects;
    let errors = failure.catalog_errors();
    // Had the catalog, the Subscription's fields or the group still been at fault, their checks
    // would have said so.
    let catalogs_are_back =
        !errors.is_empty() && errors.iter().all(|(key, _)| !objects.catalogs.at(key).is_unknown());
    let request_is_met = cx
        .subscriptions_in(namespace)
        .any(|s| failure.no_operators(s.name()).is_some() && cx.catalog_of(s).is_some());
    let group_is_back = failure.message.contains("OperatorGroup") && cx.group(namespace).is_some();
    let party_is_gone = failure.subscriptions().iter().any(|name| {
        objects.subscriptions.get(namespace, name).is_absent()
            && objects.csvs.get(namespace, name).is_absent()
            && failure.message.contains(&format!("subscription {name} "))
    }) || failure
        .installed_csvs()
        .iter()
        .any(|name| objects.csvs.get(namespace, name).is_absent());
    let is_passing = failure.message.contains("lister caches incoherent");
    catalogs_are_back
        || request_is_met
        || group_is_back
        || party_is_gone
        || is_passing
        || is_refuted(cx, namespace, failure)
}

/// The solver found no solution, and with today's content there is one.
fn is_refuted(cx: &Context, namespace: &str, failure: &Failure) -> bool {
    let fetch = if super::is_about_bundles(failure) { Fetch::WhenNeeded } else { Fetch::Nothing };
    failure.message.contains("constraints not satisfiable")
        && resolver::resolve(cx, namespace, fetch).verdict == Verdict::Resolved
}
