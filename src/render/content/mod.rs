//! Draws what catalogs hold: packages, upgrade graphs, and the problems that the rules find.

pub mod graph;
mod image_probe;
mod manifests;
pub mod packages;
mod problems;

pub use super::report::summary::origin;
pub use image_probe::image_probe;
pub use manifests::manifests;
pub use problems::problems;
