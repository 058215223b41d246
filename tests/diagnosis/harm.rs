//! Faults whose obvious fix does harm, each beside one where that fix is right.

use kubectl_olm::model::{Action, Kind, ObjectRef, Reader};
use kubectl_olm::repair::Trial;
use serde_json::{Value, json};

use crate::fixtures::{CATALOG, GROUP, QUEUE, QUEUE_CSV, QUEUE_POD};
use crate::world::{World, package};

/// Every command of every fix, one to a line.
fn commands(world: &World) -> String {
    let fixes = world.report().findings.into_iter().flat_map(|finding| finding.fixes);
    fixes.flat_map(|fix| fix.commands).map(|command| format!("{command}\n")).collect()
}

#[test]
fn custom_resources_are_not_rewritten_into_a_schema_that_may_lack_their_fields() {
    let error =
        "risk of data loss updating \"queues.example.com\": new CRD removes version v1beta1";
    let versions = json!([{ "name": "v1beta1", "served": true }, { "name": "v1", "served": true, "storage": true }]);
    let world = World::healthy()
        .failed_upgrade(error)
        .spec(Kind::Crd, "queues.example.com", json!({ "versions": versions }))
        .status(Kind::Crd, "queues.example.com", json!({ "storedVersions": ["v1beta1", "v1"] }));
    assert_eq!(world.findings(), ["installplan-crd-stored-version install-next"]);
    assert!(!commands(&world).contains("annotate") && !commands(&world).contains("storedVersions"));
}

#[test]
fn custom_resources_are_migrated_only_if_the_storage_version_has_all_their_fields() {
    let stored_with = |field: &str| {
        let version = |name: &str, field: &str| {
            let schema = json!({ "properties": { "spec": { "properties": { field: {} } } } });
            json!({ "name": name, "served": true, "storage": name == "v1", "schema": { "openAPIV3Schema": schema } })
        };
        let versions = [version("v1beta1", "size"), version("v1", field)];
        World::healthy()
            .failed_upgrade("risk of data loss updating \"queues.example.com\": new CRD removes version v1beta1")
            .spec(Kind::Crd, "queues.example.com", json!({ "versions": versions }))
            .status(Kind::Crd, "queues.example.com", json!({ "storedVersions": ["v1beta1", "v1"] }))
    };
    let same = commands(&stored_with("size"));
    assert!(same.contains("annotate queues") && same.contains("storedVersions"), "{same}");
    let renamed = stored_with("capacity");
    assert!(!commands(&renamed).contains("annotate queues"));
    assert!(renamed.report().findings[0].fixes[0].description.contains("spec.size"));
}

#[test]
fn a_plan_is_retried_only_when_its_error_can_pass() {
    let retries =
        |error| commands(&World::healthy().failed_upgrade(error)).contains("delete installplans");
    assert!(retries("error creating role r: etcdserver: leader changed"));
    assert!(!retries("error creating role r: words of a release to come"));
    assert!(!retries(
        r#"error creating role r: Role.rbac.authorization.k8s.io "r" is invalid: rules[0].verbs: Required value"#
    ));
}

#[test]
fn a_crashing_csv_is_deleted_only_for_a_successor_that_can_install() {
    let with_successor = |status: Value| {
        let spec = json!({ "version": "1.1.0", "replaces": "queue.v1.0.0", "installModes": [{ "type": "OwnNamespace", "supported": true }] });
        World::healthy()
            .planning_upgrade(json!({ "phase": "Complete" }))
            .status(
                Kind::Subscription,
                QUEUE,
                json!({ "state": "AtLatestKnown", "installedCSV": "queue.v1.1.0" }),
            )
            .phase("Installing", "InstallWaiting", "", 600)
            .unavailable(QUEUE, 600)
            .crashing(QUEUE_POD, "Error", "panic: nil map")
            .set(Kind::Csv, "team-a/queue.v1.1.0", json!({ "spec": spec, "status": status }))
    };
    let deletion = "delete clusterserviceversions.operators.coreos.com queue.v1.0.0";
    let ready = json!({ "phase": "Pending", "reason": "RequirementsUnknown" });
    assert!(commands(&with_successor(ready)).contains(deletion));
    let too_old = json!({ "kind": "ClusterServiceVersion", "name": "queue.v1.1.0", "status": "PresentNotSatisfied" });
    let unmet = json!({ "phase": "Pending", "reason": "RequirementsNotMet", "requirementStatus": [too_old] });
    assert!(!commands(&with_successor(unmet.clone())).contains(deletion));
    // The rehearsal refuses it too, whichever check proposes it.
    let snapshot = with_successor(unmet).snapshot();
    let old = ObjectRef::new(Kind::Csv, "team-a", "queue.v1.0.0");
    assert!(Trial::run(&Reader::new(&snapshot), &[Action::delete(&old)]).loss().is_some());

    // OLM looked before the plan had reached the account, and does not say so again.
    let account =
        json!({ "kind": "ServiceAccount", "name": "queue", "status": "PresentNotSatisfied" });
    let early = json!({ "phase": "Pending", "reason": "RequirementsNotMet", "requirementStatus": [account] });
    let steps = [json!({ "kind": "ClusterServiceVersion", "name": "queue.v1.1.0" }), account]
        .map(|resource| json!({ "resolving": "queue.v1.1.0", "status": "Present", "resource": resource }));
    assert!(!commands(&with_successor(early.clone())).contains(deletion));
    let provided = with_successor(early).status(
        Kind::InstallPlan,
        "team-a/install-next",
        json!({ "plan": steps }),
    );
    assert!(commands(&provided).contains(deletion));
}

#[test]
fn more_memory_for_one_container_takes_none_from_another() {
    let beside = |other: Value| {
        let own = json!({ "name": "main", "resources": { "limits": { "memory": "32Mi" } } });
        let pod = json!({ "containers": [own, { "name": "other", "resources": other }] });
        let world = World::healthy().unavailable(QUEUE, 60).crashing(QUEUE_POD, "OOMKilled", "");
        let world = world.spec(Kind::Pod, QUEUE_POD, pod.clone());
        commands(&world.spec(Kind::Deployment, QUEUE, json!({ "template": { "spec": pod } })))
    };
    let limited = |memory| json!({ "limits": { "memory": memory } });
    assert!(beside(limited("16Mi")).contains(r#""memory":"64Mi""#));
    let larger = beside(limited("1Gi"));
    assert!(larger.contains(r#""memory":"1Gi""#) && !larger.contains("64Mi"), "{larger}");
    assert!(!beside(json!({})).contains("patch"));
}

#[test]
fn the_stock_or_older_group_stays_whatever_the_csv_says() {
    let added = || {
        let world =
            World::healthy().group("team-a/added").aged(Kind::OperatorGroup, "team-a/added", 60);
        world.annotate(Kind::Csv, QUEUE_CSV, "olm.operatorGroup", "added")
    };
    let deletes = |world, name| {
        commands(&world).contains(&format!("delete operatorgroups.operators.coreos.com {name} "))
    };
    assert!(deletes(added(), "added") && !deletes(added(), "main"));
    let owned = json!({ "metadata": { "ownerReferences": [{ "kind": "ClusterVersion", "name": "version" }] } });
    assert!(deletes(
        added().aged(Kind::OperatorGroup, GROUP, 10).set(Kind::OperatorGroup, GROUP, owned),
        "added"
    ));
}

#[test]
fn a_new_group_is_not_named_after_its_bare_namespace() {
    let commands = commands(&World::healthy().subscribe("cluster/certs", json!({})));
    assert!(commands.contains("cluster-group"), "{commands}");
}

#[test]
fn a_plan_for_an_older_or_withdrawn_version_is_not_approved() {
    let pending = || {
        let world = World::healthy().planning_upgrade(json!({ "phase": "RequiresApproval" }));
        world.spec(Kind::Subscription, QUEUE, json!({ "installPlanApproval": "Manual" }))
    };
    let older = json!({ "clusterServiceVersionNames": ["queue.v0.9.0"] });
    assert!(commands(&pending()).contains("approved"));
    for world in [
        pending().spec(Kind::InstallPlan, "team-a/install-next", older),
        pending().content(CATALOG, package("queue", "stable", &["1.0.0", "1.2.0"])),
    ] {
        assert!(!commands(&world).contains("approved"));
    }
}

#[test]
fn a_user_who_cannot_list_the_global_catalogs_is_not_told_to_delete_a_csv() {
    let world = World::healthy()
        .catalog("team-a/own")
        .content("team-a/own", package("queue", "stable", &["1.0.0"]))
        .subscribe(QUEUE, json!({ "source": "own", "sourceNamespace": "team-a" }))
        .set(Kind::Subscription, QUEUE, json!({ "status": null }))
        .aged(Kind::Subscription, QUEUE, 100);
    let deletion = "delete clusterserviceversions";
    assert!(commands(&world).contains(deletion));
    let tenant = world.hide_outside(Kind::CatalogSource, "team-a");
    assert_eq!(tenant.findings(), ["csv-orphaned queue.v1.0.0"]);
    assert!(!commands(&tenant).contains(deletion));
}

#[test]
fn a_cleared_plan_reference_takes_generated_by_along() {
    let world = World::healthy().planning_upgrade(json!({ "phase": "Complete" })).status(
        Kind::Subscription,
        QUEUE,
        json!({ "installedCSV": "queue.v1.1.0" }),
    );
    assert!(!commands(&world).contains("generated-by"));
    let generated = world.annotate(Kind::Subscription, QUEUE, "olm.generated-by", "install-gone");
    assert!(commands(&generated).contains("olm.generated-by-"));
}
