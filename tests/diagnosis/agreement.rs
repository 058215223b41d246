//! For one snapshot, no command contradicts `doctor`. This holds over all fixtures and recordings.

use kubectl_olm::diagnosis::{Finding, OperatorState, Options, Report, Verdict, diagnose};
use kubectl_olm::model::{Kind, ObjectRef, Reader};
use kubectl_olm::render::report;
use kubectl_olm::resolver::ResolutionVerdict;
use kubectl_olm::resolver::upgrades::UpgradeState;
use kubectl_olm::views::{Status, catalogs, chain, install_plan, resolution, upgrades};
use serde_json::json;

use crate::properties::worlds;
use crate::world::{World, names, text};

/// `compare` returns what a command says against `doctor`.
fn assert_agrees(compare: impl Fn(&Reader, &Options, &Report) -> Vec<String>) {
    let (options, mut contradictions) = (Options::default(), Vec::new());
    for snapshot in worlds().map(|world| world.snapshot()) {
        let doctor = diagnose(&Reader::new(&snapshot), &options);
        let found = compare(&Reader::new(&snapshot), &options, &doctor);
        contradictions.extend(found.iter().map(|what| format!("{:?}: {what}", names(&doctor))));
    }
    assert!(contradictions.is_empty(), "{}", contradictions.join("\n"));
}

fn errors(report: &Report) -> impl Iterator<Item = &Finding> {
    report.findings.iter().filter(|finding| finding.is_error())
}

fn is_affected(report: &Report, operator: &ObjectRef) -> bool {
    errors(report).any(|error| error.object == *operator || error.affects.contains(operator))
}

#[test]
fn upgrades_calls_blocked_exactly_the_operators_that_an_error_affects() {
    assert_agrees(|reader, options, doctor| {
        let view = upgrades::upgrades(reader, options, None);
        let wrong = view.operators.iter().filter(|status| {
            (status.standing == UpgradeState::Blocked) != is_affected(doctor, &status.reference())
        });
        let gap = (doctor.verdict == Verdict::Unknown && view.is_complete).then_some("complete");
        wrong.map(|status| format!("{status:?}")).chain(gap.map(Into::into)).collect()
    });
}

#[test]
fn catalogs_calls_broken_exactly_the_catalogs_that_have_an_error() {
    assert_agrees(|reader, options, doctor| {
        let all = catalogs::catalogs(reader, options, None).body.catalogs.into_iter();
        let wrong = all.filter(|catalog| {
            let object = ObjectRef::new(catalog.object_kind, &catalog.namespace, &catalog.name);
            (catalog.status == Status::Broken) != errors(doctor).any(|e| e.is_about(&object))
        });
        wrong.map(|catalog| format!("{} is {:?}", catalog.name, catalog.status)).collect()
    });
}

#[test]
fn validate_and_explain_reach_the_same_verdict_and_break_the_same_chains() {
    assert_agrees(|reader, options, doctor| {
        let validation = chain::validate(reader, options, true);
        let reports = [&validation.report, &install_plan::explain(reader, options, None).report];
        let differing = (reports.iter())
            .filter(|other| (other.verdict, names(other)) != (doctor.verdict, names(doctor)))
            .map(|other| format!("{:?}", names(other)));
        let chains = validation.chains.iter().zip(&doctor.operators).filter(|(chain, operator)| {
            let is_broken = chain.links.iter().any(|link| link.status == Status::Broken);
            is_broken != (operator.state == OperatorState::Affected)
        });
        differing.chain(chains.map(|(chain, _)| format!("{chain:?}"))).collect()
    });
}

#[test]
fn resolve_fails_only_where_doctor_objects_and_hides_none_of_its_errors() {
    assert_agrees(|reader, options, doctor| {
        let view = resolution::resolve(reader, options);
        let has_failed = view.verdict == ResolutionVerdict::Failed;
        let is_broken = doctor.count(OperatorState::Affected) > 0;
        let contradicts = match has_failed {
            true if doctor.verdict == Verdict::Healthy => true,
            // It must say that it only has to wait.
            true if doctor.verdict > Verdict::Unknown => (view.namespaces.iter())
                .any(|one| one.verdict == ResolutionVerdict::Failed && one.notes.is_empty()),
            true => false,
            false => is_broken == view.other_errors.is_empty(),
        };
        Vec::from_iter(contradicts.then(|| format!("{view:?}")))
    });
}

#[test]
fn many_findings_of_one_code_are_grouped_in_text_and_whole_in_json() {
    let subscribe = |world: World, n| world.subscribe(&format!("team-a/absent-{n:02}"), json!({}));
    let found = (0..40).fold(World::healthy(), subscribe).report();
    assert_eq!(json!(found)["findings"].as_array().unwrap().len(), 40);
    assert!(found.findings.iter().all(|finding| finding.object.kind == Kind::Subscription));
    for printed in [text(|page| report::text(page, &found)), report::markdown(&found)] {
        assert!(printed.contains("35 more with code subscription-package-missing"), "{printed}");
        assert!(printed.contains("and 23 more"), "{printed}");
    }
}
