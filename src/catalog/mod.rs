//! The content of a catalog: packages, channels, bundles and the rules between them.
//!
//! One model serves a live registry, a dump and a folder. Nothing here does I/O.

pub mod blobs;
pub mod constraint;
mod content;
pub mod edges;
pub mod graph;
mod location;
pub mod mirror;
pub mod range;
pub mod requirement;
pub mod rules;
pub mod version;

pub use content::{
    Bundle, Catalog, Channel, ChannelOutline, Entry, InstallMode, Outline, Package, Property,
};
pub use location::Location;
