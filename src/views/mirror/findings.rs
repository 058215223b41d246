//! The findings about a mirror, and the entries that would end them.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::filtered::{Lack, Mirror, MirroredCatalog, Place};
use crate::catalog::mirror::{ConfigRefusal, NeededBundles, intended, narrowest};
use crate::diagnosis::{Code, Severity};
use crate::model::text::list;
use crate::model::{ObjectRef, Origin};
use crate::resolver::upgrades::Subscriber;
use crate::views::operators::ClusterOperators;

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MirrorFinding {
    pub code: Code,
    pub severity: Severity,
    /// Zero for a plan, which is in no file yet.
    pub line: u32,
    pub summary: String,
    pub affects: BTreeSet<Affected>,
    pub fix: String,
    /// Findings about one package share one change, which serves them all.
    pub changes: Vec<EntryChange>,
    /// By catalog and package.
    #[serde(skip)]
    entries: BTreeSet<(usize, String)>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Affected {
    /// The context, or the path of the dump.
    pub cluster: String,
    #[serde(flatten)]
    pub object: ObjectRef,
}

/// A package's entry as it should be.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct EntryChange {
    pub catalog: String,
    pub package: String,
    /// Where `lines` go. `None` in JSON or flow style, where no whole lines can be named.
    pub line: Option<u32>,
    /// How many lines they replace. Zero for a new entry.
    pub replaces: u32,
    pub lines: Vec<String>,
}

impl MirrorFinding {
    pub(super) fn new(code: Code, line: u32, summary: String, fix: impl Into<String>) -> Self {
        let (affects, changes, entries) = Default::default();
        Self {
            code,
            severity: code.severity(),
            line,
            summary,
            affects,
            fix: fix.into(),
            changes,
            entries,
        }
    }

    pub(super) fn refusal(ConfigRefusal { line, message, fix }: &ConfigRefusal) -> Self {
        Self::new(Code::MirrorConfigInvalid, *line, message.clone(), fix)
    }

    pub(super) fn severity(self, is_error: bool) -> Self {
        Self { severity: if is_error { Severity::Error } else { Severity::Warning }, ..self }
    }

    pub(super) fn affecting(mut self, affected: Option<Affected>) -> Self {
        self.affects.extend(affected);
        self
    }
}

impl Affected {
    /// `None` for a package that the user named.
    pub(super) fn of(cluster: &ClusterOperators, subscriber: &Subscriber) -> Option<Self> {
        let cluster = match &cluster.observed.as_ref()?.source {
            Origin::Cluster { context, .. } if !context.is_empty() => context.clone(),
            Origin::Cluster { server, .. } => server.clone(),
            Origin::Dump { path, .. } => path.clone(),
            _ => String::new(),
        };
        Some(Self { cluster, object: subscriber.object.clone() })
    }
}

pub(super) struct Findings<'m> {
    mirror: &'m Mirror<'m>,
    found: Vec<MirrorFinding>,
    needs: BTreeMap<(usize, String), NeededBundles>,
}

impl<'m> Findings<'m> {
    pub fn new(mirror: &'m Mirror<'m>) -> Self {
        Self { mirror, found: Vec::new(), needs: BTreeMap::new() }
    }

    /// A finding that ends once the mirror also keeps these bundles.
    pub fn add(&mut self, mut finding: MirrorFinding, needed: impl IntoIterator<Item = Place>) {
        for Place { catalog, package, channel, csv } in needed {
            let needs = self.needs.entry((catalog, package.clone())).or_default();
            needs.entry(channel).or_default().insert(csv);
            finding.entries.insert((catalog, package));
        }
        let is_same = |other: &&mut MirrorFinding| {
            (other.code, other.line, &other.summary)
                == (finding.code, finding.line, &finding.summary)
        };
        match self.found.iter_mut().find(is_same) {
            Some(same) => {
                same.severity = same.severity.min(finding.severity);
                same.affects.append(&mut finding.affects);
                same.entries.append(&mut finding.entries);
            }
            None => self.found.push(finding),
        }
    }

    /// A finding that ends once a package's entry says in a valid way what it means.
    pub fn add_rewrite(&mut self, mut finding: MirrorFinding, catalog: usize, package: &str) {
        self.needs.entry((catalog, package.to_owned())).or_default();
        finding.entries.insert((catalog, package.to_owned()));
        self.add(finding, []);
    }

    pub fn add_lack(
        &mut self,
        place: &Place,
        lack: Lack,
        is_error: bool,
        affected: Option<Affected>,
    ) {
        let packages: BTreeSet<&String> =
            lack.providers.iter().map(|(place, _)| &place.package).collect();
        let (outcome, fix) = match packages.is_empty() {
            false => (
                "the mirror leaves out",
                format!("oc-mirror adds no dependency. Keep what it needs of {}.", list(packages)),
            ),
            true => (
                "none of these catalogs can provide",
                "Mirror a catalog that provides it, unless the cluster has one.".to_owned(),
            ),
        };
        let line = self.mirror.catalogs[place.catalog].line_of(&place.package);
        let summary = format!("{}, which {outcome}", lack.requirement);
        let finding = MirrorFinding::new(Code::DependencyMissing, line, summary, fix);
        self.add(
            finding.severity(is_error).affecting(affected),
            lack.providers.into_iter().map(|(place, _)| place),
        );
    }

    /// Errors first, then by line.
    pub fn finish(mut self) -> Vec<MirrorFinding> {
        let changes: BTreeMap<_, _> = (self.needs.into_iter())
            .filter_map(|(entry, needs)| {
                let change = change(&self.mirror.catalogs[entry.0], &entry.1, needs)?;
                Some((entry, change))
            })
            .collect();
        for finding in &mut self.found {
            finding.changes =
                finding.entries.iter().filter_map(|entry| changes.get(entry)).cloned().collect();
        }
        self.found.sort_by_key(|finding| (finding.severity, finding.line));
        self.found
    }
}

/// `None` if the catalog lists no package: a first entry would drop all the others.
fn change(
    catalog: &MirroredCatalog,
    package: &str,
    mut needed: NeededBundles,
) -> Option<EntryChange> {
    let (selection, source) = (&catalog.selection, catalog.source.packages.get(package)?);
    let (first, prior) = (selection.packages.first()?, selection.package(package));
    for (channel, names) in prior.iter().flat_map(|prior| intended(source, prior, selection.full)) {
        needed.entry(channel).or_default().extend(names);
    }
    let entry = narrowest(source, &needed, prior, selection.full)?;
    if prior.is_some_and(|prior| prior.yaml_lines() == entry.yaml_lines()) {
        return None;
    }
    let span = prior.unwrap_or(first).lines;
    let indented = |line| " ".repeat(span.indent.unwrap_or_default()) + line;
    Some(EntryChange {
        catalog: selection.catalog.clone(),
        package: package.to_owned(),
        line: span.indent.map(|_| span.first),
        replaces: prior.map_or(0, |_| span.last.saturating_sub(span.first) + 1),
        lines: entry.yaml_lines().iter().map(|line| indented(line.as_str())).collect(),
    })
}
