//! A Subscription whose catalog does not exist, or does not count.

use serde_json::json;

use super::request::{
    clause, each_subscription, other_sources, redirect, unsatisfiable, use_source,
};
use crate::diagnosis::checks::catalog::switch;
use crate::diagnosis::{Check, Code, Context, Evidence, Explanation, Finding, Fix};
use crate::messages::Message;
use crate::messages::catalog_operator::CatalogHealthMessage;
use crate::messages::resolution::NoOperators;
use crate::model::text::{list, nearest};
use crate::model::{
    Action, Backing, CatalogSource, Condition, Key, Kind, Lookup, Object, ObjectRef, OperatorGroup,
    Subscription,
};

static MISSING: Explanation = Explanation {
    code: Code::SubscriptionCatalogMissing,
    on: "Subscription",
    title: "A Subscription names a catalog that does not exist",
    meaning: "There is no CatalogSource at source and sourceNamespace. Manifests copied between \
        platforms often have the wrong namespace: olm upstream, openshift-marketplace on \
        OpenShift. A catalog may also have been deleted or switched off. The whole namespace \
        stops resolving, even if this operator runs.",
    remedy: "Correct source and sourceNamespace, or bring the catalog back. Do not delete the \
        Subscription of a running operator: its CSV would be orphaned.",
};

static NOT_VISIBLE: Explanation = Explanation {
    code: Code::SubscriptionCatalogNotVisible,
    on: "Subscription",
    title: "A Subscription names a catalog that OLM will not use for it",
    meaning: "OLM reads only the catalogs of the Subscription's own namespace and of the global \
        catalog namespace. Any other counts as empty, whatever sourceNamespace says, and is \
        reported as missing. An annotation on the OperatorGroup can exclude the global ones \
        too.",
    remedy: "Create the same CatalogSource in the Subscription's namespace, or move it to the \
        global one, and point sourceNamespace there.",
};

pub const CHECK: Check =
    Check { explanations: &[&MISSING, &NOT_VISIBLE], run: |cx| each_subscription(cx, check) };

fn check(cx: &Context, subscription: &Subscription) -> Option<Finding> {
    let key = subscription.catalog();
    let is_visible = cx.layout.can_see(cx.snapshot, subscription.namespace(), &key);
    let health = subscription.status.conditions.if_true("CatalogSourcesUnhealthy");
    let is_missing = |condition: &&Condition| {
        let missing = CatalogHealthMessage::Missing.find(&condition.message);
        missing.is_some_and(|one| Key::new(one.name("namespace"), one.name("name")) == key)
    };
    let said = (health.filter(is_missing))
        .map(|condition| Evidence::new("OLM says", subscription.reference(), &condition.message))
        .or_else(|| {
            clause(cx, subscription, |c| {
                c == NoOperators::InCatalog { namespace: &key.namespace, name: &key.name }
            })
        });
    // If the global namespace is only a guess, OLM has to confirm that it does not see the catalog.
    let is_hidden = !is_visible && (!cx.layout.global_is_guess || said.is_some());
    let namesake = cx
        .visible_catalogs(subscription.namespace())
        .into_iter()
        .find(|other| other.name() == key.name);
    let finding = match cx.objects.catalogs.at(&key) {
        Lookup::Found(catalog) if is_hidden => not_visible(cx, subscription, Some(catalog)),
        Lookup::Absent => missing(cx, subscription, namesake),
        Lookup::Unknown if said.is_some() && (is_visible || namesake.is_some()) => {
            missing(cx, subscription, namesake).certain_if(!is_visible)
        }
        Lookup::Unknown if is_hidden => not_visible(cx, subscription, None),
        Lookup::Found(_) | Lookup::Unknown => return None,
    };
    Some(unsatisfiable(cx, subscription, finding.evidence(said)))
}

fn missing(cx: &Context, subscription: &Subscription, namesake: Option<&CatalogSource>) -> Finding {
    let key = subscription.catalog();
    let visible = cx.visible_catalogs(subscription.namespace());
    let mut sources = cx.objects.operator_hubs.seen().flat_map(|hub| &hub.status.sources);
    let is_switched_off = key.namespace == cx.layout.global_namespace
        && sources.any(|s| s.name == key.name && s.disabled);
    let enable = is_switched_off.then(|| {
        switch(
            cx,
            &key.name,
            false,
            "Switch the default catalog on again, if the cluster can reach its image.",
        )
    });

    let serving = other_sources(cx, subscription);
    let near = nearest(&key.name, visible.iter().map(|catalog| catalog.name()));
    let near: Vec<Key> = visible
        .iter()
        .filter(|catalog| near.contains(&catalog.name()))
        .map(|catalog| catalog.key())
        .collect();
    let is_unread = |key: &Key| {
        cx.outline(key, &subscription.spec.package).is_unknown() && !cx.is_installed(subscription)
    };
    let clear = match (&near[..], &serving[..]) {
        ([near], _) if serving.contains(near) || is_unread(near) => Some(near),
        (_, [only]) => Some(only),
        _ => None,
    };
    let choose = || use_source(subscription, &Key::new("<namespace>", "<catalog>")).needs_input();
    let point = clear.map_or_else(choose, |catalog| use_source(subscription, catalog));

    let summary =
        format!("Subscription {} names catalog {key}, which does not exist", subscription.key());
    let mut finding =
        Finding::new(Code::SubscriptionCatalogMissing, subscription.reference(), summary);
    if let Some(namesake) = namesake {
        finding = finding.cite(
            "Catalog",
            namesake,
            format!("a catalog of that name is in {}", namesake.namespace()),
        );
    }
    if is_switched_off {
        finding = finding.note("Because", "OperatorHub has switched this default catalog off");
    }
    let offers = if serving.is_empty() {
        String::new()
    } else {
        format!("{} is in {}", subscription.spec.package, list(&serving))
    };
    let fixes = if clear.is_some() { [Some(point), enable] } else { [enable, Some(point)] };
    finding
        .note(
            "Visible",
            format!(
                "the catalogs visible from this namespace: {}",
                list(visible.iter().map(|catalog| catalog.key()))
            ),
        )
        .note("Offered", offers)
        .fixes(fixes.into_iter().flatten())
}

fn not_visible(
    cx: &Context,
    subscription: &Subscription,
    catalog: Option<&CatalogSource>,
) -> Finding {
    let (key, namespace, global) =
        (subscription.catalog(), subscription.namespace(), &cx.layout.global_namespace);
    let summary = format!(
        "Subscription {} names catalog {key}, which is not visible from there",
        subscription.key()
    );
    let finding =
        Finding::new(Code::SubscriptionCatalogNotVisible, subscription.reference(), summary);
    let excluder =
        cx.objects.groups.seen_in(namespace).find(|group| group.excludes_global_catalogs());
    if let Some(group) = excluder.filter(|_| key.namespace == *global) {
        let annotation = OperatorGroup::EXCLUDE_GLOBAL;
        let description =
            "Remove the annotation. The namespace then depends on every global catalog being up.";
        return finding
            .cite(
                "Because",
                group,
                format!(
                    "OperatorGroup {} has {annotation}, which excludes the catalogs of {global}",
                    group.name()
                ),
            )
            .fix(Fix::new(
                description,
                [Action::annotate(&group.reference(), annotation, None), cx.nudge(subscription)],
            ))
            .fixes(catalog.and_then(|catalog| copy(cx, subscription, catalog)));
    }
    let serving = other_sources(cx, subscription);
    let same_name = serving
        .iter()
        .find(|other| other.name == key.name)
        .map(|namesake| use_source(subscription, namesake));
    let copied =
        catalog.filter(|_| same_name.is_none()).and_then(|catalog| copy(cx, subscription, catalog));
    let moved = Fix::advice(format!(
        "Create the catalog in {global}, where every namespace sees and depends on it, and point sourceNamespace there."
    ));
    finding
        .note("Because", format!("OLM reads only the catalogs of {namespace} and of the global namespace {global}, not those of {}", key.namespace))
        .fixes(same_name.into_iter().chain(copied).chain([moved]))
}

/// Creates the same catalog in the Subscription's namespace, and subscribes to that.
fn copy(cx: &Context, subscription: &Subscription, catalog: &CatalogSource) -> Option<Fix> {
    let namespace = subscription.namespace();
    if cx.objects.catalogs.get(namespace, catalog.name()).found().is_some() {
        return None;
    }
    let config_map = (catalog.backing() == Some(Backing::ConfigMap))
        .then(|| ObjectRef::new(Kind::ConfigMap, catalog.namespace(), &catalog.spec.config_map));
    // Its annotations and labels could make another tool claim the copy.
    let metadata = json!({ "namespace": namespace, "annotations": null, "labels": null, "ownerReferences": null });
    let copies = config_map.into_iter().chain([catalog.reference()]).flat_map(|saved| {
        let changes = json!({ "metadata": metadata });
        [Action::Save((&saved).into()), Action::CreateFromSaved { saved, changes }]
    });
    let description = format!("Create the same catalog in {namespace} and subscribe to that.");
    let mut fix = redirect(subscription, &description, json!({ "sourceNamespace": namespace }));
    fix.actions.splice(0..0, copies);
    let secrets = &catalog.spec.secrets;
    Some(if secrets.is_empty() {
        fix
    } else {
        fix.adding(&format!("Copy its pull secrets ({}) there first.", list(secrets)))
    })
}
