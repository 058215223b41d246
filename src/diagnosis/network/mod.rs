//! What lies between a client and its server: Services, NetworkPolicies and proxies.

pub mod certificate;
mod fault;
mod policy;
mod proxy;
mod registry;
mod service;

pub use fault::NetworkFault;
pub use policy::{allow_egress, denied_egress};
pub use registry::{faults_on_path, policies_on};
pub use service::{ServiceState, service_state};
