//! The script of a repair, run by a real shell against a kubectl that records its calls.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use kubectl_olm::model::Kind;
use kubectl_olm::render::script;
use serde_json::json;
use tempfile::TempDir;

use crate::fixtures::{CATALOG, CERTS, GROUP, QUEUE};
use crate::properties::worlds;
use crate::world::{World, package};

/// Answers each read as the cluster would, and fails a call that holds `$BREAK`.
const KUBECTL: &str = r#"#!/bin/sh
printf '%s\n' "$*" >>calls
case "$*" in
*"${BREAK:-no such call}"*) exit 1 ;;
*.metadata.generation*) printf %s "uid-of-$3/${GENERATION:-1}" ;;
*.metadata.uid*) printf %s "${CLUSTER:-uid}-of-$3" ;;
*.status.phase*) printf Succeeded ;;
get*) echo "saved: $3" ;;
esac
"#;

/// A second group, whose fix is safe, and a retired channel, whose fix upgrades the operator.
fn world() -> World {
    let mut world = World::healthy()
        .group("team-a/added")
        .aged(Kind::OperatorGroup, "team-a/added", 600)
        .content(CATALOG, package("queue", "stable-v2", &["1.0.0", "1.1.0"]));
    for (kind, key) in [
        (Kind::OperatorGroup, GROUP),
        (Kind::OperatorGroup, "team-a/added"),
        (Kind::Subscription, QUEUE),
    ] {
        let uid = format!("uid-of-{}", key.split_once('/').unwrap().1);
        world = world.set(kind, key, json!({ "metadata": { "uid": uid, "generation": 1 } }));
    }
    world
}

struct Folder(TempDir);

impl Folder {
    fn with(world: &World) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("repair.sh"), script::repair(&world.report())).unwrap();
        fs::write(folder.path().join("kubectl"), KUBECTL).unwrap();
        fs::set_permissions(folder.path().join("kubectl"), PermissionsExt::from_mode(0o755))
            .unwrap();
        Self(folder)
    }

    /// Whether the script succeeded, and the verbs of the calls in which it changed something.
    fn run(&self, variables: &[(&str, &str)]) -> (bool, Vec<String>) {
        let (home, calls) = (self.0.path(), self.0.path().join("calls"));
        fs::write(&calls, "").unwrap();
        let path = format!("{}:{}", home.display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.arg("repair.sh").current_dir(home).env("PATH", path).env("YES", "1");
        let output = shell.envs(variables.iter().copied()).stdin(Stdio::null()).output().unwrap();
        let calls = fs::read_to_string(calls).unwrap();
        let verbs = calls.lines().filter_map(|call| call.split(' ').next());
        (output.status.success(), verbs.filter(|verb| *verb != "get").map(Into::into).collect())
    }

    fn files(&self) -> Vec<String> {
        let entries = walkdir::WalkDir::new(self.0.path()).min_depth(1).sort_by_file_name();
        entries
            .into_iter()
            .map(|entry| entry.unwrap().file_name().to_string_lossy().into())
            .collect()
    }
}

#[test]
fn it_reads_as_pinned() {
    insta::assert_snapshot!(script::repair(&world().report()));
}

#[test]
fn it_saves_what_it_changes_and_a_second_run_changes_nothing() {
    let folder = Folder::with(&world());
    assert_eq!(folder.run(&[]), (true, ["delete", "patch", "olm"].map(String::from).into()));
    let saved: Vec<String> =
        folder.files().into_iter().filter(|name| name.ends_with(".yaml")).collect();
    assert_eq!(saved, ["operatorgroups_team-a_added.yaml", "subscriptions_team-a_queue.yaml"]);
    assert_eq!(folder.run(&[("GENERATION", "2")]), (true, vec!["olm".into()]));
}

#[test]
fn it_changes_nothing_on_another_cluster_or_after_an_edit() {
    for variable in [("CLUSTER", "other"), ("GENERATION", "2")] {
        assert_eq!(Folder::with(&world()).run(&[variable]), (false, vec![]));
    }
}

#[test]
fn it_stops_at_the_first_failure_and_goes_on_from_there() {
    let folder = Folder::with(&world());
    assert_eq!(folder.run(&[("BREAK", "added -n team-a -o yaml")]), (false, vec![]));
    assert_eq!(folder.run(&[("BREAK", "patch")]), (false, vec!["delete".into(), "patch".into()]));
    assert_eq!(folder.run(&[]), (true, vec!["patch".into(), "olm".into()]));
}

#[test]
fn a_step_that_needs_input_is_a_comment() {
    let folder =
        Folder::with(&World::healthy().subscribe(CERTS, json!({ "name": "nothing-like-it" })));
    assert_eq!(folder.run(&[]), (false, vec![]));
}

#[test]
fn hostile_names_stay_text() {
    let channel = "a'b\"c $(touch run) `touch run` ! \\\ntouch run\nEOF\n;";
    let world = world().content(CATALOG, package("queue", channel, &["1.0.0"]));
    let folder = Folder::with(&world);
    assert_eq!(folder.run(&[]), (true, ["delete", "patch", "olm"].map(String::from).into()));
    assert!(!folder.files().contains(&"run".into()));
}

#[test]
#[ignore = "needs shellcheck"]
fn every_script_passes_shellcheck() {
    let folder = tempfile::tempdir().unwrap();
    let reports = worlds().map(|world| world.report()).filter(|report| !report.repair.is_empty());
    let files = reports.enumerate().map(|(index, report)| {
        let file = folder.path().join(format!("{index}.sh"));
        fs::write(&file, script::repair(&report)).unwrap();
        file
    });
    let output = Command::new("shellcheck").args(files).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}
