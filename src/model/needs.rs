//! Costly data that is fetched only when a diagnosis asks for it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Key, Kind, ObjectRef, Unavailable};
use crate::catalog::{Bundle, Catalog};

/// One datum that was not part of the first read.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// Every object of a kind in a namespace, or in the cluster if the namespace is empty.
    List(Kind, String),
    Object(ObjectRef),
    Log(LogKey),
    /// A walk through the registry's answers, with a package to try. It also lists the packages.
    Probe(Key, Option<String>),
    /// Whether catalogd has a ClusterCatalog's content, without reading it.
    Ping(Key),
    PackageNames(Key),
    /// A catalog and a package.
    Outline(Key, String),
    Bundle(Key, BundleKey),
    /// All bundles of a catalog: the costliest call there is.
    Content(Key),
    /// Whether the user may do something.
    Access(Access),
    /// The metadata of all objects of a CRD: its name, and the version to read them at.
    CustomResources(String, String),
    ServerVersion,
}

pub type Needs = BTreeSet<Need>;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct LogKey {
    pub pod: Key,
    pub container: String,
    /// The run before the present one.
    pub previous: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct BundleKey {
    pub package: String,
    pub channel: String,
    /// `None` for the head of the channel.
    pub name: Option<String>,
}

impl BundleKey {
    pub fn find_in<'a>(&self, content: &'a Catalog) -> Option<&'a Bundle> {
        let package = content.packages.get(&self.package)?;
        let channel = package.channels.get(&self.channel)?;
        let entry =
            self.name.as_ref().map_or_else(|| channel.head(), |name| channel.entry(name))?;
        package.bundles.get(&entry.name)
    }
}

/// A request to the API server, as the `resourceAttributes` of a SelfSubjectAccessReview name it.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Access {
    pub verb: String,
    pub group: String,
    /// The plural, without its group.
    pub resource: String,
    pub subresource: String,
    /// Empty for a cluster-scoped object, or for all namespaces.
    pub namespace: String,
    /// Empty for all objects, and for `create`, which RBAC cannot limit by name.
    pub name: String,
}

impl Access {
    pub fn to(verb: &str, object: &ObjectRef) -> Self {
        let endpoint = object.kind.endpoint();
        Self {
            verb: verb.into(),
            group: endpoint.group.into(),
            resource: endpoint.plural.into(),
            subresource: String::new(),
            namespace: object.namespace.clone(),
            name: if verb == "create" { String::new() } else { object.name.clone() },
        }
    }

    pub fn of_any_name(&self) -> Self {
        Self { name: String::new(), ..self.clone() }
    }

    pub fn in_any_namespace(&self) -> Self {
        Self { namespace: String::new(), ..self.of_any_name() }
    }
}

/// A datum that was asked for: present, or unavailable with a reason. One that was not asked for
/// yet has no entry.
pub type Fetched<T> = Result<T, Unavailable>;
