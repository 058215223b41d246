//! What a rule reports.

use serde::Serialize;

use crate::catalog::Location;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LintSeverity {
    Error,
    Warning,
}

macro_rules! rules {
    ($($severity:ident { $($rule:ident = $code:literal,)* })*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
        pub enum Rule {
            $($(#[serde(rename = $code)] $rule,)*)*
        }

        impl Rule {
            pub const ALL: &[Self] = &[$($(Self::$rule,)*)*];

            pub fn code(self) -> &'static str {
                match self { $($(Self::$rule => $code,)*)* }
            }

            /// In a folder, an error is what `opm validate` refuses, or what prevents a verdict.
            pub fn severity(self) -> LintSeverity {
                match self { $($(Self::$rule => LintSeverity::$severity,)*)* }
            }
        }
    };
}

rules! {
    Error {
        FileUnreadable = "file-unreadable",
        FileNotRegular = "file-not-regular",
        LimitExceeded = "limit-exceeded",
        TemplateUnrendered = "template-unrendered",
        Syntax = "syntax",
        DocumentEmpty = "document-empty",
        NotABlob = "not-a-blob",
        FieldInvalid = "field-invalid",
        PropertyInvalid = "property-invalid",
        NameInvalid = "name-invalid",
        Duplicate = "duplicate",
        PackageUnknown = "package-unknown",
        PackagePropertyInvalid = "package-property-invalid",
        ImageInvalid = "image-invalid",
        VersionInvalid = "version-invalid",
        VersionDuplicate = "version-duplicate",
        DeprecationInvalid = "deprecation-invalid",
        DeprecationDangling = "deprecation-dangling",
        DefaultChannelUnset = "default-channel-unset",
        ChannelMissing = "channel-missing",
        ChannelEmpty = "channel-empty",
        ChannelHeads = "channel-heads",
        ReplacesCycle = "replaces-cycle",
        BundleStranded = "bundle-stranded",
        BundleMissing = "bundle-missing",
        BundleInNoChannel = "bundle-in-no-channel",
        EdgeInvalid = "edge-invalid",
    }
    Warning {
        ContentIgnored = "content-ignored",
        SchemaMisspelled = "schema-misspelled",
        CatalogEmpty = "catalog-empty",
        Unservable = "unservable",
        RequirementMalformed = "requirement-malformed",
        DependencyUnmet = "dependency-unmet",
        ApiRepeated = "api-repeated",
        ChannelUnresolvable = "channel-unresolvable",
        HeadNotHighest = "head-not-highest",
        SkipRangeUnused = "skiprange-unused",
        UpgradeDeadEnd = "upgrade-dead-end",
        PackageRemoved = "package-removed",
        ChannelRemoved = "channel-removed",
        DefaultChannelChanged = "default-channel-changed",
        UpgradePathLost = "upgrade-path-lost",
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Problem {
    #[serde(rename = "code")]
    pub rule: Rule,
    pub severity: LintSeverity,
    /// `None` for content that came from a registry, and for what a catalog lacks.
    #[serde(flatten)]
    pub location: Option<Location>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub package: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub channel: Option<String>,
    /// Every bundle that it is about; the message may name fewer. The location is that of the first.
    pub bundles: Vec<String>,
    pub message: String,
    pub fix: String,
    /// Which of the bundle's properties is meant, so that its line can be found.
    #[serde(skip)]
    pub property: Option<usize>,
}

impl Problem {
    pub fn new(rule: Rule, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            rule,
            severity: rule.severity(),
            location: None,
            package: None,
            channel: None,
            bundles: Vec::new(),
            message: message.into(),
            fix: fix.into(),
            property: None,
        }
    }

    pub fn at(self, location: Location) -> Self {
        Self { location: Some(location), ..self }
    }

    pub fn package(self, name: &str) -> Self {
        Self { package: Some(name.to_owned()), ..self }
    }

    pub fn channel(self, name: &str) -> Self {
        Self { channel: Some(name.to_owned()), ..self }
    }

    pub fn bundle(self, name: &str) -> Self {
        self.bundles(&[name])
    }

    pub fn bundles(self, names: &[&str]) -> Self {
        Self { bundles: names.iter().map(|name| name.to_string()).collect(), ..self }
    }

    pub fn property(self, index: usize) -> Self {
        Self { property: Some(index), ..self }
    }
}

impl Rule {
    /// Whether some of a file's content was left unread.
    pub fn loses_content(self) -> bool {
        use Rule::*;
        matches!(
            self,
            FileUnreadable | FileNotRegular | LimitExceeded | Syntax | NotABlob | ContentIgnored
        )
    }

    /// Whether it says that something is absent, which may just have been unreadable.
    pub fn rests_on_absence(self) -> bool {
        use Rule::*;
        matches!(
            self,
            PackageUnknown
                | ChannelMissing
                | BundleMissing
                | BundleInNoChannel
                | DeprecationDangling
                | DependencyUnmet
                | SkipRangeUnused
        )
    }
}

/// The first few names, and how many more there are.
pub fn some_of(names: &[&str]) -> String {
    const MOST: usize = 3;
    match names {
        [] => String::new(),
        [only] => only.to_string(),
        [first @ .., last] if first.len() <= MOST => format!("{} and {last}", first.join(", ")),
        _ => format!("{} and {} more", names[..MOST].join(", "), names.len() - MOST),
    }
}
