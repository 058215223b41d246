//! Requests to the API server: bounded in time, size and number, and briefly retried.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use http::header::{ACCEPT, ACCEPT_ENCODING, CONTENT_ENCODING, CONTENT_TYPE, DATE, RETRY_AFTER};
use http::{Request, Response};
use http_body_util::{BodyExt, Limited};
use jiff::Timestamp;
use kube::client::Body;
use serde_json::Value;
use tokio::sync::Semaphore;

use crate::model::text::{mask, shorten};
use crate::registry::{Deadline, root_cause};
use crate::source::{Progress, limits, text};

/// Over HTTP/1, each concurrent request is a connection of its own.
const MOST_AT_ONCE: usize = 24;
const ATTEMPTS: u32 = 4;

pub const JSON: &str = "application/json";
pub const METADATA: &str =
    "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json";
pub const METADATA_LIST: &str =
    "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Failure {
    #[error("the server rejected the credentials; log in again")]
    Unauthorized,
    #[error("forbidden")]
    Forbidden(String),
    #[error("it was not found")]
    NotFound,
    #[error("the list kept expiring while it was read")]
    Expired,
    #[error("the server answered {0}: {1}")]
    Status(u16, String),
    #[error("no answer within {:.1}s (--timeout)", .0.as_secs_f64())]
    Silence(Duration),
    #[error("{0}")]
    Unreachable(String),
    #[error("the answer was cut short: {0}")]
    Cut(String),
    #[error("the answer is not what a Kubernetes API server sends: {0}")]
    Garbled(String),
}

impl Failure {
    pub fn is_transient(&self) -> bool {
        matches!(self, Self::Cut(_) | Self::Silence(_) | Self::Status(429 | 500 | 502..=504, _))
    }
}

pub struct Api {
    pub client: kube::Client,
    pub deadline: Rc<Deadline>,
    pub trace: Option<Progress>,
    /// The server's clock at its latest answer.
    pub date: Cell<Option<Timestamp>>,
    compress: bool,
    slots: Semaphore,
}

impl Api {
    pub fn new(
        client: kube::Client,
        deadline: Rc<Deadline>,
        compress: bool,
        trace: Option<Progress>,
    ) -> Self {
        let slots = Semaphore::new(MOST_AT_ONCE);
        Self { client, deadline, trace, date: Cell::default(), compress, slots }
    }

    pub fn trace(&self, line: impl FnOnce() -> String) {
        if let Some(trace) = &self.trace {
            trace(&mask(line()));
        }
    }

    /// The body of the answer, within `limit`, retries included.
    pub async fn get(&self, path: &str, accept: &str, limit: Duration) -> Result<Vec<u8>, Failure> {
        self.call(path, accept, None, limit).await
    }

    /// For a review, which changes nothing and so can be retried like a read.
    pub async fn post(
        &self,
        path: &str,
        review: &Value,
        limit: Duration,
    ) -> Result<Vec<u8>, Failure> {
        self.call(path, JSON, Some(review), limit).await
    }

    async fn call(
        &self,
        path: &str,
        accept: &str,
        review: Option<&Value>,
        limit: Duration,
    ) -> Result<Vec<u8>, Failure> {
        let method = if review.is_some() { "POST" } else { "GET" };
        let end = Instant::now() + limit;
        let mut attempt = 1;
        loop {
            let started = Instant::now();
            let mut pause = Duration::from_millis(50 << attempt);
            let answer =
                tokio::time::timeout_at(end.into(), self.attempt(path, accept, review, &mut pause));
            let answer = answer.await.unwrap_or(Err(Failure::Silence(limit)));
            self.trace(|| match &answer {
                Ok((_, bytes)) => {
                    format!("{method} {path}: {bytes} bytes in {:.0?}", started.elapsed())
                }
                Err(failure) => {
                    format!("{method} {path}: {failure}, after {:.0?}", started.elapsed())
                }
            });
            if !answer.as_ref().is_err_and(Failure::is_transient)
                || attempt == ATTEMPTS
                || pause >= end.saturating_duration_since(Instant::now())
            {
                return answer.map(|(body, _)| body);
            }
            tokio::time::sleep(pause).await;
            attempt += 1;
        }
    }

    /// The body and its size as it was sent. `pause` becomes what `Retry-After` asks for.
    async fn attempt(
        &self,
        path: &str,
        accept: &str,
        review: Option<&Value>,
        pause: &mut Duration,
    ) -> Result<(Vec<u8>, usize), Failure> {
        let _slot = self.slots.acquire().await;
        let (head, body) = self.send(path, accept, review, self.compress).await?.into_parts();
        let header = |name| head.headers.get(name).and_then(|value| value.to_str().ok());
        let date = header(DATE).and_then(|date| jiff::fmt::rfc2822::parse(date).ok());
        self.date.set(date.map(|date| date.timestamp()).or(self.date.get()));
        if let Some(seconds) = header(RETRY_AFTER).and_then(|seconds| seconds.parse().ok()) {
            *pause = Duration::from_secs(seconds);
        }
        let sent = Limited::new(body, limits::FILE_BYTES as usize).collect().await;
        let sent = sent.map_err(|error| Failure::Cut(root_cause(&*error)))?.to_bytes();
        let size = sent.len();
        let body = match header(CONTENT_ENCODING) {
            Some("gzip") => text::read_bounded(flate2::read::MultiGzDecoder::new(&sent[..]))
                .map_err(|error| Failure::Cut(error.to_string()))?,
            _ => sent.into(),
        };
        match head.status.as_u16() {
            200 | 201 => Ok((body, size)),
            401 => Err(Failure::Unauthorized),
            403 => Err(Failure::Forbidden(message(&body))),
            404 => Err(Failure::NotFound),
            410 => Err(Failure::Expired),
            code => Err(Failure::Status(code, message(&body))),
        }
    }

    pub async fn send(
        &self,
        path: &str,
        accept: &str,
        review: Option<&Value>,
        compress: bool,
    ) -> Result<Response<Body>, Failure> {
        let (request, body) = match review {
            Some(review) => (
                Request::post(path).header(CONTENT_TYPE, JSON),
                review.to_string().into_bytes().into(),
            ),
            None => (Request::get(path), Body::empty()),
        };
        let request = request.header(ACCEPT, accept);
        let request = request.header(ACCEPT_ENCODING, if compress { "gzip" } else { "identity" });
        let request = request.body(body).map_err(|e| Failure::Unreachable(e.to_string()))?;
        self.client.send(request).await.map_err(|error| {
            let mut chain =
                std::iter::successors(Some(&error as &dyn std::error::Error), |e| e.source());
            let was_connected = chain.find_map(|error| {
                let over_http1 = error.downcast_ref::<hyper_util::client::legacy::Error>();
                over_http1
                    .map(|error| !error.is_connect())
                    .or(error.is::<hyper::Error>().then_some(true))
            });
            let cause = mask(root_cause(&error));
            // TLS 1.3 rejects a client certificate only after the handshake.
            if was_connected == Some(true) && !cause.contains("alert") {
                Failure::Cut(cause)
            } else {
                Failure::Unreachable(cause)
            }
        })
    }
}

/// The words of a `Status`, or the start of whatever a proxy sent in its place.
fn message(body: &[u8]) -> String {
    let status = serde_json::from_slice::<Value>(body).unwrap_or_default();
    let text = String::from_utf8_lossy(body);
    shorten(&mask(status["message"].as_str().unwrap_or(&text).trim().into()), 300).into()
}
