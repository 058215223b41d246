//! Why a pod does not run. Catalogs, unpack Jobs, operators and OLM itself share this analysis.

mod advice;
mod crash;
mod inspect;
mod problem;
mod pull;
mod startup;

pub use inspect::{pods_of, unavailable_since};
pub use problem::{PodCause, PodCodes, PodProblem, ProbeKind, PullFailure, UnusedMirror};
