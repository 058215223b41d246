//! `--contexts` and `diff`, against stand-ins for API servers and against real ones.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::control_plane::{ControlPlane, VARIABLE};
use crate::support::objects::{self, broken, healthy, text, with};
use crate::support::plugin::{self, Run};
use crate::support::registry::{self, Manner};
use crate::support::stage::{Fault, Stage};
use crate::support::{self, files};

/// A kubeconfig with a context for each of several servers.
struct Fleet(tempfile::TempDir);

impl Fleet {
    /// Each context with its cluster and its user.
    fn new(contexts: impl IntoIterator<Item = (String, Value, Value)>) -> Self {
        let mut config = json!({"clusters": [], "users": [], "contexts": []});
        for (name, cluster, user) in contexts {
            let context = json!({"cluster": name, "user": name});
            for (list, field, entry) in [
                ("clusters", "cluster", cluster),
                ("users", "user", user),
                ("contexts", "context", context),
            ] {
                config[list].as_array_mut().unwrap().push(json!({"name": name, field: entry}));
            }
        }
        let home = tempfile::tempdir().unwrap();
        files::write(home.path(), &[(".kube/config".into(), config.to_string().into())].into());
        Self(home)
    }

    fn of(stages: &[(&str, &Stage)]) -> Self {
        Self::new(
            stages
                .iter()
                .map(|(name, stage)| ((*name).into(), json!({"server": stage.url}), json!({}))),
        )
    }

    fn home(&self) -> &Path {
        self.0.path()
    }

    fn run(&self, line: &str) -> Run {
        let mut command = plugin::command(self.home(), &Vec::from_iter(line.split(' ')));
        plugin::finish(command.env("PATH", ""))
    }
}

fn stage(objects: Vec<Value>) -> Stage {
    Stage::with_registry(objects, registry::start(Manner::Sound))
}

fn failing(fault: Fault) -> Stage {
    let stage = Stage::new(healthy());
    stage.always_fail("/", fault);
    stage
}

fn strings(list: &Value, pointer: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| text(item, pointer).into()).collect()
}

#[test]
fn each_command_reads_as_pinned() {
    let (fine, sick, locked) = (stage(healthy()), stage(broken()), failing(Fault::Status(401)));
    let stages = [("prod-1", &sick), ("prod-2", &sick), ("prod-3", &locked), ("staging", &fine)];
    let fleet = Fleet::of(&stages);
    let transcript = [
        "doctor --contexts prod-*,staging",
        "catalogs --contexts *",
        "upgrades --contexts *",
        "upgrades --contexts * -o markdown",
        "upgrades --contexts * -o csv",
        "upgrades --context staging -o csv",
        "diff staging prod-1",
        "diff prod-1 prod-2",
        "diff prod-1 prod-3",
        "doctor --context prod-3 -o prometheus",
    ]
    .map(|line| {
        let Run { code, stdout, stderr } = fleet.run(line);
        format!("$ kubectl olm {line}\n{stdout}{stderr}[exit {code}]\n\n")
    });
    // Of the same length, so that lines wrap alike.
    let ports = regex::Regex::new(r"127\.0\.0\.1:\d+").unwrap();
    insta::assert_snapshot!(ports.replace_all(&transcript.concat(), "api.example.com"));
}

#[test]
fn a_cluster_that_hangs_uses_only_its_own_time() {
    let (fine, hung) = (stage(healthy()), failing(Fault::Hang));
    let fleet = Fleet::of(&[("a-hung", &hung), ("b-fine", &fine)]);
    let run = fleet.run("doctor --contexts * --parallel 1 --timeout 3s -o json");
    assert_eq!((run.verdict(), run.code), ("unknown".into(), 2));
    let clusters = &run.json()["clusters"];
    assert!(text(clusters, "/0/error").contains("--timeout"), "{run:?}");
    assert_eq!(text(clusters, "/1/verdict"), "healthy");
}

#[test]
fn one_context_gives_the_report_of_that_cluster_with_more_fields() {
    fn assert_within(small: &Value, large: &Value) {
        match small {
            Value::Object(fields) => {
                fields.iter().for_each(|(name, value)| assert_within(value, &large[name]))
            }
            // The name of the cluster comes before the evidence.
            Value::Array(items) => {
                let larger = large.as_array().unwrap();
                assert!(larger.len() >= items.len());
                items.iter().rev().zip(larger.iter().rev()).for_each(|(a, b)| assert_within(a, b));
            }
            _ => assert_eq!(small, large),
        }
    }
    let sick = stage(broken());
    let fleet = Fleet::of(&[("prod", &sick)]);
    let [alone, of_fleet] =
        ["--context", "--contexts"].map(|flag| fleet.run(&format!("doctor {flag} prod -o json")));
    assert_eq!((alone.skipped(), alone.code), (of_fleet.skipped(), of_fleet.code));
    assert_within(&alone.json(), &of_fleet.json());
}

#[test]
fn an_entry_applies_to_its_contexts_and_is_unused_only_if_it_is_on_all() {
    let (fine, sick) = (stage(healthy()), stage(broken()));
    let fleet = Fleet::of(&[("prod", &sick), ("staging", &fine)]);
    let file = "operators:
- {package: queue, version: 2.0.0, context: 'stag*'}
- {package: queue, version: 2.0.0, context: prdo}
known:
- {code: operatorgroup-missing, reason: Only prod has it}
- {code: csv-orphaned, reason: Nobody has it}";
    std::fs::write(fleet.home().join("expect.yaml"), file).unwrap();
    let run = fleet.run("doctor --contexts * --expect expect.yaml -o json");
    assert_eq!(run.codes(), ["version-unexpected"]);
    let report = run.json();
    assert_eq!(report["findings"][0]["contexts"], json!(["staging"]));
    assert_eq!(strings(&report["unused"], "/why"), ["unmatched", "unmatched-context"]);
    assert_eq!(strings(&report["unused"], "/entry"), ["csv-orphaned", "queue 2.0.0"]);

    assert_eq!(fleet.run("snapshot saved.tar.gz --context staging").code, 0);
    let saved = fleet.run("doctor --from saved.tar.gz --expect expect.yaml -o json");
    assert_eq!(saved.codes(), ["version-unexpected"]);
    let source =
        json!({"type": "dump", "path": "saved.tar.gz", "context": "staging", "server": fine.url});
    assert_eq!(saved.json()["source"], source);
    assert!(fleet.run("doctor --from saved.tar.gz").stdout.contains(&fine.url));
    assert_eq!(fleet.run("diff saved.tar.gz staging").code, 0);
    assert_eq!(fleet.run("diff saved.tar.gz prod").code, 1);
}

#[test]
fn a_cell_stays_text_in_a_spreadsheet() {
    let packages = ["=1+1", "mar-1", "a,\"b\"", "@x", "1.10", "mariadb", "true"];
    let subscriptions = packages.iter().zip(1..).map(|(package, number)| {
        with(
            objects::new_subscription("team", &format!("s{number}")),
            json!({"spec": {"name": package}}),
        )
    });
    let odd = stage(healthy().into_iter().chain(subscriptions).collect());
    let run = Fleet::of(&[("+prod", &odd)]).run("upgrades --contexts * -o csv");
    assert!(run.stdout.starts_with("NAMESPACE,PACKAGE,'+prod\n"), "{run:?}");
    for cell in ["'=1+1", "'mar-1", r#""a,""b""""#, "'@x", "'1.10", "mariadb", "'true"] {
        assert!(run.stdout.contains(&format!("\nteam,{cell},")), "{cell}: {run:?}");
    }
}

#[test]
fn what_cannot_hold_for_several_clusters_is_refused() {
    let fine = stage(healthy());
    let fleet = Fleet::of(&[("prod", &fine), ("both", &fine)]);
    std::fs::write(fleet.home().join("both"), "").unwrap();
    for (line, words) in [
        ("doctor --contexts prod,prdo", "no context prdo. Did you mean prod?"),
        ("doctor --contexts * --token t", "cannot be combined with --token"),
        ("catalogs --contexts * --user prod", "cannot be combined with --user"),
        ("upgrades --contexts * --from both", "cannot be combined with --from"),
        ("doctor --contexts * -o script", "a script repairs one cluster"),
        ("diff prod both", "both a context and a path"),
        ("diff prod absent.tar.gz", "there is no file absent.tar.gz"),
        ("diff - -", "only one of A and B"),
    ] {
        fleet.run(line).assert_refused(words);
    }
    assert_eq!(fine.count("GET"), 0);
    fleet.run("diff prod context:both -n taem").assert_refused("namespace taem does not exist");
}

#[test]
#[ignore = "needs etcd and kube-apiserver in the folder $KUBECTL_OLM_CONTROL_PLANE"]
fn twenty_contexts_of_real_api_servers_give_one_report() {
    let planes = [healthy(), broken()].map(|objects| {
        let plane = ControlPlane::start(&support::required_path(VARIABLE));
        plane.install_olm();
        plane.create(objects);
        plane
    });
    let context = |name: String, plane: &ControlPlane, user: &str| {
        let authority = plane.home.path().join("pki/apiserver.crt");
        (
            name,
            json!({"server": plane.url, "certificate-authority": authority}),
            json!({"token": format!("{user}-token")}),
        )
    };
    let sound = (0..18).map(|n| context(format!("prod-{n:02}"), &planes[n % 2], "admin"));
    let mut dead = context("prod-dead".into(), &planes[0], "admin");
    dead.1["server"] = format!("https://127.0.0.1:{}", support::free_port()).into();
    let fleet =
        Fleet::new(sound.chain([dead, context("prod-forbidden".into(), &planes[0], "nobody")]));

    let run = fleet.run("doctor --contexts prod-* --timeout 2m -o json");
    assert_eq!(
        (run.verdict(), run.codes(), run.code),
        ("broken".into(), vec!["operatorgroup-missing".into()], 1)
    );
    let report = run.json();
    let sick = Vec::from_iter((1..18).step_by(2).map(|n| format!("prod-{n:02}")));
    assert_eq!(report["findings"][0]["contexts"], json!(sick));
    let commands = strings(&report["findings"][0]["fixes"][0]["commands"], "");
    let context_of = |command: &String| command.split("--context ").nth(1).unwrap()[..7].to_owned();
    assert_eq!(Vec::from_iter(commands.iter().map(context_of)), sick);
    assert_eq!(report["clusters"].as_array().unwrap().len(), 20);
    let skipped = run.skipped();
    assert!(skipped[0].starts_with("context prod-dead: cannot read"), "{skipped:#?}");
    assert!(
        skipped[1].starts_with("context prod-forbidden: forbidden; requires list"),
        "{skipped:#?}"
    );

    for command in ["doctor", "catalogs", "upgrades"] {
        let run = fleet.run(&format!("{command} --contexts prod-00,*-dead,*-forbidden"));
        let is_named = |name| run.stdout.contains(&format!("context prod-{name}"));
        assert!(run.code == 2 && is_named("dead") && is_named("forbidden"), "{run:?}");
    }
}
