//! A `ResolutionFailed` stays until a pass succeeds in full, so it can outlive its cause.

use super::solve::resolve;
use crate::diagnosis::{Context, ResolutionFailure};
use crate::messages::catalog_operator::InnermostError;
use crate::messages::resolver::ResolverError;
use crate::model::Object;
use crate::resolver::ResolutionVerdict;

/// Whether the cluster shows that a failure which no check explains no longer holds.
pub fn is_stale(cx: &Context, namespace: &str, failure: &ResolutionFailure) -> bool {
    let (objects, errors) = (cx.objects, &failure.catalog_errors);
    // Had the catalog, the Subscription's fields or the group still been at fault, their checks
    // would have said so.
    let catalogs_are_back =
        !errors.is_empty() && errors.iter().all(|(key, _)| !objects.catalogs.at(key).is_unknown());
    let request_is_met = cx
        .subscriptions_in(namespace)
        .any(|s| failure.no_operators.contains_key(s.name()) && cx.catalog_of(s).is_some());
    let group_is_back = cx.group(namespace).is_some()
        && InnermostError::parse(failure.message).is_about_operator_group();
    let is_absent_csv = |name: &&str| objects.csvs.get(namespace, name).is_absent();
    let is_absent =
        |name: &&str| objects.subscriptions.get(namespace, name).is_absent() && is_absent_csv(name);
    let is_solved =
        || resolve(cx, namespace).is_some_and(|found| found.verdict == ResolutionVerdict::Resolved);
    catalogs_are_back
        || request_is_met
        || group_is_back
        || failure.subscriptions.iter().any(is_absent)
        || failure.installed_csvs.iter().any(is_absent_csv)
        || failure.is(ResolverError::CacheBehind)
        || (failure.is(ResolverError::NotSatisfiable) && is_solved())
}
