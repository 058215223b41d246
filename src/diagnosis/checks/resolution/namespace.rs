//! The findings of one round of resolution in a namespace.

use super::conflict::reported_on;
use super::solve::resolve;
use super::stale::is_stale;
use super::{api_conflict, dependency, held_back};
use crate::diagnosis::{Check, Code, Context, Finding, Fix};
use crate::model::{Kind, ObjectRef, Subscription};
use crate::resolver::{Conflict, ConflictCause};

pub const CHECK: Check = Check {
    explanations: &[&dependency::MISSING, &api_conflict::CONFLICT, &held_back::HELD_BACK],
    run: |cx| cx.namespaces().flat_map(|namespace| check(cx, namespace)).collect(),
};

fn check(cx: &Context, namespace: &str) -> Vec<Finding> {
    let failure = cx.resolution_failure(namespace);
    let Some(resolution) = resolve(cx, namespace) else { return Vec::new() };
    // A plan that was made from earlier content goes ahead whatever the catalog says now.
    let is_overtaken = |conflict: &&Conflict| {
        failure.is_none()
            && reported_on(cx, namespace, conflict).is_none_or(|s| has_open_plan(cx, s))
    };
    let conflicts: Vec<&Conflict> =
        resolution.conflicts.iter().filter(|c| !is_overtaken(c)).collect();
    let mut findings = dependency::from_conflicts(cx, namespace, &conflicts);
    findings.extend(conflicts.iter().filter_map(|c| api_conflict::from_conflict(cx, namespace, c)));

    let is_open_question = findings.is_empty() && !resolution.unknown.is_empty();
    if let Some(failure) =
        failure.as_ref().filter(|f| is_open_question && !is_stale(cx, namespace, f))
    {
        findings.extend(dependency::from_message(cx, namespace, failure));
        findings.extend(api_conflict::from_message(cx, namespace, failure));
    }
    if failure.is_none_or(|failure| failure.content_error().is_none()) {
        findings.extend(
            conflicts.iter().filter_map(|conflict| invalid_content(cx, namespace, conflict)),
        );
    }
    findings.extend(
        resolution.held_back.iter().filter_map(|held| held_back::check(cx, &resolution, held)),
    );
    findings
}

fn has_open_plan(cx: &Context, subscription: &Subscription) -> bool {
    cx.plan_of(subscription).found().is_some_and(|plan| !plan.is_complete())
}

/// Content that OLM has not reported yet, as that of a catalog about to be rolled out.
fn invalid_content(cx: &Context, namespace: &str, conflict: &Conflict) -> Option<Finding> {
    let key =
        conflict.catalog.as_ref().filter(|_| conflict.cause == ConflictCause::ContentInvalid)?;
    let catalog = ObjectRef::new(Kind::CatalogSource, &key.namespace, &key.name);
    let summary = format!("Catalog {key} has content that OLM cannot resolve from");
    let finding = Finding::new(Code::CatalogContentInvalid, catalog, summary)
        .note("Because", &conflict.summary)
        .fix(Fix::advice("Publish a corrected catalog. `kubectl olm lint` lists what is wrong."));
    Some(finding.claims_object().stops_resolution(cx, namespace))
}
