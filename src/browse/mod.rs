//! What the catalogs in sight offer. Pure views of a snapshot, for `packages` and `graph`.

pub mod graph;
pub mod install;
pub mod packages;
mod shelf;
mod source;
mod ways;

pub use shelf::{Miss, Shelf, snapshot_of};
pub use source::Source;
