//! The path from an installed CSV through each channel of its package.

use serde::Serialize;

use super::UpgradeGraph;
use crate::catalog::version::Version;
use crate::catalog::{Bundle, Channel, Package};
use crate::model::{Csv, InstalledBundle, Object, Subscription};

/// A bundle, in a catalog or installed.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct BundleVersion {
    /// The name of the bundle, which is that of its CSV.
    pub csv: String,
    pub version: String,
    /// OLM v1 orders builds of one version by it.
    #[serde(skip)]
    pub release: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct UpgradePath {
    pub channel: String,
    pub head: BundleVersion,
    pub hops: Vec<BundleVersion>,
    /// The head is installed, or the hops end there.
    #[serde(skip)]
    pub arrives: bool,
}

impl BundleVersion {
    pub fn new(name: &str, version: &str) -> Self {
        Self { csv: name.to_owned(), version: version.to_owned(), release: None }
    }

    pub fn installed(csv: &Csv) -> Self {
        Self::new(csv.name(), &csv.spec.version)
    }

    /// Whether `other` is a later version.
    pub fn is_before(&self, other: &Self) -> bool {
        let version = |bundle: &Self| Version::parse_tolerant(&bundle.version).ok();
        version(self).zip(version(other)).is_some_and(|(this, other)| this < other)
    }
}

impl From<&Bundle> for BundleVersion {
    fn from(bundle: &Bundle) -> Self {
        Self::new(&bundle.name, &bundle.version)
    }
}

impl From<&InstalledBundle> for BundleVersion {
    fn from(bundle: &InstalledBundle) -> Self {
        Self { release: bundle.release.clone(), ..Self::new(&bundle.name, &bundle.version) }
    }
}

impl UpgradePath {
    /// `None` if OLM v0 cannot order the channel, or if it is empty.
    pub fn of(package: &Package, channel: &Channel, installed: &BundleVersion) -> Option<Self> {
        let graph = UpgradeGraph::v0(package, channel).ok()?;
        let (head, hops) = (graph.head()?.clone(), graph.path(installed));
        let arrives = hops.last().unwrap_or(installed).csv == head.csv;
        Some(Self { channel: channel.name.clone(), head, hops, arrives })
    }

    /// One for each channel that can be ordered: the Subscription's own, the default, the rest.
    pub fn all(
        package: &Package,
        subscription: &Subscription,
        installed: &BundleVersion,
    ) -> Vec<Self> {
        let mut channels = package.channels_for("");
        channels.sort_by_key(|channel| channel.name != subscription.spec.channel);
        channels.into_iter().filter_map(|channel| Self::of(package, channel, installed)).collect()
    }

    /// A Subscription that names no channel takes the first that has an upgrade for it.
    pub fn taken<'p>(paths: &'p [Self], subscription: &Subscription) -> Option<&'p Self> {
        let named = &subscription.spec.channel;
        let open = paths.iter().filter(|path| named.is_empty() || path.channel == *named);
        open.min_by_key(|path| path.hops.is_empty())
    }

    pub(super) fn head(
        package: &Package,
        subscription: &Subscription,
        paths: &[Self],
    ) -> Option<BundleVersion> {
        Self::taken(paths, subscription).map(|path| path.head.clone()).or_else(|| {
            let head = package.channels_for(&subscription.spec.channel).first()?.head()?;
            Some(BundleVersion::new(&head.name, package.version_text(&head.name)))
        })
    }

    pub(super) fn newer(
        paths: &[Self],
        subscription: &Subscription,
        head: Option<&BundleVersion>,
    ) -> Vec<Self> {
        let is_newer = |path: &&Self| {
            path.arrives
                && !path.hops.is_empty()
                && path.channel != subscription.spec.channel
                && head.is_none_or(|head| head.is_before(&path.head))
        };
        paths.iter().filter(is_newer).cloned().collect()
    }
}
