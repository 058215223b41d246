//! Versions, ranges, channel order and requirements.

use kubectl_olm::catalog::graph::OrderError;
use kubectl_olm::catalog::range::Range;
use kubectl_olm::catalog::requirement::{Provider, Requirement};
use kubectl_olm::catalog::version::Version;
use kubectl_olm::catalog::{Channel, Entry, Property};
use serde_json::{Value, json};

fn holds(range: &str, version: &str) -> Option<bool> {
    Some(Range::parse(range).ok()?.contains(&Version::parse(version).unwrap()))
}

#[test]
fn ranges_keep_the_oddities_of_blang_semver() {
    for (range, version, expected) in [
        (">= 1.0.0 <2.0.0 || 3.0.0", "3.0.0+build", Some(true)),
        ("<2.0.0", "2.0.0-rc1", Some(true)),
        ("1.x", "1.9.0", Some(true)),
        ("1.x.x", "1.9.0", Some(false)),
        ("!=1.2.x", "5.0.0", Some(false)),
        ("1.0.0 - 2.0.0", "1.5.0", Some(false)),
        (">=1.0.0-next", "1.0.0", Some(true)),
        (">1.0.0-next", "1.0.0", None),
        ("^1.2.3", "1.2.3", None),
        (">=1.2", "1.2.3", None),
        ("*", "1.2.3", None),
        ("1.0.0 ||", "1.0.0", None),
    ] {
        assert_eq!(holds(range, version), expected, "{range} and {version}");
    }
}

#[test]
fn tolerant_versions() {
    let read = |text| Version::parse_tolerant(text).ok().map(|version| version.to_string());
    assert_eq!(read(" v01.2 ").as_deref(), Some("1.2.0"));
    assert_eq!(read("1.2.00-rc.1").as_deref(), Some("1.2.0-rc.1"));
    for invalid in ["", "1.2-rc", "1..2", "1.2.3.4", "1.0.0-99999999999999999999"] {
        assert_eq!(read(invalid), None, "{invalid}");
    }
}

/// Each entry is a name, what it replaces and what it skips.
fn order(entries: &[(&str, &str, &str)]) -> Result<Vec<String>, OrderError> {
    let some = |name: &str| (!name.is_empty()).then(|| name.to_owned());
    let entries = entries.iter().map(|(name, replaces, skips)| Entry {
        name: name.to_string(),
        replaces: some(replaces),
        skips: some(skips).into_iter().collect(),
        skip_range: None,
    });
    let channel = Channel { entries: entries.collect(), ..Channel::default() };
    Ok(channel.order()?.into_iter().map(|entry| entry.name.clone()).collect())
}

#[test]
fn a_channel_is_ordered_through_skipped_entries() {
    assert_eq!(order(&[("a", "gone", ""), ("b", "a", ""), ("c", "b", "b")]).unwrap(), ["c", "a"]);
}

#[test]
fn a_channel_without_an_order_names_its_bundles() {
    let heads = OrderError::SeveralHeads(vec!["a".into(), "b".into()]);
    assert_eq!(order(&[("a", "", ""), ("b", "", "")]), Err(heads));
    assert_eq!(order(&[("a", "b", ""), ("b", "a", "")]), Err(OrderError::NoHead("a".into())));
    let cycle = OrderError::Cycle { head: "c".into(), repeated: "b".into() };
    assert_eq!(order(&[("a", "b", ""), ("b", "a", ""), ("c", "b", "")]), Err(cycle));
}

/// What a constraint makes of version 1.2.0 of `lib`.
fn verdict(constraint: Value) -> &'static str {
    let property =
        |kind: &str, value: Value| Property { kind: kind.into(), value: value.to_string() };
    let properties = [
        property("olm.package", json!({"packageName": "lib", "version": "1.2.0"})),
        property("replicas", json!(3)),
    ];
    match Requirement::from_property(&property("olm.constraint", constraint)).unwrap() {
        Err(_) => "invalid",
        Ok(requirement) => match requirement.is_met_by(&Provider::new("lib", None, &properties)) {
            Ok(true) => "met",
            Ok(false) => "unmet",
            Err(_) => "unknown",
        },
    }
}

#[test]
fn constraints_are_tests_on_one_bundle() {
    let package = |name| json!({"package": {"packageName": name, "versionRange": ">=1.0.0"}});
    let both = json!({"constraints": [package("lib"), package("other")]});
    assert_eq!(verdict(json!({ "any": both })), "met");
    assert_eq!(verdict(json!({ "all": both })), "unmet");
    assert_eq!(verdict(json!({"not": {"constraints": [package("other")]}})), "met");
    assert_eq!(verdict(json!({"Package": {"packagename": "lib", "versionRange": "1.x"}})), "met");
    let deep = (0..60).fold(package("lib"), |inner, _| json!({"all": {"constraints": [inner]}}));
    assert_eq!(verdict(deep), "unknown");
    assert_eq!(verdict(json!({"none": {}})), "invalid");
    assert_eq!(verdict(json!({"failureMessage": "empty"})), "invalid");
}

#[test]
fn cel_rules() {
    for (rule, expected) in [
        (
            "properties.exists(p, p.type == 'olm.package' && semver_compare(p.value.version, 'v1.1') > 0)",
            "met",
        ),
        ("properties.exists(p, p.value.packageName == 'lib')", "met"),
        ("properties.exists(p, p.type == 'replicas' && p.value >= 2)", "met"),
        ("properties.exists_one(p, p.type.startsWith('olm.'))", "met"),
        ("properties.filter(p, p.type.matches('^olm')).size() == 1", "met"),
        ("properties.all(p, p.value.absent == 1)", "unmet"),
        ("properties.map(p, p.type).exists(t, t == 'replicas')", "met"),
        ("['a'].map(x, x + x).map(x, x + x).exists(x, true)", "unknown"),
        ("properties.size()", "invalid"),
        ("bundle.name == 'lib'", "invalid"),
        ("properties.exists(p, lower(p.type) == 'x')", "invalid"),
        ("properties.exists(", "invalid"),
        ("timestamp('2026-01-01T00:00:00Z') > timestamp('2025-01-01T00:00:00Z')", "unknown"),
        ("properties.all(a, properties.all(b, properties.all(c, true)))", "unknown"),
        (&format!("{}true{}", "(".repeat(900), ")".repeat(900)), "unknown"),
        (&format!("{}1 > 0", "1+".repeat(1000)), "unknown"),
        (&format!("properties{} == 1", ".a".repeat(1000)), "unknown"),
    ] {
        assert_eq!(verdict(json!({"cel": {"rule": rule}})), expected, "{rule}");
    }
}
