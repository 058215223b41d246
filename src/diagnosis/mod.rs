//! Finds causes. Everything here is a pure function of a snapshot.

pub mod checks;
mod code;
mod context;
mod engine;
mod finding;
mod fix;
pub mod forecast;
pub mod messages;
mod network;
mod options;
mod pod;
mod readable;
mod remedies;
mod report;
mod shell;
pub mod views;

pub use code::{Check, Code, Severity};
pub use context::Context;
pub use engine::diagnose;
pub use finding::{Confidence, Evidence, Finding, Subject};
pub use fix::{Fix, Risk};
pub use options::{Ignore, Options, Tools};
pub use report::{OperatorState, OperatorSummary, Report, Verdict};
pub use shell::{Command, Shell};
