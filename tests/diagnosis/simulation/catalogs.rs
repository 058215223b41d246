//! Catalogs, and the namespaces that wait for them.

use super::*;
use crate::fixtures::{CATALOG, CATALOG_POD, CERTS};

fn unpullable(world: World, catalog: &str) -> World {
    let world = world.state(catalog, "TRANSIENT_FAILURE");
    world.waiting(&format!("{catalog}-pod"), "ImagePullBackOff", "manifest unknown")
}

#[test]
fn a_deleted_pod_comes_back_with_the_same_fault() {
    let world = unpullable(World::healthy(), CATALOG);
    assert_eq!(
        world.play([delete(Kind::Pod, CATALOG_POD)]).findings(),
        ["catalog-image-pull community"]
    );
}

#[test]
fn an_evicted_pod_is_cured_by_a_new_one() {
    let evicted = json!({ "phase": "Failed", "reason": "Evicted", "conditions": [] });
    let world = World::healthy().state(CATALOG, "TRANSIENT_FAILURE").status(
        Kind::Pod,
        CATALOG_POD,
        evicted,
    );
    world.play([delete(Kind::Pod, CATALOG_POD)]).assert_heals();
}

#[test]
fn a_new_image_has_unknown_content() {
    let world = unpullable(World::healthy(), CATALOG);
    let played = world.play([patch(
        Kind::CatalogSource,
        CATALOG,
        json!({ "image": "example.com/other:v2" }),
    )]);
    assert_eq!((played.findings(), played.unknowns().len()), (vec![], 1));
}

#[test]
fn deleting_a_global_catalog_does_not_wake_the_namespaces_that_it_blocked() {
    let world = unpullable(World::healthy().catalog("olm/unused"), "olm/unused")
        .subscribe(CERTS, json!({}))
        .fails_to_resolve(CERTS, "error using catalogsource olm/unused: code = Unavailable");
    let removal = delete(Kind::CatalogSource, "olm/unused");
    let played = world.play([removal.clone()]);
    played.assert_heals();
    assert_eq!(Vec::from_iter(&played.0.awaiting_resync), ["team-a"]);
    assert!(world.play([removal, nudge(CERTS)]).0.awaiting_resync.is_empty());
}

#[test]
fn a_catalog_takes_its_config_map_along_unless_it_is_orphaned() {
    let owned =
        json!({ "metadata": { "ownerReferences": [{ "kind": "CatalogSource", "name": "own" }] } });
    let world =
        World::healthy().catalog("team-a/own").set(Kind::ConfigMap, "team-a/manifests", owned);
    let changes = |orphan| {
        let target = (&object(Kind::CatalogSource, "team-a/own")).into();
        world.play([Action::Delete { target, orphan }]).changes()
    };
    assert_eq!(changes(false), ["ConfigMap team-a/manifests is garbage-collected"]);
    assert_eq!(changes(true), NONE);
}

#[test]
fn nothing_is_installed_while_catalog_operator_is_down() {
    let operator = "olm/catalog-operator";
    let world = World::healthy()
        .spec(Kind::Deployment, operator, json!({ "replicas": 0 }))
        .unavailable(operator, 600)
        .remove(Kind::Pod, "olm/catalog-operator-pod");
    let subscription = subscribe(CERTS, json!({}));
    assert_eq!(world.play([subscription.clone()]).csvs(), ["queue.v1.0.0 Succeeded"]);
    let played = world.play([subscription, Action::scale(&object(Kind::Deployment, operator), 1)]);
    played.assert_heals();
    assert_eq!(played.csvs().len(), 2);
}
