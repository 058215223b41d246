//! The result of one round of resolution.

use serde::Serialize;

use super::{BundleRef, Change, Fact};
use crate::catalog::requirement::Requirement;
use crate::model::Key;

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Resolution {
    pub namespace: String,
    pub verdict: ResolutionVerdict,
    /// What is newly installed or upgraded to, sorted by name.
    pub install: Vec<Install>,
    pub held_back: Vec<HeldBack>,
    /// Where OLM's own choice is random, so that it may differ from `install`.
    pub ties: Vec<String>,
    /// Independent reasons for a failure. OLM shows only one of them.
    pub conflicts: Vec<Conflict>,
    /// What kept the answer, or the list of conflicts, from being complete.
    pub unknown: Vec<String>,
    pub notes: Vec<String>,
    /// The content of a catalog that has not been read could add to the answer.
    #[serde(skip)]
    pub is_partial: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ResolutionVerdict {
    #[default]
    Resolved,
    Unknown,
    Failed,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Install {
    pub csv: String,
    pub package: String,
    pub channel: String,
    pub catalog: Key,
    pub version: String,
    /// Empty for a dependency, for which OLM creates a Subscription.
    pub subscriptions: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaces: Option<String>,
    /// The chosen or installed CSVs that depend on it.
    pub required_by: Vec<String>,
}

/// A Subscription that does not get the best bundle of its channel. OLM reports nothing of this.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct HeldBack {
    pub subscription: String,
    /// The CSV that it would get if nothing blocked it.
    pub wanted: String,
    /// The CSV that it gets, or keeps.
    pub gets: String,
    pub reason: Conflict,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Conflict {
    pub cause: ConflictCause,
    pub summary: String,
    /// The Subscriptions involved, the likeliest to be at fault first.
    pub subscriptions: Vec<String>,
    /// They cannot all hold, and without any one of them the rest can.
    pub facts: Vec<Fact>,
    /// Each is enough by itself. The least destructive is first.
    pub changes: Vec<Change>,
    /// The catalog at fault, for the causes that lie in one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub catalog: Option<Key>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ConflictCause {
    OperatorGroupCount,
    CatalogDown,
    CatalogMissing,
    PackageMissing,
    ChannelMissing,
    StartingCsvMissing,
    /// A channel that cannot be ordered, or a requirement that does not parse.
    ContentInvalid,
    /// Installed CSVs that OLM cannot read or order.
    InstalledInvalid,
    /// Every bundle that would do is deprecated, or conflicts with itself.
    BundleBarred,
    DependencyMissing,
    /// Requirements that can each be met, but not by one version of a package.
    VersionConflict,
    ApiConflict,
    DuplicateSubscription,
    OrphanedCsv,
    /// The old and the new CSV both exist, as they do until the new one has Succeeded.
    UnfinishedUpgrade,
}

impl Resolution {
    pub(super) fn unknown(namespace: &str, why: String) -> Self {
        let (namespace, unknown) = (namespace.to_owned(), vec![why]);
        Self { namespace, verdict: ResolutionVerdict::Unknown, unknown, ..Self::default() }
    }

    /// Sets the verdict. OLM installs nothing unless the whole namespace resolves.
    pub fn conclude(&mut self) {
        if !self.conflicts.is_empty() {
            self.verdict = ResolutionVerdict::Failed;
        } else if !self.unknown.is_empty() {
            self.verdict = ResolutionVerdict::Unknown;
        }
        if self.verdict != ResolutionVerdict::Resolved {
            (self.install, self.ties, self.notes) = Default::default();
        }
    }
}

impl Conflict {
    /// A fault that stops OLM before it considers any constraint.
    pub fn plain(cause: ConflictCause, summary: String) -> Self {
        let (subscriptions, facts, changes) = Default::default();
        Self { cause, summary, subscriptions, facts, changes, catalog: None }
    }

    /// The requirement at the end of the chain, which nothing meets, and a bundle that has it.
    pub fn root(&self) -> Option<(&BundleRef, &Requirement)> {
        self.facts.iter().find_map(|fact| match fact {
            Fact::Needs { bundles, requirement, lack: Some(_), .. } => {
                Some((bundles.first()?, requirement))
            }
            _ => None,
        })
    }

    /// The facts as sentences. Of many versions that each require their own version of the same
    /// thing, only the first two are shown.
    pub fn chain(&self) -> Vec<String> {
        const MAX_SHOWN: usize = 2;
        let mut lines = Vec::new();
        for alike in self.facts.chunk_by(Fact::is_like) {
            let shown = if alike.len() > MAX_SHOWN + 1 { MAX_SHOWN } else { alike.len() };
            lines.extend(alike.iter().take(shown).map(Fact::to_string));
            if shown < alike.len() {
                let more = alike.len() - shown;
                lines.push(format!("Its other versions have {more} more requirements like these"));
            }
        }
        lines
    }
}
