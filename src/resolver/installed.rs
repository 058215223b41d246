//! Installed CSVs, as the resolver sees them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::upgrades::BundleVersion;
use crate::catalog::requirement::{Provider, Requirement};
use crate::catalog::version::Version;
use crate::catalog::{Bundle, Property};
use crate::model::{ApiDescription, Csv, Object, Phase, Subscription};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct InstalledCsv {
    pub name: String,
    /// Empty if it is unknown to OLM.
    pub package: String,
    pub version: Version,
    pub properties: Vec<Property>,
    /// Its `spec.replaces`. The resolver does not read it; it shows an unfinished upgrade.
    pub replaces: String,
}

impl InstalledCsv {
    /// The error says why OLM cannot read the CSV, which fails its namespace.
    pub fn read(csv: &Csv, subscriptions: &[Subscription]) -> Result<Self, String> {
        let crds = &csv.spec.crds;
        if let Some(crd) = crds.owned.iter().chain(&crds.required).find(|c| !c.name.contains('.')) {
            return Err(format!("it lists the CRD {:?}, whose name has no group", crd.name));
        }
        let version = Version::parse_tolerant(&csv.spec.version).unwrap_or_default();
        let properties = match csv.properties() {
            Some(recorded) => recorded.map_err(|error| {
                format!("its annotation operatorframework.io/properties is invalid: {error}")
            })?,
            None => inferred_properties(csv, &version, subscriptions),
        };
        let package = Provider::new("", None, &properties).packages.pop().unwrap_or_default().0;
        let (name, replaces) = (csv.name().to_owned(), csv.spec.replaces.clone());
        Ok(Self { name, package, version, properties, replaces })
    }

    /// What a bundle becomes once it is installed.
    pub fn of_bundle(package: &str, bundle: &Bundle) -> Self {
        Self {
            name: bundle.name.clone(),
            package: package.to_owned(),
            version: Version::parse_tolerant(&bundle.version).unwrap_or_default(),
            properties: bundle.properties.clone(),
            replaces: String::new(),
        }
    }

    /// Whether one of the CSVs requires something that none of them provides.
    pub fn any_lacks_a_dependency(all: &[Self]) -> bool {
        let providers: Vec<Provider> = all.iter().map(Self::provider).collect();
        let is_met = |need: Requirement| {
            providers.iter().any(|provider| need.is_met_by(provider) == Ok(true))
        };
        let properties = all.iter().flat_map(|csv| &csv.properties);
        properties.filter_map(Requirement::from_property).any(|need| !need.is_ok_and(is_met))
    }

    pub fn bundle_version(&self) -> BundleVersion {
        BundleVersion::new(&self.name, &self.version.to_string())
    }

    pub(super) fn provider(&self) -> Provider<'_> {
        Provider::new(&self.package, Some(self.version.clone()), &self.properties)
    }
}

/// For a CSV that was created by hand or by a very old OLM.
fn inferred_properties(
    csv: &Csv,
    version: &Version,
    subscriptions: &[Subscription],
) -> Vec<Property> {
    let apis = |kind: &str, crds: &[ApiDescription], services: &[ApiDescription]| {
        let values: BTreeSet<String> = (crds.iter().chain(services))
            .map(|api| json!({"group": api.api_group(), "kind": api.kind, "version": api.version}))
            .map(|value| value.to_string())
            .collect();
        values.into_iter().map(|value| Property { kind: kind.into(), value }).collect::<Vec<_>>()
    };
    let (crds, services) = (&csv.spec.crds, &csv.spec.api_services);
    let mut properties = apis("olm.gvk", &crds.owned, &services.owned);
    properties.extend(apis("olm.gvk.required", &crds.required, &services.required));

    let owners = subscriptions.iter().filter(|s| s.installed_csv() == Some(csv.name()));
    let packages: BTreeSet<&str> = owners.map(|owner| &*owner.spec.package).collect();
    if let (Some(package), 1) = (packages.first(), packages.len()) {
        let value = json!({"packageName": package, "version": version}).to_string();
        properties.push(Property { kind: "olm.package".into(), value });
    }
    properties
}

/// Under fail-forward, OLM disregards a CSV whose chain of replacements ends in a Failed one.
/// The error names a link that is not being replaced, which fails the namespace.
pub(super) fn is_failed_past(csv: &Csv, all: &[&Csv]) -> Result<bool, String> {
    let successors: BTreeMap<&str, &Csv> =
        all.iter().map(|successor| (&*successor.spec.replaces, *successor)).collect();
    let mut last = csv;
    let mut seen = BTreeSet::new();
    while let Some(successor) = successors.get(last.name()) {
        if last.status.phase != Phase::Replacing {
            let (name, phase, successor) = (last.name(), &last.status.phase, successor.name());
            return Err(format!(
                "{successor} replaces {name}, which is {phase} where fail-forward expects Replacing"
            ));
        }
        if !seen.insert(last.name()) {
            return Err(format!(
                "{} is part of a cycle of CSVs that replace each other",
                last.name()
            ));
        }
        last = successor;
    }
    Ok(csv.status.phase == Phase::Replacing && last.status.phase == Phase::Failed)
}
