//! The kinds of finding, and the checks that raise them.

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::{Context, Finding};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// An install, an upgrade or a running operator is broken.
    Error,
    /// It works now, but not as its owner would think.
    Warning,
    /// Waiting as designed, or advice.
    Info,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
        }
    }
}

/// A kind of finding. Its texts are what `explain CODE` prints and the manual's page of codes.
#[derive(Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Code {
    /// Permanent: scripts depend on it.
    #[serde(rename = "code")]
    pub name: &'static str,
    pub severity: Severity,
    /// The kind of object that it is reported on.
    pub on: &'static str,
    /// Whether Kubernetes or OLM keeps trying, so that the fault may pass with no change made.
    pub may_clear_by_itself: bool,
    pub title: &'static str,
    /// What is seen, and why OLM behaves so.
    pub meaning: &'static str,
    /// How to repair it, and what to avoid.
    pub remedy: &'static str,
}

impl Code {
    pub(super) fn serialize_name<S: Serializer>(code: &&Self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(code.name)
    }
}

pub struct Check {
    /// The codes that this check defines.
    pub codes: &'static [&'static Code],
    pub run: fn(&Context) -> Vec<Finding>,
}
