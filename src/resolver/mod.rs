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
pub use resolution::{Conflict, ConflictCause, HeldBack, Install, Resolution, ResolutionVerdict};
pub use solver::STEP_LIMIT;

use crate::model::Reader;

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
