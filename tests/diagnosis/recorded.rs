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
    ("bundle-webhook-is-invalid", Broken, &["csv-deployment-rejected"]),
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
    ("v1-4.19-account-deleted", Broken, &["extension-install-failed"]),
    ("v1-4.19-account-missing", Broken, &["extension-install-failed"]),
    ("v1-4.19-bundle-has-webhook", Broken, &["extension-bundle-unsupported"]),
    ("v1-4.19-bundle-not-mirrored", Broken, &["bundle-unpack-failed"]),
    ("v1-4.19-bundle-watches-one-namespace", Broken, &["extension-bundle-unsupported"]),
    ("v1-4.19-catalog-deleted", Broken, &["extension-no-bundle"]),
    ("v1-4.19-installed-twice", Broken, &["extension-install-failed"]),
    ("v1-account-lacks-rights", Broken, &["extension-install-failed"]),
    ("v1-account-missing", Broken, &["extension-install-failed"]),
    ("v1-bundle-deprecated", Healthy, &["extension-deprecated"]),
    ("v1-bundle-has-dependency", Broken, &["extension-bundle-unsupported"]),
    ("v1-bundle-not-mirrored", Broken, &["bundle-unpack-failed"]),
    ("v1-bundle-watches-one-namespace", Broken, &["extension-bundle-unsupported"]),
    ("v1-catalog-content-lost", Broken, &["clustercatalog-not-serving"]),
    ("v1-catalog-deleted", Healthy, &["upgrade-no-path"]),
    ("v1-catalog-image-missing", Broken, &["clustercatalog-unpack-failed"]),
    ("v1-catalog-lacks-label", Broken, &["clustercatalog-unpack-failed"]),
    ("v1-catalog-poll-fails", Healthy, &["catalog-update-stuck"]),
    ("v1-catalog-starts", Progressing, &["catalog-starting"]),
    ("v1-catalog-switched-off", Broken, &["extension-no-bundle"]),
    ("v1-catalogd-stopped", Broken, &["olm-controller-down"]),
    ("v1-catalogs-tie", Broken, &["extension-catalog-tie"]),
    ("v1-channel-misspelt", Broken, &["extension-no-bundle"]),
    ("v1-controller-stopped", Broken, &["olm-controller-down"]),
    ("v1-crd-changes-type", Broken, &["extension-crd-unsafe"]),
    ("v1-downgrade", Broken, &["extension-no-upgrade-path"]),
    ("v1-healthy-install", Healthy, &[]),
    ("v1-healthy-upgrade", Healthy, &[]),
    ("v1-installed-twice", Broken, &["extension-install-failed"]),
    ("v1-namespace-missing", Broken, &["extension-install-failed"]),
    ("v1-operator-crashes", Broken, &["operator-pod-crashing"]),
    ("v1-operator-image-missing", Broken, &["operator-image-pull"]),
    ("v1-operator-never-ready", Broken, &["operator-pod-not-ready"]),
    ("v1-operator-rejected", Broken, &["operator-pod-rejected"]),
    ("v1-operator-rolls-out", Progressing, &["install-in-progress"]),
    ("v1-operator-unschedulable", Broken, &["operator-pod-unschedulable"]),
    ("v1-package-misspelt", Broken, &["extension-no-bundle"]),
    ("v1-range-leaves-out-prerelease", Broken, &["extension-no-bundle"]),
    ("v1-selector-invalid", Broken, &["extension-spec-invalid"]),
    ("v1-selector-misses-catalog", Broken, &["extension-no-bundle"]),
    ("v1-upgrade-skips-versions", Broken, &["extension-no-upgrade-path"]),
    ("v1-version-in-other-channel", Broken, &["extension-no-bundle"]),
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
            report.findings.iter().map(|finding| finding.code.name()).collect();
        found.sort_unstable();
        (report.verdict != *verdict || found != *codes)
            .then(|| format!("{name}: {:?} {found:?}", report.verdict))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [] as [String; 0]);
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/diagnosis/recorded"))
        .unwrap();
    assert_eq!(files.count(), EXPECTED.len());
}
