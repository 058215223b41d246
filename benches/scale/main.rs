//! Huge clusters, dumps and catalogs, each beside its baseline. The data is generated.
//!
//! Arguments choose among `cluster`, `fleet`, `subscriptions`, `growth`, `dump` and `cache`.
//! Without any, all run.
//! Memory is measured by GNU time. docs/performance.md says what else each part needs.
#![allow(clippy::unwrap_used, clippy::panic, clippy::print_stdout)]

mod cache;
mod cluster;
mod fleet;
mod growth;
#[path = "../measure/mod.rs"]
mod measure;
mod must_gather;
mod subscriptions;
#[allow(dead_code)]
#[path = "../../tests/source/support/mod.rs"]
mod support;

use std::path::Path;
use std::process::{Command, ExitCode};

use measure::{PLUGIN, Results};
use serde_json::{Value, json};

type Part = fn(&mut Results);

fn main() -> ExitCode {
    let chosen: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let parts: [(&str, Part); 6] = [
        ("growth", growth::run),
        ("subscriptions", subscriptions::run),
        ("dump", must_gather::run),
        ("cache", cache::run),
        ("cluster", cluster::run),
        ("fleet", fleet::run),
    ];
    assert!(
        chosen.iter().all(|word| parts.iter().any(|(name, _)| name == word)),
        "unknown part in {chosen:?}"
    );
    let mut results = Results::default();
    for (name, run) in parts {
        if chosen.is_empty() || chosen.iter().any(|word| word == name) {
            run(&mut results);
        }
    }
    results.exit_code()
}

/// The plugin's peak resident memory, in MB.
fn peak_memory(home: &Path, arguments: &[&str]) -> f64 {
    let mut command = Command::new("/usr/bin/time");
    command.args(["-f", "%M", PLUGIN]).args(arguments).current_dir(home);
    let output = command.env("HOME", home).env_remove("KUBECONFIG").output().unwrap();
    let kibibytes: f64 =
        String::from_utf8_lossy(&output.stderr).lines().last().unwrap().parse().unwrap();
    kibibytes * 1024.0 / 1e6
}

/// A CSV with `rules` RBAC rules, which are most of a real one's size.
fn sizable_csv(namespace: &str, package: &str, rules: usize) -> Value {
    let rule = |n| json!({"apiGroups": [format!("g{n}.example.com")], "resources": [format!("widgets{n}")], "verbs": ["get", "list", "watch", "update"]});
    let permissions =
        json!([{"serviceAccountName": package, "rules": Value::from_iter((0..rules).map(rule))}]);
    let csv = support::objects::csv(namespace, package);
    support::objects::with(
        csv,
        json!({"spec": {"install": {"spec": {"clusterPermissions": permissions}}}}),
    )
}
