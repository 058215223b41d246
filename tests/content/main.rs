//! `lint`, `packages` and `graph`.
#![allow(clippy::unwrap_used, clippy::print_stderr)]

mod against;
mod beside_opm;
mod files;
mod graph;
mod packages;
mod rules;
mod support;
