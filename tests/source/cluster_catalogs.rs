//! Reading ClusterCatalogs from catalogd, on a cluster with OLM v1 alone.

use serde_json::Value;

use crate::support::catalogd::{Catalogd, HOST, Serving};
use crate::support::objects::{self, text};
use crate::support::plugin::Run;
use crate::support::stage::{Fault, Stage};

const DOCTOR: [&str; 3] = ["doctor", "-o", "json"];
const FROM_CONTENT: &str = "there is no channel stabel of queue; it has stable";

fn evidence(run: &Run) -> String {
    text(&run.json(), "/findings/0/evidence/0/text").into()
}

/// The status and detail of one layer of the probe.
fn layer(stage: &Stage, name: &str) -> String {
    let probe = stage.run(&["probe", "catalog", "public", "-o", "json"]).json();
    let layers = probe["probes"][0]["layers"].as_array().unwrap();
    let found: &Value = layers.iter().find(|layer| layer["layer"] == name).unwrap();
    format!("{}: {}", text(found, "/status"), text(found, "/detail"))
}

#[test]
fn the_certificate_is_verified_wherever_a_ca_can_be_had() {
    for publish in [Catalogd::with_webhook, Catalogd::with_service_ca] {
        let valid = publish(Catalogd::start(Serving::Whole, HOST)).stage;
        assert_eq!(layer(&valid, "tls"), format!("sound: the certificate is valid for {HOST}"));
        let other = publish(Catalogd::start(Serving::Whole, "other.example.com")).stage;
        assert!(layer(&other, "tls").starts_with("broken: invalid peer certificate"));
        assert_eq!(layer(&other, "packages"), "not-reached: ");
        assert_eq!(valid.count("secret") + other.count("secret"), 0);
    }
    let unverified = Catalogd::start(Serving::Whole, "other.example.com").stage;
    assert!(layer(&unverified, "tls").ends_with("rests on the API server's tunnel"));
    assert_eq!(layer(&unverified, "packages"), "sound: 1 package: queue");
}

#[test]
fn the_replica_that_has_the_content_is_found() {
    let run = Catalogd::start(Serving::SecondReplica, HOST).stage.run(&DOCTOR);
    assert_eq!(
        (run.codes(), evidence(&run)),
        (vec!["extension-no-bundle".into()], FROM_CONTENT.into())
    );
}

#[test]
fn serving_with_a_404_is_a_fault_unless_the_leader_could_not_be_tried() {
    let stage = Catalogd::start(Serving::NotFound, HOST).stage;
    assert_eq!(stage.run(&DOCTOR).codes(), ["clustercatalog-not-serving", "extension-no-bundle"]);
    let stage = Catalogd::start(Serving::SecondReplica, HOST).stage;
    stage.always_fail("catalogd-1/portforward", Fault::Status(500));
    assert_eq!(stage.run(&DOCTOR).codes(), ["extension-no-bundle"]);
}

#[test]
fn part_of_a_catalog_is_never_taken_for_the_whole() {
    for serving in [Serving::BreaksOff, Serving::Stalls] {
        let run =
            Catalogd::start(serving, HOST).stage.run(&["doctor", "-o", "json", "--timeout=4s"]);
        assert_eq!(run.codes(), ["extension-no-bundle"], "{serving:?}");
        assert!(evidence(&run).starts_with("no bundles found"), "{run:?}");
        assert!(
            run.skipped().iter().any(|gap| gap.starts_with("content of catalog public")),
            "{run:?}"
        );
    }
}

#[test]
fn content_is_cached_by_digest_and_kept_in_a_snapshot() {
    let stage = Catalogd::start(Serving::Whole, HOST).stage;
    let live = stage.run(&DOCTOR);
    assert_eq!(stage.run(&["snapshot", "case.tar.gz"]).code, 0);
    assert_eq!(
        stage.run(&["doctor", "-o", "json", "--from", "case.tar.gz"]).report(),
        live.report()
    );

    stage.always_fail("portforward", Fault::Status(403));
    assert_eq!(evidence(&stage.run(&DOCTOR)), FROM_CONTENT);
    stage.state().objects[0]["status"]["resolvedSource"]["image"]["ref"] =
        "registry.example.com/public@sha256:02".into();
    assert_ne!(evidence(&stage.run(&DOCTOR)), FROM_CONTENT);
}

#[test]
fn extensions_that_cannot_be_read_leave_no_false_calm() {
    let only_v1 = Catalogd::start(Serving::Whole, HOST).stage;
    only_v1.always_fail("clusterextensions", Fault::Status(403));
    assert_eq!(only_v1.run(&DOCTOR).verdict(), "unknown");

    for (status, verdict) in [(403, "healthy"), (500, "unknown")] {
        let both = Stage::new(objects::healthy());
        both.state().groups.push("olm.operatorframework.io");
        both.always_fail("clusterextensions", Fault::Status(status));
        let run = both.run(&["doctor", "-o", "json", "--no-probe"]);
        assert_eq!(run.verdict(), verdict);
        assert!(run.skipped().iter().any(|gap| gap.starts_with("clusterextensions")), "{run:?}");
    }
}

#[test]
fn a_cluster_without_v1_gets_no_request_for_it() {
    let stage = Stage::new(objects::healthy());
    assert_eq!(stage.run(&DOCTOR).verdict(), "healthy");
    assert_eq!(stage.count("olm.operatorframework.io") + stage.count("controller-manager"), 0);
}
