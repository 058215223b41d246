//! Faults that were staged on real OLM, trimmed to the fields that are read. Each file's first
//! line tells its story. The operators are made up, and the expected findings are model-labelled.

use kubectl_olm::diagnosis::Verdict::{self, *};

use crate::world::World;

const EXPECTED: &[(&str, Verdict, &[&str])] = &[
    ("approval-in-lower-case", Healthy, &["subscription-approval-invalid"]),
    ("broken-version-blocks-upgrade", Broken, &["operator-image-pull"]),
    ("bug-1666225-catalog-not-visible", Broken, &["subscription-catalog-not-visible"]),
    ("bug-1666225-no-route", Broken, &["catalog-unreachable"]),
    ("bug-1768819-slow-to-connect", Progressing, &["catalog-starting"]),
    ("bug-1960455-plan-failed-for-good", Broken, &["installplan-failed"]),
    ("bug-1960455-plan-waits-for-group", Broken, &["operatorgroup-missing"]),
    ("bug-2026343-address-lost", Broken, &["catalog-address-invalid"]),
    ("bundle-has-bad-range", Broken, &["catalog-content-invalid"]),
    ("bundle-webhook-is-invalid", Broken, &["unexplained"]),
    ("catalog-never-listens", Broken, &["catalog-pod-crashing"]),
    ("catalog-pod-evicted", Broken, &["catalog-pod-not-ready"]),
    ("catalog-service-edited", Broken, &["catalog-unreachable"]),
    ("group-excludes-global-catalogs", Broken, &["subscription-catalog-not-visible"]),
    ("healthy-after-upgrades", Healthy, &[]),
    ("missing-api-added-later", Broken, &["installplan-failed"]),
    ("namespace-held-by-finalizer", Broken, &["namespace-terminating"]),
    (
        "no-group-and-wrong-channel",
        Broken,
        &["operatorgroup-missing", "subscription-channel-missing"],
    ),
    ("operator-killed-by-liveness", Broken, &["operator-pod-crashing"]),
    ("operator-lacks-secret", Broken, &["operator-pod-not-ready"]),
    ("operator-never-ready", Broken, &["operator-pod-not-ready"]),
    ("operator-rolls-out", Progressing, &["install-in-progress"]),
    ("own-group-for-all-namespaces-operator", Broken, &["operatorgroup-install-mode"]),
    ("pinned-with-upgrade-on-offer", Healthy, &["installplan-needs-approval"]),
    ("plan-crd-schema-rejects-objects", Broken, &["installplan-crd-validation"]),
    ("poll-interval-in-days", Healthy, &["catalog-poll-interval-invalid"]),
    ("quota-blocks-unpack", Broken, &["bundle-unpack-failed"]),
    ("running-account-deleted", Broken, &["csv-requirements-unmet"]),
    ("running-catalog-deleted", Broken, &["subscription-catalog-missing"]),
    ("running-channel-retired", Broken, &["subscription-channel-missing"]),
    ("running-crd-deleted", Broken, &["csv-requirements-unmet"]),
    ("running-gets-second-group", Broken, &["operatorgroup-multiple"]),
    ("running-group-deleted", Broken, &["operatorgroup-missing"]),
    ("running-scaled-to-zero", Broken, &["operator-pod-not-ready"]),
    ("same-version-in-overlapping-groups", Broken, &["operatorgroup-overlap"]),
    ("subscription-selects-no-node", Broken, &["operator-pod-unschedulable"]),
    ("switched-to-automatic", Waiting, &["installplan-approval-inherited"]),
    ("unpack-timeout-without-unit", Broken, &["operatorgroup-annotation-invalid"]),
    ("upgrade-changes-selector", Broken, &["csv-deployment-rejected"]),
    ("webhook-outlives-operator", Healthy, &["leftover-webhook"]),
];

pub fn load(name: &str) -> World {
    let path = format!("{}/tests/diagnosis/recorded/{name}.yaml", env!("CARGO_MANIFEST_DIR"));
    let mut world: World = serde_saphyr::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
    world.global_namespace = Some("openshift-marketplace".into());
    world
}

pub fn worlds() -> impl Iterator<Item = World> {
    EXPECTED.iter().map(|(name, ..)| load(name))
}

#[test]
fn each_recording_gets_its_diagnosis() {
    let wrong = EXPECTED.iter().filter_map(|(name, verdict, codes)| {
        let report = load(name).report();
        let mut found: Vec<&str> =
            report.findings.iter().map(|finding| finding.code.name).collect();
        found.sort_unstable();
        (report.verdict != *verdict || found != *codes)
            .then(|| format!("{name}: {:?} {found:?}", report.verdict))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [] as [String; 0]);
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/diagnosis/recorded"))
        .unwrap();
    assert_eq!(files.count(), EXPECTED.len());
}
