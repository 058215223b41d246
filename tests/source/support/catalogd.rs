//! A stand-in for catalogd, for what the real one will not do: stall, break off, or show a
//! certificate for another name.

use std::io::Write;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rustls::ServerConfig;
use rustls::pki_types::PrivateKeyDer;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio_rustls::TlsAcceptor;

use super::objects::{self, LONG_AGO, object, with};
use super::stage::Stage;

pub const HOST: &str = "catalogd-service.openshift-catalogd.svc";
const HOME: &str = "openshift-catalogd";
const V1: &str = "olm.operatorframework.io/v1";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Serving {
    Whole,
    NotFound,
    /// The first connection is to a replica that is not the leader.
    SecondReplica,
    BreaksOff,
    Stalls,
}

pub struct Catalogd {
    pub stage: Stage,
    pub ca: String,
}

impl Catalogd {
    /// A cluster with OLM v1 alone, whose one extension asks for a channel that does not exist.
    pub fn start(serving: Serving, certified_host: &str) -> Self {
        let identity = rcgen::generate_simple_self_signed([certified_host.into()]).unwrap();
        let key = PrivateKeyDer::Pkcs8(identity.signing_key.serialize_der().into());
        #[allow(deprecated)]
        let config = ServerConfig::builder().with_no_client_auth();
        let config = config.with_single_cert(vec![identity.cert.der().clone()], key).unwrap();
        let acceptor = TlsAcceptor::from(Arc::new(config));
        let port = super::listen(async move |listener| {
            for index in 0.. {
                let is_follower = serving == Serving::SecondReplica && index == 0;
                let serving = if is_follower { Serving::NotFound } else { serving };
                let handshake = acceptor.accept(listener.accept().await.unwrap().0);
                tokio::spawn(async move { serve(handshake.await?, serving).await });
            }
        });
        let stage =
            Stage::with_registry(objects(1 + usize::from(serving == Serving::SecondReplica)), port);
        stage.state().groups =
            vec!["olm.operatorframework.io", "apps", "admissionregistration.k8s.io"];
        Self { stage, ca: identity.cert.pem() }
    }

    pub fn with_webhook(self) -> Self {
        let client = json!({"service": {"namespace": HOME, "name": "catalogd-service"}, "caBundle": BASE64_STANDARD.encode(&self.ca)});
        let hooks = json!({"webhooks": [{"clientConfig": client}]});
        self.adding(object(
            "admissionregistration.k8s.io/v1",
            "MutatingWebhookConfiguration",
            "",
            "catalogd",
            hooks,
        ))
    }

    pub fn with_service_ca(self) -> Self {
        let data = json!({"data": {"service-ca.crt": self.ca}});
        self.adding(object("v1", "ConfigMap", HOME, "openshift-service-ca.crt", data))
    }

    fn adding(self, object: Value) -> Self {
        self.stage.state().objects.push(object);
        self
    }
}

fn objects(replicas: usize) -> Vec<Value> {
    let condition = |kind, reason, message| json!([{"type": kind, "status": "True", "reason": reason, "message": message, "lastTransitionTime": LONG_AGO}]);
    let status = json!({
        "conditions": condition("Serving", "Available", ""),
        "urls": {"base": format!("https://{HOST}/catalogs/public")},
        "resolvedSource": {"image": {"ref": "registry.example.com/public@sha256:01"}},
    });
    let extension = json!({
        "spec": {"namespace": "team", "source": {"catalog": {"packageName": "queue", "channels": ["stabel"]}}},
        "status": {"conditions": condition("Progressing", "Retrying", "no bundles found for package \"queue\"")},
    });
    let labels = json!({"app": "catalogd"});
    let service =
        json!({"spec": {"selector": labels, "ports": [{"port": 443, "targetPort": 8443}]}});
    let pod = |index| {
        with(
            objects::catalog_pod("01"),
            json!({"metadata": {"namespace": HOME, "name": format!("catalogd-{index}"), "labels": labels}}),
        )
    };
    let fixed = [
        object(V1, "ClusterCatalog", "", "public", json!({"status": status})),
        object(V1, "ClusterExtension", "", "queue", extension),
        object("v1", "Service", HOME, "catalogd-service", service),
    ];
    fixed.into_iter().chain((0..replicas).map(pod)).collect()
}

fn content() -> Vec<u8> {
    let identity =
        json!({"type": "olm.package", "value": {"packageName": "queue", "version": "1.0.0"}});
    let blobs = [
        json!({"schema": "olm.bundle", "package": "queue", "name": "queue.v1.0.0", "properties": [identity]}),
        json!({"schema": "olm.package", "name": "queue", "defaultChannel": "stable"}),
        json!({"schema": "olm.channel", "package": "queue", "name": "stable", "entries": [{"name": "queue.v1.0.0"}]}),
    ];
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    blobs.iter().for_each(|blob| writeln!(packer, "{blob}").unwrap());
    packer.finish().unwrap()
}

async fn serve(
    socket: impl AsyncRead + AsyncWrite + Unpin,
    serving: Serving,
) -> std::io::Result<()> {
    let (mut socket, body) = (BufReader::new(socket), content());
    loop {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            if socket.read_line(&mut head).await? == 0 {
                return Ok(());
            }
        }
        let is_found =
            serving != Serving::NotFound && head.contains(" /catalogs/public/api/v1/all ");
        let (code, length) = if is_found { (200, body.len()) } else { (404, 0) };
        let answer = format!(
            "HTTP/1.1 {code} X\r\nContent-Encoding: gzip\r\nContent-Length: {length}\r\n\r\n"
        );
        let is_get = head.starts_with("GET");
        let is_partial = is_get && matches!(serving, Serving::BreaksOff | Serving::Stalls);
        let sent = if is_partial { length / 2 } else { length * usize::from(is_get) };
        socket.write_all(&[answer.as_bytes(), &body[..sent]].concat()).await?;
        socket.flush().await?;
        if is_partial && serving == Serving::BreaksOff {
            return socket.shutdown().await;
        }
    }
}
