//! `lint`, `packages` and `graph`.
#![allow(clippy::unwrap_used, clippy::expect_used)]

mod against;
mod beside_opm;

mod files;
mod graph;
mod images;
mod mirror;
mod mirror_properties;
mod oci;
mod packages;
mod pulls;
mod releases;
mod rules;
mod support;
