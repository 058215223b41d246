//! The filters of one extension, and OLM v1's order among a package's bundles.

use std::cmp::Reverse;

use serde_json::Value;

use crate::catalog::constraint::VersionConstraint;
use crate::catalog::version::Version;
use crate::catalog::{Bundle, Entry, Package};
use crate::model::{CatalogFilter, Gates, InstalledBundle};
use crate::resolver::upgrades::BundleVersion;

const LONGEST_RELEASE: usize = 20;

/// In the order in which they narrow the bundles.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FilterStage {
    Package,
    Channels,
    Version,
    /// The upgrade edges from the installed bundle.
    Edges,
}

/// The `spec.source.catalog` of an extension, parsed.
pub struct BundleFilter<'a> {
    channels: &'a [String],
    range: Option<VersionConstraint>,
    /// `false` under the policy SelfCertified.
    pub follows_edges: bool,
    gates: Gates,
}

/// A version and its release, which orders builds of one version. No release is the lowest.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct VersionRelease(Version, Option<semver::Prerelease>);

impl<'a> BundleFilter<'a> {
    /// The error says what is wrong with the filter.
    pub fn new(filter: &'a CatalogFilter, gates: Gates) -> Result<Self, String> {
        if let Some(mistake) = filter.selector.mistake() {
            return Err(format!("its selector is invalid: {mistake}"));
        }
        let range = (!filter.version.is_empty()).then(|| VersionConstraint::parse(&filter.version));
        let range = range.transpose().map_err(|error| format!("its version {error}"))?;
        Ok(Self { channels: &filter.channels, range, follows_edges: filter.follows_edges(), gates })
    }

    /// A bundle's entries in the channels that the extension follows.
    pub fn entries<'p>(&self, package: &'p Package, bundle: &str) -> Vec<&'p Entry> {
        (package.channels.values())
            .filter(|channel| self.channels.is_empty() || self.channels.contains(&channel.name))
            .filter_map(|channel| channel.entry(bundle))
            .collect()
    }

    /// The bundles that pass, best first, or the stage that left none.
    pub fn apply(&self, package: &Package) -> Result<Vec<BundleVersion>, FilterStage> {
        let ranked = |bundle: &Bundle| {
            let identity = BundleVersion::from(&as_installed(bundle, self.gates));
            (bundle.deprecation.is_some(), Reverse(VersionRelease::of(&identity)), identity)
        };
        let is_listed =
            |name: &str| self.channels.is_empty() || !self.entries(package, name).is_empty();
        let mut bundles: Vec<_> =
            package.bundles.values().filter(|b| is_listed(&b.name)).map(ranked).collect();
        if bundles.is_empty() {
            return Err(if package.bundles.is_empty() {
                FilterStage::Package
            } else {
                FilterStage::Channels
            });
        }
        if let Some(range) = &self.range {
            bundles
                .retain(|(_, rank, _)| rank.0.as_ref().is_some_and(|rank| range.allows(&rank.0)));
        }
        if bundles.is_empty() {
            return Err(FilterStage::Version);
        }
        bundles.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
        Ok(bundles.into_iter().map(|(_, _, identity)| identity).collect())
    }
}

impl VersionRelease {
    /// Without a release field, build metadata that has the form of a release is one.
    pub fn of(bundle: &BundleVersion) -> Option<Self> {
        let version = Version::parse(&bundle.version).ok()?;
        let read = |text: &str| match text.len() {
            0 => Some(None),
            1..=LONGEST_RELEASE => semver::Prerelease::new(text).ok().map(Some),
            _ => None,
        };
        let release = match &bundle.release {
            Some(release) => read(release)?,
            None => read(version.build()).flatten(),
        };
        Some(Self(version, release))
    }
}

/// What an extension's status would say once the bundle is installed.
pub(super) fn as_installed(bundle: &Bundle, gates: Gates) -> InstalledBundle {
    let identity = bundle.properties.iter().find(|property| property.kind == "olm.package");
    let release = identity.filter(|_| gates.release_field).and_then(|identity| {
        Some(serde_json::from_str::<Value>(&identity.value).ok()?["release"].as_str()?.to_owned())
    });
    InstalledBundle { name: bundle.name.clone(), version: bundle.version.clone(), release }
}
