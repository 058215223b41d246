//! Talks to OLM v1's catalogd: HTTP, usually in TLS, through a port-forward.

use std::io::{self, Read};
use std::time::{Duration, Instant};

use futures::{StreamExt, stream};
use http::header::{ACCEPT_ENCODING, CONTENT_ENCODING, HOST};
use http::{Method, Request, Response, StatusCode};
use http_body_util::{BodyExt, Empty};
use hyper::body::{Bytes, Incoming};
use hyper::client::conn::http1::{self, SendRequest};
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::time::timeout;
use tokio_util::io::{StreamReader, SyncIoBridge};
use tonic::Code;

use super::client::{no_forward, patience, silence};
use super::connection::Forward;
use super::{Deadline, Error, root_cause, tls};
use crate::model::{CatalogUrl, Key, ProbeCall, ProbeStep};

/// Past the run's limit, a catalog is read on for as long as it is never silent for this long.
const FLOW_WINDOW: Duration = Duration::from_secs(2);

/// One connection to one replica, for one catalog.
pub struct Catalogd {
    sender: SendRequest<Empty<Bytes>>,
    url: CatalogUrl,
    _forward: Forward,
}

/// The pod and port to reach, and the CA in PEM if it could be had.
pub struct Replica<'a> {
    pub cluster: &'a kube::Client,
    pub pod: Key,
    pub port: u16,
    pub ca: Option<&'a [u8]>,
}

impl Catalogd {
    /// Connects and asks whether the replica has the catalog. Each step is added to `calls`.
    pub async fn open(
        replica: &Replica<'_>,
        url: &CatalogUrl,
        deadline: &Deadline,
        calls: &mut Vec<ProbeCall>,
    ) -> Result<Self, Error> {
        let Replica { cluster, pod, port, ca } = replica;
        let limit = patience(deadline)?;
        let forward = async {
            let opened = timeout(limit, Forward::open(cluster, pod, *port)).await;
            opened.map_err(|_| no_forward(pod, limit))?
        };
        let target = format!("pod {} port {port}", pod.name);
        let (forward, stream) = timed(calls, ProbeStep::Connect, limit, target, forward).await?;
        let sender = if url.is_tls {
            let trust = match ca {
                Some(_) => format!("the certificate is valid for {}", url.host),
                None => "not verified, as its CA is only in a Secret: the connection rests on the API server's tunnel".into(),
            };
            let handshake = async {
                match tls::connect(stream, &url.host, *ca).await {
                    Ok(secured) => Ok(secured),
                    Err(error) => {
                        Err(forward.error().await.unwrap_or(Error::Broken(root_cause(&error))))
                    }
                }
            };
            http(timed(calls, ProbeStep::Tls, limit, trust, handshake).await?).await?
        } else {
            http(stream).await?
        };
        let mut client = Self { sender, url: url.clone(), _forward: forward };
        let present = format!("it has {}", url.path);
        timed(calls, ProbeStep::Health, limit, present, client.send(Method::HEAD)).await?;
        Ok(client)
    }

    /// Gives the whole catalog to `read` as it arrives, on a thread where that may block.
    pub async fn content<T: Send + 'static>(
        &mut self,
        deadline: &Deadline,
        read: fn(&mut dyn Read) -> T,
    ) -> Result<T, Error> {
        let limit = patience(deadline)?;
        let answer = timeout(limit, self.send(Method::GET)).await;
        let (head, body) = answer.map_err(|_| Error::Broken(silence(limit)))??.into_parts();
        let now = Instant::now();
        let (soft_end, hard_end) = (now + deadline.most(), now + 10 * deadline.whole());
        let chunks = stream::try_unfold(body.into_data_stream(), move |mut body| async move {
            let now = Instant::now();
            if now > hard_end {
                return Err(io::Error::other("it goes on past ten times --timeout"));
            }
            let wait = soft_end.saturating_duration_since(now).min(limit).max(FLOW_WINDOW);
            let chunk =
                timeout(wait, body.next()).await.map_err(|_| io::Error::other(silence(wait)))?;
            let chunk = chunk.transpose().map_err(|error| io::Error::other(root_cause(&error)))?;
            Ok(chunk.map(|chunk| (chunk, body)))
        });
        let mut body = SyncIoBridge::new(StreamReader::new(Box::pin(chunks)));
        let is_packed = head.headers.get(CONTENT_ENCODING).is_some_and(|name| name == "gzip");
        let reading = tokio::task::spawn_blocking(move || match is_packed {
            true => read(&mut flate2::read::MultiGzDecoder::new(body)),
            false => read(&mut body),
        });
        reading.await.map_err(|error| Error::Broken(error.to_string()))
    }

    async fn send(&mut self, method: Method) -> Result<Response<Incoming>, Error> {
        let path = format!("{}/api/v1/all", self.url.path.trim_end_matches('/'));
        let request = Request::builder().method(method).uri(&path);
        let request = request.header(HOST, &self.url.host).header(ACCEPT_ENCODING, "gzip");
        let request = request
            .body(Empty::new())
            .map_err(|error| Error::NotTried(error.to_string().into()))?;
        let broken = |error: hyper::Error| Error::Broken(root_cause(&error));
        self.sender.ready().await.map_err(broken)?;
        let answer = self.sender.send_request(request).await.map_err(broken)?;
        let code = match answer.status() {
            StatusCode::OK => return Ok(answer),
            StatusCode::NOT_FOUND => Code::NotFound,
            _ => Code::Unknown,
        };
        Err(Error::Refused(code, format!("it answers {} for {path}", answer.status())))
    }
}

async fn http(
    stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
) -> Result<SendRequest<Empty<Bytes>>, Error> {
    let opened = http1::handshake(TokioIo::new(stream)).await;
    let (sender, connection) = opened.map_err(|error| Error::Broken(root_cause(&error)))?;
    tokio::spawn(connection);
    Ok(sender)
}

async fn timed<T>(
    calls: &mut Vec<ProbeCall>,
    step: ProbeStep,
    limit: Duration,
    success: String,
    call: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    let started = Instant::now();
    let answer = timeout(limit, call).await.unwrap_or_else(|_| Err(Error::Broken(silence(limit))));
    let outcome = answer.as_ref().map(|_| success).map_err(ToString::to_string);
    calls.push(ProbeCall { step, took: started.elapsed(), outcome });
    answer
}
