//! Versions, read as OLM reads them.

use std::cmp::Ordering;
use std::fmt;

use serde::{Serialize, Serializer};

/// A semantic version. Build metadata is kept for display and plays no part in comparisons.
#[derive(Debug, Clone)]
pub struct Version(semver::Version);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is not a version of the form MAJOR.MINOR.PATCH ({cause})")]
pub struct VersionError {
    text: String,
    cause: String,
}

impl Version {
    pub const fn new(major: u64, minor: u64, patch: u64) -> Self {
        Self(semver::Version::new(major, minor, patch))
    }

    /// The strict form, which ranges and `olm.package` properties must use.
    pub fn parse(text: &str) -> Result<Self, VersionError> {
        let error = |cause: String| VersionError { text: text.to_owned(), cause };
        let version = semver::Version::parse(text).map_err(|cause| error(cause.to_string()))?;
        let overflows = |part: &str| {
            !part.is_empty()
                && part.bytes().all(|byte| byte.is_ascii_digit())
                && part.parse::<u64>().is_err()
        };
        if version.pre.split('.').any(overflows) {
            return Err(error("a number in the pre-release is too large".to_owned()));
        }
        Ok(Self(version))
    }

    /// Also takes spaces around it, a leading `v`, leading zeros and fewer than three parts.
    pub fn parse_tolerant(text: &str) -> Result<Self, VersionError> {
        Self::parse(text).or_else(|error| {
            let trimmed = text.trim();
            let bare = trimmed.strip_prefix('v').unwrap_or(trimmed);
            let mut parts: Vec<String> = bare.splitn(3, '.').map(without_leading_zeros).collect();
            if parts.len() < 3 && bare.contains(['+', '-']) {
                return Err(error);
            }
            parts.resize(3, "0".to_owned());
            Self::parse(&parts.join(".")).map_err(|_| error)
        })
    }

    pub fn major(&self) -> u64 {
        self.0.major
    }

    pub fn minor(&self) -> u64 {
        self.0.minor
    }

    pub fn patch(&self) -> u64 {
        self.0.patch
    }

    /// What follows the `-`, or nothing.
    pub fn pre_release(&self) -> &str {
        self.0.pre.as_str()
    }

    /// What follows the `+`, or nothing.
    pub fn build(&self) -> &str {
        self.0.build.as_str()
    }
}

fn without_leading_zeros(part: &str) -> String {
    let stripped = part.trim_start_matches('0');
    if part.len() <= 1 {
        part.to_owned()
    } else if stripped.starts_with(|first: char| first.is_ascii_digit()) {
        stripped.to_owned()
    } else {
        format!("0{stripped}")
    }
}

impl Default for Version {
    fn default() -> Self {
        Self::new(0, 0, 0)
    }
}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp_precedence(&other.0)
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Version {}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
