//! A snapshot on disk: the `oc adm inspect` layout, catalog content, and a manifest for the rest.

mod answers;
mod capture;
pub(super) mod catalog_file;
mod manifest;
mod mark;
mod reasons;
mod redact;
mod scope;
mod surroundings;
mod write;

pub use capture::Capture;
pub use manifest::{Manifest, TakenFrom};
pub use surroundings::ask_for_surroundings;
pub use write::{Destination, Written};
