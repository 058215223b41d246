//! Which operators keep OpenShift from upgrading, through `olm.maxOpenShiftVersion`.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use super::{Release, Route};
use crate::catalog::requirement::Offer;
use crate::catalog::version::Version;
use crate::catalog::{Package, Property};
use crate::model::Csv;

/// A minor release of OpenShift.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct OpenShift {
    major: u64,
    minor: u64,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Blocker {
    pub why: String,
    /// The oldest later version that does not block, in a channel that leads to such a one.
    pub first_compatible: Option<Release>,
    pub channel: Option<String>,
    /// The first such version that OLM stops at there. It may jump over `first_compatible`.
    pub reached_at: Option<Release>,
}

impl OpenShift {
    /// The limit that the properties set. OLM takes an invalid one as a bar to every upgrade.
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

    /// OLM counts 4.23 as 5.0.
    fn normalised(self) -> Self {
        if (self.major, self.minor) == (4, 23) { Self { major: 5, minor: 0 } } else { self }
    }

    pub(super) fn blocker(
        self,
        csv: &Csv,
        package: Option<&Package>,
        routes: &[Route],
    ) -> Option<Blocker> {
        let why = self.objection(&csv.properties()?.ok()?)?;
        let installed = Release::installed(csv);
        let way_out = |route: &Route| {
            let package = package?;
            let suits = |release: &Release| {
                package.bundles.get(&release.csv).is_some_and(|bundle| {
                    !Offer::of(&package.name, bundle).barred
                        && self.objection(&bundle.properties).is_none()
                })
            };
            let reached_at = route.hops.iter().find(|hop| suits(hop))?;
            let order = package.channels.get(&route.channel)?.order().ok()?;
            let mut oldest_first = order.into_iter().rev().map(|entry| Release::of(package, entry));
            let first = oldest_first.find(|release| installed.is_before(release) && suits(release));
            Some(Blocker {
                why: why.clone(),
                first_compatible: first.or_else(|| Some(reached_at.clone())),
                channel: Some(route.channel.clone()),
                reached_at: Some(reached_at.clone()),
            })
        };
        let stuck =
            Blocker { why: why.clone(), first_compatible: None, channel: None, reached_at: None };
        Some(routes.iter().find_map(way_out).unwrap_or(stuck))
    }
}

impl FromStr for OpenShift {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let version = Version::parse_tolerant(text).ok().filter(|_| text.contains('.'));
        let version = version.ok_or("expected a release such as 4.18")?;
        Ok(Self { major: version.major(), minor: version.minor() })
    }
}

impl fmt::Display for OpenShift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

impl Serialize for OpenShift {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
