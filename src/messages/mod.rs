//! Turns the messages of OLM, Kubernetes and container runtimes into enums.
//!
//! There is one file for each program that writes messages, and in it one [`wordings!`] table for
//! each question that its messages answer. A comment that starts with `Not met:` names a message
//! of that program which has no row, and says why a user does not meet it.

pub mod admission;
pub mod aggregator;
pub mod api_server;
pub mod catalog_operator;
pub mod catalogd;
pub mod cluster_operator;
pub mod container_log;
pub mod go;
pub mod grpc;
pub mod job_controller;
pub mod kubelet;
pub mod namespace_controller;
pub mod olm_operator;
pub mod operator_controller;
pub mod opm;
pub mod registry_reconciler;
pub mod resolution;
pub mod resolver;
pub mod runtime;
pub mod sync_log;
mod table;
pub mod unpacker;

pub(crate) use table::wordings;
pub use table::{Message, Parsed, Wording, Wordings};

/// The releases of a wording that is not known to have changed.
const ALL: &str = "all";
