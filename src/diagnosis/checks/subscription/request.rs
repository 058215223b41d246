//! What the checks of Subscriptions share: OLM's clause about one, and the edits that redirect it.

use serde_json::{Value, json};

use crate::diagnosis::{Context, Evidence, Finding, Fix, Subject};
use crate::messages::resolution::NoOperators;
use crate::model::{Action, Key, Object, Subscription};

pub fn each_subscription(
    cx: &Context,
    check: impl for<'a> Fn(&Context<'a>, &'a Subscription) -> Option<Finding>,
) -> Vec<Finding> {
    cx.subscriptions()
        .filter(|s| !s.is_being_deleted())
        .filter_map(|subscription| check(cx, subscription))
        .collect()
}

/// A Subscription that nothing can satisfy. Only its first wrong field is reported.
pub fn unsatisfiable(cx: &Context, subscription: &Subscription, finding: Finding) -> Finding {
    let subject = Subject::Request(subscription.reference());
    finding.claims(subject).stops_resolution(cx, subscription.namespace())
}

/// OLM's clause about the Subscription, if `is_current` finds it to be about the present spec.
pub fn clause(
    cx: &Context,
    subscription: &Subscription,
    is_current: impl Fn(NoOperators) -> bool,
) -> Option<Evidence> {
    let failure = cx.resolution_failure(subscription.namespace())?;
    failure
        .no_operators
        .get(subscription.name())
        .copied()
        .is_some_and(is_current)
        .then(|| failure.evidence())
}

/// Whether the installed version, or an upgrade from it, is in the channel. `None` if not read.
pub fn has_upgrade_path(
    cx: &Context,
    subscription: &Subscription,
    catalog: &Key,
    package: &str,
    channel: &str,
) -> Option<bool> {
    let installed = subscription.installed_csv()?;
    let version = cx.installed_csv(subscription).map_or("", |csv| &csv.spec.version);
    let Some(package) = cx.content(catalog)?.packages.get(package) else { return Some(false) };
    Some(package.channels_for(channel).iter().any(|channel| channel.continues(installed, version)))
}

/// Points the Subscription at something else.
pub fn redirect(subscription: &Subscription, description: &str, spec: Value) -> Fix {
    Fix::new(description, [Action::patch_spec(&subscription.reference(), spec)])
}

/// The visible catalogs, other than its own, that could serve the Subscription as it is.
pub fn other_sources(cx: &Context, subscription: &Subscription) -> Vec<Key> {
    let spec = &subscription.spec;
    let serves = |key: &Key| {
        let outline = cx.outline(key, &spec.package).found();
        outline.is_some_and(|outline| {
            spec.channel.is_empty() || outline.channels.contains_key(&spec.channel)
        }) && (!cx.is_installed(subscription)
            || has_upgrade_path(cx, subscription, key, &spec.package, &spec.channel) == Some(true))
    };
    let visible = cx.visible_catalogs(subscription.namespace()).into_iter().map(Object::key);
    visible.filter(|key| *key != subscription.catalog()).filter(serves).collect()
}

/// Makes OLM forget an upgrade that is gone, so that it plans it again.
pub fn set_back(cx: &Context, subscription: &Subscription, csv: &str) -> Fix {
    let status = json!({ "status": {
        "installedCSV": csv, "currentCSV": csv, "state": "AtLatestKnown",
        "installPlanRef": null, "installplan": null,
    } });
    let description =
        format!("Set the Subscription back to {csv}; OLM then plans its upgrade again.");
    // Without a plan reference, OLM looks for the plan in `olm.generated-by`, which may be gone.
    let removal = cx.remove_generated_by(subscription);
    let reset = Action::patch_status(&subscription.reference(), status);
    Fix::new(description, removal.into_iter().chain([reset]))
}

pub fn use_source(subscription: &Subscription, catalog: &Key) -> Fix {
    let spec = json!({ "source": catalog.name, "sourceNamespace": catalog.namespace });
    redirect(subscription, &format!("Subscribe to catalog {catalog}."), spec)
}
