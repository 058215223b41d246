//! `lint`, `packages` and `graph`.
#![allow(clippy::unwrap_used, clippy::expect_used)]

mod against;
mod beside_opm;

mod files;
mod graph;
mod packages;
mod rules;
mod support;
