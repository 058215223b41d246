//! An object that a user is about to apply.

use std::collections::BTreeMap;

use super::{AnyObject, Kind, ObjectRef};
use crate::catalog::Location;

#[derive(Debug, Clone)]
pub struct Manifest {
    pub reference: ObjectRef,
    pub location: Location,
    /// The line of each field of its `spec`, by dotted path.
    pub field_lines: BTreeMap<String, u32>,
    /// `None` if it has mistakes, since the API server would refuse it.
    pub object: Option<AnyObject>,
    pub mistakes: Vec<Mistake>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mistake {
    pub location: Location,
    pub what: String,
    pub remedy: String,
}

impl Manifest {
    /// The namespace that it is in, that it is, or that it installs into.
    pub fn home(&self) -> &str {
        match &self.object {
            Some(AnyObject::ClusterExtension(extension)) => &extension.spec.namespace,
            _ if self.reference.kind == Kind::Namespace => &self.reference.name,
            _ => &self.reference.namespace,
        }
    }

    /// Where a field of the `spec` is written, or else the object.
    pub fn location_of(&self, field: &str) -> Location {
        let line = self.field_lines.get(field).copied().unwrap_or(self.location.line);
        self.location.at(line)
    }
}
