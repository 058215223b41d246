//! What all checks of a CatalogSource share: whom its outage blocks, and what OLM says about it.

use super::removal::removal;
use crate::diagnosis::{Context, Evidence, Finding, Fix};
use crate::messages::Message;
use crate::messages::registry_reconciler::RegistryError;
use crate::messages::resolver::ListingError;
use crate::model::text::count;
use crate::model::{CatalogSource, Object, Restorer};

pub fn each_catalog(
    cx: &Context,
    check: impl Fn(&Context, &CatalogSource) -> Option<Finding>,
) -> Vec<Finding> {
    let catalogs = cx.catalogs().into_iter().filter(|catalog| !catalog.is_being_deleted());
    catalogs.filter_map(|catalog| check(cx, catalog)).collect()
}

/// The step at which OLM's last reconciliation of the catalog failed.
pub fn registry_error(catalog: &CatalogSource) -> Option<RegistryError> {
    RegistryError::of(&catalog.status.message).filter(|_| !catalog.status.reason.is_empty())
}

/// The resolver's failure to list a catalog, in any namespace that reads it.
pub struct FailedListing {
    pub is_connection_error: bool,
    pub evidence: Evidence,
}

pub fn failed_listing(cx: &Context, catalog: &CatalogSource) -> Option<FailedListing> {
    cx.readers_of(&catalog.key()).into_iter().find_map(|namespace| {
        let failure = cx.resolution_failure(namespace)?;
        let cause = failure.catalog_error(&catalog.key())?;
        Some(FailedListing {
            is_connection_error: ListingError::NotConnected.is_in(cause),
            evidence: Evidence::new("OLM says", failure.on.clone(), cause),
        })
    })
}

/// Completes the finding for a catalog that OLM cannot list. The resolver's `Namespaced` cache
/// fails as a whole when one visible catalog does, whether or not a Subscription names it.
pub fn outage(cx: &Context, catalog: &CatalogSource, finding: Finding) -> Finding {
    let key = catalog.key();
    let readers = cx.readers_of(&key);
    let mut finding = (readers.iter()).fold(finding.claims_object(), |finding, namespace| {
        finding.stops_resolution(cx, namespace)
    });
    if !finding.is_error() {
        return finding;
    }
    let subscriptions = readers.iter().flat_map(|namespace| cx.subscriptions_in(namespace));
    let others = subscriptions.filter(|subscription| subscription.catalog() != key).count();
    if others > 0 {
        let which = match catalog.namespace() == cx.layout.global_namespace {
            true => "any global catalog",
            false => "any catalog of a namespace",
        };
        let others = count(others, "Subscription");
        let text = format!(
            "OLM stops resolving while {which} is down, so it also blocks {others} on other catalogs"
        );
        finding = finding.note("Impact", text);
    }
    let restorer = cx.snapshot.restorer_of(&catalog.reference());
    if let Some(restorer) = restorer {
        let edits_spec = |fix: &Fix| {
            fix.actions.iter().any(|action| action.edits_manifest_of() == Some(catalog.reference()))
        };
        finding.fixes.retain(|fix| !edits_spec(fix));
        if finding.fixes.is_empty() {
            finding.fixes.push(Fix::advice(match restorer {
                Restorer::HostedControlPlane => {
                    "The hosted control plane reverts edits to a default catalog. Ask the owner of the HostedCluster to change it."
                }
                _ => {
                    "Edits to a default catalog are reverted. To change it, disable it in OperatorHub and create your own under another name."
                }
            }));
        }
    }
    if let Some(removal) = removal(cx, catalog, restorer) {
        let has_repair = finding.fixes.first().is_some_and(Fix::is_runnable);
        let comes_first = !has_repair && (others > 0 || restorer.is_some());
        finding.fixes.insert(if comes_first { 0 } else { finding.fixes.len() }, removal);
    }
    finding
}
