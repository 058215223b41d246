//! A real kube-apiserver and etcd, without nodes or controllers.

use std::path::Path;

use futures::{StreamExt, stream};
use serde_json::{Value, json};

use super::objects::{list_path, object, text, with};
use super::plugin::{self, Run};
use super::{Daemon, files, free_port, wait_until};

/// Names a folder that holds `kube-apiserver` and `etcd`.
pub const VARIABLE: &str = "KUBECTL_OLM_CONTROL_PLANE";
/// Each has a context of its name. Only `admin` starts with any rights, and it alone is not audited.
const USERS: [&str; 4] = ["admin", "auditee", "tenant", "nobody"];
const OLM_KINDS: [(&str, &str); 6] = [
    ("CatalogSource", "v1alpha1"),
    ("ClusterServiceVersion", "v1alpha1"),
    ("InstallPlan", "v1alpha1"),
    ("OperatorCondition", "v2"),
    ("OperatorGroup", "v1"),
    ("Subscription", "v1alpha1"),
];

pub struct ControlPlane {
    pub url: String,
    _servers: [Daemon; 2],
    pub home: tempfile::TempDir,
    client: kube::Client,
    runtime: tokio::runtime::Runtime,
}

impl ControlPlane {
    pub fn start(programs: &Path) -> Self {
        let home = tempfile::tempdir().unwrap();
        let [etcd, peer] =
            [free_port(), free_port()].map(|port| format!("http://127.0.0.1:{port}"));
        let port = free_port();
        let url = format!("https://127.0.0.1:{port}");
        files::write(home.path(), &settings(&url));
        let start = |program, arguments: String| {
            Daemon::start(
                &programs.join(program),
                &Vec::from_iter(arguments.split_whitespace()),
                home.path(),
            )
        };
        let etcd_flags = format!(
            "--data-dir=data --unsafe-no-fsync --listen-client-urls={etcd} --advertise-client-urls={etcd} --listen-peer-urls={peer}"
        );
        // The server makes its own certificate, whose key then also signs service account tokens.
        let server_flags = format!(
            "--etcd-servers={etcd} --bind-address=127.0.0.1 --secure-port={port} --advertise-address=192.0.2.1 \
             --endpoint-reconciler-type=none --cert-dir=pki --service-cluster-ip-range=10.96.0.0/16 \
             --service-account-issuer=https://example.com --service-account-key-file=pki/apiserver.key \
             --service-account-signing-key-file=pki/apiserver.key --token-auth-file=tokens.csv \
             --authorization-mode=RBAC --disable-admission-plugins=ServiceAccount \
             --audit-policy-file=audit.json --audit-log-path=audit.log"
        );
        let servers = [start("kube-apiserver", server_flags), start("etcd", etcd_flags)];
        let mut config = kube::Config::new(url.parse().unwrap());
        (config.accept_invalid_certs, config.default_retry) = (true, false);
        config.auth_info.token = Some("admin-token".to_owned().into());
        let runtime = super::runtime();
        let client = runtime.block_on(async { kube::Client::try_from(config) }).unwrap();
        let plane = Self { url, _servers: servers, home, client, runtime };
        wait_until("the API server is ready", || plane.answers("/readyz"));
        plane
    }

    /// Definitions without a schema, whose status is written with the rest.
    pub fn install_olm(&self) {
        for (kind, version) in OLM_KINDS {
            let plural = kind.to_lowercase() + "s";
            let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
            let spec = json!({
                "group": "operators.coreos.com",
                "scope": "Namespaced",
                "names": {"kind": kind, "plural": plural, "categories": ["olm"]},
                "versions": [{"name": version, "served": true, "storage": true, "schema": schema}],
            });
            let name = format!("{plural}.operators.coreos.com");
            self.create([object(
                "apiextensions.k8s.io/v1",
                "CustomResourceDefinition",
                "",
                &name,
                json!({"spec": spec}),
            )]);
            let path = format!("/apis/operators.coreos.com/{version}/{plural}?resourceVersion=0");
            wait_until("the CRD is served", || self.answers(&path));
        }
    }

    /// Creates namespaces first, then the rest side by side, each with its status.
    pub fn create(&self, objects: impl IntoIterator<Item = Value>) {
        let create = async |object: Value| {
            let path = list_path(&object);
            let created = self.send("POST", &path, &object).await.unwrap();
            if matches!(text(&object, "/kind"), "Pod" | "Deployment") {
                let created = with(
                    serde_json::from_str(&created).unwrap(),
                    json!({"status": object["status"]}),
                );
                let path = format!("{path}/{}/status", text(&object, "/metadata/name"));
                self.send("PUT", &path, &created).await.unwrap();
            }
        };
        let (first, rest): (Vec<_>, Vec<_>) =
            objects.into_iter().partition(|o| o["kind"] == "Namespace");
        for objects in [first, rest] {
            self.runtime.block_on(stream::iter(objects).for_each_concurrent(8, create));
        }
    }

    pub fn answers(&self, path: &str) -> bool {
        self.runtime.block_on(self.send("GET", path, &Value::Null)).is_ok()
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        plugin::run(self.home.path(), arguments)
    }

    pub fn audit_log(&self) -> Vec<Value> {
        let log = std::fs::read_to_string(self.home.path().join("audit.log")).unwrap();
        log.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    async fn send(&self, method: &str, path: &str, body: &Value) -> kube::Result<String> {
        let request = http::Request::builder()
            .method(method)
            .uri(path)
            .header("content-type", "application/json");
        let body = if body.is_null() { Vec::new() } else { body.to_string().into() };
        self.client.request_text(request.body(body).unwrap()).await
    }
}

fn settings(url: &str) -> files::Files {
    let token = |user| {
        format!(
            "{user}-token,{user},{user},{}\n",
            if user == "admin" { "system:masters" } else { "users" }
        )
    };
    let kubeconfig = json!({
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "test", "cluster": {"server": url, "certificate-authority": "../pki/apiserver.crt"}}],
        "users": USERS.map(|name| json!({"name": name, "user": {"token": format!("{name}-token")}})),
        "contexts": USERS.map(|name| json!({"name": name, "context": {"cluster": "test", "user": name, "namespace": "team"}})),
        "current-context": "admin",
    });
    let rules =
        json!([{"level": "Metadata", "users": USERS[1..], "omitStages": ["ResponseComplete"]}]);
    let audit = json!({"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": rules});
    let files = [
        ("tokens.csv", USERS.map(token).concat()),
        (".kube/config", kubeconfig.to_string()),
        ("audit.json", audit.to_string()),
    ];
    files.into_iter().map(|(name, content)| (name.into(), content.into())).collect()
}
