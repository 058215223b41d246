//! The list of packages, and the details of one.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{AnyCatalog, CatalogSet, ViewError};
use crate::catalog::requirement::Requirement;
use crate::catalog::{Bundle, InstallMode, Outline, Package};
use crate::model::{Key, Kind};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PackageList {
    /// By name, and the offers of one package in the order in which OLM prefers them.
    pub packages: Vec<PackageSummary>,
    /// With the details of one package: the others whose names contain its name.
    pub similar: BTreeSet<String>,
}

/// One package in one catalog.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PackageSummary {
    pub name: String,
    pub catalog: Key,
    pub catalog_kind: Kind,
    pub global: bool,
    pub priority: i64,
    /// Whether a dependency on the package is taken from here, unless the dependent's own catalog
    /// has it too. Without a namespace in scope, only global catalogs compete. For a ClusterCatalog:
    /// whether an extension without a selector takes it from here.
    pub preferred: bool,
    pub default_channel: String,
    pub deprecation: Option<String>,
    pub channels: Vec<ChannelSummary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deprecated_bundles: Option<Vec<DeprecatedBundle>>,
}

#[derive(Debug, Serialize)]
pub struct ChannelSummary {
    pub name: String,
    /// `None` when the channel has no single head.
    pub head: Option<String>,
    pub deprecation: Option<String>,
    #[serde(flatten)]
    pub details: Option<ChannelDetails>,
}

/// All but the number of bundles is about the head. `None` is what is not known.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ChannelDetails {
    pub bundles: Option<usize>,
    pub version: Option<String>,
    pub install_modes: Option<BTreeSet<InstallMode>>,
    pub dependencies: Option<BTreeSet<String>>,
}

#[derive(Debug, Serialize)]
pub struct DeprecatedBundle {
    pub name: String,
    pub message: String,
}

impl PackageList {
    pub fn has_details(&self) -> bool {
        self.packages.iter().any(|package| package.channels.iter().any(|c| c.details.is_some()))
    }
}

impl PackageSummary {
    pub fn channel(&self, name: &str) -> Option<&ChannelSummary> {
        self.channels.iter().find(|channel| channel.name == name)
    }
}

/// The details of the package called `word`, or else the list of those whose names contain it.
pub fn search(catalogs: &CatalogSet, word: &str) -> Result<PackageList, ViewError> {
    let mut names = catalogs.package_names();
    if !names.contains(&word) {
        return list(catalogs, word);
    }
    // Asks for the bundles now, so that a round is left for the heads.
    catalogs.packages_named(word);
    let offers = catalogs.outlines_of(word).into_iter();
    let packages: Vec<_> =
        offers.map(|(catalog, found)| details(catalogs, catalog, &found)).collect();
    if packages.is_empty() {
        return Err(catalogs.miss(word));
    }
    names.retain(|name| *name != word && name.contains(word));
    Ok(listing(catalogs, packages, names.into_iter().map(str::to_owned).collect()))
}

/// The packages whose names contain `word`, without streaming any catalog's bundles.
pub fn list(catalogs: &CatalogSet, word: &str) -> Result<PackageList, ViewError> {
    let wanted = word.to_lowercase();
    let mut packages = Vec::new();
    for &catalog in &catalogs.catalogs {
        let key = catalog.key();
        let names = catalogs.reader.package_names(&key).unwrap_or_default();
        for name in names.into_iter().filter(|name| name.to_lowercase().contains(&wanted)) {
            // A package whose outline cannot be had is still on offer.
            let outline = catalogs.outline(catalog, name).unwrap_or_default();
            packages
                .push(PackageSummary { name: name.into(), ..summary(catalogs, catalog, &outline) });
        }
    }
    if packages.is_empty() {
        match catalogs.miss(word) {
            ViewError::Absent(_) if word.is_empty() => {}
            _ if word.is_empty() => {
                return Err(catalogs.unreadable("no package can be read".into()));
            }
            miss => return Err(miss),
        }
    }
    Ok(listing(catalogs, packages, BTreeSet::new()))
}

fn listing(
    catalogs: &CatalogSet,
    mut packages: Vec<PackageSummary>,
    similar: BTreeSet<String>,
) -> PackageList {
    packages.sort_by(|a, b| a.name.cmp(&b.name));
    for offers in
        packages.chunk_by_mut(|a, b| (&a.name, a.catalog_kind) == (&b.name, b.catalog_kind))
    {
        offers[0].preferred = match offers[0].catalog_kind {
            Kind::ClusterCatalog => {
                offers.get(1).is_none_or(|next| next.priority < offers[0].priority)
            }
            _ => offers[0].global || catalogs.namespace.is_some(),
        };
    }
    PackageList { packages, similar }
}

fn summary(catalogs: &CatalogSet, catalog: AnyCatalog, outline: &Outline) -> PackageSummary {
    let channels = outline.channels.iter().map(|(name, channel)| ChannelSummary {
        name: name.clone(),
        head: channel.head.clone(),
        deprecation: channel.deprecation.clone(),
        details: None,
    });
    PackageSummary {
        name: outline.name.clone(),
        catalog: catalog.key(),
        catalog_kind: if catalog.is_v1() { Kind::ClusterCatalog } else { Kind::CatalogSource },
        global: catalogs.is_global(catalog),
        priority: catalog.priority(),
        preferred: false,
        default_channel: outline.default_channel.clone(),
        deprecation: outline.deprecation.clone(),
        channels: channels.collect(),
        deprecated_bundles: None,
    }
}

fn details(catalogs: &CatalogSet, catalog: AnyCatalog, outline: &Outline) -> PackageSummary {
    let mut shown = summary(catalogs, catalog, outline);
    let content = catalogs.reader.content(&shown.catalog);
    let package = content.and_then(|content| content.packages.get(&outline.name));
    for summary in &mut shown.channels {
        let head = catalogs.head(catalog, outline, &summary.name);
        let channel = package.and_then(|package| package.channels.get(&summary.name));
        summary.details = Some(ChannelDetails {
            bundles: channel.map(|channel| channel.entries.len()),
            version: head.map(|bundle| bundle.version.clone()),
            install_modes: head.and_then(|bundle| bundle.install_modes.clone()),
            // The package server tells of a head without its properties.
            dependencies: head.filter(|_| package.is_some()).map(dependencies),
        });
    }
    PackageSummary { deprecated_bundles: package.map(deprecated_bundles), ..shown }
}

fn deprecated_bundles(package: &Package) -> Vec<DeprecatedBundle> {
    let deprecated = package.bundles.values().filter_map(|bundle| {
        let is_barred = bundle.properties.iter().any(|property| property.kind == "olm.deprecated");
        let barred = is_barred.then(|| "OLM refuses to install it (olm.deprecated).".to_owned());
        let message = barred.or_else(|| bundle.deprecation.clone())?;
        Some(DeprecatedBundle { name: bundle.name.clone(), message })
    });
    deprecated.collect()
}

fn dependencies(bundle: &Bundle) -> BTreeSet<String> {
    (bundle.properties.iter().filter_map(Requirement::from_property))
        .map(|requirement| match requirement {
            Ok(requirement) => requirement.to_string(),
            Err(error) => format!("something that OLM cannot parse: {error}"),
        })
        .collect()
}
