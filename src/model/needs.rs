//! Costly data that is fetched only when a diagnosis asks for it.

use std::collections::BTreeSet;

use super::{Key, Kind, ObjectRef};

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

/// A datum that was asked for: present, or unavailable with a reason. One that was not asked for
/// yet has no entry.
pub type Fetched<T> = Result<T, String>;
