//! Proxies and credential plugins, against a stand-in for the API server that speaks TLS.

use std::sync::{Arc, Mutex};

use rustls::pki_types::PrivateKeyDer;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, copy_bidirectional};
use tokio::net::TcpStream;

use crate::support::objects::healthy;
use crate::support::plugin::{self, Run};
use crate::support::stage::{Fault, Stage};
use crate::support::{files, listen};

/// Never looked up: the proxies below send every tunnel to the stand-in.
const HOST: &str = "api.cluster.invalid";

/// Ends TLS in front of a stage, and returns its port.
fn tls_in_front_of(stage: &Stage) -> u16 {
    let names = [HOST, "127.0.0.1"].map(String::from);
    let issued = rcgen::generate_simple_self_signed(names).unwrap();
    files::write(stage.home.path(), &[("ca.crt".into(), issued.cert.pem().into())].into());
    let key = PrivateKeyDer::Pkcs8(issued.signing_key.serialize_der().into());
    #[allow(deprecated, reason = "the provider that the plugin is built with")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config = rustls::ServerConfig::builder_with_provider(provider);
    let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let config = config.with_single_cert(vec![issued.cert.der().clone()], key).unwrap();
    let acceptor = tokio_rustls::TlsAcceptor::from(Arc::new(config));
    let address = stage.url.trim_start_matches("http://").to_owned();
    listen(async move |listener| {
        while let Ok((socket, _)) = listener.accept().await {
            let (acceptor, address) = (acceptor.clone(), address.clone());
            tokio::spawn(async move {
                let mut client = acceptor.accept(socket).await?;
                copy_bidirectional(&mut client, &mut TcpStream::connect(address).await?).await
            });
        }
    })
}

/// An HTTP and SOCKS5 proxy on one port, and what each client told it.
fn proxy_to(port: u16) -> (u16, Arc<Mutex<Vec<String>>>) {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let shared = heard.clone();
    let own_port = listen(async move |listener| {
        while let Ok((socket, _)) = listener.accept().await {
            let heard = shared.clone();
            tokio::spawn(async move {
                let mut client = BufReader::new(socket);
                let request = handshake(&mut client).await?;
                heard.lock().unwrap().push(request);
                let mut server = TcpStream::connect(("127.0.0.1", port)).await?;
                copy_bidirectional(&mut client, &mut server).await
            });
        }
    });
    (own_port, heard)
}

async fn handshake(client: &mut BufReader<TcpStream>) -> std::io::Result<String> {
    let mut request = String::new();
    if client.fill_buf().await?.starts_with(&[5]) {
        // Use a password; it is right; connected.
        for answer in [&[5, 2][..], &[1, 0], &[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]] {
            let mut message = Vec::with_capacity(512);
            client.read_buf(&mut message).await?;
            request += &String::from_utf8_lossy(&message);
            client.write_all(answer).await?;
        }
        return Ok(request);
    }
    while !request.ends_with("\r\n\r\n") && client.read_line(&mut request).await? > 0 {}
    client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
    Ok(request)
}

fn doctor(stage: &Stage, server: &str, user: Value, flags: &[&str], env: &[(&str, &str)]) -> Run {
    let kubeconfig = json!({
        "clusters": [{"name": "c", "cluster": {"server": server, "certificate-authority": "ca.crt"}}],
        "users": [{"name": "c", "user": user}],
        "contexts": [{"name": "c", "context": {"cluster": "c", "user": "c"}}],
        "current-context": "c",
    });
    files::write(stage.home.path(), &[("tls".into(), kubeconfig.to_string().into())].into());
    let arguments = [&["doctor", "--no-probe", "--kubeconfig", "tls"], flags].concat();
    plugin::finish(plugin::command(stage.home.path(), &arguments).envs(env.iter().copied()))
}

#[test]
fn a_proxy_is_used_in_the_forms_that_kubectl_accepts() {
    let stage = Stage::new(healthy());
    let port = tls_in_front_of(&stage);
    let (proxy, heard) = proxy_to(port);
    for (variable, prefix, words) in [
        ("HTTPS_PROXY", "", "CONNECT api.cluster.invalid:6443"),
        ("https_proxy", "ann:p%40ss@", "Basic YW5uOnBAc3M="),
        ("HTTPS_PROXY", "socks5://ann:p%40ss@", "p@ss"),
    ] {
        let url = format!("{prefix}127.0.0.1:{proxy}");
        let env = [(variable, url.as_str()), ("NO_PROXY", ",192.0.2.0/24,cluster.invalid:443,/")];
        let run = doctor(&stage, &format!("https://{HOST}:6443"), json!({}), &[], &env);
        assert_eq!(run.code, 0, "{run:?}");
        assert!(heard.lock().unwrap().last().unwrap().contains(words), "{url}: {heard:?}");
    }
    let (tunnels, url) = (heard.lock().unwrap().len(), format!("127.0.0.1:{proxy}"));
    let local = format!("https://127.0.0.1:{port}");
    assert_eq!(doctor(&stage, &local, json!({}), &[], &[("HTTPS_PROXY", &url)]).code, 0);
    assert_eq!(heard.lock().unwrap().len(), tunnels, "this machine is never proxied");
}

#[test]
fn a_proxy_that_fails_is_named_without_its_password() {
    let stage = Stage::new(healthy());
    tls_in_front_of(&stage);
    stage.always_fail(HOST, Fault::Status(407));
    let url = stage.url.replace("http://", "ann:hunter2@");
    let run = doctor(&stage, &format!("https://{HOST}"), json!({}), &[], &[("HTTPS_PROXY", &url)]);
    run.assert_refused(&format!(
        "through the proxy {}: tunnel error: proxy authorization required",
        stage.url
    ));
    assert!(!run.stderr.contains("hunter2"));
}

/// A plugin that counts its runs in a file, and whose token expires at `expiry`.
fn plugin_with(expiry: jiff::Timestamp) -> Value {
    let status = json!({"token": "hunter2", "expirationTimestamp": expiry});
    let credential = json!({"kind": "ExecCredential", "status": status});
    let script =
        format!("echo \"$KUBERNETES_EXEC_INFO\" >>runs; echo '{credential}' | tee /dev/stderr");
    let version = "client.authentication.k8s.io/v1";
    json!({"exec": {"apiVersion": version, "command": "sh", "args": ["-c", script], "provideClusterInfo": true}})
}

fn runs(stage: &Stage) -> Vec<Value> {
    let runs = std::fs::read_to_string(stage.home.path().join("runs")).unwrap();
    runs.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[cfg(unix)]
#[test]
fn a_credential_plugin_runs_once_and_is_never_echoed() {
    let stage = Stage::new(healthy());
    let server = format!("https://127.0.0.1:{}", tls_in_front_of(&stage));
    let run = doctor(&stage, &server, plugin_with(jiff::Timestamp::now()), &["-v"], &[]);
    assert!(run.code == 0 && !format!("{run:?}").contains("hunter2"), "{run:?}");
    assert_eq!(stage.count("authorization: Bearer hunter2"), stage.count("GET "));
    let [request] = &runs(&stage)[..] else { panic!("{:?}", runs(&stage)) };
    assert_eq!(request["spec"]["cluster"]["server"], server);
}

#[cfg(unix)]
#[test]
fn contexts_that_share_a_credential_plugin_run_it_once() {
    let stage = Stage::new(healthy());
    let server = format!("https://127.0.0.1:{}", tls_in_front_of(&stage));
    let context = |name| json!({"name": name, "context": {"cluster": "c", "user": "c"}});
    let kubeconfig = json!({
        "clusters": [{"name": "c", "cluster": {"server": server, "certificate-authority": "ca.crt"}}],
        "users": [{"name": "c", "user": plugin_with(jiff::Timestamp::MAX)}],
        "contexts": (["a", "b", "c"].map(context)),
    });
    std::fs::write(stage.home.path().join("many"), kubeconfig.to_string()).unwrap();
    let run = stage.run(&["doctor", "--no-probe", "--kubeconfig", "many", "--contexts", "*"]);
    assert_eq!((run.code, runs(&stage).len()), (0, 1), "{run:?}");
}

#[cfg(unix)]
#[test]
fn a_wait_outlasts_a_503_at_its_start_and_logs_in_again_only_after_expiry() {
    for (expiry, logins) in [(jiff::Timestamp::MAX, 1), (jiff::Timestamp::now(), 2)] {
        let stage = Stage::new(healthy());
        let server = format!("https://127.0.0.1:{}", tls_in_front_of(&stage));
        // Each list is tried four times in the first read.
        for kind in
            ["subscriptions", "catalogsources", "operatorgroups", "serviceversions", "installplans"]
        {
            stage.fail(kind, Fault::Status(503), 4);
        }
        let run = doctor(&stage, &server, plugin_with(expiry), &["--wait=1m"], &[]);
        assert!(run.code == 0 && run.stderr.contains("answered 503"), "{run:?}");
        assert_eq!(runs(&stage).len(), logins);
    }
}

#[test]
fn a_wait_gives_up_on_a_server_that_stays_down_or_rejects_the_user() {
    for (status, wait, words) in
        [(503, "--wait=1s", "answered 503"), (401, "--wait", "log in again")]
    {
        let stage = Stage::new(healthy());
        stage.always_fail("/", Fault::Status(status));
        let run = stage.run(&["doctor", wait]);
        assert!(run.code == 2 && run.stderr.lines().last().unwrap().contains(words), "{run:?}");
    }
}
