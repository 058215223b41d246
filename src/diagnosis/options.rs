//! What the user asked of a diagnosis.

use super::expectations::{ExpectedOperator, ExpectedVersion, Ignore};
use super::fix::Client;
use crate::model::ObjectRef;

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The one namespace in scope, or `None` for all.
    pub namespace: Option<String>,
    /// The objects that the report is narrowed to.
    pub focus: Option<Vec<ObjectRef>>,
    pub ignore: Vec<Ignore>,
    /// Of several that match an operator, the last applies.
    pub expected: Vec<ExpectedOperator>,
    /// The version that the operator in focus should be on. It outranks `expected`.
    pub version: Option<ExpectedVersion>,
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
