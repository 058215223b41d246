//! Builds small catalogs and clusters, and runs the program on them.

use std::fs;
use std::path::Path;
use std::process::Command;

use kubectl_olm::catalog::rules::{self, LintReport};
use kubectl_olm::source::fbc;
use serde_json::{Value, json};
use tempfile::TempDir;

/// A package with one channel, `stable`, and a bundle for each entry.
pub fn package(name: &str, entries: &[&str]) -> Vec<Value> {
    let mut blobs = vec![
        json!({"schema": "olm.package", "name": name, "defaultChannel": "stable"}),
        channel(name, "stable", entries),
    ];
    blobs.extend(entries.iter().map(|entry| bundle(name, entry.split(';').next().unwrap())));
    blobs
}

/// An entry is a version and its edges: `1.2.0; replaces 1.0.0; skips 1.1.0; range <1.2.0`.
pub fn channel(package: &str, name: &str, entries: &[&str]) -> Value {
    let entry = |text: &&str| {
        let csv = |version: &str| format!("{package}.v{version}");
        let mut parts = text.split("; ");
        let mut entry = json!({"name": csv(parts.next().unwrap())});
        for part in parts {
            match part.split_once(' ').unwrap() {
                ("replaces", version) => entry["replaces"] = csv(version).into(),
                ("skips", versions) => entry["skips"] = versions.split(' ').map(csv).collect(),
                (_, range) => entry["skipRange"] = range.into(),
            }
        }
        entry
    };
    let entries: Vec<Value> = entries.iter().map(entry).collect();
    json!({"schema": "olm.channel", "package": package, "name": name, "entries": entries})
}

pub fn bundle(package: &str, version: &str) -> Value {
    json!({
        "schema": "olm.bundle",
        "package": package,
        "name": format!("{package}.v{version}"),
        "image": "registry.example.com/bundle:v1",
        "properties": [{"type": "olm.package", "value": {"packageName": package, "version": version}}],
    })
}

pub fn add_property(bundle: &mut Value, kind: &str, value: Value) {
    bundle["properties"].as_array_mut().unwrap().push(json!({"type": kind, "value": value}));
}

/// One blob on each line.
pub fn lines(blobs: &[Value]) -> String {
    blobs.iter().map(|blob| format!("{blob}\n")).collect()
}

pub fn folder<T: AsRef<[u8]>>(files: &[(&str, T)]) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    files.iter().for_each(|(path, content)| write(&root.path().join(path), content));
    root
}

pub fn write(path: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

pub fn catalog(blobs: &[Value]) -> TempDir {
    folder(&[("catalog.json", lines(blobs))])
}

pub fn lint(root: &Path) -> LintReport {
    let reading = fbc::read_folder(root).unwrap();
    rules::lint(reading.blobs, reading.problems, None)
}

/// Each problem as `code file:line`.
pub fn places(root: &TempDir) -> Vec<String> {
    let prefix = format!("{}{}", root.path().display(), std::path::MAIN_SEPARATOR);
    let describe = |problem: &rules::Problem| {
        let place = problem.location.as_ref().map(|place| format!(" {place}").replace(&prefix, ""));
        problem.rule.code().to_owned() + &place.unwrap_or_default().replace('\\', "/")
    };
    lint(root.path()).problems.iter().map(describe).collect()
}

/// A dump of a cluster whose global namespace is `olm`. Each catalog is a key, a priority and blobs.
pub fn cluster(catalogs: &[(&str, i64, Vec<Value>)], mut objects: Vec<Value>) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    for (key, priority, blobs) in catalogs {
        let spec = json!({"sourceType": "grpc", "image": "example.com/c", "priority": priority});
        objects.push(object("CatalogSource", key, spec));
        if !blobs.is_empty() {
            write(&root.path().join(format!("catalogs/{key}/catalog.json")), lines(blobs));
        }
    }
    let list = json!({"apiVersion": "v1", "kind": "List", "items": objects});
    write(&root.path().join("objects.json"), list.to_string());
    root
}

pub fn object(kind: &str, key: &str, spec: Value) -> Value {
    let (namespace, name) = key.split_once('/').unwrap();
    let version = if kind == "OperatorGroup" { "v1" } else { "v1alpha1" };
    json!({
        "apiVersion": format!("operators.coreos.com/{version}"),
        "kind": kind,
        "metadata": {"namespace": namespace, "name": name, "creationTimestamp": "2026-01-05T10:00:00Z"},
        "spec": spec,
    })
}

/// The Subscription and the CSV of an operator that runs.
pub fn installed(key: &str, catalog: &str, channel: &str, version: &str) -> Vec<Value> {
    let (name, (place, source)) =
        (key.split_once('/').unwrap().1, catalog.split_once('/').unwrap());
    let spec =
        json!({"name": name, "channel": channel, "source": source, "sourceNamespace": place});
    let mut subscription = object("Subscription", key, spec);
    subscription["status"] = json!({"installedCSV": format!("{name}.v{version}")});
    let csv =
        object("ClusterServiceVersion", &format!("{key}.v{version}"), json!({"version": version}));
    vec![subscription, csv]
}

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).expect(&self.stderr)
    }
}

pub fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Runs the program in `folder`, out of reach of any cluster.
pub fn run(folder: impl AsRef<Path>, words: &str) -> Ran {
    let output = Command::new(env!("CARGO_BIN_EXE_kubectl-olm"))
        .args(shlex::split(words).unwrap())
        .current_dir(&folder)
        .env("KUBECONFIG", folder.as_ref().join("no-kubeconfig"))
        .env_remove("KUBERNETES_SERVICE_HOST")
        .env("NO_COLOR", "1")
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        code: output.status.code().unwrap(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}
