//! What the subcommands show. Each view is a pure function of a snapshot, and none finds a fault
//! of its own.

mod any_catalog;
mod catalog_set;
pub mod catalogs;
pub mod chain;
pub mod diff;
mod envelope;
pub mod fleet;
pub mod graph;
pub mod image_probe;
pub mod install;
pub mod install_plan;
pub mod lookup;
pub mod manifests;
pub mod message;
pub mod mirror;
pub mod operators;
pub mod packages;
pub mod plan;
pub mod probe;
pub mod readiness;
pub mod releases;
pub mod resolution;
pub mod rollout;
mod timeline;
pub mod upgrades;

use serde::Serialize;

pub use any_catalog::AnyCatalog;
pub use catalog_set::{CatalogSet, ViewError, snapshot_of};
pub use envelope::{Envelope, Observation};
pub use timeline::TimelineEntry;

use crate::diagnosis::{Finding, Options, Report, diagnose};
use crate::model::Reader;

/// The state of one link of a chain, one layer of a probe, or one catalog.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Sound,
    Broken,
    Waiting,
    NotReached,
    NotVisible,
}

/// A diagnosis whose needs are met, but whose gaps stay out of the view's `skipped`: most of them
/// are about things that the view does not show.
fn diagnose_aside(reader: &Reader, options: &Options) -> Report {
    reader.with_copy(reader.snapshot, |aside| diagnose(aside, options))
}

/// A finding in one line, for a view that does not show it whole.
fn headline(finding: &Finding) -> String {
    format!("{} ({})", finding.summary, finding.code)
}
