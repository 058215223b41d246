//! What the user asked of a diagnosis.

use std::str::FromStr;

use super::code::Code;
use super::finding::Finding;
use super::fix::Client;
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

impl Tools {
    /// `oc` on OpenShift and `kubectl` elsewhere, unless only the other one is installed.
    pub fn client(&self, is_openshift: bool) -> Client {
        let use_oc = if self.has_oc == self.has_kubectl { is_openshift } else { self.has_oc };
        Client { program: if use_oc { "oc" } else { "kubectl" }, flags: self.flags[..].into() }
    }
}

/// `CODE`, `CODE=NAME` or `CODE=NAMESPACE/NAME`.
#[derive(Debug, Clone)]
pub struct Ignore {
    code: Code,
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
        Ok(Self { code: code.parse()?, object })
    }
}

impl Ignore {
    pub fn covers(&self, finding: &Finding) -> bool {
        let names = |wanted: &String| {
            *wanted == finding.object.name || *wanted == finding.object.key().to_string()
        };
        self.code == finding.code && self.object.as_ref().is_none_or(names)
    }
}
