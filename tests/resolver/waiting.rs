//! `doctor --wait` ends only when OLM has nothing more to install.

use serde_json::json;

use crate::world::{Release, World, release};

const AN_HOUR_AGO: &str = "2026-01-01T23:00:00Z";

fn app() -> [Release; 2] {
    [release("app.v1.0.0"), release("app.v2.0.0").replaces("1.0.0").channels(&["fast"])]
}

fn assert_waits(world: &World, awaited: Option<&str>) {
    let printed = world.run(&[], "doctor --wait --from dump -n team");
    let (said, exit) = awaited.map_or(("Healthy", "exit 0"), |awaited| (awaited, "exit 1"));
    assert!(printed.contains(said) && printed.ends_with(exit), "{printed}");
}

#[test]
fn a_change_of_channel_is_waited_for_before_olm_has_seen_it() {
    let world = World::offering(&app()).running(&app()[0]);
    assert_waits(&world, None);
    assert_waits(&world.set("spec.channel", "fast"), Some("team/app to upgrade to app.v2.0.0"));
}

#[test]
fn a_manual_upgrade_is_waited_for_until_it_needs_approval() {
    let plan = json!({"status": {"phase": "RequiresApproval"}});
    let world = (World::offering(&app()).object("InstallPlan", "team/install-x", plan))
        .running(&app()[0])
        .set("spec.channel", "fast")
        .set("spec.installPlanApproval", "Manual");
    assert_waits(&world, Some("to upgrade to app.v2.0.0"));
    let planned =
        world.set("status.currentCSV", "app.v2.0.0").set("status.installPlanRef.name", "install-x");
    assert_waits(&planned, None);
}

#[test]
fn an_upgrade_that_olm_will_not_make_is_not_waited_for() {
    let [old, new] = app();
    let world = World::offering(&[old.clone(), new.needs("absent", ">=1.0.0")]).running(&old);
    assert_waits(&world.set("spec.channel", "fast"), None);
}

#[test]
fn without_catalog_content_olm_gets_a_minute_after_a_change() {
    let world = World::offering(&[]).unseen_catalog("olm/private", 0).running(&app()[0]);
    let world = world.set("spec.source", "private");
    assert_waits(&world, Some("changed less than a minute ago"));
    assert_waits(&world.set("metadata.creationTimestamp", AN_HOUR_AGO), None);
}
