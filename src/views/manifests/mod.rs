//! `validate -f`: what manifests would do, before they are applied.

mod located;
mod preview;

pub(super) use located::without_commands_for_simulated;
pub use preview::{Destination, Preview, preview, scope};
