//! What planning ends with: steps, a refusal, or an error.

use serde::{Serialize, Serializer};

use crate::diagnosis::{Client, Command, RepairStep};
use crate::model::{Key, ObjectRef};

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Procedure {
    /// What was asked for, such as "Upgrade team-a/queue to 1.2.0".
    pub goal: String,
    pub verdict: PlanVerdict,
    #[serde(serialize_with = "fixes")]
    pub steps: Vec<RepairStep>,
    pub operators: Vec<OperatorOutcome>,
    /// The CSVs that the namespaces of the steps hold afterwards.
    pub csvs: Vec<Key>,
    /// What an uninstall leaves in place, and why.
    pub stays: Vec<String>,
    pub notes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<Refusal>,
    #[serde(skip)]
    pub client: Client,
    /// The arguments of this plugin that check the result.
    #[serde(skip)]
    pub last_check: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PlanVerdict {
    Planned,
    /// The goal holds already.
    Holds,
    Refused,
}

/// What becomes of one operator.
#[derive(Debug, Clone, Serialize)]
pub struct OperatorOutcome {
    pub object: ObjectRef,
    pub text: String,
}

#[derive(Debug, Clone, Serialize)]
pub struct Refusal {
    pub reason: Reason,
    pub summary: String,
    /// The nearest goals that can be reached, or else where to look.
    pub nearest: Vec<Alternative>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// No upgrade edge leads there.
    NoPath,
    /// A step fails in the rehearsal.
    Obstacle,
    /// The same InstallPlan would change an operator under Manual approval.
    PinnedNeighbour,
    /// Another operator needs what would go.
    InUse,
    /// Data would be deleted that no flag has named.
    NeedsFlag,
}

#[derive(Debug, Clone, Serialize)]
pub struct Alternative {
    pub description: String,
    pub command: Command,
}

/// Why there are no steps.
#[derive(Debug, Clone, thiserror::Error)]
pub enum PlanError {
    #[error("{}", .0.summary)]
    Refused(Refusal),
    /// The request names something that does not exist.
    #[error("{0}")]
    Invalid(String),
    /// Too little could be read for a rehearsal.
    #[error("{0}")]
    Unreadable(String),
}

impl PlanError {
    pub fn refused(reason: Reason, summary: impl Into<String>) -> Self {
        Self::Refused(Refusal { reason, summary: summary.into(), nearest: Vec::new() })
    }

    pub fn reason(&self) -> Option<Reason> {
        match self {
            Self::Refused(refusal) => Some(refusal.reason),
            Self::Invalid(_) | Self::Unreadable(_) => None,
        }
    }

    /// Adds to the nearest goals of a refusal.
    pub fn or_else(mut self, nearest: impl IntoIterator<Item = Alternative>) -> Self {
        if let Self::Refused(refusal) = &mut self {
            refusal.nearest.extend(nearest);
        }
        self
    }
}

fn fixes<S: Serializer>(steps: &[RepairStep], output: S) -> Result<S::Ok, S::Error> {
    output.collect_seq(steps.iter().map(|step| &step.fix))
}
