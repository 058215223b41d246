//! One report for several clusters, in which each cause stands once.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::Serialize;

use super::{Fleet, groups};
use crate::diagnosis::{
    Client, Evidence, Expectations, Finding, Fix, OperatorSummary, Report, UnusedEntry, Verdict,
    WhyUnused,
};
use crate::model::text::list;
use crate::model::{Action, Origin};

/// It has the fields of one cluster's report, and each cluster's own report under `clusters`.
#[derive(Debug, Clone, Serialize)]
pub struct FleetReport {
    #[serde(flatten)]
    pub merged: Report,
    #[serde(flatten)]
    pub fleet: Fleet<Report>,
}

impl FleetReport {
    /// `now` is its time if no cluster answered.
    pub fn new(fleet: Fleet<Report>, expectations: &Expectations, now: Timestamp) -> Self {
        let reports = || fleet.views().map(|(_, report)| report);
        let only = reports().next().filter(|_| fleet.clusters.len() == 1);
        let contexts = fleet.clusters.iter().map(|one| one.context.clone()).collect();
        let unanswered = fleet.errors().map(|_| Verdict::Unknown);
        let all = |part: fn(&Report) -> &[Finding]| {
            let of_each = fleet.views().map(|(context, report)| (context, part(report)));
            merge_findings(of_each.flat_map(|(context, all)| all.iter().map(move |f| (context, f))))
        };
        let operators = fleet.views().flat_map(|(context, report)| {
            let operators = report.operators.iter().cloned();
            operators.map(|one| OperatorSummary { context: Some(context.into()), ..one })
        });
        let program = reports().next().map_or("kubectl", |report| report.client.program);
        let merged = Report {
            schema_version: Report::SCHEMA_VERSION,
            verdict: reports()
                .map(|r| r.verdict)
                .chain(unanswered)
                .min()
                .unwrap_or(Verdict::Unknown),
            observed_at: reports().map(|report| report.observed_at).max().unwrap_or(now),
            source: only.map_or(Origin::Contexts { contexts }, |report| report.source.clone()),
            namespace: reports()
                .map(|r| r.namespace.clone())
                .reduce(|a, b| a.filter(|a| Some(a) == b.as_ref()))
                .flatten(),
            findings: all(|report| &report.findings),
            // A repair is rehearsed on one cluster, and stays in that cluster's report.
            repair: only.map(|report| report.repair.clone()).unwrap_or_default(),
            ignored: all(|report| &report.ignored),
            unused: unused(&fleet, expectations),
            skipped: fleet.skipped(|report| &report.skipped),
            operators: operators.collect(),
            catalogs_checked: reports().map(|report| report.catalogs_checked).sum(),
            client: Client { program, flags: [].into() },
        };
        Self { merged, fleet }
    }
}

/// One finding for each cause, from findings with their contexts. Those of one cluster keep their order.
pub fn merge_findings<'a>(all: impl Iterator<Item = (&'a str, &'a Finding)>) -> Vec<Finding> {
    // Two findings of one cluster are never merged, even on one object.
    let mut seen = BTreeMap::new();
    let numbered = all.map(|(context, finding)| {
        let number = seen.entry((context, finding.cause())).and_modify(|n| *n += 1).or_insert(0);
        ((finding.cause(), *number), (context, finding))
    });
    let mut merged: Vec<Finding> = groups(numbered).iter().filter_map(|g| merge(g)).collect();
    merged.sort_by_key(|finding| (finding.severity, Reverse(finding.contexts.len())));
    merged
}

fn merge(group: &[(&str, &Finding)]) -> Option<Finding> {
    let &(first_context, first) = group.first()?;
    let findings = || group.iter().map(|(_, finding)| finding);
    let mut merged = first.clone();
    merged.contexts = group.iter().map(|(context, _)| (*context).into()).collect();
    merged.since = findings().filter_map(|finding| finding.since).min();
    merged.confidence = findings().map(|finding| finding.confidence).max()?;
    let affects: BTreeSet<_> = findings().flat_map(|finding| &finding.affects).collect();
    merged.affects = affects.into_iter().cloned().collect();
    merged.fixes = merge_fixes(group);

    let note = |label, text| Evidence { object: first.object.clone(), label, text };
    let mut notes = vec![match group.len() {
        1 => note("Cluster", first_context.into()),
        _ => note("Clusters", merged.contexts.join(", ")),
    }];
    let text_of = |f: &'_ Finding| Vec::from_iter(f.evidence.iter().map(|e| e.text.clone()));
    if findings().any(|finding| text_of(finding) != text_of(first)) {
        notes.push(note("Clusters", format!("The evidence below is from {first_context}.")));
    }
    let wording = |f: &Finding| f.summary.replace(&f.object.name, "");
    let others = group.iter().filter(|(_, finding)| wording(finding) != wording(first));
    for alike in groups(others.map(|member| (wording(member.1), member))) {
        let contexts = list(alike.iter().map(|(context, _)| context));
        let text = alike.first().map(|(_, finding)| format!("on {contexts}: {}", finding.summary));
        merged.evidence.extend(text.map(|text| note("Differs", text)));
    }
    merged.evidence.splice(0..0, notes);
    Some(merged)
}

/// Fixes that do the same become one, with each cluster's commands.
fn merge_fixes(group: &[(&str, &Finding)]) -> Vec<Fix> {
    let mut fixes = Vec::new();
    for &(context, finding) in group {
        fixes.extend(finding.fixes.iter().enumerate().map(|(rank, fix)| (rank, context, fix)));
    }
    fixes.sort_by_key(|(rank, ..)| *rank);
    let keyed = fixes.into_iter().map(|(rank, context, fix)| {
        // Run together, one cluster's saved object would overwrite another's.
        let saves = fix.actions.iter().any(|action| matches!(action, Action::Save(_)));
        let outcome = (fix.risk, fix.rehearsal, &fix.effects, &fix.untested_because);
        let key =
            (rank, &fix.description, outcome, &fix.needs_administrator, saves.then_some(context));
        (key, (context, fix))
    });
    let merged = groups(keyed).into_iter().filter_map(|alike| {
        let mut merged = alike.first()?.1.clone();
        merged.commands = alike.iter().flat_map(|(_, fix)| fix.commands.clone()).collect();
        if alike.len() < group.len() {
            let contexts = list(alike.iter().map(|(context, _)| context));
            merged.description = format!("On {contexts}: {}", merged.description);
        }
        Some(merged)
    });
    merged.collect()
}

/// An entry is unmatched only if it is on every cluster that it applies to.
fn unused(fleet: &Fleet<Report>, expectations: &Expectations) -> Vec<UnusedEntry> {
    let reported = fleet.views().flat_map(|(_, report)| &report.unused);
    let mut unused: BTreeSet<&UnusedEntry> = reported.collect();
    for (entry, glob) in expectations.entries(WhyUnused::Unmatched) {
        let mut clusters =
            fleet.clusters.iter().filter(|one| glob.is_none_or(|glob| glob.matches(&one.context)));
        if clusters.any(|one| one.view.as_ref().is_none_or(|view| !view.unused.contains(&entry))) {
            unused.remove(&entry);
        }
    }
    unused.into_iter().cloned().collect()
}
