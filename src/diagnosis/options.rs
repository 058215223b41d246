//! What the user asked of a diagnosis.

use std::str::FromStr;

use super::{Code, Finding, checks};
use crate::model::ObjectRef;

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The one namespace in scope, or `None` for all.
    pub namespace: Option<String>,
    /// The objects that the report is narrowed to.
    pub focus: Option<Vec<ObjectRef>>,
    pub ignore: Vec<Ignore>,
    pub tools: Tools,
}

/// What the commands of fixes will be run with.
#[derive(Debug, Clone, Default)]
pub struct Tools {
    pub has_kubectl: bool,
    pub has_oc: bool,
    /// The user's connection flags, which each command repeats.
    pub flags: Vec<String>,
}

/// `CODE`, `CODE=NAME` or `CODE=NAMESPACE/NAME`.
#[derive(Debug, Clone)]
pub struct Ignore {
    code: &'static Code,
    object: Option<String>,
}

impl FromStr for Ignore {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (code, object) = match text.split_once('=') {
            Some((_, "")) => return Err("expected NAMESPACE/NAME after the =".into()),
            Some((code, object)) => (code, Some(object.trim_start_matches('/').into())),
            None => (text, None),
        };
        Ok(Self { code: checks::code(code)?, object })
    }
}

impl Ignore {
    pub(super) fn covers(&self, finding: &Finding) -> bool {
        let names = |wanted: &String| {
            *wanted == finding.object.name || *wanted == finding.object.key().to_string()
        };
        self.code.name == finding.code.name && self.object.as_ref().is_none_or(names)
    }
}
