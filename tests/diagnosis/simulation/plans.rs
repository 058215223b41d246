//! Resolution, plans and approval.

use super::*;
use crate::fixtures::{CERTS, QUEUE_CSV};
use crate::world::{bundle, condition};

const NEXT: &str = "team-a/install-next";

fn gvk(kind: &str, version: &str) -> Value {
    json!({ "type": "olm.gvk", "value": { "group": "example.com", "kind": kind, "version": version } })
}

#[test]
fn an_automatic_subscription_runs_on_from_its_starting_csv_to_the_head() {
    let world = with_certs(World::healthy(), &["1.0.0", "1.1.0", "1.2.0"]);
    let played = world.play([subscribe(CERTS, json!({ "startingCSV": "certs.v1.0.0" }))]);
    played.assert_heals();
    assert_eq!(played.csvs(), ["certs.v1.2.0 Succeeded", "queue.v1.0.0 Succeeded"]);
}

#[test]
fn one_approval_is_one_hop() {
    let world = with_certs(World::healthy(), &["1.0.0", "1.1.0", "1.2.0"]);
    let spec = json!({ "startingCSV": "certs.v1.0.0", "installPlanApproval": "Manual" });
    let approve =
        patch(Kind::InstallPlan, "team-a/install-simulated-1", json!({ "approved": true }));
    let played = world.play([subscribe(CERTS, spec), approve]);
    assert_eq!(played.csvs(), ["certs.v1.0.0 Succeeded", "queue.v1.0.0 Succeeded"]);
    assert_eq!(played.findings(), ["installplan-needs-approval install-simulated-2"]);
}

#[test]
fn a_dependency_gets_a_generated_subscription() {
    let needs = json!({ "type": "olm.package.required", "value": { "packageName": "certs", "versionRange": ">=1.0.0" } });
    let mut app = package("app", "stable", &["1.0.0"]);
    app[2] = bundle("app", "1.0.0", &[needs]);
    let content =
        [app, package("queue", "stable", &["1.0.0"]), package("certs", "stable", &["2.0.0"])];
    let played = World::healthy()
        .content("olm/community", content.concat())
        .play([subscribe("team-a/app", json!({}))]);
    played.assert_heals();
    let generated =
        played.0.snapshot.objects.subscriptions.get("team-a", "certs-stable-community-olm");
    assert_eq!(generated.found().unwrap().installed_csv(), Some("certs.v2.0.0"));
}

#[test]
fn a_second_mistake_shows_once_the_first_is_corrected() {
    let world = World::healthy()
        .subscribe(CERTS, json!({ "channel": "stabel", "startingCSV": "certs.v9" }));
    let channel = patch(Kind::Subscription, CERTS, json!({ "channel": "stable" }));
    let played = world.play([channel.clone()]);
    assert_eq!(played.findings(), ["subscription-starting-csv-missing certs"]);
    let queue = played.0.snapshot.objects.subscriptions.get("team-a", "queue").found().unwrap();
    let said = &queue.status.conditions.if_true("ResolutionFailed").unwrap().message;
    assert!(said.contains("no operators found with name certs.v9 in channel stable"), "{said}");
    world
        .play([channel, patch(Kind::Subscription, CERTS, json!({ "startingCSV": null }))])
        .assert_heals();
}

#[test]
fn without_content_an_automatic_operator_may_upgrade() {
    let world = World::healthy().without_content();
    let switch = patch(Kind::Subscription, QUEUE, json!({ "channel": "fast" }));
    let played = world.play([switch.clone()]);
    assert_eq!(
        (played.changes(), played.unknowns().len()),
        (vec!["queue.v1.0.0 may be upgraded".into()], 1)
    );
    let manual = world.spec(Kind::Subscription, QUEUE, json!({ "installPlanApproval": "Manual" }));
    assert_eq!(manual.play([switch]).changes(), NONE);
}

#[test]
fn an_edit_that_resolution_does_not_read_needs_no_content() {
    World::healthy().without_content().play([nudge(QUEUE)]).assert_heals();
}

#[test]
fn a_new_subscription_conflicts_with_the_csv_of_the_deleted_one() {
    let subscription = object(Kind::Subscription, QUEUE);
    let again = Action::CreateFromSaved { saved: subscription.clone(), changes: json!({}) };
    let [save, remove] = Action::save_and_delete(&subscription);
    let played = World::healthy().play([save.clone(), remove.clone(), again.clone()]);
    assert_eq!(played.findings(), ["csv-orphaned queue.v1.0.0"]);
    World::healthy().play([save, remove, delete(Kind::Csv, QUEUE_CSV), again]).assert_heals();
}

#[test]
fn a_deleted_csv_does_not_come_back() {
    let played = World::healthy().play([delete(Kind::Csv, QUEUE_CSV)]);
    assert_eq!(played.findings(), ["subscription-csv-deleted queue"]);
    assert_eq!(
        played.changes(),
        ["team-a/queue.v1.0.0 is deleted", "Deployment team-a/queue stops"]
    );
}

#[test]
fn a_new_plan_fails_again_unless_the_error_was_a_passing_one() {
    let retry =
        |error| World::healthy().failed_upgrade(error).play([delete(Kind::InstallPlan, NEXT)]);
    let played = retry("etcdserver: leader changed");
    played.assert_heals();
    assert_eq!(played.csvs(), ["queue.v1.1.0 Succeeded"]);
    let played = retry("Unable to find GVK in discovery: monitoring.coreos.com v1 ServiceMonitor");
    assert_eq!(played.findings(), ["installplan-api-missing install-simulated-1"]);
    assert_eq!(
        retry("something new").unknowns(),
        ["the error of InstallPlan team-a/install-next may come back"]
    );
}

#[test]
fn an_upgrade_that_drops_a_stored_version_fails_and_leaves_both_csvs() {
    let approve = |stored: &str| {
        let mut queue = package("queue", "stable", &["1.0.0", "1.1.0"]);
        queue[3] = bundle("queue", "1.1.0", &[gvk("Queue", "v2")]);
        World::healthy()
            .planning_upgrade(json!({ "phase": "RequiresApproval" }))
            .content("olm/community", queue)
            .status(Kind::Crd, "queues.example.com", json!({ "storedVersions": [stored] }))
            .play([patch(Kind::InstallPlan, NEXT, json!({ "approved": true }))])
    };
    assert_eq!(approve("v1").findings(), ["installplan-crd-stored-version install-next"]);
    assert_eq!(approve("v1").csvs(), ["queue.v1.0.0 Replacing", "queue.v1.1.0 Pending"]);
    approve("v2").assert_heals();
}

#[test]
fn an_operator_that_is_not_upgradeable_holds_its_successor() {
    let hold = json!({ "conditions": [condition("Upgradeable", "False", "Migrating", "", 600)] });
    let world = World::healthy().planning_upgrade(json!({ "phase": "RequiresApproval" })).status(
        Kind::OperatorCondition,
        QUEUE_CSV,
        hold,
    );
    let approve = patch(Kind::InstallPlan, NEXT, json!({ "approved": true }));
    assert_eq!(world.play([approve.clone()]).findings(), ["csv-not-upgradeable queue.v1.1.0"]);
    let overrides = json!({ "overrides": [{ "type": "Upgradeable", "status": "True" }] });
    let played = world.play([approve, patch(Kind::OperatorCondition, QUEUE_CSV, overrides)]);
    assert_eq!(played.csvs(), ["queue.v1.1.0 Succeeded"]);
}
