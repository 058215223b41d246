//! Catalogs that are known only from the status of Subscriptions: they are deleted, or could not be
//! listed.

use std::collections::BTreeMap;

use crate::diagnosis::{Check, Code, Context, Evidence, Finding, Fix, Subject};
use crate::messages::Message;
use crate::messages::go::NetworkError;
use crate::messages::resolver::ListingError;
use crate::model::{Action, Key, Kind, Lookup, Object, ObjectRef, Patch, Subscription, Target};

pub const CHECK: Check = Check { explanations: &[], run };

fn run(cx: &Context) -> Vec<Finding> {
    let mut findings: BTreeMap<Key, Finding> = BTreeMap::new();
    for namespace in cx.namespaces() {
        let Some(failure) = cx.resolution_failure(namespace) else { continue };
        for (key, cause) in failure.catalog_errors.iter().cloned() {
            let is_named = cx.subscriptions_in(namespace).any(|one| one.catalog() == key);
            let describe = match cx.objects.catalogs.at(&key) {
                // Only a failed lookup of its Service shows that the message came after the deletion.
                Lookup::Absent if NetworkError::UnknownHost.is_in(cause) && !is_named => deleted,
                Lookup::Unknown if ListingError::NotConnected.is_in(cause) => unreadable,
                _ => continue,
            };
            let finding = findings.remove(&key).unwrap_or_else(|| {
                let object = ObjectRef::new(Kind::CatalogSource, &key.namespace, &key.name);
                let finding = describe(cx, object).evidence([failure.evidence()]);
                finding.depends_on([Subject::CatalogOperator]).claims_object().likely()
            });
            findings.insert(key, finding.stops_resolution(cx, namespace));
        }
    }
    for (key, health) in cx.subscriptions().flat_map(|waiting| unhealthy(cx, waiting)) {
        let namespace = health.object.namespace.clone();
        let finding = findings.remove(key).unwrap_or_else(|| {
            let object = ObjectRef::new(Kind::CatalogSource, &key.namespace, &key.name);
            let finding = unreadable(cx, object).evidence([health]);
            finding.depends_on([Subject::CatalogOperator]).claims_object().likely()
        });
        findings.insert(key.clone(), finding.stops_resolution(cx, &namespace));
    }
    findings.into_values().collect()
}

/// The unread catalogs that a Subscription without a plan has long listed as unhealthy.
fn unhealthy<'s>(cx: &Context, subscription: &'s Subscription) -> Vec<(&'s Key, Evidence)> {
    let listed = subscription.status.catalog_health.iter().filter(|health| {
        health.healthy == Some(false)
            && subscription.current_csv().is_none()
            && !cx.is_young(health.last_updated)
            && cx.objects.catalogs.at(&health.catalog_source_ref).is_unknown()
    });
    let described = listed.map(|health| {
        let (key, lasting) = (&health.catalog_source_ref, cx.lasting(health.last_updated));
        let text = format!("status.catalogHealth has listed {key} as unhealthy{lasting}");
        (key, Evidence::new("OLM says", subscription.reference(), text))
    });
    described.collect()
}

fn deleted(cx: &Context, catalog: ObjectRef) -> Finding {
    let home = cx.layout.home.as_deref();
    let operator =
        ObjectRef::new(Kind::Deployment, home.unwrap_or("<OLM's namespace>"), "catalog-operator");
    // Deleting its pod leaves the Deployment, which the platform may own, as it is.
    let restart = match cx.snapshot.restorer_of(&operator) {
        _ if cx.snapshot.is_hosted() => {
            Fix::advice("Ask the owner of the management cluster to restart catalog-operator.")
        }
        Some(_) => {
            let pods = Target::labelled(Kind::Pod, &operator.namespace, "app", &operator.name);
            Fix::new(RESTART, [Action::delete(pods)])
        }
        None => Fix::new(RESTART, [Action::change(&operator, Patch::Restart)])
            .needs_input_if(home.is_none()),
    };
    let summary = format!("OLM still dials catalog {}, which was deleted", catalog.key());
    Finding::new(Code::CatalogUnreachable, catalog, summary).fix(restart)
}

const RESTART: &str = "Restart catalog-operator, which clears its connections.";

fn unreadable(_: &Context, catalog: ObjectRef) -> Finding {
    let advice = format!(
        "The catalog could not be read. Ask someone who may read namespace {} to run `kubectl olm catalogs {}`.",
        catalog.namespace,
        catalog.key()
    );
    let summary = format!("OLM cannot reach catalog {}", catalog.key());
    Finding::new(Code::CatalogUnreachable, catalog, summary).fix(Fix::advice(advice))
}
