//! A must-gather of 2 GB: mostly logs and the platform's own objects, as real ones are.

use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::measure::{Results, in_turns, succeed};
use crate::support::objects::{self, object, with};
use crate::support::{files, plugin};

const BYTES: usize = 2_000_000_000;
const NAMESPACES: usize = 80;
const PODS_IN_EACH: usize = 10;
const OPERATORS: usize = 10;
/// Those that watch all namespaces, and so have a copied CSV in each.
const GLOBAL_OPERATORS: usize = 3;
/// Makes a CSV of about 30 KB.
const RULES: usize = 170;

pub fn run(results: &mut Results) {
    let home = tempfile::tempdir().unwrap();
    generate(&home.path().join("must-gather/image"));
    let shell = |script| succeed(Command::new("sh").args(["-c", script]).current_dir(&home), &[0]);
    shell("tar cf - must-gather | gzip -1 > must-gather.tar.gz");
    for path in ["must-gather", "must-gather.tar.gz"] {
        let run = plugin::run(home.path(), &["doctor", "--from", path, "-o", "json"]);
        assert_eq!(run.codes(), ["operatorgroup-missing"]);
    }
    let doctor =
        |path| succeed(&mut plugin::command(home.path(), &["doctor", "--from", path]), &[1]);

    let [ours, tar] =
        in_turns(3, || doctor("must-gather.tar.gz"), || shell("tar tzf must-gather.tar.gz"));
    let memory = crate::peak_memory(home.path(), &["doctor", "--from", "must-gather.tar.gz"]);
    let ratio = ours.div_duration_f64(tar);
    results.row(
        "doctor on a 2 GB must-gather as .tar.gz",
        format!("{ours:.2?}, against {tar:.2?} for tar tzf: {ratio:.2} times; {memory:.0} MB"),
        "at most 1.2 times, in under 200 MB",
        ratio <= 1.2 && memory < 200.0,
    );
    let times =
        in_turns(9, || doctor("must-gather"), || shell("find must-gather -type f -exec cat {} +"));
    results.speedup(
        "the same as a folder, in the page cache",
        "reading every file once",
        times,
        20.0,
    );
}

fn generate(root: &Path) {
    let mut rng = Rng::with_seed(1);
    let mut all = objects::broken();
    for index in 0..OPERATORS {
        let (namespace, package) = (format!("team-{index}"), format!("operator-{index}"));
        let csv = crate::sizable_csv(&namespace, &package, RULES);
        all.extend([objects::namespace(&namespace), objects::group(&namespace)]);
        all.extend(objects::operator(&namespace, &package));
        if index < GLOBAL_OPERATORS {
            all.extend((0..NAMESPACES).map(|n| objects::copy_of(&csv, &format!("platform-{n}"))));
        }
        all.push(csv);
    }
    for namespace in (0..NAMESPACES).map(|n| format!("platform-{n}")) {
        all.push(objects::namespace(&namespace));
        all.extend(workloads(&mut rng, &namespace));
    }
    all.extend((0..200).map(|n| {
        let field = |n| {
            (format!("field{n}"), json!({"type": "string", "description": lines(&mut rng, 300)}))
        };
        let schema = json!({"type": "object", "properties": Value::from_iter((0..130).map(field))});
        let spec =
            json!({"spec": {"versions": [{"name": "v1", "schema": {"openAPIV3Schema": schema}}]}});
        object(
            "apiextensions.k8s.io/v1",
            "CustomResourceDefinition",
            "",
            &format!("widgets{n}.example.com"),
            spec,
        )
    }));
    let documents = files::inspect(&all);
    files::write(root, &documents);

    let log_bytes = (BYTES - documents.values().map(Vec::len).sum::<usize>())
        / (NAMESPACES * PODS_IN_EACH * 4)
        + 1;
    // Deflate looks back 32 KiB, so slices of one long text compress as fresh text would.
    let text = lines(&mut rng, 16 << 20);
    for (namespace, pod) in (0..NAMESPACES).flat_map(|n| (0..PODS_IN_EACH).map(move |p| (n, p))) {
        let logs = [
            ("main", "current"),
            ("main", "previous"),
            ("proxy", "current"),
            ("proxy", "previous"),
        ]
        .map(|(name, run)| {
            let start = rng.usize(..text.len() - log_bytes);
            let path = format!(
                "namespaces/platform-{namespace}/pods/pod-{pod}/{name}/{name}/logs/{run}.log"
            );
            (path, text[start..start + log_bytes].into())
        });
        files::write(root, &logs.into());
    }
}

fn workloads(rng: &mut Rng, namespace: &str) -> Vec<Value> {
    let mut objects = Vec::new();
    for index in 0..PODS_IN_EACH {
        let name = format!("pod-{index}");
        let metadata = json!({"name": name, "namespace": namespace, "labels": null, "annotations": {"notes": lines(rng, 8_000)}});
        objects.push(with(objects::catalog_pod("01"), json!({"metadata": metadata})));
        objects.push(objects::deployment(namespace, &name));
        objects.push(object(
            "v1",
            "ConfigMap",
            namespace,
            &name,
            json!({"data": {"config": lines(rng, 50_000)}}),
        ));
        objects.extend((0..30).map(|n| {
            object(
                "v1",
                "Event",
                namespace,
                &format!("{name}.{n}"),
                json!({"message": lines(rng, 500)}),
            )
        }));
    }
    objects
}

fn lines(rng: &mut Rng, bytes: usize) -> String {
    const VERBS: [&str; 4] =
        ["Reconciling", "Finished syncing", "Watch closed for", "Updated the status of"];
    let mut text = String::new();
    while text.len() < bytes {
        let (second, nanosecond, line, id) =
            (rng.u8(..60), rng.u32(..1_000_000_000), rng.u16(..300), rng.u16(..));
        let verb = rng.choice(VERBS).unwrap();
        text += &format!(
            "2026-01-02T07:59:{second:02}.{nanosecond:09}Z I0102 1 controller.go:{line}] {verb} resource platform/widget-{id:x} in the work queue\n"
        );
    }
    text
}
