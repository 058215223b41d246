//! What the catalogs in sight offer. Pure views of a snapshot, for `packages` and `graph`.

pub mod graph;
pub mod install;
pub mod packages;
mod shelf;

pub use shelf::{Miss, Shelf, snapshot_of};
