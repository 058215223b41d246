//! A few objects, as people paste them into a ticket or a chat.

use kubectl_olm::model::{Object, Snapshot};
use serde_json::{Value, json};

use crate::support::files::yaml;
use crate::support::objects::{self, list, new_subscription, with};
use crate::support::plugin::{self, Run};
use crate::{content, open_bytes, read};

const CSV: &str = include_str!("pastes/csv.txt");
const PODS: &str = include_str!("pastes/pods.txt");

fn snapshot(text: &str) -> Snapshot {
    read(open_bytes(text.as_bytes()).unwrap(), [])
}

fn doctor(text: &str) -> Run {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("paste"), text).unwrap();
    plugin::run(home.path(), &["doctor", "--from", "paste", "-o", "json"])
}

fn with_margin(margin: &str, text: &str) -> String {
    text.lines().map(|line| format!("{margin}{line}").trim_end().to_owned() + "\n").collect()
}

fn failing(condition: &str, reason: &str, message: &str) -> Value {
    let condition =
        json!({"type": condition, "status": "True", "reason": reason, "message": message});
    with(new_subscription("team", "queue"), json!({"status": {"conditions": [condition]}}))
}

fn without_channel() -> Value {
    let message = "constraints not satisfiable: no operators found in channel stable of package \
        queue in the catalog referenced by subscription queue, subscription queue exists";
    failing("ResolutionFailed", "ConstraintsNotSatisfiable", message)
}

type Surround = fn(&str) -> String;

const SURROUNDINGS: [Surround; 14] = [
    |text| {
        format!("[me@box ~]$ oc get it\n{text}[me@box ~]$ oc get pods\nNAME  READY\np     0/1\n")
    },
    |text| format!("PS C:\\Users\\me> oc get it\n{text}PS C:\\Users\\me> "),
    |text| format!("me@laptop ~ % oc get it\n{text}me@laptop ~ % oc get it | grep a\n  a: b\n"),
    |text| {
        format!("Note: it fails.\n\n```yaml\n{text}```\n\nstatus: urgent\nAny idea? {{thanks}}\n")
    },
    |text| {
        format!("Actual results:\n{{code:yaml}}\n{text}{{code}}\nExpected results:\nIt installs.\n")
    },
    |text| format!("output:\n\n{}\nSince Monday.\n", with_margin("    ", text)),
    |text| format!("On Monday, Kim wrote:\n{}\nStill broken.\n", with_margin("> ", text)),
    |text| format!("1. Look:\n   ~~~\n{}   ~~~\n2. Wait.\n", with_margin("   ", text)),
    |text| text.replace("  ", "\u{a0}\u{a0}"),
    |text| text.replace("Sub", "\x1b[31mSub\x1b[0m").replace("not sat", "not\u{a0}sat"),
    |text| match text.starts_with("apiVersion") {
        true => format!("Look:\n```{}```\nstatus: urgent\n", text.trim_end()),
        false => text.into(),
    },
    |text| {
        let is_message = |line: &&str| line.to_lowercase().contains("message");
        let copied = |line: &str| match line.split_once(':').filter(|_| is_message(&line)) {
            Some((key, value)) => format!("{key}:{}\n", value.replace(' ', "\u{a0}")),
            None => format!("{line}\n"),
        };
        text.lines().map(copied).collect()
    },
    |text| format!("It fails\n{text}Thanks, Kim\n"),
    |text| format!("{{\"level\": \"info\"}}\n[1] 4242\n{text}").replace('\n', "\r\n"),
];

#[test]
fn what_surrounds_an_output_changes_nothing() {
    let object = without_channel();
    let json = serde_json::to_string_pretty(&object).unwrap() + "\n";
    for output in [&yaml(&object), &json, &yaml(&list([object])), CSV, &format!("{CSV}\n\n{PODS}")]
    {
        let expected = content(&snapshot(output));
        for surround in SURROUNDINGS {
            let text = surround(output);
            assert_eq!(content(&snapshot(&text)), expected, "{text}");
        }
    }
}

#[test]
fn outputs_of_every_form_add_up() {
    let kyaml = "---\n{\n  apiVersion: \"operators.coreos.com/v1\",\n  kind: \"OperatorGroup\",\n  \
        metadata: {\n    name: \"group\",\n    namespace: \"team\",\n    uid: \"\\\n       }\\\n    \",\n  },\n}\n";
    let outputs = [&yaml(&without_channel()), kyaml, CSV, &objects::catalog().to_string(), PODS];
    let snapshot = snapshot(&outputs.join("\n$ kubectl get more\n"));
    let objects = &snapshot.objects;
    let counts = [
        objects.subscriptions.seen().count(),
        objects.groups.seen().count(),
        objects.csvs.seen().count(),
        objects.catalogs.seen().count(),
        objects.pods.seen().count(),
    ];
    assert_eq!((counts, snapshot.skipped), ([1, 1, 1, 1, 2], vec![]));
}

#[test]
fn an_interrupted_object_is_refused_and_a_shortened_list_proves_no_absence() {
    let whole = yaml(&without_channel());
    doctor(&whole.replace("status:\n", "Killed by signal 1.\nstatus:\n")).assert_refused("at line");

    let all = yaml(&list(objects::healthy()));
    assert!(snapshot(&all).objects.groups.get("lab", "group").is_absent());
    let shortened = snapshot(&all.replacen("\n- ", "\n...\n- ", 2).replacen("\n...", "", 1));
    assert!(shortened.objects.groups.get("lab", "group").is_unknown());
    assert_eq!(shortened.objects.subscriptions.seen().count(), 1);
}

#[test]
fn the_description_of_a_resource_has_its_lists_and_types() {
    let snapshot = snapshot(CSV);
    let csv = snapshot.objects.csvs.get("team", "queue.v1.0.0").found().unwrap();
    assert_eq!(snapshot.objects.subscriptions.seen().count(), 0, "the sample is part of a value");
    assert_eq!(csv.label("operators.coreos.com/queue.team"), Some(""));
    assert_eq!(
        Vec::from_iter(csv.metadata.annotations.keys()),
        ["description", "olm.operatorGroup"]
    );
    assert_eq!((&*csv.spec.version, csv.metadata.generation), ("1.0.0", 1));
    assert_eq!(csv.spec.skips, ["queue.v0.9.0", "queue.v0.9.1"]);
    let modes = csv.spec.install_modes.iter().map(|mode| (&*mode.mode, mode.supported));
    assert_eq!(Vec::from_iter(modes), [("OwnNamespace", true), ("AllNamespaces", false)]);
    let requirements = csv.status.requirements.iter().map(|one| (&*one.group, &*one.name));
    assert_eq!(
        Vec::from_iter(requirements),
        [("apiextensions.k8s.io", "queues.example.com"), ("", "queue")]
    );
    assert_eq!(
        snapshot.now.to_string(),
        "2026-01-03T03:00:00Z",
        "its creation and its event's age"
    );
}

#[test]
fn the_description_of_a_pod_has_its_states_and_events() {
    let snapshot = snapshot(&format!("{}{PODS}", yaml(&objects::catalog())));
    let pod = snapshot.objects.pods.get("olm", "partners-x7k2p").found().unwrap();
    let ([container], [status]) = (&pod.spec.containers[..], &pod.status.container_statuses[..])
    else {
        panic!("{pod:?}");
    };
    assert_eq!((container.args.len(), container.ports[0].container_port), (2, 50051));
    assert_eq!(status.state.waiting.as_ref().unwrap().reason, "CrashLoopBackOff");
    let last = status.last_state.terminated.as_ref().unwrap();
    assert_eq!((last.exit_code, status.restart_count), (1, 7));
    assert!(last.message.starts_with("Error: unknown flag: --cache-dir\nUsage:\n"));
    let back_off = snapshot.objects.events.seen_in("olm").last().unwrap();
    assert_eq!(&*back_off.message, "Back-off restarting failed container registry-server");
    assert_eq!(back_off.last_timestamp.unwrap().to_string(), "2026-01-01T00:12:30Z");

    let pending = snapshot.objects.pods.get("team", "queue-5d9c7-abcde").found().unwrap();
    let unscheduled = pending.status.conditions.if_false("PodScheduled").unwrap();
    assert!(unscheduled.message.starts_with("0/3 nodes are available"));
    assert_eq!(pending.metadata.owner("ReplicaSet"), Some("queue-5d9c7"));
}

#[test]
fn a_description_does_not_replace_the_object_itself() {
    let object = with(objects::csv("team", "queue"), json!({"metadata": {"resourceVersion": "7"}}));
    for text in [format!("{}{CSV}", yaml(&object)), format!("{CSV}{}", yaml(&object))] {
        assert!(snapshot(&text).objects.csvs.seen().all(|csv| csv.has_succeeded()));
    }
}

#[test]
fn manifests_are_not_diagnosed() {
    let in_git = json!({"metadata": {"creationTimestamp": null}, "status": null});
    let manifests =
        [without_channel(), objects::group("team")].map(|one| with(one, in_git.clone()));
    for text in [manifests.iter().map(yaml).collect(), yaml(&list(manifests))] {
        let run = doctor(&text);
        assert_eq!((run.code, run.verdict(), run.codes()), (2, "unknown".into(), vec![]));
        assert!(run.skipped().iter().any(|gap| gap.contains("validate -f")), "{run:?}");
    }
}
