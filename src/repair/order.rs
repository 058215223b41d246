//! The repair: the first fixes of all findings, merged, in order, and rehearsed together.

use std::collections::{BTreeMap, BTreeSet};

use super::merge;
use super::rehearsal::{Identity, Rehearser, identity};
use super::sequence::Sequence;
use crate::diagnosis::{
    Code, Finding, Fix, Options, Rehearsal, RepairStep, Report, Severity, diagnose,
};
use crate::model::{Action, Reader, Target};

/// Each round takes up the fixes that the steps before it have made possible.
const MOST_ROUNDS: usize = 3;

pub fn repair(rehearser: &Rehearser, findings: &[Finding]) -> Vec<RepairStep> {
    let mut sequence = Sequence::new(rehearser.reader, &rehearser.client);
    let mut open: BTreeMap<Identity, (usize, &Fix)> = BTreeMap::new();
    for (indexes, fix) in first_fixes(findings) {
        if !(fix.is_runnable() && append(&mut sequence, &fix, &indexes)) {
            let firsts = indexes.iter().map(|&index| (index, &findings[index]));
            open.extend(
                firsts.filter_map(|(index, f)| Some((identity(f), (index, f.fixes.first()?)))),
            );
        }
    }
    // A single fix was rehearsed with all that follows from it.
    let interacts = findings.len() > 1 && !sequence.steps.is_empty();
    for _ in (0..MOST_ROUNDS).filter(|_| interacts) {
        if !take_up_the_rest(rehearser, &mut sequence, findings, &mut open) {
            break;
        }
    }
    let mut left: Vec<(usize, &Fix)> = open.into_values().collect();
    left.retain(|(index, fix)| findings[*index].is_error() || fix.changes_something());
    for (index, fix) in left {
        // One that heals alone did not go with the steps before it.
        let fix =
            if fix.is_runnable() { fix.clone().after("Run doctor again.") } else { fix.clone() };
        sequence.add_for_a_person(Fix { rehearsal: Rehearsal::Untested, ..fix }, vec![index]);
    }
    sequence.finish()
}

/// Advice, and the approval of an upgrade that is pinned on purpose, are no part of a repair.
fn calls_for_action(finding: &Finding) -> bool {
    finding.severity < Severity::Info || finding.is_waiting()
}

/// From causes to effects, with the indexes of their findings.
fn first_fixes(findings: &[Finding]) -> Vec<(Vec<usize>, Fix)> {
    let mut ordered: Vec<(usize, &Finding)> =
        findings.iter().enumerate().filter(|(_, f)| calls_for_action(f)).collect();
    // A pin has to be in place before anything lets OLM upgrade again.
    ordered.sort_by_key(|(_, f)| (f.code != Code::SubscriptionApprovalInvalid, f.code, &f.object));
    let mut steps: Vec<(Vec<usize>, Fix)> = Vec::new();
    let mut patched: BTreeMap<&Target, usize> = BTreeMap::new();
    for (index, fix) in ordered.into_iter().filter_map(|(index, f)| Some((index, f.fixes.first()?)))
    {
        // The sequence works out again which namespaces need a resync.
        let mut own = fix.clone();
        own.actions
            .retain(|action| !action.is_resync() || fix.actions.iter().all(Action::is_resync));
        let target = fix
            .actions
            .first()
            .and_then(Action::target)
            .filter(|_| merge::patched_by(&own).is_some());
        match target
            .map(|target| *patched.entry(target).or_insert(steps.len()))
            .and_then(|at| steps.get_mut(at))
        {
            Some((indexes, earlier)) => {
                indexes.push(index);
                merge::combine(earlier, &own);
            }
            None => steps.push((vec![index], own)),
        }
    }
    steps
}

/// Adds a step, unless the steps before it have made it fail, do harm or be untestable.
fn append(sequence: &mut Sequence, fix: &Fix, findings: &[usize]) -> bool {
    let trial = sequence.try_next(&fix.actions);
    let is_blind = !trial.is_tested() && trial.is_destructive(&sequence.snapshot.objects);
    if trial.objection().is_some() || trial.loss().is_some() || is_blind {
        return false;
    }
    sequence.add(fix, trial, findings.to_vec());
    // The first step meets the cluster that its fix was rehearsed on, where a diagnosis followed.
    if let ([only], Rehearsal::Untested) = (&mut sequence.steps[..], fix.rehearsal) {
        only.fix.rehearsal = Rehearsal::Untested;
        only.fix.untested_because.clone_from(&fix.untested_because);
        only.awaits.clear();
    }
    true
}

/// Diagnoses the cluster as the steps leave it, and adds the fixes that heal only now. Returns
/// whether it added one.
fn take_up_the_rest(
    rehearser: &Rehearser,
    sequence: &mut Sequence,
    findings: &[Finding],
    open: &mut BTreeMap<Identity, (usize, &Fix)>,
) -> bool {
    let (snapshot, options) = (sequence.snapshot.clone(), rehearser.options);
    let original: BTreeSet<Identity> = findings.iter().map(identity).collect();
    let earlier: Vec<Action> =
        sequence.steps.iter().flat_map(|step| step.fix.actions.clone()).collect();
    rehearser.reader.with_copy(&snapshot, |copy| {
        let is_local = findings.iter().all(|finding| rehearser.namespace_of(finding).is_some());
        let changed =
            Some(&sequence.namespaces).filter(|_| is_local && options.namespace.is_none());
        let report = changed.and_then(|changed| diagnose_each(copy, options, changed));
        let report = report.unwrap_or_else(|| diagnose(copy, options));
        let remaining: BTreeSet<Identity> = report.findings.iter().map(identity).collect();
        let is_unchanged = |sequence: &Sequence, finding: &Finding| {
            rehearser.namespace_of(finding).is_some_and(|one| !sequence.namespaces.contains(one))
        };
        open.retain(|finding, (index, _)| {
            remaining.contains(finding) || (is_local && is_unchanged(sequence, &findings[*index]))
        });
        let later = Rehearser::new(copy, options, &report);
        let mut has_added = false;
        for finding in report.findings.iter().filter(|finding| calls_for_action(finding)) {
            let index = open.get(&identity(finding)).map(|(index, _)| *index);
            if is_unchanged(sequence, finding)
                || rehearser.is_crowded(finding)
                || (index.is_none() && original.contains(&identity(finding)))
            {
                continue;
            }
            let Some(mut fix) = super::fixes::printable(&later, finding).into_iter().next() else {
                continue;
            };
            if index.is_none() {
                fix.description =
                    format!("{}, which shows only now. {}", finding.summary, fix.description);
            }
            let is_real = rehearser.can_follow(&fix, &earlier);
            if is_real && append(sequence, &fix, index.as_slice()) {
                open.remove(&identity(finding));
                has_added = true;
            } else if index.is_none()
                && !sequence
                    .steps
                    .iter()
                    .any(|step| step.fix.description.starts_with(&finding.summary))
            {
                let advice = format!(
                    "{}, which shows only now. Run doctor again for its fix.",
                    finding.summary
                );
                sequence.add_for_a_person(Fix::advice(advice), Vec::new());
            }
        }
        has_added
    })
}

/// Spares a diagnosis of the whole cluster. `None` without a namespace.
fn diagnose_each(
    reader: &Reader,
    options: &Options,
    namespaces: &BTreeSet<String>,
) -> Option<Report> {
    let reports = namespaces.iter().map(|namespace| {
        diagnose(reader, &Options { namespace: Some(namespace.clone()), ..options.clone() })
    });
    reports.reduce(|mut all, one| {
        all.findings.extend(one.findings);
        all.ignored.extend(one.ignored);
        all
    })
}
