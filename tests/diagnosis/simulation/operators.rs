//! OperatorGroups, CSVs and their Deployments.

use super::*;
use crate::fixtures::{GROUP, QUEUE_POD};

fn out_of_memory() -> World {
    let container =
        |name, memory| json!({ "name": name, "resources": { "limits": { "memory": memory } } });
    let template =
        json!({ "spec": { "containers": [container("main", "64Mi"), container("proxy", "1Gi")] } });
    World::healthy()
        .spec(Kind::Deployment, QUEUE, json!({ "template": template }))
        .crashing(QUEUE_POD, "OOMKilled", "")
        .unavailable(QUEUE, 600)
}

fn limit(memory: &str) -> Action {
    patch(
        Kind::Subscription,
        QUEUE,
        json!({ "config": { "resources": { "limits": { "memory": memory } } } }),
    )
}

#[test]
fn a_subscriptions_resources_replace_those_of_every_container() {
    let played = out_of_memory().play([limit("128Mi")]);
    played.assert_heals();
    let restart = "Deployment team-a/queue restarts";
    assert_eq!(
        played.changes(),
        ["the memory limit of container proxy falls from 1Gi to 128Mi", restart]
    );
    assert_eq!(out_of_memory().play([limit("1Gi")]).changes(), [restart]);
}

#[test]
fn a_limit_that_is_no_higher_cures_nothing() {
    assert_eq!(
        out_of_memory().play([limit("64Mi")]).findings(),
        ["operator-pod-crashing queue.v1.0.0"]
    );
}

#[test]
fn a_field_that_the_model_lacks_makes_the_cure_unknown() {
    let world = World::healthy().unschedulable(QUEUE_POD, 600).unavailable(QUEUE, 600);
    let config = json!({ "config": { "tolerations": [{ "operator": "Exists" }] } });
    let unknowns = world.play([patch(Kind::Subscription, QUEUE, config)]).unknowns();
    assert_eq!(unknowns, ["the new pod of Deployment team-a/queue may fail as the old one did"]);
}

#[test]
fn targets_that_the_operator_does_not_support_fail_it_until_they_are_put_back() {
    let target = |names| patch(Kind::OperatorGroup, GROUP, json!({ "targetNamespaces": names }));
    assert_eq!(
        World::healthy().play([target(json!(null))]).findings(),
        ["operatorgroup-install-mode main"]
    );
    World::healthy().play([target(json!(null)), target(json!(["team-a"]))]).assert_heals();
}

#[test]
fn a_second_group_fails_the_running_csv() {
    let played = World::healthy()
        .play([Action::create(&object(Kind::OperatorGroup, "team-a/more"), json!({}))]);
    assert_eq!(played.findings(), ["operatorgroup-multiple team-a"]);
    assert_eq!(played.csvs(), ["queue.v1.0.0 Failed"]);
}

#[test]
fn new_targets_restart_the_operator() {
    let modes =
        ["OwnNamespace", "AllNamespaces"].map(|mode| json!({ "type": mode, "supported": true }));
    let world =
        World::healthy().spec(Kind::Csv, "team-a/queue.v1.0.0", json!({ "installModes": modes }));
    let played =
        world.play([patch(Kind::OperatorGroup, GROUP, json!({ "targetNamespaces": null }))]);
    played.assert_heals();
    assert_eq!(played.changes(), ["Deployment team-a/queue restarts"]);
}

#[test]
fn an_api_of_an_overlapping_group_fails_the_newcomer() {
    let api = json!({ "type": "olm.gvk", "value": { "group": "example.com", "kind": "Cert", "version": "v1" } });
    let mut certs = package("certs", "stable", &["2.0.0"]);
    certs[2] = crate::world::bundle("certs", "2.0.0", &[api]);
    let install = |watched: &str| {
        World::healthy()
            .content(
                "olm/community",
                [package("queue", "stable", &["1.0.0"]), certs.clone()].concat(),
            )
            .set(
                Kind::OperatorGroup,
                "team-b/rival",
                json!({ "spec": { "targetNamespaces": [watched] } }),
            )
            .annotate(
                Kind::OperatorGroup,
                "team-b/rival",
                "olm.providedAPIs",
                "Cert.v1.example.com",
            )
            .play([subscribe("team-a/certs", json!({}))])
    };
    assert_eq!(install("team-a").findings(), ["operatorgroup-overlap main"]);
    install("team-c").assert_heals();
}
