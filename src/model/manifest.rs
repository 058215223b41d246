//! An object that a user is about to apply.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::{AnyObject, ClusterExtension, Key, Kind, ObjectRef, Skipped, Subscription};
use crate::catalog::Location;

/// All that the files of `validate -f` hold.
#[derive(Debug, Clone, Default)]
pub struct ManifestFiles {
    pub manifests: Vec<Manifest>,
    /// Mistakes between the objects of a file, each with an object of that file.
    pub mistakes: Vec<(ObjectRef, Mistake)>,
    /// The files that have to be rendered before they can be judged.
    pub unrendered: Vec<Skipped>,
    pub service_accounts: BTreeSet<Key>,
    /// The ServiceAccounts that a RoleBinding or a ClusterRoleBinding names.
    pub bound_accounts: BTreeSet<Key>,
}

#[derive(Debug, Clone)]
pub struct Manifest {
    pub reference: ObjectRef,
    pub location: Location,
    /// The line of each field of its `spec`, by dotted path.
    pub field_lines: BTreeMap<String, u32>,
    /// `None` if the API server would refuse it, or if it is `unknown`.
    pub object: Option<AnyObject>,
    pub mistakes: Vec<Mistake>,
    /// Why the file does not show the object as it will be applied.
    pub unknown: Option<String>,
    pub creation: Creation,
    /// Neither the file nor the user named its namespace.
    pub is_namespace_assumed: bool,
    /// The outermost Policy, Template or SyncSet that holds it, by kind and name.
    pub wrapper: Option<String>,
    /// The alternative that it belongs to, such as `overlays/prod`. Empty if it belongs to all.
    pub overlay: PathBuf,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Creation {
    #[default]
    Applied,
    /// The Subscription of an OperatorPolicy, which approves the first plan itself.
    Approved,
    /// A Namespace or an OperatorGroup that a controller creates only where there is none.
    IfAbsent,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mistake {
    pub location: Location,
    pub what: String,
    pub remedy: String,
}

impl Manifest {
    /// One whose object is yet to be read.
    pub fn new(reference: ObjectRef, location: Location) -> Self {
        Self {
            reference,
            location,
            field_lines: BTreeMap::new(),
            object: None,
            mistakes: Vec::new(),
            unknown: None,
            creation: Creation::Applied,
            is_namespace_assumed: false,
            wrapper: None,
            overlay: PathBuf::new(),
        }
    }

    pub fn subscription(&self) -> Option<&Subscription> {
        match &self.object {
            Some(AnyObject::Subscription(subscription)) => Some(subscription),
            _ => None,
        }
    }

    pub fn extension(&self) -> Option<&ClusterExtension> {
        match &self.object {
            Some(AnyObject::ClusterExtension(extension)) => Some(extension),
            _ => None,
        }
    }

    pub fn is_catalog(&self) -> bool {
        matches!(self.reference.kind, Kind::CatalogSource | Kind::ClusterCatalog)
    }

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
