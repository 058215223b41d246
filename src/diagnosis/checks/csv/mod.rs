//! ClusterServiceVersions and the operators' own pods.

mod blocked;
mod cluster_upgrade;
pub mod deleting;
mod deployment;
mod flapping;
mod not_upgradeable;
mod ownership;
pub mod pods;
mod requirements;
mod stalled;

use crate::diagnosis::Check;

pub static CHECKS: &[Check] = &[
    deleting::CHECK,
    not_upgradeable::CHECK,
    requirements::CHECK,
    ownership::CHECK,
    deployment::CHECK,
    pods::CHECK,
    flapping::CHECK,
    cluster_upgrade::CHECK,
    stalled::CHECK,
];
