//! CatalogSources, layer by layer. The first layer that fails is the cause.

mod address;
mod configmap;
mod connection;
mod content;
mod pod;
mod polling;
mod spec;
mod unseen;

use serde_json::json;

pub(super) use connection::clock;

use crate::diagnosis::{Check, Context, Finding, Fix};
use crate::model::text::count;
use crate::model::{Action, CatalogSource, Coverage, Kind, Object, ObjectRef, Target};

pub static CHECKS: &[Check] = &[
    spec::CHECK,
    configmap::CHECK,
    pod::CHECK,
    address::CHECK,
    connection::CHECK,
    content::CHECK,
    polling::CHECK,
];

fn each(cx: &Context, check: impl Fn(&Context, &CatalogSource) -> Option<Finding>) -> Vec<Finding> {
    let catalogs = cx.catalogs().into_iter().filter(|catalog| !catalog.is_being_deleted());
    catalogs.filter_map(|catalog| check(cx, catalog)).collect()
}

/// Completes the finding for a catalog that OLM cannot list: whom it holds up, and the way out.
fn outage(cx: &Context, catalog: &CatalogSource, finding: Finding) -> Finding {
    let readers = cx.readers_of(&catalog.key());
    let mut finding = readers.iter().fold(finding.claims_object(), |finding, namespace| {
        finding.stops_resolution(cx, namespace)
    });
    if !finding.is_error() {
        return finding;
    }
    let bystanders = readers
        .iter()
        .flat_map(|ns| cx.subscriptions_in(ns))
        .filter(|s| s.catalog() != catalog.key())
        .count();
    if bystanders > 0 {
        let place = if catalog.namespace() == cx.layout.global_namespace {
            "any global catalog"
        } else {
            "any catalog of a namespace"
        };
        let text = format!(
            "OLM stops resolving while {place} is down, so it holds up {} on other catalogs too",
            count(bystanders, "Subscription")
        );
        finding = finding.note("Reach", text);
    }
    if is_default(cx, catalog) {
        // marketplace restores the spec, so a fix that edits it would not last.
        let edits_spec = |fix: &Fix| {
            fix.actions.iter().any(|action| action.edits_manifest_of() == Some(catalog.reference()))
        };
        finding.fixes.retain(|fix| !edits_spec(fix));
        if finding.fixes.is_empty() {
            finding.fixes.push(Fix::advice("Edits to a default catalog are reverted. To change it, switch it off in OperatorHub and create your own under another name."));
        }
    }
    if let Some(removal) = removal(cx, catalog) {
        let has_repair = finding.fixes.first().is_some_and(|fix| fix.is_runnable());
        let comes_first = !has_repair && (bystanders > 0 || is_default(cx, catalog));
        finding.fixes.insert(if comes_first { 0 } else { finding.fixes.len() }, removal);
    }
    finding
}

/// One of OpenShift's own catalogs, which marketplace re-creates and restores.
fn is_default(cx: &Context, catalog: &CatalogSource) -> bool {
    let mut sources = cx.objects.operator_hubs.seen().flat_map(|hub| &hub.status.sources);
    catalog.annotation("operatorframework.io/managed-by") == Some("marketplace-operator")
        || (catalog.namespace() == cx.layout.global_namespace
            && sources.any(|s| s.name == catalog.name() && !s.disabled))
}

/// How to take a catalog out of OLM's way, if nothing uses it.
fn removal(cx: &Context, catalog: &CatalogSource) -> Option<Fix> {
    let is_global = catalog.namespace() == cx.layout.global_namespace;
    let place = if is_global { Coverage::EVERYWHERE } else { catalog.namespace() };
    let subscriptions = &cx.objects.subscriptions.coverage;
    let unused = match subscriptions.is_complete(place) {
        _ if !cx.subscribers(&catalog.key()).is_empty() => return None,
        true => "No Subscription uses it.",
        false if !cx.snapshot.is_live() && subscriptions.damage(place).is_none() => {
            "No Subscription in the dump uses it."
        }
        false => return None,
    };
    if is_default(cx, catalog) {
        return Some(switch(
            cx,
            catalog.name(),
            true,
            &format!(
                "{unused} It is a default catalog, so edits are reverted; switch it off instead."
            ),
        ));
    }
    // The CatalogSource owns its ConfigMap, and would take it along.
    let (target, orphan) =
        (Target::Object(catalog.reference()), !catalog.spec.config_map.is_empty());
    Some(Fix::new(
        format!("{unused} Save and delete it, and OLM goes on without it."),
        [Action::Save(target.clone()), Action::Delete { target, orphan }],
    ))
}

/// Switches a default catalog off or on, keeping the other sources that OperatorHub lists.
pub(super) fn switch(cx: &Context, name: &str, disabled: bool, description: &str) -> Fix {
    let object = ObjectRef::new(Kind::OperatorHub, "", "cluster");
    let hub = cx.objects.operator_hubs.at(&object.key()).found();
    let others = hub.iter().flat_map(|hub| &hub.spec.sources).filter(|source| source.name != name);
    let sources = others.map(|source| json!({ "name": source.name, "disabled": source.disabled }));
    // A merge patch replaces the whole list, so one that cannot be seen must be filled in.
    let unseen = hub.is_none().then(|| json!("<the sources that are listed now>"));
    let sources: Vec<_> =
        sources.chain(unseen).chain([json!({ "name": name, "disabled": disabled })]).collect();
    Fix::new(description, [Action::patch_spec(&object, json!({ "sources": sources }))])
        .needs_input_if(hub.is_none())
}

/// What OLM says about the catalog where it resolves, if anything.
fn complaint<'a>(cx: &Context<'a>, catalog: &CatalogSource) -> Option<(ObjectRef, &'a str)> {
    cx.readers_of(&catalog.key()).into_iter().find_map(|namespace| {
        let failure = cx.failure(namespace)?;
        Some((failure.on.clone(), failure.catalog_error(&catalog.key())?))
    })
}
