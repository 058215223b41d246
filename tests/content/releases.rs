//! `upgrades --openshift` with the catalogs of each release.

use serde_json::{Value, json};

use crate::mirror::dump;
use crate::oci::{CONFIGS, Home, Images, Mock, Reply, tar};
use crate::support::{add_property, bundle, channel, installed, lines, package};

/// A package whose channels each hold one major version, and go on from the last of the one before.
fn by_major(majors: &[u32]) -> Vec<Value> {
    let mut blobs = vec![
        json!({"schema": "olm.package", "name": "store", "defaultChannel": format!("v{}", majors[0])}),
    ];
    for major in majors {
        let entries = [
            format!("{major}.0.0; replaces {}.1.0", major - 1),
            format!("{major}.1.0; replaces {major}.0.0"),
        ];
        blobs.push(channel("store", &format!("v{major}"), &[&entries[0], &entries[1]]));
        blobs.extend([0, 1].map(|minor| bundle("store", &format!("{major}.{minor}.0"))));
    }
    blobs
}

/// The catalogs of 4.17, 4.18 and 4.19.
fn catalogs() -> [String; 3] {
    let mut capped =
        package("capped", &["1.0.0", "2.0.0; replaces 1.0.0", "3.0.0; replaces 2.0.0"]);
    add_property(&mut capped[2], "olm.maxOpenShiftVersion", "4.17".into());
    add_property(&mut capped[3], "olm.maxOpenShiftVersion", "4.18".into());
    let always = [capped, package("steady", &["1.0.0"])].concat();
    let retired = package("retired", &["1.0.0"]);
    [
        [by_major(&[1, 2]), retired.clone()].concat(),
        [by_major(&[2]), retired].concat(),
        by_major(&[3]),
    ]
    .map(|own| lines(&[own, always.clone()].concat()))
}

fn cluster(image: &str) -> Home {
    let home = Home::new();
    let mut objects = installed("team/capped", "olm/index", "stable", "1.0.0");
    let limit = json!({"properties": [{"type": "olm.maxOpenShiftVersion", "value": "4.17"}]});
    objects[1]["metadata"]["annotations"] =
        json!({"operatorframework.io/properties": limit.to_string()});
    objects.push(json!({"apiVersion": "config.openshift.io/v1", "kind": "ClusterVersion",
        "metadata": {"name": "version"}, "status": {"desired": {"version": "4.17.9"}}}));
    let operators = [
        ("team/retired", "stable", "1.0.0"),
        ("team/steady", "stable", "1.0.0"),
        ("team/store", "v1", "1.0.0"),
    ];
    dump(&home, "dump", image, &operators, objects);
    home.write("dump/catalogs/olm/index/catalog.json", &catalogs()[0]);
    home
}

fn standings(report: &Value) -> Vec<&str> {
    report["operators"]
        .as_array()
        .unwrap()
        .iter()
        .map(|one| one["standing"].as_str().unwrap())
        .collect()
}

#[test]
fn each_operator_gets_its_version_and_channel_before_each_step() {
    let mut images = Images::default();
    for (tag, content) in ["v4.17", "v4.18", "v4.19"].into_iter().zip(catalogs()) {
        let image = images.image(
            "amd64",
            json!({CONFIGS: "/configs"}),
            &[tar(&[("configs/all.json", &content)])],
        );
        images.tags.insert(tag.into(), image);
    }
    let registry = Mock::start(move |request| images.answer(request));
    let home = cluster(&format!("{}/catalogs/index:v4.17", registry.host));
    let upgrades = |flags: &str| {
        home.run(&format!("upgrades --from dump --plain-http {} {flags}", registry.host))
    };
    upgrades("--openshift 4.19");
    assert!(registry.requests().is_empty());

    let ran = upgrades("--openshift 4.19 --pull");
    assert_eq!(ran.code, 1, "{}", ran.stderr);
    insta::assert_snapshot!(ran.stdout.split("\nDump ").next().unwrap());
    let further = upgrades("--openshift 4.20 --pull -o json").json();
    assert_eq!(standings(&further), ["Unknown", "Blocked", "Unknown", "Unknown"]);
    assert!(further["skipped"].to_string().contains("has no tag v4.20"));
}

#[test]
fn catalogs_can_be_named_and_one_without_a_release_tag_stays() {
    let registry = Mock::start(|_| Reply::new(404, ""));
    let home = cluster(&format!("{}/catalogs/index:latest", registry.host));
    home.write("next.json", &catalogs()[1]);
    let upgrades = |flags: &str| home.run(&format!("upgrades --from dump -o json {flags}"));
    let named = upgrades("--openshift 4.19 --catalog-at 4.18:olm/index=next.json").json();
    assert_eq!(standings(&named), ["NeedsChanges", "Ready", "Ready", "NeedsChanges"]);
    assert_eq!(named["operators"][3]["steps"][0]["channel"], "v2");
    assert_eq!(
        standings(&upgrades("--openshift 5.0 --pull").json()),
        ["NeedsChanges", "Ready", "Ready", "Ready"]
    );
    for (flags, cause) in [
        ("--openshift 4.17 --pull", "no upgrade leads from OpenShift 4.17 to 4.17"),
        (
            "--openshift 4.18 --catalog-at 4.19:olm/index=next.json",
            "the releases are 4.17 and 4.18",
        ),
        ("--openshift 4.18 --catalog-at 4.18:olm/other=next.json", "the catalogs are olm/index"),
        ("--openshift 4.18 --catalog-at 4.18:olm/index=absent", "catalog olm/index under 4.18"),
        ("--pull", "--openshift"),
    ] {
        let ran = upgrades(flags);
        assert!(ran.code == 2 && ran.stderr.contains(cause), "{flags}: {}", ran.stderr);
    }
}
