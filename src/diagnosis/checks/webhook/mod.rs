//! Admission webhooks, conversion webhooks and aggregated APIs that do not answer.

pub mod call;
mod failing;
mod leftover;
mod removal;

pub use failing::CATALOG_CHECK;

use crate::diagnosis::Check;

pub static CHECKS: &[Check] = &[failing::CHECK, CATALOG_CHECK, leftover::CHECK];
