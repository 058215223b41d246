//! `lint NEW --against OLD`.

use kubectl_olm::catalog::rules;
use kubectl_olm::source::fbc;
use serde_json::Value;

use crate::support::*;

const CHAIN: &[&str] = &["1.0.0", "1.1.0; replaces 1.0.0", "1.2.0; replaces 1.1.0"];

/// Each problem as its code and bundles.
fn lost(old: &[Value], new: &[Value]) -> Vec<String> {
    let old = fbc::load_folder(catalog(old).path()).unwrap();
    let new = fbc::read_folder(catalog(new).path()).unwrap();
    let mut report = rules::lint(new.blobs, new.problems, Some(&old));
    report.allow(&[rules::Rule::SkipRangeUnused, rules::Rule::UpgradeDeadEnd]);
    let describe = |p: &rules::Problem| [vec![p.rule.code().into()], p.bundles.clone()].concat();
    report.problems.iter().map(|problem| describe(problem).join(" ")).collect()
}

#[test]
fn an_old_version_needs_a_way_to_the_head() {
    let cases: &[(&[&str], &[&str])] = &[
        (CHAIN, &[]),
        (&["1.1.0; replaces 1.0.0", "1.2.0; replaces 1.1.0"], &[]),
        (&["1.2.0; replaces 1.1.0"], &["upgrade-path-lost app.v1.0.0"]),
        (&["2.0.0; range <2.0.0"], &[]),
        (&["2.0.0"], &["upgrade-path-lost app.v1.0.0 app.v1.1.0 app.v1.2.0"]),
        (&["1.0.0", "1.1.0; replaces 1.0.0"], &["upgrade-path-lost app.v1.2.0"]),
        (&["1.1.0; replaces 1.0.0", "1.2.0; skips 1.1.0"], &["upgrade-path-lost app.v1.0.0"]),
    ];
    for (entries, expected) in cases {
        assert_eq!(
            lost(&package("app", CHAIN), &package("app", entries)),
            *expected,
            "{entries:?}"
        );
    }
}

#[test]
fn a_way_that_never_existed_is_not_lost() {
    let stuck = package("app", &["1.0.0", "1.1.0; skips 1.0.0", "1.2.0; skips 1.1.0"]);
    assert_eq!(lost(&stuck, &stuck), [""; 0]);
}

#[test]
fn removals_count_and_additions_do_not() {
    let small = package("app", CHAIN);
    let mut large =
        [small.clone(), vec![channel("app", "fast", CHAIN)], package("db", CHAIN)].concat();
    assert_eq!(lost(&small, &large), [""; 0]);
    large[0]["defaultChannel"] = "fast".into();
    assert_eq!(
        lost(&large, &small),
        ["package-removed", "default-channel-changed", "channel-removed"]
    );
}

#[test]
fn losses_are_warnings_that_can_fail_a_pipeline() {
    let lint = |flags| {
        run(project(), &format!("lint examples/catalog-mirror --against examples/catalog {flags}"))
    };
    let ran = lint("");
    assert_eq!(ran.code, 0);
    insta::assert_snapshot!(ran.stdout.replace('\\', "/"));
    assert_eq!(lint("--fail-on warning --allow dependency-unmet").code, 1);
    let all = "dependency-unmet,package-removed,channel-removed,upgrade-path-lost";
    assert_eq!(lint(&format!("--fail-on warning --allow {all}")).code, 0);
}

#[test]
fn the_old_catalog_may_be_a_catalog_source() {
    let dump = cluster(&[("olm/main", 0, package("db", CHAIN)), ("olm/down", 0, vec![])], vec![]);
    let new = catalog(&package("app", CHAIN));
    let lint = |old| {
        run(&dump, &format!("lint '{}' --against {old} --from . -o json", new.path().display()))
    };
    let problems = &lint("olm/main").json()["problems"];
    assert_eq!(
        (&problems[0]["code"], &problems[0]["package"]),
        (&"package-removed".into(), &"db".into())
    );
    assert_eq!((lint("olm/down").code, lint("olm/other").code), (2, 2));
}
