//! A snapshot gives the live run's reports, and holds no credential.

use std::io::Read;

use kubectl_olm::model::{Kind, Need};
use kubectl_olm::source::dump;
use serde_json::{Value, json};

use crate::support::files::{self, Files};
use crate::support::objects::{self, broken, healthy, new_subscription, object, with};
use crate::support::registry::{self, Manner};
use crate::support::stage::{Fault, Stage};

const FILE: &str = "case.tar.gz";
const MANIFEST: &str = "snapshot.case/kubectl-olm-snapshot.json";

fn stage(objects: Vec<Value>) -> Stage {
    Stage::with_registry(objects, registry::start(Manner::Sound))
}

fn capture(stage: &Stage, flags: &[&str]) -> Files {
    let run = stage.run(&[&["snapshot", FILE, "--force"], flags].concat());
    assert_eq!(run.code, 0, "{run:?}");
    let file = std::fs::File::open(stage.home.path().join(FILE)).unwrap();
    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(file));
    let members = archive.entries().unwrap().map(Result::unwrap).map(|mut member| {
        let mut content = Vec::new();
        member.read_to_end(&mut content).unwrap();
        assert_eq!(member.header().as_old().linkflag, *b"0", "a regular file must say so");
        (member.path().unwrap().display().to_string(), content)
    });
    members.collect()
}

#[track_caller]
fn assert_same(stage: &Stage, command: &[&str], flags: &[&str]) {
    let live = stage.run(&[command, flags, &["-o", "json"]].concat());
    let saved = stage.run(&[command, &["--from", FILE, "-o", "json"]].concat());
    assert_eq!(saved.skipped(), live.skipped(), "{command:?}");
    assert_eq!((saved.report(), saved.code), (live.report(), live.code), "{command:?}");
}

/// The healthy cluster, but its catalog's pod crashes.
fn crashing() -> Vec<Value> {
    let status = json!({"conditions": [], "containerStatuses": [{
        "name": "registry-server", "restartCount": 9,
        "state": {"waiting": {"reason": "CrashLoopBackOff"}}, "lastState": {"terminated": {"exitCode": 1}},
    }]});
    let change = |object: Value| match objects::text(&object, "/kind") {
        "Pod" => with(object, json!({"status": status})),
        "CatalogSource" => with(
            object,
            json!({"status": {"connectionState": {"lastObservedState": "TRANSIENT_FAILURE"}}}),
        ),
        _ => object,
    };
    healthy().into_iter().map(change).collect()
}

#[test]
fn a_snapshot_gives_the_live_reports() {
    let misspelt = vec![new_subscription("team", "cert")];
    for (objects, codes) in [
        (healthy(), &[][..]),
        (broken(), &["operatorgroup-missing"]),
        ([healthy(), misspelt].concat(), &["subscription-package-missing"]),
        (crashing(), &["catalog-pod-crashing"]),
    ] {
        let stage = stage(objects);
        stage.state().log = "2026-01-02T07:00:00Z level=fatal msg=\"no such file\"\n".into();
        capture(&stage, &[]);
        assert_eq!(stage.run(&["doctor", "--from", FILE, "-o", "json"]).codes(), codes);
        for command in [&["doctor"][..], &["upgrades"], &["packages"], &["resolve", "-n", "team"]] {
            if codes != ["catalog-pod-crashing"] || command == ["doctor"] {
                assert_same(&stage, command, &[]);
            }
        }
    }
}

#[test]
fn a_snapshot_keeps_its_scope_and_what_was_forbidden() {
    let stage = stage(crashing());
    stage.always_fail("/log?", Fault::Status(403));
    stage.always_fail("v1alpha1/subscriptions", Fault::Status(403));
    capture(&stage, &[]);
    assert_same(&stage, &["doctor"], &[]);
    let saved = stage.run(&["doctor", "--from", FILE, "-o", "json"]);
    assert_eq!(saved.json()["namespace"], "team");
    assert!(saved.skipped().iter().any(|gap| gap.contains("get on pods/log in olm")), "{saved:?}");
}

#[test]
fn a_snapshot_has_the_layout_of_oc_adm_inspect() {
    let files = capture(&stage(healthy()), &[]);
    for path in [
        "timestamp",
        "namespaces/team/team.yaml",
        "namespaces/team/operators.coreos.com/subscriptions/queue.yaml",
        "namespaces/olm/core/pods.yaml",
        "catalogs/olm/partners/catalog.json",
    ] {
        assert!(
            files.contains_key(&format!("snapshot.case/{path}")),
            "{path}: {:#?}",
            files.keys()
        );
    }
    let unused = || stage(objects::platform());
    let has_content = |files: Files| files.keys().any(|path| path.contains("/catalogs/"));
    assert!(
        has_content(capture(&unused(), &[]))
            && !has_content(capture(&unused(), &["--no-catalogs"]))
    );
}

#[test]
fn lists_beyond_the_diagnosis_are_replayed_on_request() {
    let stage = stage(objects::platform());
    capture(&stage, &[]);
    let open = || dump::open(&[stage.home.path().join(FILE)]).unwrap();
    let before = crate::read(open(), []).objects;
    assert_eq!((before.pods.all_in("olm").is_some(), before.pods.seen().count()), (false, 1));
    assert!(before.services.seen().next().is_none());
    let after =
        crate::read(open(), [Kind::Service, Kind::Job].map(|kind| Need::List(kind, "olm".into())))
            .objects;
    assert_eq!(
        (after.services.all_in("olm").unwrap().len(), after.jobs.all_in("olm").unwrap().len()),
        (1, 0)
    );
}

#[test]
fn a_snapshot_holds_no_credential() {
    let env = json!([
        {"name": "DB_PASSWORD", "value": "hunter2"},
        {"name": "HTTPS_PROXY", "value": "http://ann:hunter2@proxy.example.com"},
        {"name": "MODE", "value": "hunter2"},
        {"name": "NO_PROXY", "value": "kept"},
    ]);
    let applied = json!({"spec": {"config": {"env": env}}}).to_string();
    let annotations = json!({"kubectl.kubernetes.io/last-applied-configuration": applied, "example.com/note": "hunter2"});
    let step =
        json!({"resource": {"kind": "Secret", "manifest": r#"{"stringData":{"a":"hunter2"}}"#}});
    let container = json!({"name": "registry-server", "env": env, "args": ["--token=hunter2", "--namespace", "hunter2"]});
    let change = |object: Value| match objects::text(&object, "/kind") {
        "Subscription" => with(
            object,
            json!({"metadata": {"annotations": annotations}, "spec": {"config": {"env": env}}}),
        ),
        "InstallPlan" => with(object, json!({"status": {"plan": [step]}})),
        "Pod" => with(object, json!({"spec": {"containers": [container]}})),
        _ => object,
    };
    let data = json!({"data": {"a": "hunter2"}});
    let others =
        ["Secret", "ConfigMap"].map(|kind| object("v1", kind, "olm", "partners", data.clone()));
    let stage = stage(crashing().into_iter().map(change).chain(others).collect());
    stage.state().log = "2026-01-02T07:00:00Z fatal: login with password=hunter2 failed\n".into();
    let files = capture(&stage, &[]);
    let holding = |word: &str| {
        Vec::from_iter(
            files
                .iter()
                .filter(|(_, one)| String::from_utf8_lossy(one).contains(word))
                .map(|(path, _)| path),
        )
    };
    assert_eq!(holding("hunter2"), [""; 0]);
    assert!(!holding("kept").is_empty() && !holding("login with password=***").is_empty());
    assert_eq!(stage.count("secrets"), 0);
}

#[test]
fn a_snapshot_overwrites_nothing_unasked_and_leaves_nothing_when_it_fails() {
    let stage = stage(healthy());
    let path = stage.home.path().join(FILE);
    std::fs::write(&path, "mine").unwrap();
    stage.run(&["snapshot", FILE]).assert_refused("case.tar.gz exists");
    stage.run(&["snapshot", "absent/a.tar.gz"]).assert_refused("cannot write absent/a.tar.gz");
    stage.run(&["snapshot", "case.zip"]).assert_refused("must end in .tar.gz");
    assert_eq!(stage.count("GET "), 0);
    stage.always_fail("/", Fault::Status(401));
    stage.run(&["snapshot", FILE, "--force"]).assert_refused("log in again");
    assert_eq!(std::fs::read(&path).unwrap(), b"mine");
    assert_eq!(stage.home.path().read_dir().unwrap().count(), 2, "the file and .kube");
}

#[test]
fn a_snapshot_of_a_later_format_is_refused() {
    let stage = stage(healthy());
    let mut files = capture(&stage, &[]);
    let manifest =
        with(serde_json::from_slice(&files[MANIFEST]).unwrap(), json!({"formatVersion": 2}));
    files.insert(MANIFEST.into(), manifest.to_string().into());
    files::write(&stage.home.path().join("unpacked"), &files);
    stage.run(&["doctor", "--from", "unpacked"]).assert_refused("a snapshot of format 2");
}

#[test]
fn a_snapshot_of_one_namespace_holds_no_other_tenant() {
    let group = object("operators.coreos.com/v1", "OperatorGroup", "rival", "own", json!({}));
    let namespace = object("v1", "Namespace", "", "rival", json!({}));
    let stage =
        stage([broken(), vec![new_subscription("rival", "queue"), group, namespace]].concat());
    let names_rival = |files: Files| {
        files
            .iter()
            .any(|(path, text)| (path.clone() + &String::from_utf8_lossy(text)).contains("rival"))
    };
    assert!(names_rival(capture(&stage, &[])));
    std::fs::rename(stage.home.path().join(FILE), stage.home.path().join("all.tar.gz")).unwrap();
    for source in [&[][..], &["--from", "all.tar.gz"]] {
        assert!(!names_rival(capture(&stage, &[&["-n", "lab"], source].concat())), "{source:?}");
        let saved = stage.run(&["doctor", "--from", FILE, "-o", "json"]);
        assert_eq!(saved.codes(), ["operatorgroup-missing"]);
        assert_eq!(stage.run(&["doctor", "--from", FILE, "-n", "rival"]).code, 2);
    }
}
