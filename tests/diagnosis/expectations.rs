//! `--expect`, `--version` and `since`.

use kubectl_olm::catalog::Location;
use kubectl_olm::diagnosis::{
    ExpectedOperator, ExpectedVersion, Ignore, Options, Report, Verdict, diagnose,
};
use kubectl_olm::model::{Kind, Reader};
use serde_json::json;

use crate::commands::run_on;
use crate::fixtures::{CATALOG, CATALOG_POD, CERTS, QUEUE};
use crate::properties::worlds;
use crate::world::{World, ago, names, package};

const EXAMPLE: &str = "examples/broken/cluster.yaml";

/// Each entry is `NAMESPACE PACKAGE VERSION`.
fn expecting(entries: &[&str]) -> Options {
    let entry = |(text, line): (&&str, u32)| {
        let [namespace, package, version] = Vec::from_iter(text.splitn(3, ' '))[..] else {
            panic!()
        };
        ExpectedOperator {
            namespace: Some(namespace.parse().unwrap()),
            package: package.into(),
            version: version.parse().unwrap(),
            context: None,
            location: Location::start_of("expect.yaml").at(line),
        }
    };
    Options { expected: entries.iter().zip(1..).map(entry).collect(), ..Options::default() }
}

fn commands(report: &Report) -> Vec<String> {
    let fixes = report.findings.iter().flat_map(|finding| &finding.fixes);
    fixes.flat_map(|fix| &fix.commands).map(ToString::to_string).collect()
}

fn unused(report: &Report) -> Vec<String> {
    report.unused.iter().map(ToString::to_string).collect()
}

/// `queue` is on 1.0.0, and a plan for 1.1.0 waits.
fn pinned() -> World {
    let waiting = World::healthy().planning_upgrade(json!({ "phase": "RequiresApproval" }));
    waiting.spec(Kind::Subscription, QUEUE, json!({ "installPlanApproval": "Manual" }))
}

#[test]
fn a_version_is_exact_or_a_range() {
    for (declared, allowed, refused) in [
        ("1.2.3", &["1.2.3", "v1.2.3", "1.2.3+0.17.p"][..], &["1.2.4", "1.2.3-rc.1", ""][..]),
        ("v1.2.3+a", &["1.2.3+a"], &["1.2.3", "1.2.3+b"]),
        ("4.10", &["4.10.7"], &["4.1.0", "4.11.0"]),
        ("4.16.x", &["4.16.0-202409051837"], &["4.17.0-202409051837"]),
        (">=1.2, <2", &["1.9.0"], &["2.0.0", "2.0.0-rc.1", "1.1.9"]),
        (">=1.2.0-rc.2", &["1.2.0-rc.2", "1.2.0"], &["1.2.0-rc.1"]),
    ] {
        let parsed: ExpectedVersion = declared.parse().unwrap();
        for version in allowed.iter().chain(refused) {
            assert_eq!(parsed.allows(version), allowed.contains(version), "{declared} {version}");
        }
    }
}

#[test]
fn an_operator_that_is_where_it_should_be_gets_no_advice_to_upgrade() {
    let no_path = World::healthy().content(CATALOG, package("queue", "stable", &["3.0.0"]));
    for (world, finding) in
        [(pinned(), "installplan-needs-approval install-next"), (no_path, "upgrade-no-path queue")]
    {
        assert_eq!(world.findings(), [finding]);
        for entries in
            [&["team-a queue 1.0.0"][..], &["team-* queue 1.x"], &["* queue 2", "team-a queue 1"]]
        {
            let report = world.report_with(&expecting(entries));
            assert_eq!((names(&report), unused(&report)), (vec![], vec![]), "{entries:?}");
        }
        assert_eq!(names(&world.report_with(&expecting(&["other queue 1.0.0"]))), [finding]);
    }
}

#[test]
fn one_that_is_not_gets_the_command_that_takes_it_there() {
    for (version, target) in
        [("1.1.0", "1.1.0"), (">1.0", "1.1.0"), ("2.x", "'<version>'"), ("0.9.0", "0.9.0")]
    {
        let report = pinned().report_with(&expecting(&[&format!("team-a queue {version}")]));
        assert_eq!(names(&report), ["version-unexpected queue"], "{version}");
        let expected = vec![format!("kubectl olm plan upgrade queue -n team-a --to {target}")];
        assert_eq!((report.verdict, commands(&report)), (Verdict::Broken, expected));
        assert_eq!(report.findings[0].fixes[0].needs_input, version == "2.x");
    }
}

#[test]
fn an_upgrade_to_the_declared_version_that_is_under_way_is_no_fault() {
    let upgrading = World::healthy().planning_upgrade(json!({ "phase": "Installing" }));
    let upgrading = upgrading.aged(Kind::InstallPlan, "team-a/install-next", 5);
    let verdict = |entry| upgrading.report_with(&expecting(&[entry])).verdict;
    assert_eq!(verdict("team-a queue 1.1.0"), Verdict::Progressing);
    assert_eq!(verdict("team-a queue 1.2.0"), Verdict::Broken);
}

#[test]
fn a_plan_that_also_breaks_a_declared_pin_is_not_approved() {
    let step = |csv| json!({ "resolving": csv, "status": "Unknown", "resource": { "kind": "ClusterServiceVersion", "name": csv } });
    let pending = json!({ "state": "UpgradePending", "currentCSV": "certs.v2.0.0", "installPlanRef": { "name": "install-next" } });
    let world = (pinned().subscribe(CERTS, json!({})).status(Kind::Subscription, CERTS, pending))
        .status(
            Kind::InstallPlan,
            "team-a/install-next",
            json!({ "plan": [step("queue.v1.1.0"), step("certs.v2.0.0")] }),
        );
    for (entry, approves) in [("team-a queue 1.0.0", false), ("team-a queue 1.x", true)] {
        let report = world.report_with(&expecting(&[entry]));
        assert_eq!(names(&report), ["installplan-approval-inherited install-next"]);
        assert_eq!(commands(&report).concat().contains("approved"), approves, "{entry}");
    }
}

#[test]
fn an_extension_is_compared_in_the_namespace_that_it_installs_into() {
    let report = |entry| World::extended().report_with(&expecting(&[entry]));
    assert_eq!(names(&report("team-b backup 1.0.x")), [""; 0]);
    let behind = report("team-b backup 1.1.x");
    assert_eq!(names(&behind), ["version-unexpected backup"]);
    assert_eq!(commands(&behind), ["kubectl olm plan upgrade clusterextension/backup --to 1.1.0"]);
}

#[test]
fn an_absent_operator_is_a_fault_only_where_it_is_named_and_would_be_seen() {
    let options = expecting(&["team-a certs 2.0.0", "team-* backup 1", "elsewhere queue 1"]);
    let report = World::healthy().report_with(&options);
    assert_eq!(names(&report), ["version-unexpected team-a"]);
    assert_eq!(commands(&report), ["kubectl olm plan install certs -n team-a --version 2.0.0"]);
    assert_eq!(
        unused(&report),
        [
            "expect.yaml:2: backup 1 in team-* matches nothing",
            "expect.yaml:3: queue 1 in elsewhere matches nothing"
        ]
    );
    let blind = World::healthy().hide(Kind::Subscription).report_with(&options);
    assert_eq!((blind.verdict, names(&blind), unused(&blind)), (Verdict::Unknown, vec![], vec![]));
    let narrowed =
        World::healthy().report_with(&Options { namespace: Some("olm".into()), ..options });
    assert_eq!((names(&narrowed), unused(&narrowed)), (vec![], vec![]));
}

#[test]
fn a_known_finding_comes_back_after_its_last_day() {
    let report = |until: &str| {
        let known = Ignore {
            reason: Some("Frozen".into()),
            until: Some(until.parse().unwrap()),
            location: Some(Location::start_of("expect.yaml")),
            ..("installplan-needs-approval=team-a/*".parse().unwrap())
        };
        pinned().report_with(&Options { ignore: vec![known], ..Options::default() })
    };
    let today = report("2026-12-01");
    assert_eq!((names(&today), unused(&today)), (vec![], vec![]));
    assert_eq!(today.ignored[0].reason.as_deref(), Some("Frozen"));
    let yesterday = report("2026-11-30");
    assert_eq!(names(&yesterday), ["installplan-needs-approval install-next"]);
    assert!(unused(&yesterday)[0].ends_with("until 2026-11-30 has expired"));
}

#[test]
fn the_commands_read_as_pinned() {
    let lines = [
        "doctor --expect examples/expect.yaml --context prod-east",
        "doctor -n team-a --expect examples/expect.yaml --ignore csv-orphaned -o markdown",
        "doctor queue-operator --wait --version 1.4.0 --ignore catalog-image-pull",
        "doctor queue-operator --wait --version 1.5.0 --ignore catalog-image-pull",
    ];
    insta::assert_snapshot!(lines.map(|line| run_on(EXAMPLE, line)).concat());
}

/// The transcript of `doctor` with this file, whose name is shown as `FILE`.
fn with_file(content: impl AsRef<[u8]>, flags: &str) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    let path = file.path().to_str().unwrap();
    run_on(EXAMPLE, &format!("doctor --expect {path}{flags}")).replace(path, "FILE")
}

#[test]
fn a_wait_does_not_end_while_a_declared_operator_is_absent() {
    let file = "operators: [{namespace: team-a, package: db, version: 1.x}]";
    let printed = with_file(file, " -n team-a --wait --ignore catalog-image-pull");
    assert!(
        printed.contains("Gave up waiting for a declared operator: db is not")
            && printed.contains("[exit 1]"),
        "{printed}"
    );
}

#[test]
fn a_mistake_in_the_file_is_refused_with_its_line() {
    for (content, said) in [
        (
            "operators:\n- package: a\n  verison: 1",
            "FILE:3: unknown field \"verison\"; did you mean version?",
        ),
        ("operators:\n\n- package: a", "FILE:3: the entry has no version"),
        (
            "operators:\n- package: a\n  version: latest",
            "FILE:3: version: \"latest\" is not a version range",
        ),
        ("operators:\n- package: a\n  version: 1\n  namespace:", "FILE:4: namespace is empty"),
        ("operators:\n  package: a", "FILE:1: operators must be a list"),
        ("known:\n- {code: csv-orphan, reason: r}", "FILE:2: code: "),
        ("known:\n- {code: csv-orphaned}", "FILE:2: the entry has no reason"),
        (
            "known:\n- code: csv-orphaned\n  reason: r\n  until: 2027-02-30",
            "FILE:4: until: \"2027-02-30\" is not a day",
        ),
        ("known: []\nknown: []", "FILE:2: "),
        ("known:\n- code: csv-orphaned\n  object: *\n", "FILE:3: "),
        ("# nothing\n", "FILE:1: the file is empty"),
        ("- package: a", "FILE:1: expected the fields operators and known"),
    ] {
        let printed = with_file(content, "");
        assert!(
            printed.contains(&format!("error: {said}")) && printed.contains("[exit 2]"),
            "{printed}"
        );
    }
}

#[test]
fn the_file_is_read_as_people_save_it() {
    let plain = "operators:\n- package: queue-operator\n  version: 1.40\n";
    let expected = with_file(plain, " -o json");
    assert!(expected.contains("but 1.40 is expected"), "{expected}");
    let windows = format!("\u{feff}{}", plain.replace('\n', "\r\n"));
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for content in [windows.into_bytes(), wide] {
        assert_eq!(with_file(content, " -o json"), expected);
    }
}

#[test]
fn since_is_when_the_fault_began() {
    let pulling = World::healthy().state(CATALOG, "TRANSIENT_FAILURE").waiting(
        CATALOG_POD,
        "ErrImagePull",
        "manifest unknown",
    );
    for (world, began) in [
        (pulling, Some(ago(600))),
        (World::healthy().failed_upgrade("error creating role"), Some(ago(600))),
        (pinned().aged(Kind::InstallPlan, "team-a/install-next", 4000), Some(ago(4000))),
        (World::healthy().content(CATALOG, package("queue", "stable", &["3.0.0"])), None),
    ] {
        assert_eq!(
            json!(world.report())["findings"][0]["since"],
            json!(began),
            "{:?}",
            world.findings()
        );
    }
    for report in worlds().map(|w| diagnose(&Reader::new(&w.snapshot()), &Options::default())) {
        assert!(report.findings.iter().all(|f| f.since <= Some(report.observed_at)), "{report:#?}");
    }
}
