//! OLM's own parts, and namespaces that are going away.

mod cluster_operator;
pub mod controller;
mod namespace;
mod packageserver;
mod upgrading;

use crate::diagnosis::Check;

pub static CHECKS: &[Check] = &[
    upgrading::CHECK,
    controller::CHECK,
    packageserver::CHECK,
    cluster_operator::CHECK,
    namespace::CHECK,
];
