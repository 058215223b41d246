//! The result of a diagnosis. Its JSON form is a promise to scripts.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::code::Severity;
use super::expectations::UnusedEntry;
use super::finding::Finding;
use super::fix::{Client, Fix};
use super::verdict::Verdict;
use crate::model::{Action, ObjectRef, Origin, Precondition, Skipped};

/// What `kubectl olm doctor` found.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub schema_version: u32,
    pub verdict: Verdict,
    /// The server's time, or the time at which the dump was taken.
    pub observed_at: Timestamp,
    pub source: Origin,
    /// The one namespace in scope; absent for the whole cluster.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// Worst first.
    pub findings: Vec<Finding>,
    /// The first fixes of all findings, merged, in order, and rehearsed together.
    pub repair: Vec<RepairStep>,
    /// The findings that `--ignore` or `--expect` took out. They count for nothing.
    pub ignored: Vec<Finding>,
    /// The entries of `--expect` and `--ignore` that have expired or match nothing.
    pub unused: Vec<UnusedEntry>,
    /// What could not be checked.
    pub skipped: Vec<Skipped>,
    /// Every Subscription and ClusterExtension in scope.
    pub operators: Vec<OperatorSummary>,
    /// How many catalogs were checked.
    pub catalogs_checked: usize,
    /// What the commands of the fixes are run with.
    #[serde(skip)]
    pub client: Client,
}

/// One step of the order in which to act.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct RepairStep {
    /// The findings that it heals, by their index. Empty if its fault shows only after earlier steps.
    pub findings: Vec<usize>,
    #[serde(flatten)]
    pub fix: Fix,
    /// An object that the steps leave alone, by which a script recognises the cluster.
    #[serde(skip)]
    pub cluster: Option<Precondition>,
    /// What a script checks before it starts.
    #[serde(skip)]
    pub preconditions: Vec<Precondition>,
    /// The waits that show that it has taken effect.
    #[serde(skip)]
    pub awaits: Vec<Action>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct OperatorSummary {
    /// A Subscription, or in OLM v1 a ClusterExtension.
    pub subscription: ObjectRef,
    pub package: String,
    /// The CSV that is installed, if one is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub csv: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    pub state: OperatorState,
    /// With `--contexts`, its cluster.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OperatorState {
    /// Its CSV has Succeeded and is current or pinned by Manual approval, and no error affects it.
    Ready,
    /// An error affects it.
    Affected,
    /// No error affects it, but it is not ready either.
    Pending,
}

impl Report {
    pub const SCHEMA_VERSION: u32 = 1;

    pub fn has(&self, at_least: Severity) -> bool {
        self.findings.iter().any(|finding| finding.severity <= at_least)
    }

    pub fn count(&self, state: OperatorState) -> usize {
        self.operators.iter().filter(|operator| operator.state == state).count()
    }

    /// Whether there is an operator in scope, and every one is ready.
    pub fn all_ready(&self) -> bool {
        !self.operators.is_empty() && self.count(OperatorState::Ready) == self.operators.len()
    }
}
