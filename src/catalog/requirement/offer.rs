//! What a bundle or an installed CSV provides.

use std::fmt;

use serde::Serialize;

use super::fields::{Fields, json};
use crate::catalog::version::Version;
use crate::catalog::{Bundle, Property};

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Api {
    pub group: String,
    pub version: String,
    pub kind: String,
}

impl Api {
    pub(super) fn from_fields(fields: Fields) -> Result<Self, String> {
        Ok(Self {
            group: fields.text("group")?,
            version: fields.text("version")?,
            kind: fields.text("kind")?,
        })
    }
}

impl fmt::Display for Api {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}/{})", self.kind, self.group, self.version)
    }
}

/// The properties of one bundle, decoded. Like OLM, it passes over those that do not decode.
#[derive(Debug, Clone, Default)]
pub struct Offer<'a> {
    /// The package that the catalog files it under.
    pub package: &'a str,
    pub version: Option<Version>,
    /// Each `olm.gvk`, repeats included.
    pub apis: Vec<Api>,
    /// The name and version of each `olm.package`.
    pub packages: Vec<(String, Option<Version>)>,
    pub labels: Vec<String>,
    /// It has an `olm.deprecated` property, so the resolver never chooses it.
    pub barred: bool,
    pub properties: &'a [Property],
}

impl<'a> Offer<'a> {
    pub fn of(package: &'a str, bundle: &'a Bundle) -> Self {
        let version = Version::parse_tolerant(&bundle.version).ok();
        let mut offer = Self::new(package, version, &bundle.properties);
        if offer.packages.is_empty() {
            offer.packages.push((package.to_owned(), offer.version.clone()));
        }
        offer
    }

    pub fn new(package: &'a str, version: Option<Version>, properties: &'a [Property]) -> Self {
        let mut offer = Self { package, version, properties, ..Self::default() };
        for property in properties {
            match property.kind.as_str() {
                "olm.gvk" => offer.apis.extend(decode(property, Api::from_fields)),
                "olm.label" => offer.labels.extend(decode(property, |f| f.text("label"))),
                "olm.package" => offer.packages.extend(decode(property, |f| {
                    Ok((f.text("packageName")?, Version::parse(&f.text("version")?).ok()))
                })),
                "olm.deprecated" => offer.barred = true,
                _ => {}
            }
        }
        offer
    }

    pub fn is_of_package(&self, name: &str) -> bool {
        self.package == name || self.packages.iter().any(|(package, _)| package == name)
    }

    /// A range is met if it holds any of these.
    pub(super) fn versions(&self) -> impl Iterator<Item = &Version> {
        self.packages.iter().filter_map(|(_, version)| version.as_ref()).chain(&self.version)
    }
}

fn decode<T>(property: &Property, read: impl Fn(Fields) -> Result<T, String>) -> Option<T> {
    read(Fields::of(&json(&property.value).ok()?).ok()?).ok()
}
