//! Choosing a cluster as kubectl does. What needs TLS is tested against the real API server.

use serde_json::{Value, json};

use crate::support::objects::{broken, healthy};
use crate::support::stage::{Fault, Stage};
use crate::support::{files, plugin, registry};

fn write(stage: &Stage, name: &str, kubeconfig: Value) {
    files::write(stage.home.path(), &[(name.into(), kubeconfig.to_string().into())].into());
}

fn only(name: &str, server: &str, user: Value) -> Value {
    json!({
        "clusters": [{"name": name, "cluster": {"server": server}}],
        "users": [{"name": name, "user": user}],
        "contexts": [{"name": name, "context": {"cluster": name, "user": name}}],
        "current-context": name,
    })
}

#[test]
fn files_merge_past_a_missing_one_and_an_empty_context() {
    let (stage, other) = (Stage::new(healthy()), Stage::new(broken()));
    write(&stage, "first", json!({"current-context": ""}));
    write(&stage, "second", only("other", &other.url, json!({})));
    let source = |arguments: &[&str]| {
        let mut command =
            plugin::command(stage.home.path(), &[&["doctor", "-o", "json"], arguments].concat());
        let list = std::env::join_paths(["absent", "first", "second", ".kube/config"]).unwrap();
        plugin::finish(command.env("KUBECONFIG", list)).json()["source"]["server"].clone()
    };
    assert_eq!(source(&[]), other.url);
    assert_eq!(source(&["--context", "stage"]), stage.url);
    assert_eq!(source(&["--cluster", "stage"]), stage.url);
    assert_eq!(source(&["--kubeconfig", ".kube/config"]), stage.url);
    assert_eq!(source(&["-s", stage.url.trim_start_matches("http://")]), stage.url);
}

#[test]
fn a_server_needs_no_kubeconfig_and_plain_http_gets_no_credentials() {
    let stage = Stage::new(healthy());
    let nowhere = tempfile::tempdir().unwrap();
    let flags = [
        "--server",
        &stage.url,
        "--token",
        "hunter2",
        "--as",
        "ann",
        "--as-group",
        "a,b",
        "--as-user-extra",
        "k=v",
        "-v=6",
    ];
    let run = plugin::run(nowhere.path(), &[&["doctor"][..], &flags].concat());
    assert_eq!(run.code, 0, "{run:?}");
    assert!(run.stderr.contains("GET /apis: ") && !run.stderr.contains("hunter2"));
    assert_eq!(stage.count("hunter2"), 0);
    for header in [
        "impersonate-user: ann",
        "impersonate-group: a,b",
        "impersonate-extra-k: v",
        "user-agent: kubectl-olm/",
    ] {
        assert_eq!(stage.count(header), stage.count("GET "), "{header}");
    }
}

#[test]
fn fixes_repeat_the_connection_flags_but_no_token() {
    let run = Stage::new(broken()).run(&[
        "--context",
        "stage",
        "doctor",
        "--as",
        "ann",
        "--token",
        "hunter2",
        "-o",
        "json",
    ]);
    assert!(
        run.stdout.contains("--context stage --as ann") && !run.stdout.contains("hunter2"),
        "{run:?}"
    );
}

#[test]
fn a_kubeconfig_that_cannot_be_used_gets_one_clear_message() {
    let nowhere = tempfile::tempdir().unwrap();
    plugin::run(nowhere.path(), &["doctor"]).assert_refused("no kubeconfig was found");

    let stage = Stage::new(healthy());
    write(&stage, "idle", json!({"contexts": []}));
    files::write(
        stage.home.path(),
        &[("torn".into(), "users:\n- user: {token: hunter2\n".into())].into(),
    );
    for (flags, words) in [
        (&["--kubeconfig", "absent"][..], "cannot read kubeconfig absent"),
        (&["--kubeconfig", "torn"], "cannot read kubeconfig torn"),
        (&["--kubeconfig", "idle"], "no current context"),
        (&["--context", "stag"], "no context stag. Did you mean stage?"),
        (&["--cluster", "prod"], "no cluster prod (it has: stage)"),
        (&["--user", "ann"], "no user ann"),
        (&["--as-group", "devs"], "need --as"),
        (&["--insecure-skip-tls-verify", "--certificate-authority", "ca"], "exclude each other"),
    ] {
        let run = stage.run(&[&["doctor"], flags].concat());
        run.assert_refused(words);
        assert!(!run.stderr.contains("hunter2"));
    }
}

#[cfg(unix)]
#[test]
fn a_credential_plugin_that_fails_or_hangs_gets_one_clear_message() {
    let stage = Stage::new(healthy());
    let server = format!("https://127.0.0.1:{}", registry::silent());
    for (script, words) in [
        (
            "echo hunter2; echo hunter2 >&2; exit 1",
            "plugin sh failed (exit status: 1). Log in again",
        ),
        ("echo 'status: [hunter2'", "printed no ExecCredential"),
        ("echo 'status: {}'", "neither a token nor a certificate"),
        ("sleep 5", "did not finish within"),
    ] {
        let exec = json!({"apiVersion": "client.authentication.k8s.io/v1", "command": "sh", "args": ["-c", script]});
        write(&stage, "login", only("login", &server, json!({"exec": exec})));
        let run = stage.run(&["doctor", "--kubeconfig", "login", "--timeout", "1s"]);
        run.assert_refused(words);
        assert!(!run.stderr.contains("hunter2"));
    }
}

#[test]
fn a_cluster_that_cannot_be_read_gets_one_clear_message() {
    for (fault, words) in [
        (Fault::Hang, "no answer within"),
        (Fault::Status(401), "log in again"),
        (Fault::Status(403), "staged"),
        (Fault::Status(404), "does not answer as a Kubernetes API server"),
        (Fault::Status(503), "the server answered 503"),
    ] {
        let stage = Stage::new(healthy());
        stage.always_fail("/", fault);
        stage.run(&["doctor", "--timeout", "2s"]).assert_refused(words);
    }
    let stage = Stage::new(healthy());
    stage.state().groups.clear();
    stage.run(&["doctor"]).assert_refused("OLM is not installed");

    // Bound but not listening, so that nothing else can have the port.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind(([127, 0, 0, 1], 0).into()).unwrap();
    stage
        .run(&["doctor", "--server", &closed.local_addr().unwrap().to_string()])
        .assert_refused("refused");
}
