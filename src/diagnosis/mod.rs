//! Finds causes. Everything here is a pure function of a snapshot.

mod check;
pub mod checks;
mod code;
mod context;
mod controller_log;
mod engine;
mod expectations;
mod finding;
mod fix;
mod fold;
mod known;
mod memo;
pub mod network;
mod operator;
mod options;
mod paste;
pub mod pod;
pub mod readable;
mod remedies;
mod report;
mod resolution_failure;
mod since;
mod sync_error;
mod verdict;

pub use check::Check;
pub use code::{Code, Explanation, Severity};
pub use context::Context;
pub use engine::{diagnose, diagnose_with};
pub use expectations::{
    Expectations, ExpectedOperator, ExpectedVersion, Ignore, UnusedEntry, WhyUnused,
};
pub use finding::{Confidence, Evidence, Finding, Subject};
pub use fix::{Client, Command, Effect, EffectKind, Fix, Rehearsal, Risk};
pub use operator::Operator;
pub use options::{Options, Tools};
pub use report::{OperatorState, OperatorSummary, RepairStep, Report};
pub use resolution_failure::ResolutionFailure;
pub use verdict::Verdict;
