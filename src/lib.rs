//! The code of `kubectl olm`. This library serves tests and benchmarks and is no interface.
#![doc(hidden)]

pub mod catalog;
pub mod cli;
pub mod diagnosis;
pub mod messages;
pub mod model;
pub mod registry;
pub mod render;
pub mod repair;
pub mod resolver;
pub mod simulation;
pub mod source;
pub mod views;
