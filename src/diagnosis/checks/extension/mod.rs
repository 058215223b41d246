//! OLM v1: ClusterCatalogs, then each ClusterExtension from its spec to its pods.

mod bundle;
mod catalog;
mod deprecated;
mod dispatch;
mod fault;
mod install;
mod no_bundle;
mod no_path;
mod pods;
mod progress;
mod spec;
mod state;
mod tie;

pub use catalog::CHECK as CATALOG_CHECK;
pub use state::ExtensionState;

use crate::diagnosis::Check;

pub static CHECKS: &[Check] = &[catalog::CHECK, dispatch::CHECK, pods::CHECK, deprecated::CHECK];
