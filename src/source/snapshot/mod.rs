//! A snapshot on disk: the `oc adm inspect` layout, catalog content, and a manifest for the rest.

mod answers;
pub(super) mod catalog_file;
mod manifest;
mod reasons;
mod recording;
mod redact;
mod surroundings;
mod write;

pub use manifest::Manifest;
pub use reasons::SavedReason;
pub use recording::{Mark, Recording};
pub use surroundings::ask_for_surroundings;
pub use write::{Destination, Written};
