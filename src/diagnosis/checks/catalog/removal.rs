//! Removes a broken catalog that nothing uses, so that OLM resolves without it.

use serde_json::json;

use crate::diagnosis::{Context, Fix};
use crate::model::{
    Action, CatalogSource, Coverage, Kind, Object, ObjectRef, OperatorHub, Restorer, Target,
};

pub fn removal(cx: &Context, catalog: &CatalogSource, restorer: Option<Restorer>) -> Option<Fix> {
    // A hosted control plane ignores spec.sources of OperatorHub (HyperShift's `reconcileOLM`).
    if restorer == Some(Restorer::HostedControlPlane) {
        return None;
    }
    let (key, subscriptions) = (catalog.key(), &cx.objects.subscriptions.coverage);
    let (place, is_used) = match catalog.namespace() == cx.layout.global_namespace {
        true => (Coverage::EVERYWHERE, !cx.subscribers(&key).is_empty()),
        false => {
            (catalog.namespace(), cx.subscriptions_in(&key.namespace).any(|s| s.catalog() == key))
        }
    };
    // A dump holds some namespaces, and must list the Subscriptions of each that has an operator.
    let is_whole = || {
        let mut in_use = cx.objects.groups.namespaces().chain(cx.objects.csvs.namespaces());
        subscriptions.is_listed_anywhere() && in_use.all(|name| subscriptions.is_complete(name))
    };
    let unused = match subscriptions.is_complete(place) {
        _ if is_used => return None,
        true => "No Subscription uses it.",
        false if !cx.snapshot.is_live() && subscriptions.damage(place).is_none() && is_whole() => {
            "No Subscription in the dump uses it."
        }
        false => return None,
    };
    if restorer.is_some() {
        let description =
            format!("{unused} It is a default catalog, so edits are reverted; disable it instead.");
        return Some(switch(cx, catalog.name(), true, &description));
    }
    // The CatalogSource owns its ConfigMap (`syncConfigMap`), which would be deleted with it.
    let (target, orphan) =
        (Target::Object(catalog.reference()), !catalog.spec.config_map.is_empty());
    let actions = [Action::Save(target.clone()), Action::Delete { target, orphan }];
    Some(Fix::new(format!("{unused} Save and delete it."), actions))
}

/// Disables or enables a default catalog, and keeps the other sources that OperatorHub lists.
pub fn switch(cx: &Context, name: &str, disabled: bool, description: &str) -> Fix {
    let object = ObjectRef::new(Kind::OperatorHub, "", "cluster");
    let hub = cx.get::<OperatorHub>("", &object.name).found();
    let others = hub.iter().flat_map(|hub| &hub.spec.sources).filter(|source| source.name != name);
    let sources = others.map(|source| json!({ "name": source.name, "disabled": source.disabled }));
    // A merge patch replaces the whole list, so the user has to supply one that was not read.
    let unread = hub.is_none().then(|| json!("<the sources that are listed now>"));
    let sources: Vec<_> =
        sources.chain(unread).chain([json!({ "name": name, "disabled": disabled })]).collect();
    Fix::new(description, [Action::patch_spec(&object, json!({ "sources": sources }))])
        .needs_input_if(hub.is_none())
}
