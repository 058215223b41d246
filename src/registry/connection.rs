//! One HTTP/2 connection to a registry, through a port-forward or straight to an address.

use std::fmt;
use std::time::Duration;

use futures::FutureExt;
use futures::future::{BoxFuture, Shared};
use hyper_util::rt::TokioIo;
use k8s_openapi::api::core::v1::Pod;
use kube::api::{Api, Portforwarder};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tonic::transport::{Channel, Endpoint};

use super::{Error, root_cause};
use crate::model::text::mask;
use crate::model::{Key, Unavailable};

/// A forward has a long round trip, and HTTP/2's default window would stall a stream on each.
const WINDOW_BYTES: u32 = 8 << 20;

#[derive(Clone)]
pub enum Target {
    Pod { cluster: kube::Client, pod: Key, port: u16 },
    Address(String),
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pod { pod, port, .. } => write!(f, "pod {} port {port}", pod.name),
            Self::Address(address) => f.write_str(address),
        }
    }
}

pub struct Connection {
    pub channel: Channel,
    forward: Option<Forward>,
}

pub(super) struct Forward {
    forwarder: Portforwarder,
    error: Shared<BoxFuture<'static, Option<String>>>,
}

impl Forward {
    pub(super) async fn open(
        cluster: &kube::Client,
        pod: &Key,
        port: u16,
    ) -> Result<(Self, impl AsyncRead + AsyncWrite + Send + Unpin + use<>), Error> {
        let pods: Api<Pod> = Api::namespaced(cluster.clone(), &pod.namespace);
        let forwarder = pods.portforward(&pod.name, &[port]).await;
        let mut forwarder = forwarder.map_err(|error| no_forward(pod, &error))?;
        let parts = forwarder.take_stream(port).zip(forwarder.take_error(port));
        let (stream, error) = parts.ok_or(Error::NotTried("the forward has no port".into()))?;
        Ok((Self { forwarder, error: error.boxed().shared() }, stream))
    }

    /// What the node said of a forward that broke. Its client sees only a closed stream.
    pub(super) async fn error(&self) -> Option<Error> {
        let said =
            tokio::time::timeout(Duration::from_millis(200), self.error.clone()).await.ok()??;
        Some(match said.contains("connection refused") {
            true => Error::Unreachable("connection refused inside the pod".into()),
            false => Error::NotTried(mask(format!("the port-forward broke: {said}")).into()),
        })
    }
}

impl Drop for Forward {
    fn drop(&mut self) {
        self.forwarder.abort();
    }
}

impl Connection {
    pub async fn open(target: &Target) -> Result<Self, Error> {
        match target {
            Target::Address(address) => {
                let refused = |error| Error::Unreachable(root_cause(&error));
                let stream = TcpStream::connect(address).await.map_err(refused)?;
                stream.set_nodelay(true).map_err(refused)?;
                Ok(Self { channel: handshake(stream).await?, forward: None })
            }
            Target::Pod { cluster, pod, port } => {
                let (forward, stream) = Forward::open(cluster, pod, *port).await?;
                Ok(Self { channel: handshake(stream).await?, forward: Some(forward) })
            }
        }
    }

    pub async fn forward_error(&self) -> Option<Error> {
        self.forward.as_ref()?.error().await
    }

    pub fn is_forwarded(&self) -> bool {
        self.forward.is_some()
    }
}

async fn handshake(
    stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
) -> Result<Channel, Error> {
    let mut stream = Some(TokioIo::new(stream));
    let connector = tower::service_fn(move |_| {
        std::future::ready(stream.take().ok_or(std::io::Error::other("the connection closed")))
    });
    let endpoint = Endpoint::from_static("http://registry")
        .initial_stream_window_size(WINDOW_BYTES)
        .initial_connection_window_size(WINDOW_BYTES);
    let channel = endpoint.connect_with_connector(connector).await;
    channel.map_err(|error| Error::Unreachable(root_cause(&error)))
}

/// A forward that does not open says nothing about the registry behind it.
fn no_forward(pod: &Key, error: &kube::Error) -> Error {
    let why = match error {
        kube::Error::Api(status) if status.code == 403 => {
            let why = Unavailable::forbidden("get and create", "pods/portforward", &pod.namespace);
            return Error::NotTried(why);
        }
        kube::Error::Api(status) if status.code == 404 => {
            format!("pod {pod} was deleted meanwhile")
        }
        kube::Error::Api(status) => {
            format!("no port-forward to pod {pod}: {}", status.message.trim())
        }
        error => format!("no port-forward to pod {pod}: {}", root_cause(error)),
    };
    Error::NotTried(mask(why).into())
}
