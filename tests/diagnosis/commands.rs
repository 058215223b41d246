//! The commands, as a user runs them on the bundled example, and the views on recorded faults.

use std::process::Command;
use std::time::Duration;

use kubectl_olm::diagnosis::Options;
use kubectl_olm::model::{Key, ProbeCall, ProbeRecord, ProbeStep, Reader};
use kubectl_olm::render::report;
use kubectl_olm::views::{Status, chain, install_plan, probe};

use crate::recorded::load;
use crate::world::text;

fn run(line: &str) -> String {
    run_on("examples/broken/cluster.yaml", line)
}

/// A transcript: the command, what it prints, and its exit code.
pub fn run_on(dump: &str, line: &str) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_kubectl-olm"))
        .args(line.split(' '))
        .args(["--from", dump])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .env_clear()
        .output()
        .unwrap();
    let printed = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
    format!("$ kubectl olm {line}\n{printed}[exit {}]\n\n", output.status.code().unwrap())
}

fn transcript(lines: &[&str]) -> String {
    lines.iter().map(|line| run(line)).collect()
}

#[test]
fn doctor() {
    insta::assert_snapshot!(transcript(&[
        "doctor",
        "doctor -n team-a --ignore catalog-image-pull=olm/partners"
    ]));
}

#[test]
fn reports_to_pass_on() {
    insta::assert_snapshot!(transcript(&[
        "doctor -n team-a -o json",
        "doctor -o markdown",
        "doctor -o junit"
    ]));
}

#[test]
fn yaml_says_what_json_says() {
    let body = |line| {
        let printed = run(line);
        printed[printed.find('\n').unwrap()..printed.rfind("[exit").unwrap()].to_owned()
    };
    let json: serde_json::Value = serde_json::from_str(&body("doctor -o json")).unwrap();
    assert_eq!(serde_saphyr::from_str::<serde_json::Value>(&body("doctor -o yaml")).unwrap(), json);
}

#[test]
fn catalogs() {
    insta::assert_snapshot!(transcript(&[
        "catalogs",
        "catsrc -o wide --no-headers",
        "catalogs -o name",
        "catalogs catsrc/community",
        "probe catalog olm/partners"
    ]));
}

#[test]
fn validate_and_explain() {
    insta::assert_snapshot!(transcript(&[
        "validate",
        "explain ip queue-operator.v1.4.0 --ignore catalog-image-pull",
        "explain installplan",
        "explain csv-orphaned"
    ]));
}

#[test]
fn unknown_names_get_a_suggestion() {
    insta::assert_snapshot!(transcript(&[
        "catalogs comunity",
        "doctor queue-opertor",
        "explain csv-orphan",
        "explain ip install-x",
        "doctor --ignore nonsense"
    ]));
}

#[test]
fn waiting_ends_with_the_operators_state() {
    for (line, said, exit) in [
        ("doctor queue-operator --wait --ignore catalog-image-pull", "Healthy", 0),
        ("doctor queue-operator --wait", "Gave up waiting for team-a/queue-operator", 1),
        ("doctor --wait --fail-fast", "operatorgroup-missing does not clear by itself", 1),
        (
            "doctor absent -n team-a --wait --ignore catalog-image-pull",
            "Gave up waiting for absent to be created",
            1,
        ),
    ] {
        let printed = run(line);
        assert!(
            printed.contains(said) && printed.ends_with(&format!("[exit {exit}]\n\n")),
            "{printed}"
        );
    }
}

#[test]
fn a_failed_plan_and_its_subscription_are_explained() {
    let snapshot = load("plan-crd-schema-rejects-objects").snapshot();
    let (reader, options) = (Reader::new(&snapshot), Options::default());
    let plans = text(|page| {
        report::install_plan::text(page, &install_plan::explain(&reader, &options, None))
    });
    let chain = text(|page| report::chain::text(page, &chain::validate(&reader, &options, true)));
    insta::assert_snapshot!(format!("{plans}\n\n{chain}"));
}

#[test]
fn a_registry_that_answers_points_at_the_path_once_the_catalog_is_old() {
    for (recording, failing, status, stopped_at) in [
        ("bug-1768819-slow-to-connect", None, Status::Waiting, "olm"),
        ("bug-1666225-no-route", None, Status::Broken, "olm"),
        ("bug-1666225-no-route", Some(ProbeStep::Health), Status::Broken, "health"),
        ("bug-2026343-address-lost", None, Status::Broken, "address"),
        ("catalog-service-edited", None, Status::Broken, "service"),
    ] {
        let mut snapshot = load(recording).snapshot();
        let call = |step| ProbeCall {
            step,
            took: Duration::ZERO,
            outcome: if Some(step) == failing { Err("no".into()) } else { Ok("yes".into()) },
        };
        let calls =
            [ProbeStep::Connect, ProbeStep::Health, ProbeStep::ListPackages, ProbeStep::Package]
                .map(call)
                .into();
        snapshot.registries.entry(Key::new("team-demo", "demo-index")).or_default().probe =
            Some(Ok(ProbeRecord { calls }));
        let walked = probe::probe(
            &Reader::new(&snapshot),
            &Options::default(),
            probe::ProbeRequest::default(),
        )
        .body
        .probes
        .remove(0);
        let last = walked.layers.iter().rfind(|layer| layer.status != Status::NotReached).unwrap();
        assert_eq!((walked.status, last.layer), (status, stopped_at), "{recording}");
    }
}
