//! The parts of a catalog that are used. Manifests, icons and descriptions are not kept.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::version::Version;

/// Every package of one catalog.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Catalog {
    pub packages: BTreeMap<String, Package>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Package {
    pub name: String,
    pub default_channel: String,
    pub deprecation: Option<String>,
    pub channels: BTreeMap<String, Channel>,
    pub bundles: BTreeMap<String, Bundle>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Channel {
    pub name: String,
    pub deprecation: Option<String>,
    /// Sorted by name, because a registry does not keep the order of the file.
    pub entries: Vec<Entry>,
}

/// A bundle's place in one channel. The same bundle may have other edges in another channel.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    pub replaces: Option<String>,
    pub skips: Vec<String>,
    pub skip_range: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bundle {
    /// The name of its ClusterServiceVersion.
    pub name: String,
    /// As written; it need not be a valid version.
    pub version: String,
    /// Empty for a bundle that is served inline.
    pub image: String,
    /// In the order written, less `olm.bundle.object` and `olm.csv.metadata`.
    pub properties: Vec<Property>,
    /// `None` when not known: a registry's bundle list leaves install modes out.
    pub install_modes: Option<BTreeSet<InstallMode>>,
    /// Whether it is known to serve an aggregated API. Only a file-based catalog tells.
    pub has_api_services: bool,
    /// Empty if it has none, or if that is not known.
    pub min_kube_version: String,
    pub deprecation: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Property {
    pub kind: String,
    /// JSON text, as a registry sends it.
    pub value: String,
}

/// Which namespaces an operator can watch.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum InstallMode {
    OwnNamespace,
    SingleNamespace,
    MultiNamespace,
    AllNamespaces,
}

impl InstallMode {
    pub fn parse(name: &str) -> Option<Self> {
        match name {
            "OwnNamespace" => Some(Self::OwnNamespace),
            "SingleNamespace" => Some(Self::SingleNamespace),
            "MultiNamespace" => Some(Self::MultiNamespace),
            "AllNamespaces" => Some(Self::AllNamespaces),
            _ => None,
        }
    }
}

impl fmt::Display for InstallMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// What a registry tells of a package without streaming its bundles.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Outline {
    pub name: String,
    pub default_channel: String,
    pub deprecation: Option<String>,
    pub channels: BTreeMap<String, ChannelOutline>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ChannelOutline {
    /// `None` when the channel has no single head.
    pub head: Option<String>,
    pub deprecation: Option<String>,
}

impl Package {
    /// A bundle's version as written. Empty if there is no such bundle.
    pub fn version_text(&self, bundle: &str) -> &str {
        self.bundles.get(bundle).map_or("", |bundle| &bundle.version)
    }

    pub fn version_of(&self, bundle: &str) -> Option<Version> {
        Version::parse_tolerant(&self.bundles.get(bundle)?.version).ok()
    }

    pub fn outline(&self) -> Outline {
        let outline_of = |channel: &Channel| ChannelOutline {
            head: channel.head().map(|entry| entry.name.clone()),
            deprecation: channel.deprecation.clone(),
        };
        Outline {
            name: self.name.clone(),
            default_channel: self.default_channel.clone(),
            deprecation: self.deprecation.clone(),
            channels: (self.channels.iter())
                .map(|(name, channel)| (name.clone(), outline_of(channel)))
                .collect(),
        }
    }
}

impl Channel {
    pub fn entry(&self, name: &str) -> Option<&Entry> {
        let index = self.entries.binary_search_by(|entry| entry.name.as_str().cmp(name));
        self.entries.get(index.ok()?)
    }

    /// The entries that no entry replaces or skips. A `skipRange` plays no part.
    pub fn heads(&self) -> Vec<&Entry> {
        let superseded: BTreeSet<&String> = (self.entries.iter())
            .flat_map(|entry| entry.replaces.iter().chain(&entry.skips))
            .collect();
        (self.entries.iter()).filter(|entry| !superseded.contains(&entry.name)).collect()
    }

    pub fn head(&self) -> Option<&Entry> {
        match self.heads()[..] {
            [head] => Some(head),
            _ => None,
        }
    }
}
