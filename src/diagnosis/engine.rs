//! Runs the checks, folds symptoms into their causes and reaches a verdict.

use std::collections::{BTreeMap, BTreeSet};

use super::readable::scope_is_readable;
use super::{
    Check, Context, Finding, OperatorState, OperatorSummary, Options, Report, Subject, Verdict,
    checks,
};
use crate::model::{ClusterExtension, Csv, Kind, Lookup, Object, ObjectRef, Reader, Subscription};

pub fn diagnose(reader: &Reader, options: &Options) -> Report {
    run(&Context::new(reader, options), options, checks::all())
}

/// A diagnosis by some of the checks, which spares the requests of the others.
pub(super) fn run(
    cx: &Context,
    options: &Options,
    checks: impl Iterator<Item = &'static Check>,
) -> Report {
    let mut findings = fold(checks.flat_map(|check| (check.run)(cx)));
    hold_back_unsafe_fixes(&mut findings);
    findings.retain(|finding| {
        options
            .focus
            .as_ref()
            .is_none_or(|focus| focus.iter().any(|object| finding.concerns(object)))
    });
    for finding in &mut findings {
        finding.affects.sort();
        finding.affects.dedup();
        finding.fixes =
            finding.fixes.drain(..).map(|fix| fix.warn_if_managed(cx.objects)).collect();
    }
    findings.sort_by(|a, b| {
        let rank = |f: &Finding| (f.severity, std::cmp::Reverse(f.affects.len()), f.code.name);
        rank(a).cmp(&rank(b)).then_with(|| (&a.object, &a.summary).cmp(&(&b.object, &b.summary)))
    });
    let (ignored, findings): (Vec<_>, Vec<_>) = findings
        .into_iter()
        .partition(|finding| options.ignore.iter().any(|rule| rule.covers(finding)));

    let called_for =
        findings.iter().filter_map(|f| f.is_error().then_some(Verdict::Broken).or(f.calls_for));
    let unreadable = (!scope_is_readable(cx)).then_some(Verdict::Unknown);
    Report {
        schema_version: Report::SCHEMA_VERSION,
        verdict: called_for.chain(unreadable).min().unwrap_or(Verdict::Healthy),
        observed_at: cx.snapshot.now,
        source: cx.snapshot.origin.clone(),
        namespace: options.namespace.clone(),
        operators: operators(cx, options, &findings),
        catalogs_checked: cx.catalogs().len() + cx.objects.cluster_catalogs_for(cx.scope()).count(),
        findings,
        ignored,
        skipped: cx.skipped(),
        program: cx.shell.program,
    }
}

/// Checks run from causes to effects, so a finding can only be a symptom of an earlier one. The
/// cause takes over whatever the symptom affects and explains.
fn fold(candidates: impl Iterator<Item = Finding>) -> Vec<Finding> {
    let mut causes: Vec<Finding> = Vec::new();
    let mut explained: BTreeMap<Subject, usize> = BTreeMap::new();
    for finding in candidates {
        let home = Subject::Namespace(match finding.object.kind {
            Kind::Namespace => finding.object.name.clone(),
            _ => finding.object.namespace.clone(),
        });
        let cause =
            [&home].into_iter().chain(&finding.symptom_of).find_map(|s| explained.get(s).copied());
        for subject in &finding.explains {
            explained.entry(subject.clone()).or_insert(cause.unwrap_or(causes.len()));
        }
        match cause.and_then(|index| causes.get_mut(index)) {
            Some(cause) => {
                cause.affects.extend(finding.affects);
                cause.explains.extend(finding.explains);
            }
            None => causes.push(finding),
        }
    }
    causes
}

/// A fix that takes an operator down loses its commands while something else would keep OLM from
/// bringing it back.
fn hold_back_unsafe_fixes(findings: &mut [Finding]) {
    let mut blockers: BTreeMap<Subject, Vec<(usize, &'static str)>> = BTreeMap::new();
    for (index, finding) in findings.iter().enumerate() {
        for subject in &finding.explains {
            blockers.entry(subject.clone()).or_default().push((index, finding.code.name));
        }
    }
    for (index, finding) in findings.iter_mut().enumerate() {
        for fix in &mut finding.fixes {
            let Some(namespace) = &fix.needs_clear else { continue };
            let subjects = [
                Subject::CatalogOperator,
                Subject::OlmOperator,
                Subject::resolution(namespace),
                Subject::group(namespace),
            ];
            let mut others = subjects.iter().filter_map(|subject| blockers.get(subject)).flatten();
            if let Some((_, code)) = others.find(|(other, _)| *other != index) {
                fix.commands.clear();
                fix.description += &format!(
                    " Not yet: {code} would keep it from coming back. Clear that and run doctor again."
                );
            }
        }
    }
}

fn operators(cx: &Context, options: &Options, findings: &[Finding]) -> Vec<OperatorSummary> {
    let errors = findings.iter().filter(|finding| finding.is_error());
    let affected: BTreeSet<&ObjectRef> =
        errors.flat_map(|f| f.affects.iter().chain([&f.object])).collect();
    let waited_on = findings.iter().filter(|finding| finding.code == &checks::IN_PROGRESS);
    let under_way: BTreeSet<&ObjectRef> = waited_on.flat_map(|finding| &finding.affects).collect();
    let state = |reference: &ObjectRef, is_done: bool| match () {
        () if affected.contains(reference) => OperatorState::Affected,
        () if is_done && !under_way.contains(reference) => OperatorState::Ready,
        () => OperatorState::Pending,
    };
    let of_subscription = |subscription: &Subscription| {
        let reference = subscription.reference();
        let installed = cx.installed_csv(subscription);
        let is_pinned = subscription.is_manual()
            && installed.is_some_and(Csv::has_succeeded)
            && matches!(cx.plan_of(subscription), Lookup::Found(plan) if plan.awaits_approval());
        OperatorSummary {
            state: state(&reference, cx.is_settled(subscription) || is_pinned),
            subscription: reference,
            package: subscription.spec.package.clone(),
            csv: installed.map(|csv| csv.name().into()),
        }
    };
    let of_extension = |extension: &ClusterExtension| OperatorSummary {
        subscription: extension.reference(),
        package: extension.filter().package.clone(),
        csv: extension.installed().map(|bundle| bundle.name.clone()),
        state: state(&extension.reference(), extension.is_settled()),
    };
    let in_focus =
        |object: ObjectRef| options.focus.as_ref().is_none_or(|focus| focus.contains(&object));
    let subscriptions = cx.subscriptions().filter(|found| in_focus(found.reference()));
    let extensions = cx.extensions().filter(|found| in_focus(found.reference()));
    subscriptions.map(of_subscription).chain(extensions.map(of_extension)).collect()
}
