//! Each rule beside a near miss. Blobs stand one to a line, so a line number names a blob.

use kubectl_olm::catalog::rules::{LintSeverity, LintVerdict, Rule, check_served};
use kubectl_olm::source::fbc;
use serde_json::{Value, json};

use crate::support::*;

/// Each problem as `code:line`.
fn found(blobs: &[Value]) -> Vec<String> {
    places(&catalog(blobs)).iter().map(|place| place.replace(" catalog.json", "")).collect()
}

/// A package on line 1, its channel on line 2, and bundles 1.0.0 and 1.1.0 on lines 3 and 4.
fn healthy() -> Vec<Value> {
    package("app", &["1.0.0", "1.1.0; replaces 1.0.0"])
}

#[test]
fn channel_graphs() {
    let cases: &[(&[&str], &[&str])] = &[
        (&["1.0.0; replaces 0.9.0", "1.1.0; replaces 1.0.0"], &[]),
        (&[], &["channel-empty:2"]),
        (&["1.0.0", "1.1.0; skips 1.0.0"], &[]),
        (&["1.0.0", "1.1.0; range <1.1.0"], &["channel-heads:2"]),
        (&["1.0.0; replaces 1.1.0", "1.1.0; replaces 1.0.0"], &["channel-heads:2"]),
        (
            &["1.0.0; replaces 1.1.0", "1.1.0; replaces 1.0.0", "1.2.0; replaces 1.1.0"],
            &["replaces-cycle:2"],
        ),
        (
            &["1.0.0", "1.1.0; replaces 1.0.0", "1.2.0; replaces 1.1.0; skips 1.1.0"],
            &["bundle-stranded:2"],
        ),
        (&["1.0.0", "1.1.0; skips 1.0.0", "1.2.0; skips 1.1.0"], &["upgrade-dead-end:2"]),
        (&["1.0.0", "1.1.0; skips 1.0.0", "1.2.0; skips 1.1.0; range <1.1.0"], &[]),
        (
            &[
                "1.0.0; replaces 1.1.0",
                "1.1.0; replaces 1.0.0",
                "1.2.0; replaces 1.1.0; skips 1.0.0 1.1.0",
            ],
            &["channel-unresolvable:2"],
        ),
        (&["1.0.0; replaces 1.1.0", "1.1.0"], &["head-not-highest:2"]),
        (&["1.0.0+b; replaces 1.0.0+a", "1.0.0+a"], &[]),
        (&["1.0.0", "1.1.0; replaces 1.0.0; range >=0.1.0 <0.2.0"], &["skiprange-unused:2"]),
        (&["1.0.0; range >=0.1.0 <1.0.0", "1.1.0; replaces 1.0.0"], &[]),
        (&["1.0.0; replaces 0.9.0; range <1.0.0"], &[]),
        (&["1.0.0; range >=1.0.0 <0.1.0"], &["skiprange-unused:2"]),
        (&["1.0.0; range >=2.0.0 <3.0.0"], &["skiprange-unused:2"]),
        (&["1.0.0", "1.1.0; replaces 1.0.0; range >=1.0 <1.1"], &["edge-invalid:2"]),
        (&["1.0"], &["version-invalid:3"]),
    ];
    for (entries, expected) in cases {
        assert_eq!(found(&package("app", entries)), *expected, "{entries:?}");
    }
}

#[test]
fn one_field_changed() {
    let digest = format!("quay.io:443/a/b__c:v1@sha256:{}", "0f".repeat(32));
    let cases: &[(&str, Value, &[&str])] = &[
        ("/0/defaultChannel", json!(""), &["default-channel-unset:1"]),
        ("/0/defaultChannel", json!("fast"), &["channel-missing:1"]),
        (
            "/0/schema",
            json!("olm.pakage"),
            &["package-unknown:2", "catalog-empty", "schema-misspelled:1"],
        ),
        ("/1/package", json!(""), &["channel-missing:1", "name-invalid:2"]),
        ("/1/entries/1/replaces", json!(["app.v1.0.0"]), &["field-invalid:2", "channel-heads:2"]),
        ("/2/name", json!("app.v1"), &["bundle-missing:2", "bundle-in-no-channel:3"]),
        ("/2/image", json!(""), &["image-invalid:3"]),
        ("/2/image", json!("quay.io/App"), &["image-invalid:3"]),
        ("/2/image", json!("quay.io/app@sha256:abc"), &["image-invalid:3"]),
        ("/2/image", json!("Quay.io/app"), &[]),
        ("/2/image", json!(digest), &[]),
        ("/2/properties", json!(null), &["package-property-invalid:3"]),
        ("/2/properties/0/value/packageName", json!("other"), &["package-property-invalid:3"]),
        ("/2/properties/0/value/version", json!("1.1.0"), &["version-duplicate:4"]),
    ];
    for (pointer, value, expected) in cases {
        let mut blobs = Value::from(healthy());
        *blobs.pointer_mut(pointer).unwrap() = value.clone();
        assert_eq!(found(blobs.as_array().unwrap()), *expected, "{pointer} = {value}");
    }
}

#[test]
fn one_blob_added() {
    let deprecate = |schema: &str, name: &str, message: &str| {
        let entry = json!({"reference": {"schema": schema, "name": name}, "message": message});
        json!({"schema": "olm.deprecations", "package": "app", "entries": [entry]})
    };
    let cases: &[(Value, &[&str])] = &[
        (healthy().remove(0), &["duplicate:5"]),
        (healthy().remove(1), &["duplicate:5"]),
        (healthy().remove(2), &["duplicate:5"]),
        (channel("app", "fast", &["1.0.0"]), &[]),
        (channel("app", "fast", &["1.0.0", "1.0.0"]), &["duplicate:5"]),
        (channel("app", "fast/1", &["1.0.0"]), &["channel-unresolvable:5"]),
        (channel("other", "fast", &["1.0.0"]), &["package-unknown:5"]),
        (json!({"schema": "example.com.note"}), &[]),
        (json!({"schema": "example.com/note"}), &["unservable:5"]),
        (json!({"schema": "note", "name": "a", "Name": "b"}), &["field-invalid:5"]),
        (json!({"schema": "note", "name": null}), &["field-invalid:5"]),
        (json!({"kind": "Pod"}), &["not-a-blob:5"]),
        (deprecate("olm.package", "", "Gone."), &[]),
        (deprecate("olm.package", "app", "Gone."), &["deprecation-invalid:5"]),
        (deprecate("olm.channel", "stable", ""), &["deprecation-invalid:5"]),
        (deprecate("olm.bundle", "stable", "Gone."), &["deprecation-dangling:5"]),
    ];
    for (blob, expected) in cases {
        assert_eq!(found(&[healthy(), vec![blob.clone()]].concat()), *expected, "{blob}");
    }
}

#[test]
fn properties_added() {
    let api = || json!({"group": "example.com", "version": "v1", "kind": "App"});
    let needs = |range: &str| json!({"packageName": "app", "versionRange": range});
    let metadata = || ("olm.csv.metadata", json!({"annotations": {"certified": "true"}}));
    type Properties<'a> = &'a [(&'a str, Value)];
    let cases: &[(Properties, &[&str])] = &[
        (&[metadata()], &[]),
        (&[metadata(), metadata()], &["unservable:4"]),
        (
            &[("olm.csv.metadata", json!({"annotations": {"certified": true}}))],
            &["property-invalid:4"],
        ),
        (&[("olm.bundle.object", json!({"data": "YTogYg=="}))], &[]),
        (&[("olm.bundle.object", json!({"data": "YTogYg"}))], &["property-invalid:4"]),
        (&[("olm.bundle.object", json!({"data": "YTogWw=="}))], &["property-invalid:4"]),
        (&[("olm.package.required", needs(">=1.0.0"))], &[]),
        (&[("olm.package.required", needs(">=2.0.0"))], &["dependency-unmet:4"]),
        (&[("olm.package.required", needs("^1.0.0"))], &["requirement-malformed:4"]),
        (&[("olm.constraint", json!({"pkg": {}}))], &["requirement-malformed:4"]),
        (&[("olm.gvk.required", api()), ("olm.gvk", api())], &[]),
        (&[("olm.gvk.required", api())], &["dependency-unmet:4"]),
        (&[("olm.gvk", api()), ("olm.gvk", api())], &["api-repeated:4"]),
    ];
    for (properties, expected) in cases {
        let mut blobs = healthy();
        for (kind, value) in *properties {
            add_property(&mut blobs[3], kind, value.clone());
        }
        assert_eq!(found(&blobs), *expected, "{properties:?}");
    }
}

#[test]
fn a_skipped_bundle_meets_no_dependency() {
    let mut app = healthy();
    add_property(
        &mut app[3],
        "olm.package.required",
        json!({"packageName": "db", "versionRange": "1.0.0"}),
    );
    let with_edge = |edge| found(&[app.clone(), package("db", &["1.0.0", edge])].concat());
    assert_eq!(with_edge("2.0.0; replaces 1.0.0"), [""; 0]);
    assert_eq!(with_edge("2.0.0; skips 1.0.0"), ["dependency-unmet:4"]);
}

#[test]
fn a_release_fixes_the_name() {
    let with = |name: &str, release: &str| {
        let mut blobs = package("app", &["1.0.0"]);
        blobs[1]["entries"][0]["name"] = name.into();
        blobs[2]["name"] = name.into();
        blobs[2]["properties"][0]["value"]["release"] = release.into();
        found(&blobs)
    };
    assert_eq!(with("app-v1.0.0-2", "2"), [""; 0]);
    assert_eq!(with("app.v1.0.0-2", "2"), ["name-invalid:3"]);
    assert_eq!(with("app-v1.0.0-02", "02"), ["version-invalid:3"]);
}

#[test]
fn in_a_served_catalog_only_what_stops_the_resolver_is_an_error() {
    let judge = |blobs: &[Value]| {
        let report = check_served(&fbc::load_folder(catalog(blobs).path()).unwrap());
        (report.verdict, report.problems.iter().map(|p| (p.rule, p.severity)).collect::<Vec<_>>())
    };
    assert_eq!(judge(&healthy()), (LintVerdict::Valid, vec![]));
    let stranded = package("app", &["1.0.0", "1.1.0; replaces 1.0.0", "1.2.0; skips 1.1.0"]);
    assert_eq!(
        judge(&stranded),
        (LintVerdict::Valid, vec![(Rule::BundleStranded, LintSeverity::Warning)])
    );
    let mut malformed = healthy();
    add_property(&mut malformed[2], "olm.package.required", json!({"versionRange": "*"}));
    let expected = vec![(Rule::RequirementMalformed, LintSeverity::Error)];
    assert_eq!(judge(&malformed), (LintVerdict::Invalid, expected));
}

#[test]
fn one_run_reports_every_problem() {
    let mut blobs = [package("app", &["1.0.0", "1.1.0"]), package("Db", &["2.0"])].concat();
    add_property(
        &mut blobs[3],
        "olm.package.required",
        json!({"packageName": "Db", "versionRange": "~2"}),
    );
    let root = folder(&[("c/all.json", lines(&blobs)), ("c/README.md", "Read me.\n".into())]);
    let ran = run(&root, "lint c");
    assert_eq!(ran.code, 1);
    insta::assert_snapshot!(ran.stdout.replace('\\', "/"));
}

#[test]
fn the_manual_has_every_code() {
    let manual = include_str!("../../docs/catalogs.md");
    for rule in Rule::ALL {
        assert!(manual.contains(&format!("`{}`", rule.code())), "{}", rule.code());
    }
}
