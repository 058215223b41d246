//! Which operators keep OpenShift from upgrading, through `olm.maxOpenShiftVersion`.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use super::{BundleVersion, UpgradeGraph, UpgradePath};
use crate::catalog::requirement::Provider;
use crate::catalog::version::Version;
use crate::catalog::{Package, Property};
use crate::model::Csv;

/// A minor release of OpenShift.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct OpenShiftVersion {
    major: u64,
    minor: u64,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct OpenShiftBlocker {
    pub why: String,
    /// The oldest later version that does not block, in a channel that leads to such a one.
    pub first_compatible: Option<BundleVersion>,
    pub channel: Option<String>,
    /// The first such version that OLM stops at there. It may jump over `first_compatible`.
    pub reached_at: Option<BundleVersion>,
}

impl OpenShiftVersion {
    /// The limit that the properties set. OLM takes an invalid one as blocking every upgrade.
    pub fn limit(properties: &[Property]) -> Result<Option<Self>, String> {
        let mut limits = properties.iter().filter(|p| p.kind == "olm.maxOpenShiftVersion");
        let Some(limit) = limits.next() else { return Ok(None) };
        if limits.next().is_some() {
            return Err("it is given more than once".to_owned());
        }
        let version = Version::parse_tolerant(limit.value.trim_matches('"')).ok();
        let release = version.filter(|v| *v == Version::new(v.major(), v.minor(), 0));
        let release = release.ok_or_else(|| format!("{} is not MAJOR.MINOR", limit.value))?;
        Ok(Some(Self { major: release.major(), minor: release.minor() }))
    }

    /// Why a bundle with these properties keeps a cluster from this release, if it does.
    pub fn objection(self, properties: &[Property]) -> Option<String> {
        match Self::limit(properties) {
            Ok(limit) => limit
                .filter(|limit| limit.normalised() < self.normalised())
                .map(|limit| format!("its olm.maxOpenShiftVersion is {limit}")),
            Err(why) => Some(format!("its olm.maxOpenShiftVersion is invalid: {why}")),
        }
    }

    pub fn previous(self) -> Option<Self> {
        let Self { major, minor } =
            if (self.major, self.minor) == (5, 0) { Self::from((4, 23)) } else { self };
        Some(Self { major, minor: minor.checked_sub(1)? })
    }

    /// This release and each one up to a later one, since no upgrade skips a minor release.
    pub fn way_to(self, target: Self) -> Option<Vec<Self>> {
        const MOST: usize = 32;
        let mut way: Vec<Self> =
            std::iter::successors(Some(target), |one| one.previous()).take(MOST).collect();
        let length = way
            .iter()
            .position(|one| one.normalised() == self.normalised())
            .filter(|at| *at > 0)?;
        way.truncate(length);
        way.push(self);
        way.reverse();
        Some(way)
    }

    /// OLM counts 4.23 as 5.0.
    fn normalised(self) -> Self {
        if (self.major, self.minor) == (4, 23) { Self { major: 5, minor: 0 } } else { self }
    }

    pub(super) fn blocker(
        self,
        csv: &Csv,
        package: Option<&Package>,
        paths: &[UpgradePath],
    ) -> Option<OpenShiftBlocker> {
        let why = self.objection(&csv.properties()?.ok()?)?;
        let installed = BundleVersion::installed(csv);
        let unblocked = |path: &UpgradePath| {
            let package = package?;
            let suits = |release: &BundleVersion| {
                package.bundles.get(&release.csv).is_some_and(|bundle| {
                    !Provider::of(&package.name, bundle).is_prohibited
                        && self.objection(&bundle.properties).is_none()
                })
            };
            let reached_at = path.hops.iter().find(|hop| suits(hop))?;
            let graph = UpgradeGraph::v0(package, package.channels.get(&path.channel)?).ok()?;
            let mut oldest_first = graph.bundles().iter().rev();
            let first = oldest_first.find(|release| installed.is_before(release) && suits(release));
            Some(OpenShiftBlocker {
                why: why.clone(),
                first_compatible: Some(first.unwrap_or(reached_at).clone()),
                channel: Some(path.channel.clone()),
                reached_at: Some(reached_at.clone()),
            })
        };
        let stuck = OpenShiftBlocker {
            why: why.clone(),
            first_compatible: None,
            channel: None,
            reached_at: None,
        };
        Some(paths.iter().find_map(unblocked).unwrap_or(stuck))
    }
}

impl From<(u64, u64)> for OpenShiftVersion {
    fn from((major, minor): (u64, u64)) -> Self {
        Self { major, minor }
    }
}

impl FromStr for OpenShiftVersion {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let version = Version::parse_tolerant(text).ok().filter(|_| text.contains('.'));
        let version = version.ok_or("expected a release such as 4.18")?;
        Ok(Self { major: version.major(), minor: version.minor() })
    }
}

impl fmt::Display for OpenShiftVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

impl Serialize for OpenShiftVersion {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
