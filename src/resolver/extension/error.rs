//! Why an extension gets no bundle, in words.

use std::collections::BTreeSet;

use super::support::UnsupportedFeature;
use super::{CatalogPackage, ExtensionProblem, FilterStage, ResolvedBundle};
use crate::catalog::version::Version;
use crate::model::text::list;
use crate::model::{ClusterCatalog, Object};

#[derive(Debug, Clone)]
pub enum ExtensionError<'a> {
    /// The catalogs could not all be read.
    Unknown(String),
    /// The range or the selector does not parse.
    Invalid(String),
    /// It stops the resolution even if it lacks the package.
    CatalogDown(&'a ClusterCatalog),
    /// The filter that left nothing, in the catalog that got furthest.
    NoBundle(FilterStage, Vec<CatalogPackage<'a>>),
    Tie(Vec<ResolvedBundle<'a>>),
    Unsupported(ResolvedBundle<'a>, UnsupportedFeature),
}

impl ExtensionError<'_> {
    /// A clause that says what the catalogs do have.
    pub fn reason(&self, problem: &ExtensionProblem) -> String {
        let filter = &problem.filter;
        let (package, range) = (&filter.package, &filter.version);
        let place = match &filter.channels[..] {
            [] => package.clone(),
            [one] => format!("channel {one} of {package}"),
            several => format!("channels {} of {package}", list(several)),
        };
        match self {
            Self::Unknown(why) | Self::Invalid(why) => why.clone(),
            Self::CatalogDown(catalog) => format!("catalog {} is not serving", catalog.name()),
            Self::NoBundle(FilterStage::Package, _) => match &problem.catalogs[..] {
                [] if filter.selector.is_empty() => "no ClusterCatalog is available".into(),
                [] => format!("its selector {} matches no available catalog", filter.selector),
                read => {
                    format!(
                        "there is no package {package} in {}",
                        list(read.iter().map(|c| c.name()))
                    )
                }
            },
            Self::NoBundle(FilterStage::Channels, packages) => {
                format!("there is no {place}; it has {}", list(channels(packages)))
            }
            Self::NoBundle(FilterStage::Version, packages) => {
                let existing = list(versions(packages, &filter.channels));
                format!("no version in {place} matches {range}; it has {existing}")
            }
            Self::NoBundle(FilterStage::Edges, _) => {
                let from = problem.installed.as_ref().map_or("", |bundle| &bundle.version);
                let into = if range.is_empty() { String::new() } else { format!(" to {range}") };
                format!("no bundle in {place} upgrades from the installed {from}{into}")
            }
            Self::Tie(picks) => {
                let catalogs =
                    picks.iter().map(|p| format!("{} ({})", p.catalog.name(), p.bundle.version));
                let priority = picks.first().map_or(0, |pick| pick.catalog.spec.priority);
                format!("catalogs {} provide it at the same priority, {priority}", list(catalogs))
            }
            Self::Unsupported(pick, feature) => {
                format!("OLM v1 selects {}, but {}", pick.bundle.name, feature.why)
            }
        }
    }
}

pub fn channels<'a>(packages: &[CatalogPackage<'a>]) -> BTreeSet<&'a str> {
    packages.iter().flat_map(|one| one.package.channels.keys()).map(String::as_str).collect()
}

/// Newest first. With no channel named, all count.
fn versions<'a>(packages: &[CatalogPackage<'a>], channels: &[String]) -> Vec<&'a str> {
    let listed = packages.iter().flat_map(|one| {
        let is_listed = |name: &str| {
            channels
                .iter()
                .any(|c| one.package.channels.get(c).is_some_and(|c| c.entry(name).is_some()))
        };
        one.package.bundles.values().filter(move |b| channels.is_empty() || is_listed(&b.name))
    });
    let sorted: BTreeSet<_> =
        listed.map(|b| (Version::parse(&b.version).ok(), &*b.version)).collect();
    sorted.into_iter().rev().map(|(_, text)| text).collect()
}
