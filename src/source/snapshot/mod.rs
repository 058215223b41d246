//! A snapshot on disk: the `oc adm inspect` layout, catalog content, and a manifest for the rest.

mod recording;
mod redact;

pub use recording::{Mark, Recording};
