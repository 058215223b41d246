//! `--catalog`: what would break once OLM has upgraded the operators from the new content.

use super::manifests::without_commands_for_simulated;
use crate::diagnosis::{Finding, Options, Report, Severity, Verdict, diagnose};
use crate::model::Reader;
use crate::simulation::simulate_apply;

/// The report of `doctor`.
pub fn report(reader: &Reader, options: &Options) -> Report {
    let mut report = diagnose(reader, options);
    if reader.snapshot.registries.values().any(|registry| registry.is_replaced) {
        add_rollout_findings(reader, options, &mut report);
    }
    crate::repair::rehearse(reader, options, &mut report);
    report
}

/// Adds the findings that only the simulated rollout has. The rest of the report stays about the
/// cluster as it is, since a folder may just as well stand for what a catalog serves today.
fn add_rollout_findings(reader: &Reader, options: &Options, report: &mut Report) {
    let (_, simulation) = simulate_apply(reader, &[]);
    let after = reader.with_copy(&simulation.snapshot, |copy| diagnose(copy, options));
    let known = || report.findings.iter().chain(&report.ignored);
    let is_new = |new: &Finding| {
        let is_same = |old: &Finding| old.code == new.code && old.object == new.object;
        let is_blocked =
            |old: &Finding| old.is_error() && new.affects.iter().any(|one| old.concerns(one));
        new.severity != Severity::Info && !known().any(|old| is_same(old) || is_blocked(old))
    };
    let new: Vec<Finding> = after.findings.into_iter().filter(is_new).collect();
    for finding in new {
        let finding = finding.note("When", "after OLM has acted on the content of --catalog");
        report.findings.push(without_commands_for_simulated(finding, |_| true));
    }
    report.findings.sort_by_key(|finding| finding.severity);
    if report.has(Severity::Error) {
        report.verdict = Verdict::Broken;
    }
}
