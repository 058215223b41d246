//! InstallPlans: their creation, their approval and their steps.

pub mod approval;
mod crd;
mod creation;
mod failed;
mod forbidden;
mod missing_api;
mod stale;
mod stalled;
pub mod stopped;
pub mod sync;

use crate::diagnosis::Check;

pub static CHECKS: &[Check] = &[
    creation::CHECK,
    crd::CHECK,
    missing_api::CHECK,
    forbidden::CHECK,
    failed::CHECK,
    stale::CHECK,
    approval::CHECK,
    stalled::CHECK,
];
