//! What a Subscription asks for, and its links to its plan and its CSV.

mod approval;
mod catalog;
mod channel;
mod csv_deleted;
mod deprecated;
mod duplicate;
mod orphaned;
mod package;
mod plan_missing;
mod starting_csv;

use serde_json::Value;

use crate::diagnosis::messages::NoOperators;
use crate::diagnosis::{Check, Context, Evidence, Finding, Fix, Subject};
use crate::model::{Action, Key, Object, Subscription};

pub static CHECKS: &[Check] = &[
    duplicate::CHECK,
    catalog::CHECK,
    package::CHECK,
    channel::CHECK,
    starting_csv::CHECK,
    plan_missing::CHECK,
    csv_deleted::CHECK,
    orphaned::CHECK,
    approval::CHECK,
    deprecated::CHECK,
];

fn each(
    cx: &Context,
    check: impl for<'a> Fn(&Context<'a>, &'a Subscription) -> Option<Finding>,
) -> Vec<Finding> {
    cx.subscriptions()
        .filter(|s| !s.is_being_deleted())
        .filter_map(|subscription| check(cx, subscription))
        .collect()
}

/// A Subscription that nothing can satisfy. Only its first wrong field is reported.
fn unsatisfiable(cx: &Context, subscription: &Subscription, finding: Finding) -> Finding {
    let subject = Subject::Request(subscription.reference());
    finding.claims(subject).stops_resolution(cx, subscription.namespace())
}

/// OLM's clause about the Subscription, if `is_current` finds it to be about the present spec.
fn clause(
    cx: &Context,
    subscription: &Subscription,
    is_current: impl Fn(NoOperators) -> bool,
) -> Option<Evidence> {
    let failure = cx.failure(subscription.namespace())?;
    failure.no_operators(subscription.name()).is_some_and(is_current).then(|| failure.evidence())
}

/// Whether the catalog's content is worth a request: a running operator with no complaint has
/// what it asks for.
fn is_in_doubt(cx: &Context, subscription: &Subscription) -> bool {
    cx.catalog_of(subscription).is_some()
        && (!cx.is_settled(subscription)
            || cx.failure(subscription.namespace()).is_some()
            || cx.content_at_hand(&subscription.catalog()).is_some())
}

/// Whether the installed version, or an upgrade from it, is in the channel. `None` if out of sight.
fn carries_on(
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
fn redirect(subscription: &Subscription, description: &str, spec: Value) -> Fix {
    Fix::new(description, [Action::patch_spec(&subscription.reference(), spec)])
}

/// The visible catalogs, other than its own, that could serve the Subscription as it is.
fn other_sources(cx: &Context, subscription: &Subscription) -> Vec<Key> {
    let spec = &subscription.spec;
    let serves = |key: &Key| {
        let outline = cx.outline(key, &spec.package).found();
        outline.is_some_and(|outline| {
            spec.channel.is_empty() || outline.channels.contains_key(&spec.channel)
        }) && (!cx.is_installed(subscription)
            || carries_on(cx, subscription, key, &spec.package, &spec.channel) == Some(true))
    };
    let visible = cx.visible_catalogs(subscription.namespace()).into_iter().map(Object::key);
    visible.filter(|key| *key != subscription.catalog()).filter(serves).collect()
}

/// Makes OLM forget an upgrade that is gone, so that it plans it again.
fn set_back(cx: &Context, subscription: &Subscription, csv: &str) -> Fix {
    let status = serde_json::json!({ "status": {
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

fn use_source(subscription: &Subscription, catalog: &Key) -> Fix {
    let spec = serde_json::json!({ "source": catalog.name, "sourceNamespace": catalog.namespace });
    redirect(subscription, &format!("Subscribe to catalog {catalog}."), spec)
}
