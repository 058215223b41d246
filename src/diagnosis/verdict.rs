//! The one word that sums up a report.

use schemars::JsonSchema;
use serde::Serialize;

/// In order of precedence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// There is an error.
    Broken,
    /// The Subscriptions, plans, CSVs or ClusterExtensions of the scope could not be read.
    Unknown,
    /// Something waits for a person or for an operator's consent.
    Waiting,
    /// Something is under way and within its normal time.
    Progressing,
    Healthy,
}
