//! A stand-in for the API server, for what a real one without nodes will not do: fail on demand,
//! serve logs, and forward a port.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::{Message, handshake::derive_accept_key, protocol::Role};

use super::objects::{plural, text};
use super::plugin::{self, Run};

pub const NOW: &str = "2026-01-02T08:00:00Z";
const DATE: &str = "Fri, 02 Jan 2026 08:00:00 GMT";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fault {
    Status(u16),
    RetryAfter(u32),
    Hang,
    /// The connection closes halfway through the body, or through a port-forward's first answer.
    Cut,
}

#[derive(Default)]
pub struct State {
    pub objects: Vec<Value>,
    pub groups: Vec<&'static str>,
    /// Where port-forwards end. Without it, nothing listens in the pod.
    pub registry: Option<u16>,
    pub log: String,
    pub page_size: Option<usize>,
    /// The head of each request.
    pub requests: Vec<String>,
    faults: Vec<(String, Fault, usize)>,
}

pub struct Stage {
    pub url: String,
    pub home: tempfile::TempDir,
    state: Arc<Mutex<State>>,
}

impl Stage {
    pub fn new(objects: Vec<Value>) -> Self {
        let groups = vec!["operators.coreos.com", "packages.operators.coreos.com", "apps", "batch"];
        let state = Arc::new(Mutex::new(State { objects, groups, ..State::default() }));
        let shared = state.clone();
        let port = super::listen(async move |listener| {
            while let Ok((socket, _)) = listener.accept().await {
                tokio::spawn(serve(socket, shared.clone()));
            }
        });
        let stage = Self {
            url: format!("http://127.0.0.1:{port}"),
            home: tempfile::tempdir().unwrap(),
            state,
        };
        let kubeconfig = json!({
            "clusters": [{"name": "stage", "cluster": {"server": stage.url}}],
            "contexts": [{"name": "stage", "context": {"cluster": "stage", "namespace": "team"}}],
            "current-context": "stage",
        });
        super::files::write(
            stage.home.path(),
            &[(".kube/config".into(), kubeconfig.to_string().into())].into(),
        );
        stage
    }

    pub fn with_registry(objects: Vec<Value>, port: u16) -> Self {
        let stage = Self::new(objects);
        stage.state().registry = Some(port);
        stage
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Fails the next `times` requests whose path and query have `words`.
    pub fn fail(&self, words: &str, fault: Fault, times: usize) {
        self.state().faults.push((words.into(), fault, times));
    }

    pub fn always_fail(&self, words: &str, fault: Fault) {
        self.fail(words, fault, usize::MAX);
    }

    pub fn count(&self, words: &str) -> usize {
        self.state().requests.iter().filter(|request| request.contains(words)).count()
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        plugin::run(self.home.path(), arguments)
    }
}

async fn serve(socket: TcpStream, state: Arc<Mutex<State>>) -> std::io::Result<()> {
    socket.set_nodelay(true)?;
    let mut socket = BufReader::new(socket);
    loop {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            if socket.read_line(&mut head).await? == 0 {
                return Ok(());
            }
        }
        let target = head.split(' ').nth(1).unwrap();
        let (fault, registry, found) = {
            let mut state = state.lock().unwrap();
            state.requests.push(head.clone());
            (state.take_fault(target), state.registry, state.find(target))
        };
        let status = |code: u16| {
            (
                code,
                json!({"kind": "Status", "status": "Failure", "code": code, "message": "staged"})
                    .to_string(),
            )
        };
        let (code, body) = match fault {
            Some(Fault::Hang) => std::future::pending().await,
            Some(Fault::Status(code)) => status(code),
            Some(Fault::RetryAfter(_)) => status(429),
            _ if target.contains("/portforward?") => {
                return forward(socket, &head, registry, fault.is_some()).await;
            }
            _ => found.map_or_else(|| status(404), |body| (200, body)),
        };
        let retry = if let Some(Fault::RetryAfter(seconds)) = fault {
            format!("Retry-After: {seconds}\r\n")
        } else {
            String::new()
        };
        let length = body.len();
        let sent = &body[..if fault == Some(Fault::Cut) { length / 2 } else { length }];
        let answer = format!(
            "HTTP/1.1 {code} X\r\nDate: {DATE}\r\n{retry}Content-Length: {length}\r\n\r\n{sent}"
        );
        socket.write_all(answer.as_bytes()).await?;
        if fault == Some(Fault::Cut) {
            return Ok(());
        }
    }
}

impl State {
    fn take_fault(&mut self, target: &str) -> Option<Fault> {
        let (_, fault, times) = self
            .faults
            .iter_mut()
            .find(|(words, _, times)| *times > 0 && target.contains(words))?;
        *times -= 1;
        Some(*fault)
    }

    fn find(&self, target: &str) -> Option<String> {
        let target = percent_encoding::percent_decode_str(target).decode_utf8().unwrap();
        let (path, query) = target.split_once('?').unwrap_or((&target, ""));
        let query: BTreeMap<&str, &str> =
            query.split('&').filter_map(|pair| pair.split_once('=')).collect();
        let parts: Vec<&str> = path.split('/').skip(1).collect();
        let rest = match parts[..] {
            ["apis"] => return Some(json!({"groups": Value::from_iter(self.groups.iter().map(|name| json!({"name": name})))}).to_string()),
            ["api", _, ref rest @ ..] => rest,
            ["apis", group, _, ref rest @ ..] if self.groups.contains(&group) => rest,
            _ => return None,
        };
        let (namespace, rest) = match *rest {
            ["namespaces", namespace, ref rest @ ..] if !rest.is_empty() => (namespace, rest),
            _ => ("", rest),
        };
        let is_listed = |object: &&Value| {
            plural(object) == rest[0]
                && (namespace.is_empty() || text(object, "/metadata/namespace") == namespace)
                && is_selected(object, &query)
        };
        let mut objects = self.objects.iter().filter(is_listed);
        match *rest {
            [_, _, "log"] => Some(self.log.clone()),
            [_, name] => {
                objects.find(|object| text(object, "/metadata/name") == name).map(Value::to_string)
            }
            _ => {
                let start = query.get("continue").map_or(0, |token| token.parse().unwrap());
                let mut objects = objects.skip(start);
                let items: Vec<_> =
                    objects.by_ref().take(self.page_size.unwrap_or(usize::MAX)).collect();
                let token =
                    objects.next().map(|_| (start + items.len()).to_string()).unwrap_or_default();
                Some(json!({"metadata": {"continue": token}, "items": items}).to_string())
            }
        }
    }
}

fn is_selected(object: &Value, query: &BTreeMap<&str, &str>) -> bool {
    let terms = |name| query.get(name).into_iter().flat_map(|terms| terms.split(','));
    let label = |name: &str| object["metadata"]["labels"][name].as_str();
    let has_labels =
        terms("labelSelector").all(|term| match (term.split_once('='), term.strip_prefix('!')) {
            (Some((name, value)), _) => label(name) == Some(value),
            (_, Some(name)) => label(name).is_none(),
            _ => label(term).is_some(),
        });
    let mut fields = terms("fieldSelector").filter_map(|term| term.split_once('='));
    has_labels
        && fields
            .all(|(field, value)| text(object, &format!("/{}", field.replace('.', "/"))) == value)
}

/// Kubernetes' WebSocket form: a message's first byte is its channel, 0 for data and 1 for errors.
async fn forward(
    mut socket: BufReader<TcpStream>,
    head: &str,
    registry: Option<u16>,
    cut: bool,
) -> std::io::Result<()> {
    let key = head.lines().find_map(|line| line.strip_prefix("sec-websocket-key: ")).unwrap();
    let port: u16 =
        head.split_once("ports=").unwrap().1.split(' ').next().unwrap().parse().unwrap();
    let accept = derive_accept_key(key.as_bytes());
    let upgrade = "HTTP/1.1 101 X\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Protocol: v4.channel.k8s.io";
    socket
        .write_all(format!("{upgrade}\r\nSec-WebSocket-Accept: {accept}\r\n\r\n").as_bytes())
        .await?;
    let (mut to_client, mut from_client) =
        WebSocketStream::from_raw_socket(socket, Role::Server, None).await.split();
    let mut send = async |channel: u8, bytes: &[u8]| {
        to_client
            .send(Message::binary([&[channel], bytes].concat()))
            .await
            .map_err(std::io::Error::other)
    };
    send(0, &port.to_le_bytes()).await?;
    send(1, &port.to_le_bytes()).await?;
    let Some(registry) = registry.filter(|_| !cut) else {
        from_client.next().await;
        let said = if cut {
            "network namespace for sandbox is closed"
        } else {
            "connect: connection refused"
        };
        send(1, format!("error forwarding port {port} to pod: {said}").as_bytes()).await?;
        to_client.close().await.map_err(std::io::Error::other)?;
        while from_client.next().await.is_some_and(|message| message.is_ok()) {}
        return Ok(());
    };
    let pod = TcpStream::connect(("127.0.0.1", registry)).await?;
    pod.set_nodelay(true)?;
    let (mut from_pod, mut to_pod) = pod.into_split();
    tokio::spawn(async move {
        while let Some(Ok(Message::Binary(bytes))) = from_client.next().await {
            to_pod.write_all(&bytes[1..]).await.ok();
        }
    });
    let mut buffer = vec![0; 32 << 10];
    while let count @ 1.. = from_pod.read(&mut buffer).await? {
        send(0, &buffer[..count]).await?;
    }
    Ok(())
}
