//! `validate -f`: what manifests would do, before they are applied.

mod arrivals;
mod located;
mod preview;

pub use preview::{Preview, ask_for_surroundings, preview, scope};
