//! `doctor -o prometheus`, and the manual's alert rules.

use std::process::Command;

use kubectl_olm::diagnosis::{Options, diagnose};
use kubectl_olm::model::Reader;
use kubectl_olm::render::prometheus::{ClusterMetrics, prometheus};
use kubectl_olm::views::upgrades::upgrades;
use serde_json::json;

use crate::commands::run_on;
use crate::fixtures::CATALOG;
use crate::properties::worlds;
use crate::world::{World, package};

const HOSTILE: &str = "a\"b\\c\nd} 1\u{1b}[2J#é";

/// The metrics of clusters, each with its context.
fn metrics_of(clusters: impl IntoIterator<Item = (String, World)>) -> String {
    let examine = |(context, world): (String, World)| {
        let (snapshot, options) = (world.snapshot(), Options::default());
        let reader = Reader::new(&snapshot);
        (context, diagnose(&reader, &options), upgrades(&reader, &options, None).operators)
    };
    let examined = Vec::from_iter(clusters.into_iter().map(examine));
    prometheus(examined.iter().map(|(context, report, upgrades)| ClusterMetrics {
        context,
        report: Some(report),
        upgrades,
    }))
}

fn metrics(context: &str, world: &World) -> String {
    metrics_of([(context.into(), world.clone())])
}

fn with_hostile_names(world: &World) -> World {
    let escaped = json!(HOSTILE).to_string();
    let rename = |text: String, old: &str| text.replace(&format!("\"{old}\""), &escaped);
    let renamed = ["team-a", "queue", "stable", "certs", "backup"]
        .into_iter()
        .fold(json!(world.objects).to_string(), rename);
    let mut world = world.clone();
    world.objects = serde_json::from_str(&renamed).unwrap();
    world
}

#[test]
fn the_metrics_read_as_pinned() {
    insta::assert_snapshot!(run_on("examples/broken/cluster.yaml", "doctor -o prometheus"));
}

#[test]
fn the_distance_from_the_head_is_in_hops_and_absent_if_unknown() {
    let offering =
        |versions| World::healthy().content(CATALOG, package("queue", "stable", versions));
    for (world, hops) in [
        (World::healthy(), Some("0")),
        (offering(&["1.0.0", "1.1.0", "1.2.0"]), Some("2")),
        (offering(&["3.0.0"]), Some("+Inf")),
        (World::healthy().without_content(), None),
    ] {
        let text = metrics("", &world);
        let line = text.lines().find(|line| line.starts_with("kubectl_olm_operator_hops_to_head{"));
        assert_eq!(line.and_then(|line| line.rsplit(' ').next()), hops, "{text}");
    }
}

#[test]
fn a_name_cannot_leave_its_label() {
    let text = metrics(HOSTILE, &with_hostile_names(&World::healthy()));
    assert!(text.contains(r#"name="a\"b\\c d} 1#é""#), "{text}");
}

/// Runs promtool in a folder with these files. The first is also its standard input.
#[track_caller]
fn assert_promtool_accepts(arguments: &[&str], files: &[(&str, &str)]) {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        std::fs::write(folder.path().join(name), content).unwrap();
    }
    let input = std::fs::File::open(folder.path().join(files[0].0)).unwrap();
    let mut command = Command::new(std::env::var_os("KUBECTL_OLM_PROMTOOL").unwrap());
    let output = command.args(arguments).current_dir(&folder).stdin(input).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

#[test]
#[ignore = "needs the path of promtool in $KUBECTL_OLM_PROMTOOL"]
fn promtool_accepts_the_metrics_of_every_fixture() {
    let hostile = worlds().map(|world| with_hostile_names(&world));
    let clusters =
        worlds().chain(hostile).zip(0..).map(|(world, n)| (format!("{HOSTILE}{n}"), world));
    // The first is without the label `context`, as in a run against one cluster.
    let text = metrics_of([(String::new(), World::extended())].into_iter().chain(clusters));
    assert_promtool_accepts(&["check", "metrics"], &[("metrics", &text)]);
    // promtool lets a repeated series pass, which a Pushgateway refuses.
    let mut series = std::collections::BTreeSet::new();
    for line in text.lines() {
        assert!(series.insert(line.rsplit_once(' ').unwrap().0), "{line}");
    }
}

#[test]
#[ignore = "needs the path of promtool in $KUBECTL_OLM_PROMTOOL"]
fn the_rules_of_the_manual_fire_when_they_should() {
    let page = include_str!("../../docs/fleet.md").replace('\r', "");
    let rules = page
        .split("```")
        .find_map(|block| block.strip_prefix("yaml\n").filter(|b| b.starts_with("groups:")));
    let (rules, cases) = (rules.unwrap(), include_str!("alerts.yaml"));
    assert_promtool_accepts(
        &["test", "rules", "alerts.yaml"],
        &[("rules.yaml", rules), ("alerts.yaml", cases)],
    );
    let printed = metrics("", &World::healthy().failed_upgrade("error creating role"));
    for name in regex::Regex::new(r"kubectl_olm_\w+").unwrap().find_iter(rules) {
        assert!(printed.contains(&format!("# TYPE {} ", name.as_str())), "{name:?}");
    }
}
