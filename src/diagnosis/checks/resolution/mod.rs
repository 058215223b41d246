//! Conflicts between bundles: what the resolver cannot satisfy although each Subscription is sound.

mod api_conflict;
mod dependency;
mod stale;

pub use stale::is_stale;

use crate::diagnosis::Check;

pub static CHECKS: &[Check] = &[dependency::CHECK, api_conflict::CHECK];
