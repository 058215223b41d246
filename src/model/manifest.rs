//! An object that a user is about to apply.

use std::collections::BTreeMap;
use std::fmt;

use super::{AnyObject, Kind, ObjectRef};

#[derive(Debug, Clone)]
pub struct Manifest {
    pub reference: ObjectRef,
    pub place: Place,
    /// The line of each field of its `spec`, by dotted path.
    pub field_lines: BTreeMap<String, usize>,
    /// `None` if it has mistakes, since the API server would refuse it.
    pub object: Option<AnyObject>,
    pub mistakes: Vec<Mistake>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    pub file: String,
    pub line: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mistake {
    pub place: Place,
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
    pub fn place_of(&self, field: &str) -> Place {
        let line = self.field_lines.get(field).copied().unwrap_or(self.place.line);
        Place { file: self.place.file.clone(), line }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
