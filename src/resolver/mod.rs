//! What OLM would install or why it cannot, and every answer about upgrade paths.
//!
//! OLM v0 resolves a whole namespace at once: see [`NamespaceProblem`]. OLM v1 resolves each
//! extension alone: see [`extension`]. [`upgrades`] follows both from version to version.

mod catalog;
mod change;
pub mod extension;
mod fact;
mod installed;
mod problem;
mod resolution;
mod solver;
pub mod upgrades;

pub use catalog::{IndexedCatalog, precedence};
pub use change::Change;
pub use fact::{BundleRef, Fact};
pub use installed::InstalledCsv;
pub use problem::{Fetch, NamespaceProblem};
pub use resolution::{
    Conflict, ConflictCause, HeldBack, Install, OfNamespace, Resolution, ResolutionVerdict,
    Resolutions,
};
pub use solver::STEP_LIMIT;
// Former names, until the checks have moved on.
pub use {ConflictCause as Cause, InstalledCsv as Installed, ResolutionVerdict as Verdict};

use extension::ExtensionResolution;

use crate::model::{Coverage, Reader, Subscription};

/// One round of resolution in a namespace.
pub fn resolve(reader: &Reader, namespace: &str, fetch: Fetch) -> Resolution {
    let problem = match NamespaceProblem::read(reader, namespace, fetch) {
        Ok(problem) => problem,
        Err(unknown) => return Resolution::unknown(namespace, unknown),
    };
    let resolution = problem.solve();
    if fetch == Fetch::WhenNeeded && resolution.is_partial {
        problem.ask_for_content(reader);
    }
    resolution
}

/// Both OLMs, in one namespace or in every one that has a Subscription or an extension.
pub fn resolve_all(reader: &Reader, scope: Option<&str>) -> Resolutions {
    let objects = &reader.snapshot.objects;
    let extensions: Vec<_> =
        objects.extensions_in(scope).map(|one| ExtensionResolution::of(reader, one)).collect();
    let table = &objects.subscriptions;
    let subscribed =
        table.namespaces().filter(|namespace| scope.is_none_or(|one| one == *namespace));
    let mut places: Vec<&str> = subscribed.collect();
    if places.is_empty() && extensions.is_empty() {
        places.extend(scope);
    }
    let namespaces: Vec<Resolution> =
        places.into_iter().map(|namespace| resolve(reader, namespace, Fetch::Everything)).collect();
    let is_unreadable = namespaces.is_empty()
        && extensions.is_empty()
        && (objects.extensions.coverage.failure(Coverage::EVERYWHERE).is_some()
            || !table.coverage.is_listed_anywhere()
                && reader.list::<Subscription>(Coverage::EVERYWHERE).is_none());
    let verdicts = namespaces
        .iter()
        .map(|resolution| resolution.verdict)
        .chain(extensions.iter().map(|resolution| resolution.verdict));
    let verdict = verdicts
        .chain(is_unreadable.then_some(ResolutionVerdict::Unknown))
        .max()
        .unwrap_or_default();
    Resolutions { verdict, namespaces, extensions }
}
