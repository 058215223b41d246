//! What OpenShift and OLM restore or refuse.

use kubectl_olm::model::{Feature, Patch};

use super::*;

const DEFAULT: &str = "openshift-marketplace/certified-operators";

fn openshift(version: &str) -> World {
    let sources = json!({ "sources": [{ "name": "certified-operators" }] });
    World::healthy()
        .status(Kind::ClusterVersion, "version", json!({ "desired": { "version": version } }))
        .status(Kind::OperatorHub, "cluster", sources)
        .catalog(DEFAULT)
}

fn switch_off() -> Action {
    patch(
        Kind::OperatorHub,
        "cluster",
        json!({ "sources": [{ "name": "certified-operators", "disabled": true }] }),
    )
}

fn reverted(played: &Played) -> Vec<String> {
    played.0.reverted.iter().map(ToString::to_string).collect()
}

#[test]
fn a_default_catalog_goes_only_through_operator_hub() {
    let play = |action| {
        let mut world = openshift("4.18.3");
        world.global_namespace = Some("openshift-marketplace".into());
        let played = world.play([action]);
        (played.0.snapshot.objects.catalogs.seen().count(), reverted(&played))
    };
    let restored = vec![format!("the marketplace operator restores CatalogSource {DEFAULT}")];
    assert_eq!(play(delete(Kind::CatalogSource, DEFAULT)), (2, restored.clone()));
    assert_eq!(play(patch(Kind::CatalogSource, DEFAULT, json!({ "image": "a/b" }))), (2, restored));
    assert_eq!(play(switch_off()), (1, vec![]));
}

#[test]
fn a_hosted_cluster_refuses_operator_hub() {
    let remote = json!({ "image": null, "address": "certified-operators:50051" });
    let world = openshift("4.18.3").spec(Kind::CatalogSource, DEFAULT, remote);
    assert_eq!(world.play([switch_off()]).0.refused, Some(Rejection::Locked(Kind::OperatorHub)));
}

#[test]
fn a_field_is_refused_by_the_releases_that_lack_it() {
    let restricted = json!({ "grpcPodConfig": { "securityContextConfig": "restricted" } });
    let action = patch(Kind::CatalogSource, "olm/community", restricted);
    let refusal = |version| openshift(version).play([action.clone()]).0.refused;
    assert_eq!(refusal("4.11.59"), Some(Rejection::Unsupported(Feature::SecurityContextConfig)));
    assert_eq!((refusal("4.12.0"), refusal("5.0.0")), (None, None));
}

#[test]
fn a_stock_group_keeps_its_targets_but_takes_an_annotation() {
    let key = "openshift-operators/global-operators";
    let world = openshift("4.18.3").status(Kind::OperatorGroup, key, json!({ "namespaces": [""] }));
    let narrow = patch(Kind::OperatorGroup, key, json!({ "targetNamespaces": ["a"] }));
    assert_eq!(reverted(&world.play([narrow])).len(), 1);
    assert_eq!(
        reverted(&world.play([Action::annotate(
            &object(Kind::OperatorGroup, key),
            "a",
            Some("b")
        )])),
        NONE
    );
}

#[test]
fn olm_restores_an_operators_deployment() {
    let template = json!({ "template": { "spec": { "containers": [{ "name": "main" }] } } });
    let world = World::healthy().spec(Kind::Deployment, QUEUE, template);
    let edit = Action::change(&object(Kind::Deployment, QUEUE), Patch::Env("A".into(), "b".into()));
    assert_eq!(reverted(&world.play([edit])), ["OLM restores Deployment team-a/queue"]);
    world.play([delete(Kind::Deployment, QUEUE)]).assert_heals();
}
