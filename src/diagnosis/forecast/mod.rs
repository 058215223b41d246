//! Diagnoses of what has not happened yet: manifests before they are applied, and upgrades.

mod groups;
mod manifests;
mod upgrades;

pub use manifests::{INVALID, Preview, ask_for_surroundings, preview, scope};
pub use upgrades::{Upgrades, upgrades};
