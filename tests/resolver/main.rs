//! The resolver, and the commands that are built on it.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod catalog;
mod choices;
mod conflicts;
mod doctor;
mod extensions;
mod manifests;
mod paths;
mod previews;
mod properties;
mod recorded;
mod repositories;
mod upgrades;
mod waiting;
mod world;
