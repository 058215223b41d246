//! Folding, scope and the verdict.

use kubectl_olm::diagnosis::{Options, Verdict};
use kubectl_olm::model::{Kind, Layout};
use serde_json::json;

use crate::fixtures::{CATALOG_POD, CERTS, QUEUE, QUEUE_POD};
use crate::world::{World, names};

fn two_teams() -> World {
    World::healthy().group("team-b/main").subscribe("team-b/certs", json!({}))
}

fn in_namespace(namespace: &str) -> Options {
    Options { namespace: Some(namespace.into()), ..Options::default() }
}

#[test]
fn one_broken_global_catalog_is_one_finding_for_all() {
    let world = two_teams().waiting(CATALOG_POD, "ErrImagePull", "not found");
    let report = world.report();
    assert_eq!(names(&report), ["catalog-image-pull community"]);
    assert_eq!(report.findings[0].affects.len(), 2);
    assert_eq!(world.report_with(&in_namespace("team-b")).findings[0].affects.len(), 1);
}

#[test]
fn independent_faults_are_all_reported() {
    let world = World::healthy()
        .unavailable(QUEUE, 60)
        .crashing(QUEUE_POD, "Error", "")
        .subscribe(CERTS, json!({ "channel": "beta" }))
        .group("team-a/added");
    let expected = [
        "operatorgroup-multiple team-a",
        "subscription-channel-missing certs",
        "operator-pod-crashing queue.v1.0.0",
    ];
    assert_eq!(world.findings(), expected);
}

#[test]
fn a_namespace_is_spared_the_faults_of_others() {
    let world = two_teams().catalog("team-b/own").waiting("team-b/own-pod", "ErrImagePull", "");
    assert_eq!(world.report().verdict, Verdict::Broken);
    assert_eq!(world.report_with(&in_namespace("team-a")).verdict, Verdict::Healthy);
}

#[test]
fn what_cannot_be_read_is_unknown_and_not_healthy() {
    for kind in [Kind::Subscription, Kind::InstallPlan, Kind::Csv] {
        let report = World::healthy().hide(kind).report();
        assert_eq!(report.verdict, Verdict::Unknown, "{kind}");
        assert!(
            report
                .skipped
                .iter()
                .any(|gap| gap.what.starts_with(&kind.resource()) && gap.why == "forbidden")
        );
    }
    assert_eq!(World::healthy().hide(Kind::Pod).report().verdict, Verdict::Healthy);
}

#[test]
fn a_pinned_operator_is_ready_and_a_first_install_waits() {
    let manual = json!({ "installPlanApproval": "Manual" });
    let pinned = World::healthy().planning_upgrade(json!({ "phase": "RequiresApproval" })).spec(
        Kind::Subscription,
        QUEUE,
        manual,
    );
    assert!(pinned.report().verdict == Verdict::Healthy && pinned.report().all_ready());
    let first = pinned
        .status(Kind::Subscription, QUEUE, json!({ "installedCSV": null }))
        .remove(Kind::Csv, "team-a/queue.v1.0.0");
    assert!(first.report().verdict == Verdict::Waiting && !first.report().all_ready());
}

#[test]
fn the_global_namespace_is_read_from_the_controller() {
    let own =
        json!({ "name": "NS", "valueFrom": { "fieldRef": { "fieldPath": "metadata.namespace" } } });
    for (container, global) in [
        (json!({ "command": ["/bin/catalog", "--namespace=catalogs"] }), "catalogs"),
        (json!({ "args": ["--namespaces", "x", "-namespace", "$(NS)"], "env": [own] }), "olm"),
        (
            json!({ "args": ["--namespace", "x"], "env": [{ "name": "GLOBAL_CATALOG_NAMESPACE", "value": "y" }] }),
            "y",
        ),
    ] {
        let world = World::healthy().spec(
            Kind::Deployment,
            "olm/catalog-operator",
            json!({ "template": { "spec": { "containers": [container] } } }),
        );
        let layout = Layout::detect(&world.snapshot());
        assert_eq!((layout.global_namespace.as_str(), layout.global_is_guess), (global, false));
    }
    let health = json!({ "catalogHealth": [{ "catalogSourceRef": { "namespace": "elsewhere", "name": "a" } }] });
    let unprivileged = World::healthy().hide(Kind::Deployment);
    assert!(Layout::detect(&unprivileged.snapshot()).global_is_guess);
    assert_eq!(
        Layout::detect(&unprivileged.status(Kind::Subscription, QUEUE, health).snapshot())
            .global_namespace,
        "elsewhere"
    );
}
