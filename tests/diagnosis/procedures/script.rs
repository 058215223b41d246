//! The script of a procedure, run by a real shell against a kubectl that records its calls.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use kubectl_olm::render;
use kubectl_olm::views::Envelope;

use super::*;

/// Keeps a file for what exists. A call that holds `$CUT` takes effect and then fails.
const KUBECTL: &str = r#"#!/bin/sh
case "$*" in
create*) kind=$(sed -n 's/^kind: //p'); [ ! -e "$kind" ] || exit 1; : >"$kind"; echo "$kind" >>calls ;;
patch*) : >approved; echo "$3" >>calls ;;
*currentCSV* | *installedCSV*) printf certs.v2.0.0 ;;
*installPlanRef*) printf install-ours ;;
*clusterServiceVersionNames*) printf %s "${HOLDS:-certs.v2.0.0}" ;;
*install-ours*.status.phase*) printf Complete ;;
*.status.phase*) printf Succeeded ;;
'get subscriptions'*) [ -e Subscription ] || exit 1 ;;
'get clusterserviceversions'*) [ -e approved ] || exit 1 ;;
esac
case "$*" in *"${CUT:-no such call}"*) exit 1 ;; esac
"#;

fn script(snapshot: &Snapshot, planned: Planned) -> String {
    render::procedure::script(&Envelope::new(&Reader::new(snapshot), planned.unwrap()))
}

/// For each run, whether it succeeded; and all that the runs created or approved.
fn run(runs: &[&[(&str, &str)]]) -> (Vec<bool>, String) {
    let (folder, snapshot) = (tempfile::tempdir().unwrap(), World::healthy().snapshot());
    let home = folder.path();
    fs::write(
        home.join("plan.sh"),
        script(&snapshot, install(&snapshot, Some("team-a"), "certs", Some("2.0.0"))),
    )
    .unwrap();
    fs::write(home.join("kubectl"), KUBECTL).unwrap();
    fs::set_permissions(home.join("kubectl"), PermissionsExt::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", home.display(), std::env::var("PATH").unwrap());
    let results = runs.iter().map(|variables| {
        let mut shell = Command::new("sh");
        shell.arg("plan.sh").current_dir(home).env("PATH", &path).env("YES", "1").env("WAIT", "0");
        shell
            .envs(variables.iter().copied())
            .stdin(Stdio::null())
            .output()
            .unwrap()
            .status
            .success()
    });
    (results.collect(), fs::read_to_string(home.join("calls")).unwrap())
}

#[test]
fn it_carries_on_after_being_cut_off_and_does_nothing_twice() {
    let runs = run(&[&[("CUT", "create")], &[("CUT", "patch")], &[], &[]]);
    assert_eq!(runs, (vec![false, false, true, true], "Subscription\ninstall-ours\n".into()));
}

#[test]
fn it_approves_no_plan_that_holds_more() {
    assert_eq!(
        run(&[&[("HOLDS", "queue.v9.0.0 certs.v2.0.0")]]),
        (vec![false], "Subscription\n".into())
    );
}

#[test]
#[ignore = "needs shellcheck"]
fn its_scripts_pass_shellcheck() {
    let queue = offer(
        "queue",
        &[("stable", &["0.9.0", "1.0.0", "1.1.0", "1.2.0"]), ("fast", &["1.1.0", "2.0.0"])],
    );
    let (folder, snapshot) =
        (tempfile::tempdir().unwrap(), world(&[queue, stable("certs", &["2.0.0"])]).snapshot());
    let plans = [
        install(&snapshot, None, "certs", Some("2.0.0")),
        upgrade(&snapshot, "queue", Some("2.0.0")),
        upgrade(&snapshot, "queue", Some("0.9.0")),
    ];
    for planned in plans {
        let file = folder.path().join("plan.sh");
        fs::write(&file, script(&snapshot, planned)).unwrap();
        let output = Command::new("shellcheck").arg(file).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    }
}
