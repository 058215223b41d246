//! The `status.phase` of CSVs, InstallPlans, pods and namespaces.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// No controller has written a status yet.
    #[default]
    #[serde(rename = "")]
    None,
    Pending,
    Planning,
    RequiresApproval,
    InstallReady,
    Installing,
    Running,
    Active,
    Succeeded,
    Complete,
    Failed,
    Replacing,
    Deleting,
    Terminating,
    #[serde(untagged)]
    Other(String),
}

impl Phase {
    /// Completes "it is …".
    pub fn described(&self) -> String {
        match self {
            Self::None => "without a status".into(),
            phase => phase.to_string(),
        }
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => Ok(()),
            Self::Other(name) => f.write_str(name),
            known => fmt::Debug::fmt(known, f),
        }
    }
}
