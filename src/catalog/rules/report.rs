//! The problems of one catalog, and the verdict that follows from them.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{LintSeverity, Problem, Rule};
use crate::catalog::Catalog;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LintVerdict {
    Valid,
    Invalid,
    /// A file could not be opened, is past a limit or is a template, and nothing else is known to be wrong.
    Unknown,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Counts {
    pub packages: usize,
    pub channels: usize,
    pub bundles: usize,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LintReport {
    pub schema_version: u32,
    pub verdict: LintVerdict,
    pub checked: Counts,
    /// Errors first, then by file and line.
    pub problems: Vec<Problem>,
}

impl LintReport {
    pub(super) fn new(catalog: &Catalog, mut problems: Vec<Problem>) -> Self {
        drop_consequences(&mut problems);
        problems.sort_by(|a, b| (a.severity, &a.location).cmp(&(b.severity, &b.location)));
        let packages = catalog.packages.values();
        let checked = Counts {
            packages: packages.len(),
            channels: packages.clone().map(|package| package.channels.len()).sum(),
            bundles: packages.map(|package| package.bundles.len()).sum(),
        };
        Self { schema_version: 1, verdict: verdict(&problems), checked, problems }
    }

    pub fn count(&self, severity: LintSeverity) -> usize {
        self.problems.iter().filter(|problem| problem.severity == severity).count()
    }

    /// Leaves out the warnings of these rules. Errors stay, so the verdict does too.
    pub fn allow(&mut self, rules: &[Rule]) {
        self.problems.retain(|p| p.severity == LintSeverity::Error || !rules.contains(&p.rule));
    }
}

/// A truncated file lacks its last blobs, and that is one problem rather than one for each blob.
fn drop_consequences(problems: &mut Vec<Problem>) {
    let file = |problem: &Problem| problem.location.as_ref().map(|location| location.file.clone());
    let is_damage = |p: &&Problem| p.severity == LintSeverity::Error && p.rule.loses_content();
    let damaged: BTreeSet<_> = problems.iter().filter(is_damage).map(file).collect();
    let has_template = problems.iter().any(|problem| problem.rule == Rule::TemplateUnrendered);
    problems.retain(|problem| match problem.rule {
        Rule::CatalogEmpty => damaged.is_empty() && !has_template,
        rule => !(rule.rests_on_absence() && damaged.contains(&file(problem))),
    });
}

fn verdict(problems: &[Problem]) -> LintVerdict {
    let errors = problems.iter().filter(|problem| problem.severity == LintSeverity::Error);
    let mut rules = errors.map(|problem| problem.rule);
    let is_unread = |rule| matches!(rule, Rule::FileUnreadable | Rule::LimitExceeded);
    let is_gap = |rule| is_unread(rule) || rule == Rule::TemplateUnrendered;
    let is_incomplete = rules.clone().any(is_unread);
    if rules.clone().next().is_none() {
        LintVerdict::Valid
    } else if rules.all(|rule| is_gap(rule) || (is_incomplete && rule.rests_on_absence())) {
        LintVerdict::Unknown
    } else {
        LintVerdict::Invalid
    }
}
