//! The rehearsed steps that reach a goal: to install, upgrade, switch or remove an operator.
//!
//! A procedure is a list of actions that [`super::Sequence`] rehearses like a repair. What OLM does
//! between them is read off the simulation.

mod approval;
mod dependents;
mod extension;
mod hop;
mod install;
mod leftovers;
mod operands;
mod planner;
mod reinstall;
mod result;
mod switch;
mod uninstall;
mod upgrade;
mod versions;

pub use install::{Installation, already_installed, install};
pub use leftovers::{Leftover, Leftovers, leftovers};
pub use operands::Deletions;
pub use planner::{Planner, plan};
pub use result::{
    Alternative, OperatorOutcome, PlanError, PlanVerdict, Procedure, Reason, Refusal,
};
pub use switch::{Destination, switch, switch_all};
pub use uninstall::{uninstall, uninstall_removed};
pub use upgrade::upgrade;
pub use versions::{bundle_named, channel_of};
