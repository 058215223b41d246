//! Whether the time grows in step with what one namespace or one channel holds.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::measure::{Results, in_turns, succeed};
use crate::support::objects::{self, CATALOG, GLOBAL, list, new_subscription, with};
use crate::support::plugin;

const GROWTH: usize = 10;
const MOST_SLOWDOWN: f64 = 12.0;

/// The objects of namespace `team`, and the content of the catalog.
type Data = (Vec<Value>, Vec<Value>);

struct Workload {
    what: &'static str,
    command: &'static str,
    smaller: usize,
    data: fn(usize) -> Data,
    exit: i32,
    /// How many of the things the command's JSON reports, which must be all.
    reported: fn(&Value) -> usize,
}

const WORKLOADS: [Workload; 3] = [
    Workload {
        what: "orphaned CSVs in one namespace",
        command: "doctor",
        smaller: 20,
        data: orphaned_csvs,
        exit: 1,
        // So many are one finding, whose fix has a command for each.
        reported: |report| report["findings"][0]["fixes"][0]["commands"].as_array().unwrap().len(),
    },
    Workload {
        what: "bundles with narrow skipRanges in one channel",
        command: "upgrades",
        smaller: 200,
        data: narrow_skip_ranges,
        exit: 0,
        reported: |report| 2 * report["operators"][0]["hops"].as_array().unwrap().len(),
    },
    Workload {
        what: "broken Subscriptions in one namespace",
        command: "doctor",
        smaller: 30,
        data: broken_subscriptions,
        exit: 1,
        reported: |report| findings(report, "subscription-channel-missing"),
    },
];

pub fn run(results: &mut Results) {
    for Workload { what, command, smaller, data, exit, reported } in WORKLOADS {
        let home = tempfile::tempdir().unwrap();
        let [few, many] = [smaller, smaller * GROWTH].map(|size| {
            let dump = size.to_string();
            write_dump(&home.path().join(&dump), data(size));
            let run = plugin::run(home.path(), &[command, "--from", &dump, "-o", "json"]);
            assert_eq!(reported(&run.json()), size, "{what}");
            dump
        });
        let run =
            |dump| succeed(&mut plugin::command(home.path(), &[command, "--from", dump]), &[exit]);
        let [short, long] = in_turns(7, || run(&few), || run(&many));
        let slowdown = long.div_duration_f64(short);
        results.row(
            &format!("{command} on {many} {what}, against {few}"),
            format!("{long:.1?} against {short:.1?}: {slowdown:.1} times"),
            &format!("at most {MOST_SLOWDOWN} times the time"),
            slowdown <= MOST_SLOWDOWN,
        );
    }
}

fn findings(report: &Value, code: &str) -> usize {
    report["findings"].as_array().unwrap().iter().filter(|finding| finding["code"] == code).count()
}

fn write_dump(folder: &Path, (own, content): Data) {
    let catalog = folder.join("catalogs").join(GLOBAL).join(CATALOG);
    fs::create_dir_all(&catalog).unwrap();
    let blobs: String = content.iter().map(|blob| format!("{blob}\n")).collect();
    fs::write(catalog.join("catalog.json"), blobs).unwrap();
    // One running operator, so that every kind is in the dump.
    let others = [objects::namespace("other"), objects::group("other")];
    let all = (objects::platform().into_iter())
        .chain([objects::namespace("team"), objects::group("team")])
        .chain(others.into_iter().chain(objects::operator("other", "running")))
        .chain(own);
    fs::write(folder.join("objects.json"), list(all).to_string()).unwrap();
}

/// Versions 1.0.0 to 1.`last`.0 in channel `stable`. Each skips the two before it.
fn package(name: &str, last: usize) -> Vec<Value> {
    let csv = |minor: usize| format!("{name}.v1.{minor}.0");
    let entries = (0..=last).map(|minor| match minor {
        0 => json!({"name": csv(0)}),
        _ => json!({
            "name": csv(minor), "replaces": csv(minor - 1),
            "skipRange": format!(">=1.{}.0 <1.{minor}.0", minor.saturating_sub(2)),
        }),
    });
    let bundles = (0..=last).map(|minor| {
        let identity = json!({"packageName": name, "version": format!("1.{minor}.0")});
        json!({
            "schema": "olm.bundle", "package": name, "name": csv(minor), "image": "example.com/bundle",
            "properties": [{"type": "olm.package", "value": identity}],
        })
    });
    let channel = json!({"schema": "olm.channel", "package": name, "name": "stable", "entries": Vec::from_iter(entries)});
    [json!({"schema": "olm.package", "name": name, "defaultChannel": "stable"}), channel]
        .into_iter()
        .chain(bundles)
        .collect()
}

/// `objects_of` gives the objects for each of `size` packages.
fn for_packages(size: usize, objects_of: fn(&str) -> Vec<Value>) -> Data {
    let names: Vec<String> = (0..size).map(|n| format!("operator-{n}")).collect();
    let packages = names.iter().flat_map(|name| package(name, 0)).chain(package("running", 0));
    (names.iter().flat_map(|name| objects_of(name)).collect(), packages.collect())
}

/// Each Subscription was deleted and created again, and its CSV stayed.
fn orphaned_csvs(size: usize) -> Data {
    for_packages(size, |name| {
        let identity =
            json!({"type": "olm.package", "value": {"packageName": name, "version": "1.0.0"}});
        let properties = json!({"properties": [identity]}).to_string();
        let annotated =
            json!({"metadata": {"annotations": {"operatorframework.io/properties": properties}}});
        let csv = with(objects::csv("team", name), annotated);
        vec![new_subscription("team", name), csv, objects::deployment("team", name)]
    })
}

fn broken_subscriptions(size: usize) -> Data {
    for_packages(size, |name| {
        vec![with(new_subscription("team", name), json!({"spec": {"channel": "stabel"}}))]
    })
}

/// The operator in `other` is that many bundles behind its head.
fn narrow_skip_ranges(size: usize) -> Data {
    (Vec::new(), package("running", size))
}
