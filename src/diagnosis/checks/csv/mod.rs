//! ClusterServiceVersions and the operators' own pods.

mod blocked;
mod cluster_upgrade;
mod deployment;
mod not_upgradeable;
mod pods;
mod requirements;

use blocked::{blocks_csv as stuck, each_csv as each};

use crate::diagnosis::Check;

pub static CHECKS: &[Check] = &[
    not_upgradeable::CHECK,
    requirements::CHECK,
    deployment::CHECK,
    pods::CHECK,
    cluster_upgrade::CHECK,
];
