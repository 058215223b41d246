//! What the owner of a cluster declares: the versions that should run, and the findings that are
//! known. The comments on the fields are also the text of the file's JSON Schema.

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;
use schemars::JsonSchema;
use serde::Serialize;

use super::code::Code;
use super::finding::Finding;
use crate::catalog::Location;
use crate::catalog::constraint::{ConstraintError, VersionConstraint};
use crate::catalog::version::Version;
use crate::model::Glob;

/// The file that `kubectl olm doctor --expect` reads.
#[derive(Debug, Clone, Default, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Expectations {
    /// The versions that operators should be on. Of several entries that match, the last applies.
    #[schemars(with = "Option<Vec<ExpectedOperator>>")]
    pub operators: Vec<ExpectedOperator>,
    /// Findings to leave out of the verdict and the exit code.
    #[schemars(with = "Option<Vec<Ignore>>")]
    pub known: Vec<Ignore>,
}

#[derive(Debug, Clone, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct ExpectedOperator {
    /// The operator's namespace, or a pattern with * or ?. Without it, every namespace.
    #[schemars(with = "Option<String>")]
    pub namespace: Option<Glob>,
    /// The operator's package in its catalog.
    pub package: String,
    /// A version, or a range such as 1.2.x, ^1.2 or ">=1.2, <2".
    #[schemars(with = "String")]
    pub version: ExpectedVersion,
    /// The kubeconfig context that the entry is for, or a pattern. Without it, every cluster.
    #[schemars(with = "Option<String>")]
    pub context: Option<Glob>,
    #[schemars(skip)]
    pub location: Location,
}

#[derive(Debug, Clone, JsonSchema)]
#[schemars(deny_unknown_fields, rename = "KnownFinding")]
pub struct Ignore {
    /// One of the codes that `kubectl olm explain codes` lists.
    #[schemars(schema_with = "codes")]
    pub code: Code,
    /// NAMESPACE/NAME or NAME of the finding's object, or a pattern. Without it, every object.
    #[schemars(with = "Option<String>")]
    pub object: Option<Glob>,
    /// Why the finding is accepted.
    #[schemars(with = "String")]
    pub reason: Option<String>,
    /// The last day, in UTC, on which the entry applies.
    pub until: Option<Date>,
    /// The kubeconfig context that the entry is for, or a pattern. Without it, every cluster.
    #[schemars(with = "Option<String>")]
    pub context: Option<Glob>,
    /// `None` for `--ignore`.
    #[schemars(skip)]
    pub location: Option<Location>,
}

/// An entry or an `--ignore` that has no effect.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct UnusedEntry {
    /// Its file and line. Absent for `--ignore`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<serde_json::Map<String, serde_json::Value>>")]
    pub location: Option<Location>,
    pub entry: String,
    pub why: WhyUnused,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum WhyUnused {
    /// Its last day has passed.
    Expired,
    /// No finding or operator matches it.
    Unmatched,
    /// The kubeconfig has no such context, or the dump does not name its context.
    UnmatchedContext,
}

impl fmt::Display for UnusedEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let why = match self.why {
            WhyUnused::Expired => "has expired",
            WhyUnused::Unmatched => "matches nothing",
            WhyUnused::UnmatchedContext => "is for no known context",
        };
        match &self.location {
            Some(location) => write!(f, "{location}: {} {why}", self.entry),
            None => write!(f, "--ignore {} {why}", self.entry),
        }
    }
}

fn codes(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({ "type": "string", "enum": Code::ALL })
}

impl Expectations {
    /// The entries that apply to a cluster. For a dump that names no context, those for all.
    pub fn for_context(&self, context: Option<&str>) -> Self {
        let applies = |glob: &Option<Glob>| {
            glob.as_ref().is_none_or(|glob| context.is_some_and(|name| glob.matches(name)))
        };
        Self {
            operators: self.operators.iter().filter(|e| applies(&e.context)).cloned().collect(),
            known: self.known.iter().filter(|e| applies(&e.context)).cloned().collect(),
        }
    }

    /// Each entry as it is reported when unused, with the contexts that it is for.
    pub fn entries(&self, why: WhyUnused) -> impl Iterator<Item = (UnusedEntry, Option<&Glob>)> {
        let operators = self.operators.iter().map(move |e| (e.unused(why), e.context.as_ref()));
        operators.chain(self.known.iter().map(move |e| (e.unused(why), e.context.as_ref())))
    }

    /// The entries whose `context` matches none of these.
    pub fn for_none_of(&self, contexts: &[String]) -> Vec<UnusedEntry> {
        let is_foreign = |glob: &Glob| !contexts.iter().any(|name| glob.matches(name));
        let entries = self.entries(WhyUnused::UnmatchedContext);
        entries.filter(|(_, glob)| glob.is_some_and(is_foreign)).map(|(entry, _)| entry).collect()
    }
}

impl ExpectedOperator {
    pub fn matches(&self, namespace: &str, package: &str) -> bool {
        self.package == package && self.namespace.as_ref().is_none_or(|g| g.matches(namespace))
    }

    pub fn unused(&self, why: WhyUnused) -> UnusedEntry {
        let namespace = self.namespace.as_ref().map(|glob| format!(" in {glob}"));
        let entry = format!("{} {}{}", self.package, self.version, namespace.unwrap_or_default());
        UnusedEntry { location: Some(self.location.clone()), entry, why }
    }
}

impl Ignore {
    pub fn covers(&self, finding: &Finding) -> bool {
        let names = |glob: &Glob| {
            glob.matches(&finding.object.name) || glob.matches(&finding.object.key().to_string())
        };
        self.code == finding.code && self.object.as_ref().is_none_or(names)
    }

    pub fn has_expired(&self, now: Timestamp) -> bool {
        self.until.is_some_and(|last| last < Offset::UTC.to_datetime(now).date())
    }

    pub fn unused(&self, why: WhyUnused) -> UnusedEntry {
        let object = self.object.as_ref().map(|glob| format!("={glob}")).unwrap_or_default();
        let until = self.until.map(|day| format!(" until {day}")).unwrap_or_default();
        let entry = format!("{}{object}{until}", self.code);
        UnusedEntry { location: self.location.clone(), entry, why }
    }
}

/// `CODE`, `CODE=NAME` or `CODE=NAMESPACE/NAME`.
impl FromStr for Ignore {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (code, object) = match text.split_once('=') {
            Some((_, "")) => return Err("expected NAMESPACE/NAME after the =".into()),
            Some((code, object)) => (code, Some(object.trim_start_matches('/').parse()?)),
            None => (text, None),
        };
        let code = code.parse()?;
        Ok(Self { code, object, reason: None, until: None, context: None, location: None })
    }
}

/// One version, or a range in the grammar of a ClusterExtension.
#[derive(Debug, Clone)]
pub struct ExpectedVersion {
    text: String,
    exact: Option<Version>,
    range: VersionConstraint,
}

impl ExpectedVersion {
    pub fn exact(&self) -> Option<&Version> {
        self.exact.as_ref()
    }

    /// Unlike OLM v1's ranges, `4.16.x` takes `4.16.0-202409051837`: OpenShift numbers its releases
    /// so. A rebuild such as `1.2.3+0.17.p` counts as its version, unless a build is named.
    pub fn allows(&self, version: &str) -> bool {
        let Ok(version) = Version::parse_tolerant(version) else { return false };
        let release = Version::new(version.major(), version.minor(), version.patch());
        match &self.exact {
            Some(exact) => *exact == version && ["", version.build()].contains(&exact.build()),
            None if self.range.names_pre_release() => self.range.allows(&version),
            None => self.range.allows(&release),
        }
    }
}

impl FromStr for ExpectedVersion {
    type Err = ConstraintError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        let exact = Version::parse(text.trim_start_matches(['=', ' ', 'v'])).ok();
        Ok(Self { text: text.into(), exact, range: VersionConstraint::parse(text)? })
    }
}

impl fmt::Display for ExpectedVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
