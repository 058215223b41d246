//! `diff`.

use kubectl_olm::diagnosis::Options;
use kubectl_olm::model::{Kind, Reader};
use kubectl_olm::render;
use kubectl_olm::views::Envelope;
use kubectl_olm::views::diff::{ClusterDiff, compare, inventory};
use serde_json::json;

use crate::fixtures::{CATALOG_POD, GROUP, QUEUE, QUEUE_CSV};
use crate::properties::worlds;
use crate::world::{World, text};

fn diff(a: &World, b: &World) -> Envelope<ClusterDiff> {
    let read = |world: &World| inventory(&Reader::new(&world.snapshot()), &Options::default());
    compare(&read(a), &read(b))
}

fn with_digest(world: World, digest: &str) -> World {
    let status = json!({ "name": "main", "ready": true, "imageID": format!("example.com/image@sha256:{digest}") });
    world.status(Kind::Pod, CATALOG_POD, json!({ "containerStatuses": [status] }))
}

#[test]
fn no_cluster_differs_from_itself() {
    for world in worlds().step_by(5) {
        assert_eq!(diff(&world, &world).body.count(), 0, "{:?}", world.findings());
    }
}

#[test]
fn each_kind_of_difference_reads_as_pinned() {
    let before = with_digest(World::healthy(), "0123456789abcdef");
    let after = with_digest(World::extended(), "fedcba9876543210")
        .spec(Kind::Csv, QUEUE_CSV, json!({ "version": "1.0.1" }))
        .spec(
            Kind::Subscription,
            QUEUE,
            json!({ "channel": "fast", "installPlanApproval": "Manual" }),
        );
    let view = diff(&before, &after);
    insta::assert_snapshot!(text(|page| render::diff(page, &view)));
    assert_eq!(diff(&after, &before).body.count(), view.body.count());
}

#[test]
fn the_random_name_of_a_plan_is_no_difference() {
    let failed = World::healthy().failed_upgrade("error creating role");
    let renamed =
        serde_json::from_str(&json!(failed).to_string().replace("install-next", "install-x7k2p"));
    assert_eq!(diff(&failed, &renamed.unwrap()).body.count(), 0);
    assert_eq!(diff(&failed, &World::healthy()).body.findings.len(), 1);
}

#[test]
fn what_one_side_could_not_read_is_no_difference() {
    let seen = with_digest(World::healthy(), "01");
    for kind in [Kind::Subscription, Kind::Csv, Kind::CatalogSource, Kind::Pod] {
        let view = diff(&seen, &seen.clone().hide(kind));
        assert_eq!(view.body.count(), 0, "{kind}: {view:#?}");
        assert!(!view.skipped.is_empty(), "{kind}");
        assert_eq!(view.body.is_complete, !matches!(kind, Kind::Subscription | Kind::Csv));
    }
    let broken = seen.clone().remove(Kind::OperatorGroup, GROUP);
    assert_eq!(diff(&broken, &seen.hide(Kind::Subscription)).body.count(), 0);
}
