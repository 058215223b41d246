//! How failures are told, and which changes are proposed.

use kubectl_olm::resolver::ConflictCause;
use serde_json::json;

use crate::world::{World, blobs, release};

/// Each conflict's cause and first change.
fn conflicts(world: &World) -> Vec<(ConflictCause, String)> {
    let conflicts = world.resolve().conflicts.into_iter();
    conflicts
        .map(|c| (c.cause, c.changes.first().map(|c| c.to_string()).unwrap_or_default()))
        .collect()
}

fn only(cause: ConflictCause, change: &str) -> Vec<(ConflictCause, String)> {
    vec![(cause, change.to_owned())]
}

#[test]
fn independent_conflicts_are_all_told() {
    let original = release("widgets.v1.0.0").provides("Widget").provides("Gadget");
    let world = World::offering(&[
        release("app.v2.1.0").needs("queue", ">=1.0.0"),
        release("app.v1.0.0").channels(&["lts"]),
        release("queue.v1.0.0").needs("store", ">=3.0.0"),
        release("store.v1.0.0"),
        release("store.v2.4.0").replaces("1.0.0"),
        original.clone(),
        release("fork.v1.0.0").provides("Widget").provides("Gadget"),
        release("monitor.v1.0.0"),
    ]);
    let world = world.running(&original).subscribe("app").subscribe("fork").subscribe("moniter");
    insta::assert_snapshot!(world.run(&[], "resolve --from dump -n team"));
}

#[test]
fn a_long_run_of_versions_is_told_briefly() {
    let version = |minor: u32| {
        let release = release(&format!("app.v1.{minor}.0")).needs("lib", &format!("1.{minor}.0"));
        release.replaces(&format!("1.{}.0", minor - 1))
    };
    let world = World::offering(&(1..40).map(version).collect::<Vec<_>>()).subscribe("app");
    insta::assert_snapshot!(world.run(&[], "resolve --from dump -n team"));
}

#[test]
fn faults_of_a_subscription() {
    let world = World::offering(&[release("app.v1.0.0")]).subscribe("app");
    assert_eq!(conflicts(&world), []);
    for (field, cause, change) in [
        ("channel", ConflictCause::ChannelMissing, "Switch Subscription app to channel stable"),
        ("source", ConflictCause::CatalogMissing, "Point Subscription app at catalog olm/main"),
        (
            "startingCSV",
            ConflictCause::StartingCsvMissing,
            "Remove startingCSV from Subscription app",
        ),
        (
            "name",
            ConflictCause::PackageMissing,
            "Delete Subscription app, which has installed nothing",
        ),
    ] {
        let world = world.clone().set(&format!("spec.{field}"), "wrong");
        assert_eq!(conflicts(&world), only(cause, change));
    }
}

#[test]
fn a_running_operator_is_not_sent_to_a_channel_that_strands_it() {
    let old = release("app.v1.0.0");
    let world = World::offering(&[
        release("app.v3.0.0").channels(&["v3"]),
        release("app.v2.0.0").replaces("1.0.0").channels(&["v2"]),
    ]);
    let change = "Switch Subscription app to channel v2";
    assert_eq!(conflicts(&world.running(&old)), only(ConflictCause::ChannelMissing, change));
}

#[test]
fn one_package_twice() {
    let app = release("app.v1.0.0");
    let world = World::offering(std::slice::from_ref(&app));
    let orphan = world.clone().csv(&app).subscribe("app");
    let change = "Delete the CSV app.v1.0.0, which stops its operator";
    assert_eq!(conflicts(&orphan), only(ConflictCause::OrphanedCsv, change));
    let twice = world.running(&app).subscribe("again").set("spec.name", "app");
    let change = "Delete Subscription again, which has installed nothing";
    assert_eq!(conflicts(&twice), only(ConflictCause::DuplicateSubscription, change));
}

#[test]
fn two_operators_need_different_versions() {
    let world = World::offering(&[
        release("a.v1.0.0").needs("lib", "<2.0.0"),
        release("b.v1.0.0").needs("lib", ">=2.0.0"),
        release("lib.v1.0.0"),
        release("lib.v2.0.0").replaces("1.0.0"),
    ]);
    insta::assert_snapshot!(world.subscribe("a").subscribe("b").run(&[], "resolve --from dump"));
}

#[test]
fn bad_content_is_told_with_the_bundle() {
    let summary = |releases: &[_]| {
        let resolution = World::offering(releases).subscribe("app").resolve();
        resolution.conflicts.into_iter().map(|conflict| conflict.summary).collect::<Vec<_>>()
    };
    let (old, head) = (release("app.v1.0.0"), release("app.v2.0.0"));
    insta::assert_debug_snapshot!([
        summary(&[old.clone(), head.clone()]),
        summary(&[old.clone().replaces("2.0.0"), head.clone().replaces("1.0.0")]),
        summary(&[old.clone().needs("lib", "^1.0.0"), head.replaces("1.0.0")]),
        summary(&[old.clone().with("olm.constraint", json!({"one": {}}))]),
        summary(&[old.clone().provides("Widget").provides("Widget")]),
        summary(&[old.with("olm.deprecated", json!({}))]),
    ]);
}

#[test]
fn a_dependency_in_a_catalog_out_of_reach_is_pointed_out() {
    let world = World::offering(&[release("app.v1.0.0").needs("lib", ">=1.0.0")]);
    let world = world.catalog("other/private", 0, &[release("lib.v1.0.0")]).subscribe("app");
    assert!(world.resolve().conflicts[0].summary.contains("catalog other/private provides it"));
}

#[test]
fn an_unused_catalog_that_is_down_fails_the_namespace() {
    let world = World::offering(&[release("app.v1.0.0")]).subscribe("app");
    let with = |state: &str| {
        let world = world.clone().unseen_catalog("olm/unused", 0);
        conflicts(&world.set("status.connectionState.lastObservedState", state))
    };
    assert_eq!(with("IDLE"), []);
    assert_eq!(with("TRANSIENT_FAILURE")[0].0, ConflictCause::CatalogDown);
}

#[test]
fn a_mirror_that_drops_a_package_fails_the_namespace() {
    let (app, lib) = (release("app.v1.0.0").needs("lib", ">=1.0.0"), release("lib.v1.0.0"));
    let world = World::offering(&[app.clone(), lib.clone()]).running(&app).running(&lib);
    let mirror = [("mirror/catalog.json", &*blobs(&[app]))];
    assert!(world.run(&mirror, "resolve --from dump").ends_with("exit 0"));
    insta::assert_snapshot!(world.run(&mirror, "resolve --from dump --catalog olm/main=mirror"));
}
