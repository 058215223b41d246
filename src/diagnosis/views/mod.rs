//! Other arrangements of one diagnosis. None of them finds a fault of its own.

pub mod catalogs;
pub mod chain;
pub mod lookup;
pub mod plan;
pub mod probe;
mod timeline;

use serde::Serialize;

pub use timeline::Moment;

/// How one link of a chain, or one layer of a probe, stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Sound,
    Broken,
    Waiting,
    NotReached,
    NotVisible,
}
