//! The resolver, and the commands that are built on it.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod catalog;
mod choices;
#[path = "../common/mod.rs"]
mod common;
mod conflicts;
mod doctor;
mod extensions;
mod manifests;
mod previews;
mod properties;
mod upgrades;
mod world;
