//! `upgrades` twice against a real `opm serve` with 10,000 bundles. The API server is the tests'
//! stand-in, which forwards the catalog pod's port to it.

use serde_json::{Value, json};

use crate::measure::{Results, in_turns, succeed};
use crate::support::stage::Stage;
use crate::support::{self, objects, plugin, registry};

const PACKAGES: usize = 500;
const VERSIONS: usize = 20;
const APIS: usize = 4;

fn package(name: &str) -> Vec<Value> {
    let csv = |minor| format!("{name}.v1.{minor}.0");
    let entry = |minor: usize| json!({"name": csv(minor), "replaces": minor.checked_sub(1).map(csv).unwrap_or_default()});
    let mut blobs = vec![
        json!({"schema": "olm.package", "name": name, "defaultChannel": "stable"}),
        json!({"schema": "olm.channel", "package": name, "name": "stable", "entries": Value::from_iter((0..VERSIONS).map(entry))}),
    ];
    blobs.extend((0..VERSIONS).map(|minor| {
        let api = |n| json!({"type": "olm.gvk", "value": {"group": format!("{name}.example.com"), "kind": format!("Widget{n}"), "version": "v1"}});
        // A bundle's description and examples are some kilobytes, which opm reads for every listing.
        let metadata = json!({"installModes": [{"type": "OwnNamespace", "supported": true}], "description": "Runs widgets. ".repeat(500)});
        let own = [
            json!({"type": "olm.package", "value": {"packageName": name, "version": format!("1.{minor}.0")}}),
            json!({"type": "olm.csv.metadata", "value": metadata}),
        ];
        let properties = Value::from_iter((0..APIS).map(api).chain(own));
        let image = format!("registry.example.com/{name}:1.{minor}.0");
        json!({"schema": "olm.bundle", "package": name, "name": csv(minor), "image": image, "properties": properties})
    }));
    blobs
}

pub fn run(results: &mut Results) {
    let Some(opm) = support::path_from("KUBECTL_OLM_OPM", "the catalog cache") else { return };
    let scratch = tempfile::tempdir().unwrap();
    let names = (1..PACKAGES).map(|index| format!("operator-{index}")).chain(["queue".into()]);
    let files = names.map(|name| {
        let blobs = String::from_iter(package(&name).iter().map(|blob| format!("{blob}\n")));
        (format!("catalog/{name}.json"), blobs.into())
    });
    support::files::write(scratch.path(), &files.collect());
    let (_server, port) =
        registry::opm_serve(&opm, &scratch.path().join("catalog"), scratch.path());
    let stage = Stage::with_registry(objects::healthy(), port);
    assert!(stage.run(&["upgrades"]).stdout.contains(&format!("1.{}.0", VERSIONS - 1)));

    let upgrades = || succeed(&mut plugin::command(stage.home.path(), &["upgrades"]), &[0]);
    let uncached = || {
        std::fs::remove_dir_all(stage.home.path().join(".kube/cache")).unwrap();
        upgrades();
    };
    let [first, second] = in_turns(7, uncached, upgrades);
    results.speedup(
        "a second upgrades on a catalog of 10,000 bundles",
        "the first",
        [second, first],
        10.0,
    );
}
