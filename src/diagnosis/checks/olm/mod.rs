//! OLM's own components, and namespaces that are being deleted.

mod cluster_operator;
pub mod controller;
mod namespace;
mod packageserver;
mod unobserved;
mod upgrading;

use crate::diagnosis::Check;

pub static CHECKS: &[Check] = &[
    upgrading::CHECK,
    controller::CHECK,
    unobserved::CHECK,
    packageserver::CHECK,
    cluster_operator::CHECK,
    namespace::CHECK,
];
