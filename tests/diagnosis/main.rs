//! The diagnosis: every code, its fixes, its properties, and the commands that show it.
#![allow(clippy::unwrap_used, clippy::panic)]

mod agreement;
mod commands;
mod diff;
mod expectations;
mod extensions;
mod fixes;
mod fixtures;
mod generated;
mod grid;
mod harm;
mod message;
mod metrics;
mod on_demand;
mod procedures;
mod properties;
mod recorded;
mod repair;
mod reports;
mod resolution;
mod round_trip;
mod scope;
#[cfg(unix)]
mod script;
mod simulation;
mod world;
