//! The filters of one extension, and OLM v1's order among a package's bundles.

use std::cmp::Reverse;

use serde_json::Value;

use crate::catalog::constraint::Constraint;
use crate::catalog::version::Version;
use crate::catalog::{Bundle, Entry, Package};
use crate::model::{CatalogFilter, Gates, InstalledBundle};

const LONGEST_RELEASE: usize = 20;

/// In the order in which they narrow the bundles.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Filter {
    Package,
    Channels,
    Version,
    /// The upgrade edges from the installed bundle.
    Edges,
}

pub struct Wish<'a> {
    channels: &'a [String],
    range: Option<Constraint>,
    /// The bundle from which an edge must lead.
    start: Option<&'a InstalledBundle>,
    gates: Gates,
}

/// A version and its release, which orders builds of one version. No release is the lowest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank(Version, Option<semver::Prerelease>);

impl<'a> Wish<'a> {
    /// The error says what is wrong with the filter.
    pub fn new(
        filter: &'a CatalogFilter,
        installed: Option<&'a InstalledBundle>,
        gates: Gates,
    ) -> Result<Self, String> {
        if let Some(mistake) = filter.selector.mistake() {
            return Err(format!("its selector is invalid: {mistake}"));
        }
        let range = (!filter.version.is_empty()).then(|| Constraint::parse(&filter.version));
        let range = range.transpose().map_err(|error| format!("its version {error}"))?;
        let start = installed.filter(|_| filter.follows_edges());
        Ok(Self { channels: &filter.channels, range, start, gates })
    }

    /// The bundles that pass, best first, or the filter that left none.
    pub fn candidates<'p>(&self, package: &'p Package) -> Result<Vec<&'p Bundle>, Filter> {
        let channels = (package.channels.values())
            .filter(|channel| self.channels.is_empty() || self.channels.contains(&channel.name));
        let entries = |bundle: &Bundle| -> Vec<&Entry> {
            channels.clone().filter_map(|channel| channel.entry(&bundle.name)).collect()
        };
        let rank = |bundle| Rank::of(&as_installed(bundle, self.gates));
        let mut bundles: Vec<_> = package.bundles.values().map(|b| (b, rank(b))).collect();
        let mut narrow = |filter, passes: &dyn Fn(&Bundle, Option<&Rank>) -> bool| {
            bundles.retain(|(bundle, rank)| passes(bundle, rank.as_ref()));
            if bundles.is_empty() { Err(filter) } else { Ok(()) }
        };
        narrow(Filter::Package, &|_, _| true)?;
        narrow(Filter::Channels, &|b, _| self.channels.is_empty() || !entries(b).is_empty())?;
        if let Some(range) = &self.range {
            narrow(Filter::Version, &|_, rank| rank.is_some_and(|rank| range.allows(&rank.0)))?;
        }
        if let Some(start) = self.start {
            let own = Rank::of(start);
            narrow(Filter::Edges, &|bundle, rank| {
                (rank.is_some() && rank == own.as_ref())
                    || entries(bundle).iter().any(|e| e.upgrades_from(&start.name, &start.version))
            })?;
        }
        bundles.sort_by(|(a, x), (b, y)| {
            (a.deprecation.is_some(), Reverse(x)).cmp(&(b.deprecation.is_some(), Reverse(y)))
        });
        Ok(bundles.into_iter().map(|(bundle, _)| bundle).collect())
    }

    pub fn best<'p>(&self, package: &'p Package) -> Result<&'p Bundle, Filter> {
        self.candidates(package)?.first().copied().ok_or(Filter::Package)
    }
}

impl Rank {
    /// Without a release field, build metadata that has the form of a release is one.
    fn of(bundle: &InstalledBundle) -> Option<Self> {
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
