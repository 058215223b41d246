//! Runs the checks, folds symptoms into their causes and reaches a verdict.

use std::collections::BTreeSet;

use super::fold::fold;
use super::readable::scope_is_readable;
use super::since::since;
use super::{
    Check, Code, Context, Finding, OperatorState, OperatorSummary, Options, Report, Verdict,
    WhyUnused, checks, known,
};
use crate::model::{ClusterExtension, Csv, Lookup, Object, ObjectRef, Reader, Subscription};

/// The findings, with their fixes as the checks propose them. `repair::report` rehearses those.
pub fn diagnose(reader: &Reader, options: &Options) -> Report {
    diagnose_with(&Context::new(reader, options), options, checks::all())
}

/// A diagnosis by some of the checks, which spares the requests of the others.
pub fn diagnose_with(
    cx: &Context,
    options: &Options,
    checks: impl Iterator<Item = &'static Check>,
) -> Report {
    let mut findings = fold(checks.flat_map(|check| (check.run)(cx)).collect());
    let mut unused = checks::version::compare(cx, options, &mut findings);
    findings.retain(|finding| {
        options
            .focus
            .as_ref()
            .is_none_or(|focus| focus.iter().any(|object| finding.concerns(object)))
    });
    for finding in &mut findings {
        finding.affects.sort();
        finding.affects.dedup();
        finding.since = since(cx.objects, finding);
    }
    findings.sort_by(|a, b| {
        let rank = |f: &Finding| (f.severity, std::cmp::Reverse(f.affects.len()), f.code.name());
        rank(a).cmp(&rank(b)).then_with(|| (&a.object, &a.summary).cmp(&(&b.object, &b.summary)))
    });
    let ignored = known::take(&mut findings, options, cx.snapshot.now);

    let called_for =
        findings.iter().filter_map(|f| f.is_error().then_some(Verdict::Broken).or(f.calls_for));
    let unreadable = (!scope_is_readable(cx)).then_some(Verdict::Unknown);
    unused.extend(known::unused(&ignored, options, cx.snapshot.now));
    // An entry may match something that could not be read.
    unused.retain(|entry| entry.why != WhyUnused::Unmatched || unreadable.is_none());
    unused.sort();
    let mut report = Report {
        schema_version: Report::SCHEMA_VERSION,
        verdict: called_for.chain(unreadable).min().unwrap_or(Verdict::Healthy),
        observed_at: cx.snapshot.now,
        source: cx.snapshot.origin.clone(),
        namespace: options.namespace.clone(),
        operators: operators(cx, options, &findings),
        catalogs_checked: cx.catalogs().len() + cx.objects.cluster_catalogs_for(cx.scope()).count(),
        findings,
        repair: Vec::new(),
        ignored,
        unused,
        skipped: cx.skipped(),
        client: options.tools.client(cx.layout.is_openshift),
    };
    if cx.snapshot.is_paste {
        super::paste::qualify(cx, &mut report);
    }
    report
}

fn operators(cx: &Context, options: &Options, findings: &[Finding]) -> Vec<OperatorSummary> {
    let errors = findings.iter().filter(|finding| finding.is_error());
    let affected: BTreeSet<&ObjectRef> =
        errors.flat_map(|f| f.affects.iter().chain([&f.object])).collect();
    let waited_on = findings.iter().filter(|finding| finding.code == Code::InstallInProgress);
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
            version: installed.map(|csv| csv.spec.version.clone()),
            context: None,
        }
    };
    let of_extension = |extension: &ClusterExtension| OperatorSummary {
        subscription: extension.reference(),
        package: extension.filter().package.clone(),
        csv: extension.installed().map(|bundle| bundle.name.clone()),
        version: extension.installed().map(|bundle| bundle.version.clone()),
        context: None,
        state: state(&extension.reference(), extension.is_settled()),
    };
    let in_focus =
        |object: ObjectRef| options.focus.as_ref().is_none_or(|focus| focus.contains(&object));
    let subscriptions = cx.subscriptions().filter(|found| in_focus(found.reference()));
    let extensions = cx.extensions().filter(|found| in_focus(found.reference()));
    subscriptions.map(of_subscription).chain(extensions.map(of_extension)).collect()
}
