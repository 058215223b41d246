//! A copy of a snapshot with actions applied, after OLM has reacted to them.
//!
//! `api_server` applies one action, and the controllers then run until nothing changes. They look
//! only at what the action reaches, and a fault stays unless the action bears on its cause. The
//! function names in the comments are those of operator-lifecycle-manager.

mod api_server;
mod apply;
mod approval;
mod bundle;
mod catalog;
mod crd;
mod csv;
mod deployment;
mod extension;
mod failure;
mod garbage;
mod group;
mod outcome;
mod patch;
mod plan;
mod plan_error;
mod platform;
mod pod;
mod queue;
mod requirements;
mod resolution;
mod simulator;
mod subscription;
mod unpack;
mod wait;

use std::collections::BTreeSet;

pub use apply::simulate_apply;
pub use approval::resolve_again;
pub use outcome::{Assumption, ClusterChange, Rejection, Reverted, Unknown};

use crate::model::{Action, Kind, Patch, Reader, Snapshot, Target};
use simulator::Simulator;

#[derive(Debug, Clone, Default)]
pub struct Simulation {
    /// After OLM has settled.
    pub snapshot: Snapshot,
    /// Where anything changed or was resolved again.
    pub namespaces: BTreeSet<String>,
    /// Where the outcome comes only with OLM's next resync, unless a Subscription there is changed.
    pub awaiting_resync: BTreeSet<String>,
    /// Why an action fails. Those after it were not applied.
    pub refused: Option<Rejection>,
    pub reverted: Vec<Reverted>,
    /// With any of these, the snapshot shows the outcome that is hoped for.
    pub unknowns: Vec<Unknown>,
    pub assumptions: Vec<Assumption>,
    /// In order.
    pub changes: Vec<ClusterChange>,
}

/// Applies the actions in order, and lets OLM settle after each. Needs are raised on `reader`.
pub fn simulate(reader: &Reader, actions: &[Action]) -> Simulation {
    let mut simulator = Simulator::new(reader);
    for (index, action) in actions.iter().enumerate() {
        if let Err(rejection) = simulator.apply(action) {
            simulator.result.refused = Some(rejection);
            break;
        }
        // Resolving after each of a namespace's Subscriptions would cost the square of their number.
        if !(is_status_patch(action) && actions.get(index + 1).is_some_and(is_status_patch)) {
            simulator.settle();
        }
    }
    simulator.result
}

fn is_status_patch(action: &Action) -> bool {
    matches!(action, Action::Patch { target: Target::Object(object), patch: Patch::Status(_) }
        if object.kind == Kind::Subscription)
}
