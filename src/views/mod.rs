//! What the subcommands show. Each view is a pure function of a snapshot, and none has diagnosis
//! logic of its own.

mod any_catalog;
mod catalog_set;
pub mod graph;
pub mod install;
pub mod packages;

pub use any_catalog::AnyCatalog;
pub use catalog_set::{CatalogSet, ViewError, snapshot_of};
