//! The Jobs that unpack bundles, in the catalog's namespace.

mod failed;
pub mod jobs;
mod recreated;

use crate::diagnosis::Check;

pub static CHECKS: &[Check] = &[failed::CHECK, recreated::CHECK];
