//! The `mirror.operators` of an ImageSetConfiguration.

use std::collections::HashSet;

use serde::Serialize;

use crate::catalog::constraint::VersionConstraint;

#[derive(Debug, Clone, Default)]
pub struct ImageSet {
    pub catalogs: Vec<CatalogSelection>,
    /// What oc-mirror refuses in reading the file.
    pub refusals: Vec<ConfigRefusal>,
}

/// A reason for which oc-mirror stops.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ConfigRefusal {
    pub line: u32,
    pub message: String,
    pub fix: String,
}

/// The lines of a list item. They are zero for one that is in no file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct LineSpan {
    pub first: u32,
    pub last: u32,
    /// The column of its dash. `None` unless it has its lines to itself, as in block style.
    pub indent: Option<usize>,
}

#[derive(Debug, Clone, Default)]
pub struct CatalogSelection {
    pub lines: LineSpan,
    pub catalog: String,
    pub target_catalog: String,
    pub target_tag: String,
    /// Keeps every bundle of a channel, not only its head.
    pub full: bool,
    /// Empty for all packages.
    pub packages: Vec<PackageSelection>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PackageSelection {
    #[serde(skip)]
    pub lines: LineSpan,
    pub name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub default_channel: String,
    #[serde(flatten)]
    pub bounds: VersionBounds,
    /// Empty for all channels.
    pub channels: Vec<ChannelSelection>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct ChannelSelection {
    #[serde(skip)]
    pub line: u32,
    pub name: String,
    #[serde(flatten)]
    pub bounds: VersionBounds,
}

/// An empty bound is open. With neither, only the head is kept.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct VersionBounds {
    #[serde(rename = "minVersion", skip_serializing_if = "String::is_empty")]
    pub min: String,
    #[serde(rename = "maxVersion", skip_serializing_if = "String::is_empty")]
    pub max: String,
}

impl ConfigRefusal {
    pub fn new(line: u32, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { line, message: message.into(), fix: fix.into() }
    }
}

impl VersionBounds {
    pub fn new(min: &str, max: &str) -> Self {
        Self { min: min.to_owned(), max: max.to_owned() }
    }

    pub fn is_set(&self) -> bool {
        !self.min.is_empty() || !self.max.is_empty()
    }

    /// The range that oc-mirror's `filterPackage` makes of them.
    pub fn range(&self) -> String {
        let terms = [(">=", &self.min), ("<=", &self.max)].into_iter();
        let terms = terms.filter(|(_, version)| !version.is_empty());
        terms.map(|(sign, version)| format!("{sign}{version}")).collect::<Vec<_>>().join(" ")
    }

    fn refusals(&self, line: u32, owner: &str) -> impl Iterator<Item = ConfigRefusal> {
        let bounds = [("minVersion", &self.min), ("maxVersion", &self.max)].into_iter();
        bounds.filter(|(_, text)| !text.is_empty() && !is_version(text)).map(move |(key, text)| {
            let message = format!("the {key} of {owner}, {text:?}, is not a version");
            ConfigRefusal::new(line, message, "Write one version, such as 1.2.3, and no range.")
        })
    }
}

/// As Masterminds' `NewVersion`: a leading `v` and fewer than three numbers will do, a wildcard not.
fn is_version(text: &str) -> bool {
    let numbers = text.strip_prefix('v').unwrap_or(text).split(['-', '+']).next();
    numbers.is_some_and(|numbers| numbers.split('.').all(|part| part.parse::<u64>().is_ok()))
        && !text.contains([' ', ',', '|'])
        && VersionConstraint::parse(text).is_ok()
}

impl CatalogSelection {
    pub fn package(&self, name: &str) -> Option<&PackageSelection> {
        self.packages.iter().find(|package| package.name == name)
    }

    /// What oc-mirror's `validateOperator` refuses, before it reads the catalog.
    pub fn refusals(&self) -> Vec<ConfigRefusal> {
        let mut found = Vec::new();
        let mut seen = HashSet::new();
        for package in &self.packages {
            if !seen.insert(&package.name) {
                let message = format!("package {} is listed twice", package.name);
                let fix = "Merge its channels into the first entry.";
                found.push(ConfigRefusal::new(package.lines.first, message, fix));
            }
            found.extend(package.refusals());
        }
        found
    }
}

impl PackageSelection {
    pub fn channel(&self, name: &str) -> Option<&ChannelSelection> {
        self.channels.iter().find(|channel| channel.name == name)
    }

    /// The bounds that apply to a channel: its own, or else the package's.
    pub fn bounds_of(&self, channel: &str) -> &VersionBounds {
        let own = self.channel(channel).map(|channel| &channel.bounds);
        own.filter(|bounds| bounds.is_set()).unwrap_or(&self.bounds)
    }

    fn refusals(&self) -> Vec<ConfigRefusal> {
        let (line, package) = (self.lines.first, format!("package {}", self.name));
        let mut found: Vec<_> = self.bounds.refusals(line, &package).collect();
        if self.name.is_empty() {
            found.push(ConfigRefusal::new(line, "a package has no name", "Add its name."));
        }
        let mut seen = HashSet::new();
        for ChannelSelection { line, name, bounds } in &self.channels {
            let channel = format!("channel {name} of {}", self.name);
            found.extend(bounds.refusals(*line, &channel));
            let mut refuse = |message, fix| found.push(ConfigRefusal::new(*line, message, fix));
            if name.is_empty() {
                refuse(format!("a channel of {package} has no name"), "Add its name.");
            } else if !seen.insert(name) {
                refuse(format!("{channel} is listed twice"), "Keep one entry with both ranges.");
            }
            if bounds.is_set() && self.bounds.is_set() {
                refuse(
                    format!("both {package} and its channel {name} have a version range"),
                    "Move the package's minVersion and maxVersion to its channels.",
                );
            }
        }
        found
    }
}
