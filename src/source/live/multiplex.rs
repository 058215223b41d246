//! Sends reads over one HTTP/2 connection. A diagnosis starts with some twenty at once, and a TLS
//! handshake for each would be most of its time.

use std::sync::Arc;
use std::time::Duration;

use http::header::UPGRADE;
use http::uri::Scheme;
use http::{Request, Response, Uri};
use hyper::body::Incoming;
use hyper::client::conn::http2;
use hyper_rustls::{HttpsConnector, ResolveServerName};
use hyper_util::client::legacy;
use hyper_util::client::legacy::connect::Connection;
use hyper_util::rt::{TokioExecutor, TokioTimer};
use kube::client::Body;
use rustls::ClientConfig;
use tokio::sync::OnceCell;
use tower::{BoxError, ServiceExt};

use super::proxy::Dialer;

/// Large enough that a big list is not slowed by a distant server.
const STREAM_WINDOW: u32 = 4 << 20;
const CONNECTION_WINDOW: u32 = 1 << 30;
/// Finds a connection that died in silence during a long wait.
const PING_AFTER: Duration = Duration::from_secs(15);

pub struct Multiplexer {
    negotiator: HttpsConnector<Dialer>,
    /// `None` if the server has no HTTP/2.
    shared: OnceCell<Option<http2::SendRequest<Body>>>,
    /// For port-forwards, and for all else when there is no shared connection or it has closed.
    http1: legacy::Client<HttpsConnector<Dialer>, Body>,
}

impl Multiplexer {
    pub fn new(
        dialer: Dialer,
        tls: ClientConfig,
        server_name: Arc<dyn ResolveServerName + Sync + Send>,
    ) -> Self {
        let connector = |protocols: &[&str]| {
            let mut tls = tls.clone();
            tls.alpn_protocols = protocols.iter().map(|name| name.as_bytes().into()).collect();
            HttpsConnector::new(dialer.clone(), tls, false, server_name.clone())
        };
        Self {
            negotiator: connector(&["h2", "http/1.1"]),
            shared: OnceCell::new(),
            http1: legacy::Client::builder(TokioExecutor::new()).build(connector(&[])),
        }
    }

    pub async fn send(&self, request: Request<Body>) -> Result<Response<Incoming>, BoxError> {
        let uri = request.uri();
        if uri.scheme() == Some(&Scheme::HTTPS) && !request.headers().contains_key(UPGRADE) {
            let shared = self.shared.get_or_init(|| self.connect(uri.clone())).await;
            if let Some(mut sender) = shared.clone().filter(|sender| !sender.is_closed()) {
                return Ok(sender.send_request(request).await?);
            }
        }
        Ok(self.http1.request(request).await?)
    }

    /// A failure is left for HTTP/1 to meet again and to report.
    async fn connect(&self, uri: Uri) -> Option<http2::SendRequest<Body>> {
        let stream = self.negotiator.clone().oneshot(uri).await.ok()?;
        if !stream.connected().is_negotiated_h2() {
            return None;
        }
        let (sender, connection) = http2::Builder::new(TokioExecutor::new())
            .timer(TokioTimer::new())
            .keep_alive_interval(PING_AFTER)
            .initial_stream_window_size(STREAM_WINDOW)
            .initial_connection_window_size(CONNECTION_WINDOW)
            .handshake(stream)
            .await
            .ok()?;
        tokio::spawn(connection);
        Some(sender)
    }
}
