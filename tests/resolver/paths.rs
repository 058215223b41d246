//! Upgrade paths, and that every command gives the same ones.

use kubectl_olm::catalog::edges::EdgeIndex;
use kubectl_olm::catalog::{Entry, Package};
use kubectl_olm::model::{Key, Reader};
use kubectl_olm::resolver::upgrades::{self, BundleVersion, UpgradeGraph, UpgradeState};
use kubectl_olm::resolver::{Fetch, NamespaceProblem, ResolutionVerdict};
use serde_json::{Value, json};

use crate::world::{Release, World, blobs, release};

fn package(releases: &[Release]) -> Package {
    let snapshot = World::offering(releases).snapshot();
    Reader::new(&snapshot).content(&Key::new("olm", "main")).unwrap().packages["app"].clone()
}

fn versions(path: &[BundleVersion]) -> Vec<&str> {
    path.iter().map(|hop| &*hop.version).collect()
}

#[test]
fn the_index_of_edges_agrees_with_a_test_of_each_entry() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let term = |rng: &mut fastrand::Rng| {
        let operator = rng.choice([">=", ">", "<", "<=", "", "!="]).unwrap();
        format!("{operator}1.{}.{}", rng.u8(..12), rng.choice(["0", "0", "x", "0-rc"]).unwrap())
    };
    for _ in 0..200 {
        let entry = |_| Entry {
            name: String::new(),
            replaces: rng.bool().then(|| format!("b{}", rng.u8(..12))),
            skips: Vec::from_iter(rng.bool().then(|| format!("b{}", rng.u8(..12)))),
            skip_range: rng
                .choice([" ", " ", " || ", " ^"])
                .map(|and| term(rng) + and + &term(rng)),
        };
        let entries: Vec<Entry> = (0..11).map(entry).collect();
        let entries = &entries[..rng.usize(..12)];
        let index = EdgeIndex::new(entries.iter().enumerate());
        for (name, version) in (0..12).map(|n| (format!("b{n}"), format!("1.{n}.0"))) {
            let expected: Vec<usize> = (0..entries.len())
                .filter(|at| entries[*at].upgrades_from(&name, &version))
                .collect();
            let found = std::collections::BTreeSet::from_iter(index.all(&name, &version));
            assert_eq!(Vec::from_iter(found), expected, "{version} in {entries:?}");
            assert_eq!(index.first(&name, &version), expected.first().copied());
        }
    }
}

#[test]
fn olm_takes_the_best_edge_and_the_shortest_path_may_not() {
    let package = package(&[
        release("app.v1.0.0"),
        release("app.v2.0.0").replaces("1.0.0"),
        release("app.v3.0.0").replaces("2.0.0").skip_range("<3.0.0"),
        release("app.v4.0.0").replaces("3.0.0"),
        release("app.v5.0.0").replaces("4.0.0").skip_range("2.0.0"),
    ]);
    let graph = UpgradeGraph::v0(&package, &package.channels["stable"]).unwrap();
    let first = BundleVersion::new("app.v1.0.0", "1.0.0");
    assert_eq!(versions(&graph.path(&first)), ["3.0.0", "4.0.0", "5.0.0"]);
    assert_eq!(versions(&graph.shortest_path(&first, "app.v5.0.0").unwrap()), ["2.0.0", "5.0.0"]);
    assert_eq!(graph.shortest_path(graph.head().unwrap(), "app.v1.0.0"), None);
    assert!(graph.supports(&BundleVersion::new("app.v0.1.0", "0.1.0")));
    assert!(!graph.supports(&BundleVersion::new("app.v3.5.0", "3.5.0")));
}

/// The hops that `upgrades` and `graph` give for an extension at 1.0.0 with this filter.
fn hops_of_both(mut filter: Value) -> [Vec<String>; 2] {
    filter["packageName"] = "app".into();
    let object = |kind: &str, spec: Value, status: Value| {
        let item = json!({"apiVersion": "olm.operatorframework.io/v1", "kind": kind,
            "metadata": {"name": "main"}, "spec": spec, "status": status});
        json!({"apiVersion": item["apiVersion"], "kind": format!("{kind}List"), "items": [item]})
            .to_string()
    };
    let serving = json!({"conditions": [{"type": "Serving", "status": "True"}]});
    let spec = json!({"namespace": "team", "source": {"catalog": filter}});
    let status = json!({"install": {"bundle": {"name": "app.v1.0.0", "version": "1.0.0"}}});
    let content = blobs(&[
        release("app.v1.0.0"),
        release("app.v2.0.0").replaces("1.0.0"),
        release("app.v3.0.0").replaces("2.0.0"),
        release("app.v4.0.0").replaces("3.0.0").channels(&["fast"]),
    ]);
    let folder = "dump/cluster-scoped-resources/olm.operatorframework.io";
    let files = [
        (
            &*format!("{folder}/clustercatalogs.json"),
            &*object("ClusterCatalog", json!({}), serving),
        ),
        (&format!("{folder}/clusterextensions.json"), &object("ClusterExtension", spec, status)),
        ("dump/catalogs/_cluster/main/catalog.json", &content),
    ];
    let run = |command: &str| {
        let text = World::default().run(&files, &format!("{command} --from dump -o json"));
        serde_json::Deserializer::from_str(&text).into_iter::<Value>().next().unwrap().expect(&text)
    };
    let (upgrades, graph) = (run("upgrades"), run("graph app"));
    let hops = upgrades["operators"][0]["hops"].as_array().unwrap().iter().map(|hop| &hop["csv"]);
    let path = graph["installed"][0]["path"].as_array().unwrap();
    let version = |name: &Value| name.as_str().unwrap().replace("app.v", "");
    [hops.map(version).collect(), path.iter().map(version).collect()]
}

#[test]
fn graph_and_upgrades_agree_on_an_extension() {
    let policy = "upgradeConstraintPolicy";
    for (filter, expected) in [
        (json!({"channels": ["stable"]}), &["2.0.0", "3.0.0"][..]),
        (json!({"channels": ["stable"], policy: "SelfCertified"}), &["3.0.0"]),
        (json!({"version": "<3", policy: "SelfCertified"}), &["2.0.0"]),
        (json!({policy: "SelfCertified"}), &["4.0.0"]),
        (json!({}), &["2.0.0", "3.0.0", "4.0.0"]),
    ] {
        assert_eq!(hops_of_both(filter.clone()), [expected, expected], "{filter}");
    }
}

fn narrow_ranges(count: usize) -> Vec<Release> {
    let version = |n: usize| {
        let range = format!(">=1.{}.0 <1.{n}.0", n - 1);
        release(&format!("app.v1.{n}.0")).replaces(&format!("1.{}.0", n - 1)).skip_range(&range)
    };
    (1..=count).map(version).collect()
}

#[test]
fn a_long_path_is_followed_to_its_end() {
    let releases = narrow_ranges(2000);
    let snapshot = World::offering(&releases).running(&releases[0]).snapshot();
    let status = upgrades::of_namespace(&Reader::new(&snapshot), "team", None).remove(0);
    assert_eq!((status.standing, status.hops.len()), (UpgradeState::Upgrading, 1999));
}

#[test]
fn the_limit_falls_at_the_same_step_in_every_run() {
    let snapshot = World::offering(&narrow_ranges(20)).subscribe("app").snapshot();
    let problem = NamespaceProblem::read(&Reader::new(&snapshot), "team", Fetch::Nothing).unwrap();
    let verdict = |step_limit| NamespaceProblem { step_limit, ..problem.clone() }.solve().verdict;
    let limits = Vec::from_iter(0..100_000);
    let least =
        limits.partition_point(|limit| verdict(*limit) == ResolutionVerdict::Unknown) as u64;
    for _ in 0..10 {
        assert_eq!(verdict(least - 1), ResolutionVerdict::Unknown);
        assert_eq!(verdict(least), ResolutionVerdict::Resolved);
    }
}
