//! `upgrades`.

use serde_json::json;

use crate::world::{Release, World, blobs, release};

fn versions(package: &str, count: usize) -> Vec<Release> {
    let version = |n| release(&format!("{package}.v{n}.0.0")).replaces(&format!("{}.0.0", n - 1));
    (1..=count).map(version).collect()
}

#[test]
fn each_standing() {
    let (current, behind, pinned) =
        (versions("current", 1), versions("behind", 3), versions("pinned", 2));
    let mut held = versions("held", 3);
    held[2] = held[2].clone().needs("absent", ">=1.0.0");
    let others = [
        release("current.v2.0.0").skip_range("<2.0.0").channels(&["fast"]),
        release("current.v9.0.0").channels(&["out-of-reach"]),
        release("cut.v3.0.0").replaces("2.0.0"),
    ];
    let plan = json!({"status": {"phase": "RequiresApproval"}});
    let world = World::offering(&[&current[..], &behind, &pinned, &held, &others].concat())
        .running(&current[0])
        .running(&behind[0])
        .running(&held[0])
        .running(&release("cut.v1.0.0"))
        .csv(&release("by-hand.v1.0.0"))
        .object("InstallPlan", "team/install-x", plan)
        .running(&pinned[0])
        .set("spec.installPlanApproval", "Manual")
        .set("status.currentCSV", "pinned.v2.0.0")
        .set("status.installPlanRef.name", "install-x");
    insta::assert_snapshot!(world.run(&[], "upgrades --from dump -n team"));
    let scripted = ["-o wide --no-headers", "-o name"];
    let scripted = scripted.map(|flags| world.run(&[], &format!("upgrades --from dump {flags}")));
    insta::assert_snapshot!("for_scripts", scripted.join("\n"));
}

#[test]
fn an_upgrade_waits_for_the_hops_of_its_dependency() {
    let (app, lib) = (release("app.v1.0.0"), versions("lib", 3));
    let next = release("app.v2.0.0").replaces("1.0.0").needs("lib", ">=3.0.0");
    let world = World::offering(&[&[app.clone(), next], &lib[..]].concat());
    let table =
        world.running(&app).running(&lib[0]).run(&[], "upgrades --from dump -n team --no-headers");
    assert_eq!(table, "app  1.0.0  2.0.0  1  Upgrading\nlib  1.0.0  3.0.0  2  Upgrading\nexit 0");
}

#[test]
fn an_unfinished_upgrade_shows_the_version_that_runs() {
    let app = versions("app", 2);
    let world = (World::offering(&app).csv(&app[0]).set("status.phase", "Replacing"))
        .csv(&app[1])
        .set("spec.replaces", "app.v1.0.0")
        .set("status.phase", "Installing")
        .set("status.lastTransitionTime", "2026-01-01T23:59:00Z")
        .subscribe("app")
        .set("status", json!({"installedCSV": "app.v2.0.0", "currentCSV": "app.v2.0.0"}));
    let table = world.run(&[], "upgrades --from dump -n team --no-headers");
    assert_eq!(table, "app  1.0.0  2.0.0  1  Upgrading\nexit 0");
    assert_eq!(world.resolve().conflicts[0].changes, []);
}

#[test]
fn blockers_of_an_openshift_upgrade() {
    let up_to =
        |name: &str, limit: &str| release(name).with("olm.maxOpenShiftVersion", json!(limit));
    let running = [
        up_to("app.v1.0.0", "4.9"),
        up_to("fine.v1.0.0", "4.10"),
        up_to("moved.v1.0.0", "4.9"),
        up_to("typo.v1.0.0", "4.10.3"),
    ];
    let later = [
        up_to("app.v2.0.0", "4.9").replaces("1.0.0"),
        up_to("app.v3.0.0", "4.12").replaces("2.0.0"),
        release("app.v4.0.0").replaces("3.0.0").skip_range("<4.0.0"),
        release("moved.v2.0.0").replaces("1.0.0").channels(&["v2"]),
    ];
    let world =
        running.iter().fold(World::offering(&[&running[..], &later].concat()), World::running);
    insta::assert_snapshot!(world.run(&[], "upgrades --from dump -n team --openshift 4.10"));
}

#[test]
fn a_mirror_that_cuts_the_path() {
    let app = versions("app", 3);
    let world = World::offering(&app[..1]).running(&app[0]);
    let mirror = [("mirror/catalog.json", &*blobs(&app[2..]))];
    let table =
        world.run(&mirror, "upgrades --from dump -n team --no-headers --catalog olm/main=mirror");
    assert_eq!(table, "app  1.0.0  3.0.0  0  NoPath\nexit 0");
}
