//! What a bundle or an installed CSV provides.

use std::fmt;

use serde::Serialize;

use super::fields::{JsonFields, json};
use crate::catalog::version::Version;
use crate::catalog::{Bundle, Property};

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Gvk {
    pub group: String,
    pub version: String,
    pub kind: String,
}

impl Gvk {
    pub(super) fn from_fields(fields: JsonFields) -> Result<Self, String> {
        Ok(Self {
            group: fields.text("group")?,
            version: fields.text("version")?,
            kind: fields.text("kind")?,
        })
    }
}

impl fmt::Display for Gvk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}/{})", self.kind, self.group, self.version)
    }
}

/// The properties of one bundle, decoded. Like OLM, it passes over those that do not decode.
#[derive(Debug, Clone, Default)]
pub struct Provider<'a> {
    /// The package that the catalog files it under.
    pub package: &'a str,
    pub version: Option<Version>,
    /// Each `olm.gvk`, repeats included.
    pub apis: Vec<Gvk>,
    /// The name and version of each `olm.package`.
    pub packages: Vec<(String, Option<Version>)>,
    pub labels: Vec<String>,
    /// It has an `olm.deprecated` property, so the resolver never chooses it.
    pub is_prohibited: bool,
    pub properties: &'a [Property],
}

impl<'a> Provider<'a> {
    pub fn of(package: &'a str, bundle: &'a Bundle) -> Self {
        let version = Version::parse_tolerant(&bundle.version).ok();
        let mut provider = Self::new(package, version, &bundle.properties);
        if provider.packages.is_empty() {
            provider.packages.push((package.to_owned(), provider.version.clone()));
        }
        provider
    }

    pub fn new(package: &'a str, version: Option<Version>, properties: &'a [Property]) -> Self {
        let mut provider = Self { package, version, properties, ..Self::default() };
        for property in properties {
            match property.kind.as_str() {
                "olm.gvk" => provider.apis.extend(decode(property, Gvk::from_fields)),
                "olm.label" => provider.labels.extend(decode(property, |f| f.text("label"))),
                "olm.package" => provider.packages.extend(decode(property, |f| {
                    Ok((f.text("packageName")?, Version::parse(&f.text("version")?).ok()))
                })),
                "olm.deprecated" => provider.is_prohibited = true,
                _ => {}
            }
        }
        provider
    }

    pub fn is_of_package(&self, name: &str) -> bool {
        self.package == name || self.packages.iter().any(|(package, _)| package == name)
    }

    /// A range is met if it holds any of these.
    pub(super) fn versions(&self) -> impl Iterator<Item = &Version> {
        self.packages.iter().filter_map(|(_, version)| version.as_ref()).chain(&self.version)
    }
}

fn decode<T>(property: &Property, read: impl Fn(JsonFields) -> Result<T, String>) -> Option<T> {
    read(JsonFields::of(&json(&property.value).ok()?).ok()?).ok()
}
