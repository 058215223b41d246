//! Which bundles OLM prefers, and what cannot be known.

use kubectl_olm::model::{Key, Need, Reader};
use kubectl_olm::resolver::{self, Fetch, NamespaceProblem, ResolutionVerdict};
use serde_json::json;

use crate::world::{Release, World, release};

#[test]
fn a_fresh_install_takes_the_head_and_an_upgrade_one_hop() {
    let first = release("app.v1.0.0");
    let later = [release("app.v2.0.0").replaces("1.0.0"), release("app.v3.0.0").replaces("2.0.0")];
    let world = World::offering(&[std::slice::from_ref(&first), &later[..]].concat());
    assert_eq!(world.clone().subscribe("app").installs(), ["app.v3.0.0"]);
    assert_eq!(world.clone().running(&first).installs(), ["app.v2.0.0"]);
    assert!(world.running(&later[1]).installs().is_empty());
}

#[test]
fn a_skipped_bundle_is_installed_only_as_starting_csv() {
    let first = release("app.v1.0.0");
    let world = World::offering(&[
        first.clone(),
        release("app.v2.0.0").replaces("1.0.0"),
        release("app.v3.0.0").replaces("1.0.0").skips("2.0.0"),
    ]);
    assert_eq!(world.clone().running(&first).installs(), ["app.v3.0.0"]);
    let pinned = world.subscribe("app").set("spec.startingCSV", "app.v2.0.0");
    assert_eq!(pinned.installs(), ["app.v2.0.0"]);
}

#[test]
fn dependencies_come_from_the_own_catalog_then_by_priority() {
    let app = release("app.v1.0.0").needs_api("Queue");
    let queue = |name| [release(name).provides("Queue")];
    let with = |main: &[Release]| {
        let world = World::offering(main).catalog("team/near", 0, &queue("near.v1.0.0"));
        world.catalog("olm/ranked", 5, &queue("ranked.v1.0.0")).subscribe("app").installs()
    };
    assert_eq!(with(std::slice::from_ref(&app)), ["app.v1.0.0", "ranked.v1.0.0"]);
    assert_eq!(with(&[&[app], &queue("own.v1.0.0")[..]].concat()), ["app.v1.0.0", "own.v1.0.0"]);
}

#[test]
fn an_upgrade_that_cannot_be_satisfied_is_held_back() {
    let first = release("app.v1.0.0");
    let next = release("app.v2.0.0").replaces("1.0.0").needs("lib", ">=3.0.0");
    let libs = [release("lib.v1.0.0"), release("lib.v2.4.0").replaces("1.0.0")];
    let world = World::offering(&[&[first.clone(), next], &libs[..]].concat()).running(&first);
    insta::assert_snapshot!(world.run(&[], "resolve --from dump -n team"));
}

#[test]
fn fail_forward_replaces_a_failed_csv() {
    let (old, failed) = (release("app.v1.0.0"), release("app.v2.0.0").replaces("1.0.0"));
    let releases = [old.clone(), failed.clone(), release("app.v3.0.0").replaces("2.0.0")];
    let with = |strategy: &str| {
        let group = json!({"spec": {"upgradeStrategy": strategy}});
        (World::default().object("OperatorGroup", "team/team", group))
            .catalog("olm/main", 0, &releases)
            .csv(&old)
            .set("status.phase", "Replacing")
            .csv(&failed)
            .set("status.phase", "Failed")
            .set("spec.replaces", old.name())
            .subscribe("app")
            .set("status.installedCSV", failed.name())
    };
    assert_eq!(with("TechPreviewUnsafeFailForward").installs(), ["app.v3.0.0"]);
    assert_eq!(with("Default").resolve().verdict, ResolutionVerdict::Failed);
}

#[test]
fn competing_subscriptions_are_a_tie() {
    let versions = |package: &str| {
        let newer = release(&format!("{package}.v2.0.0")).replaces("1.0.0").provides("Widget");
        [release(&format!("{package}.v1.0.0")), newer]
    };
    let world = World::offering(&[versions("a"), versions("b")].concat());
    assert_eq!(world.clone().subscribe("a").resolve().ties, [""; 0]);
    insta::assert_snapshot!(world.subscribe("a").subscribe("b").run(&[], "resolve --from dump"));
}

#[test]
fn a_bundle_in_several_channels_is_a_tie_if_none_is_named() {
    let world = World::offering(&[release("app.v1.0.0").channels(&["fast", "stable"])]);
    let world = world.subscribe("app");
    assert_eq!(world.resolve().ties.len(), 0);
    assert_eq!(world.set("spec.channel", "").resolve().ties.len(), 1);
}

#[test]
fn an_unseen_catalog_matters_only_if_a_choice_could_fall_on_it() {
    let app = release("app.v1.0.0").needs("lib", ">=1.0.0");
    let outcome = |releases: &[Release]| {
        let world = World::offering(releases).unseen_catalog("olm/unseen", 9).subscribe("app");
        let snapshot = world.snapshot();
        let reader = Reader::new(&snapshot);
        let verdict = resolver::resolve(&reader, "team", Fetch::WhenNeeded).verdict;
        (verdict, Vec::from_iter(reader.needs()))
    };
    assert_eq!(
        outcome(&[app.clone(), release("lib.v1.0.0")]),
        (ResolutionVerdict::Resolved, vec![])
    );
    assert_eq!(
        outcome(&[app]),
        (ResolutionVerdict::Unknown, vec![Need::Content(Key::new("olm", "unseen"))])
    );
}

#[test]
fn a_rule_that_cannot_be_evaluated_is_unknown() {
    let rule = json!({"cel": {"rule": "duration('1h') > duration('1m')"}});
    let world = World::offering(&[release("app.v1.0.0").with("olm.constraint", rule)]);
    insta::assert_snapshot!(world.subscribe("app").run(&[], "resolve --from dump -n team"));
}

/// Seating 15 operators on 14 APIs is hopeless, and takes a SAT solver very long to prove so.
#[test]
fn a_problem_that_is_too_hard_is_unknown() {
    let seat = |package: usize, api: usize| {
        let release = release(&format!("p{package}.v{api}.0.0")).provides(&format!("Seat{api}"));
        release.replaces(&format!("{}.0.0", api - 1))
    };
    let releases: Vec<Release> = (0..15).flat_map(|p| (1..15).map(move |a| seat(p, a))).collect();
    let world = (0..15).fold(World::offering(&releases), |w, p| w.subscribe(&format!("p{p}")));
    let snapshot = world.snapshot();
    let problem = NamespaceProblem::read(&Reader::new(&snapshot), "team", Fetch::Nothing).unwrap();
    let resolution = NamespaceProblem { step_limit: 500_000, ..problem }.solve();
    assert_eq!(resolution.verdict, ResolutionVerdict::Unknown);
    assert_eq!(resolution.unknown, ["resolution takes more than the limit of 500000 steps"]);
}

#[test]
fn json_of_an_install_with_a_dependency() {
    let releases = [release("app.v1.0.0").needs("lib", ">=1.0.0"), release("lib.v1.0.0")];
    let world = World::offering(&releases).subscribe("app");
    insta::assert_snapshot!(world.run(&[], "resolve --from dump -n team -o json"));
}
