//! Conflicts between bundles, and upgrades that never come, although each Subscription is sound.
//!
//! The resolver decides where catalog content was read. OLM's message fills in where it was not.

mod api_conflict;
mod conflict;
mod dependency;
mod held_back;
mod namespace;
mod no_path;
mod orphaned;
pub mod solve;
pub mod stale;

use crate::diagnosis::Check;

pub static CHECKS: &[Check] = &[orphaned::CHECK, no_path::CHECK, namespace::CHECK];
