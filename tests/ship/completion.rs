//! The static scripts, and the answers that kubectl and oc get.

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener};

use serde_json::json;

use crate::sandbox::{Sandbox, assert_current};

#[test]
fn the_committed_scripts_are_current() {
    let sandbox = Sandbox::new();
    for (shell, file) in [
        ("bash", "kubectl-olm.bash"),
        ("zsh", "_kubectl-olm"),
        ("fish", "kubectl-olm.fish"),
        ("powershell", "kubectl-olm.ps1"),
    ] {
        let script = sandbox.olm(&format!("completion {shell}")).stdout;
        assert!(script.contains("doctor"), "{shell}: {script}");
        assert_current(&format!("completions/{file}"), &script);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_a_nested_subcommand_from_the_script() {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("script"), sandbox.olm("completion bash").stdout).unwrap();
    let press_tab = r#"source ./script
        COMP_WORDS=(kubectl-olm probe catalog --pack) COMP_CWORD=3
        [[ $(complete -p kubectl-olm) =~ -F\ ([^ ]+) ]]
        "${BASH_REMATCH[1]}" kubectl-olm --pack catalog && echo "${COMPREPLY[@]}""#;
    let run = crate::sandbox::run(sandbox.command("bash").args(["-c", press_tab]));
    assert_eq!(run.stdout, "--package\n", "{}", run.stderr);
}

/// An API server that lists these objects, each given as plural, namespace and name.
fn serve(objects: &'static [(&str, &str, &str)]) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let path = head[0].split([' ', '?']).nth(1).unwrap();
            let listed = objects.iter().filter(|(plural, namespace, _)| {
                path.ends_with(&format!("/v1/{plural}"))
                    || path.ends_with(&format!("/v1alpha1/{plural}"))
                    || path.ends_with(&format!("/namespaces/{namespace}/{plural}"))
            });
            let items =
                Vec::from_iter(listed.map(|(.., name)| json!({"metadata": {"name": name}})));
            let body = json!({"metadata": {}, "items": items});
            let _ = write!(stream, "HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n{body}");
        }
    });
    address
}

fn two_clusters() -> Sandbox {
    let sandbox = Sandbox::new();
    let east = serve(&[
        ("namespaces", "", "olm"),
        ("namespaces", "", "team-a"),
        ("namespaces", "", "team-b"),
        ("catalogsources", "olm", "community"),
        ("catalogsources", "team-a", "index-a"),
        ("catalogsources", "team-b", "index-b"),
        ("subscriptions", "team-a", "queue"),
        ("subscriptions", "team-b", "certs"),
        ("installplans", "team-a", "install-x7k2p"),
    ]);
    let west = serve(&[("subscriptions", "a", "ledger"), ("subscriptions", "a", "two\nlines")]);
    sandbox.log_in(&[("east", east), ("west", west)]);
    sandbox
}

/// The candidates and the directive for Tab at the end of `line`, without descriptions.
fn tab(sandbox: &Sandbox, line: &str) -> String {
    let empty_word = if line.ends_with(' ') { "''" } else { "" };
    let run = sandbox.olm(&format!("__complete {line}{empty_word}"));
    assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""), "{line}");
    Vec::from_iter(run.stdout.lines().filter_map(|line| line.split('\t').next())).join(" ")
}

#[test]
fn names_come_from_the_cluster_and_the_scope_that_the_line_names() {
    let sandbox = two_clusters();
    for (line, expected) in [
        ("probe catalog ", "community index-a index-b :4"),
        ("probe catsrc ind", "index-a index-b :4"),
        ("catalogs -n team-a ", "community index-a :4"),
        ("catalogs -n team-a --global-namespace team-b ", "index-a index-b :4"),
        ("catalogs team-b/", "team-b/index-b :4"),
        ("packages --source c", "community :4"),
        ("doctor ", "certs queue :4"),
        ("-n team-a validate ", "queue :4"),
        ("validate -n team-a -A ", "certs queue :4"),
        ("doctor sub/q", "sub/queue :4"),
        ("doctor --context west ", "ledger :4"),
        ("doctor --from examples/broken/cluster.yaml ", ":4"),
        ("doctor queue ", ":4"),
        ("explain ip ", "install-x7k2p :4"),
        ("explain subscription -n team-b ", "certs :4"),
        ("explain ip/", "ip/install-x7k2p :4"),
        ("doctor -n ", "olm team-a team-b :4"),
        ("doctor --context west -n ", ":4"),
        ("doctor -nte", "-nteam-a -nteam-b :4"),
        ("doctor --namespace=te", "team-a team-b :4"),
        ("doctor --context ", "east west :4"),
    ] {
        assert_eq!(tab(&sandbox, line), expected, "{line}");
    }
}

#[test]
fn commands_flags_codes_and_paths_need_no_cluster() {
    let sandbox = Sandbox::new();
    for (line, expected) in [
        ("doc", "doctor :4"),
        ("probe c", "catalog :4"),
        ("doctor --wa", "--wait :4"),
        ("doctor -o j", "json junit :4"),
        ("doctor --output=y", "yaml :4"),
        ("explain catalog-image", "catalog-image-pull :4"),
        ("explain installp", "installplan"),
        ("doctor --ignore csv-orphaned,catalog-im", "csv-orphaned,catalog-image-pull :4"),
        ("plan install --from examples/pinned ", "certs-operator queue-operator :4"),
        ("plan install --from examples/pinned queue-operator --channel ", "fast stable :4"),
        (
            "plan install --from examples/pinned queue-operator --channel fast --version ",
            "1.1.0 2.0.0 :4",
        ),
        (
            "plan upgrade --from examples/pinned queue-operator --to 1.",
            "1.0.0 1.1.0 1.2.0 1.3.0 :4",
        ),
        (
            "plan switch --from examples/pinned queue-operator --source mirror --channel ",
            "stable :4",
        ),
        ("plan install ", ":4"),
        ("doctor --from ", ":0"),
        ("doctor --client-key ", ":0"),
        ("lint ", ":0"),
        ("completion install --dir ", ":16"),
        ("probe catalog ", ":4"),
        ("doctor --no-such-flag --help ", ":4"),
    ] {
        let found = tab(&sandbox, line);
        assert!(found.starts_with(expected), "{line}: {found}");
    }
    assert!(sandbox.olm("__complete").stdout.starts_with("doctor\t"));
}

#[test]
fn a_cluster_that_refuses_or_never_answers_gives_nothing() {
    let sandbox = Sandbox::new();
    let mute = TcpListener::bind("127.0.0.1:0").unwrap();
    sandbox.log_in(&[("mute", mute.local_addr().unwrap())]);
    assert_eq!(tab(&sandbox, "probe catalog -n team-a "), ":4");
    drop(mute);
    assert_eq!(tab(&sandbox, "doctor "), ":4");
}
