//! Conflicts between bundles, and upgrades that never come, although each Subscription is sound.
//!
//! The resolver decides where catalog content is in sight. OLM's message fills in where it is not.

mod api_conflict;
mod dependency;
mod held_back;
mod no_path;
mod stale;
mod told;

pub use stale::is_stale;

use crate::catalog::requirement::Requirement;
use crate::diagnosis::messages::Failure;
use crate::diagnosis::{Check, Code, Context, Finding, Fix};
use crate::model::{Kind, Object, ObjectRef, Subscription};
use crate::resolver::{self, Cause, Conflict, Fetch, Installed, Resolution};

pub static CHECKS: &[Check] = &[
    Check {
        explanations: &[&no_path::NO_PATH],
        run: |cx| cx.subscriptions().filter_map(|s| no_path::check(cx, s)).collect(),
    },
    Check {
        explanations: &[&dependency::MISSING, &api_conflict::CONFLICT, &held_back::HELD_BACK],
        run: |cx| cx.namespaces().flat_map(|namespace| check(cx, namespace)).collect(),
    },
];

fn check(cx: &Context, namespace: &str) -> Vec<Finding> {
    let failure = cx.failure(namespace);
    let Some(resolution) = resolve(cx, namespace, failure.as_ref()) else { return Vec::new() };
    // A plan that was made from earlier content goes ahead whatever the catalog says now.
    let is_overtaken = |conflict: &&Conflict| {
        failure.is_none()
            && told::culprit(cx, namespace, conflict).is_none_or(|s| has_open_plan(cx, s))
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

/// `None` for a namespace in which there is nothing to ask. Bundles are streamed only for a
/// question that the cheaper calls have raised and cannot answer.
fn resolve(cx: &Context, namespace: &str, failure: Option<&Failure>) -> Option<Resolution> {
    let subscriptions = cx.subscriptions_in(namespace);
    let mut unresolved = subscriptions.clone().filter(|s| s.current_csv().is_none()).peekable();
    let is_behind = subscriptions.clone().filter(|s| no_path::is_behind(cx, s)).count() > 0;
    if failure.is_none()
        && !is_behind
        && unresolved.peek().is_none()
        && !lacks_a_dependency(cx, namespace)
    {
        return None;
    }
    let is_stuck = |s: &Subscription| failure.is_some() || !cx.is_young(s.created());
    let has_requirements = |subscription: &Subscription| {
        let head = cx.offered(subscription, None).found();
        head.is_some_and(|head| head.properties.iter().any(Requirement::is_stated_by))
    };
    let is_worth_streaming = is_behind
        || failure.is_some_and(is_about_bundles)
        || unresolved.filter(|s| is_stuck(s) && has_requirements(s)).count() > 0;
    let fetch = if is_worth_streaming { Fetch::WhenNeeded } else { Fetch::Nothing };
    Some(resolver::resolve(cx, namespace, fetch))
}

fn lacks_a_dependency(cx: &Context, namespace: &str) -> bool {
    let csvs = cx.objects.csvs.seen_in(namespace);
    let installed: Vec<Installed> = csvs.filter_map(|csv| Installed::read(csv, &[]).ok()).collect();
    Installed::any_lacks_a_dependency(&installed)
}

fn is_about_bundles(failure: &Failure) -> bool {
    !failure.requirements().is_empty() || failure.rivals().iter().any(|rivals| rivals.api.is_some())
}

fn has_open_plan(cx: &Context, subscription: &Subscription) -> bool {
    cx.plan_of(subscription).found().is_some_and(|plan| !plan.is_complete())
}

/// Content that OLM has not complained of yet, as that of a catalog about to be rolled out.
fn invalid_content(cx: &Context, namespace: &str, conflict: &Conflict) -> Option<Finding> {
    let key = conflict.catalog.as_ref().filter(|_| conflict.cause == Cause::ContentInvalid)?;
    let catalog = ObjectRef::new(Kind::CatalogSource, &key.namespace, &key.name);
    let summary = format!("Catalog {key} has content that OLM cannot resolve from");
    let finding = Finding::new(Code::CatalogContentInvalid, catalog, summary)
        .note("Because", &conflict.summary)
        .fix(Fix::advice("Publish a corrected catalog. `kubectl olm lint` lists what is wrong."));
    Some(finding.claims_object().stops_resolution(cx, namespace))
}
