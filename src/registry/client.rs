//! The registry's calls. Each has a deadline, and each stream a limit.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};
use std::hash::BuildHasher;
use std::rc::Rc;
use std::time::{Duration, Instant};

use futures::{StreamExt, TryStreamExt, stream};
use prost::Message;
use tokio::time::timeout;
use tonic::transport::Channel;
use tonic::{Code, Status};

use super::api::registry_client::RegistryClient;
use super::connection::Connection;
use super::health::health_check_response::ServingStatus;
use super::health::{HealthCheckRequest, health_client::HealthClient};
use super::{Deadline, Listing, Target, api, listing, root_cause};
use crate::catalog::{Bundle, Outline};
use crate::model::text::mask;
use crate::model::{BundleKey, Key, Unavailable};

/// Sixteen times what OLM accepts.
const MESSAGE_BYTES: usize = 64 << 20;
const MOST_PACKAGES: usize = 100_000;
const MOST_ENTRIES: usize = 500_000;
/// Old SQLite registries send some entries more than once.
const MOST_REPEATS: usize = 10_000;
const LISTING_BYTES: usize = 512 << 20;
/// A registry answers a single call from memory, so this long a silence is a hang.
const PATIENCE: Duration = Duration::from_secs(10);
/// With less time than this, silence would not be the registry's fault.
const FAIR_CHANCE: Duration = Duration::from_millis(250);
/// Past the run's limit, a stream goes on while it brings this many bundles in each `FLOW_WINDOW`.
const FLOW_BUNDLES: usize = 50;
const FLOW_WINDOW: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The registry was not reached, through no fault of its own.
    #[error("{0}")]
    NotTried(Unavailable),
    /// Nothing listens where it should.
    #[error("{0}")]
    Unreachable(String),
    /// The connection hung or broke.
    #[error("{0}")]
    Broken(String),
    /// The registry answered with an error.
    #[error("{1}")]
    Refused(Code, String),
}

impl From<Error> for Unavailable {
    fn from(error: Error) -> Self {
        match error {
            Error::NotTried(why) => why,
            error => Self::Other(mask(error.to_string())),
        }
    }
}

pub struct Client {
    connection: Connection,
    deadline: Rc<Deadline>,
    /// Once the connection has failed, later calls fail at once with the same cause.
    failed: RefCell<Option<Error>>,
}

impl Client {
    pub async fn connect(target: &Target, deadline: Rc<Deadline>) -> Result<Self, Error> {
        let limit = patience(&deadline)?;
        let connection =
            timeout(limit, Connection::open(target)).await.map_err(|_| match target {
                Target::Pod { pod, .. } => no_forward(pod, limit),
                Target::Address(_) => Error::Unreachable(silence(limit)),
            })??;
        Ok(Self { connection, deadline, failed: RefCell::default() })
    }

    /// `None` from a server without the health service, which OLM does not need.
    pub async fn health(&self) -> Result<Option<&'static str>, Error> {
        let mut client = HealthClient::new(self.connection.channel.clone());
        match self.call(client.check(HealthCheckRequest::default())).await {
            Ok(answer) => match answer.get_ref().status() {
                status @ ServingStatus::Serving => Ok(Some(status.as_str_name())),
                status => Err(Error::Refused(Code::Unavailable, status.as_str_name().into())),
            },
            Err(Error::Refused(Code::Unimplemented, _)) => Ok(None),
            Err(error) => Err(error),
        }
    }

    pub async fn package_names(&self) -> Result<BTreeSet<String>, Error> {
        self.call(async {
            let mut stream =
                self.api().list_packages(api::ListPackageRequest {}).await?.into_inner();
            let (mut names, mut bytes) = (BTreeSet::new(), 0);
            for _ in 0..=MOST_PACKAGES {
                let Some(package) = stream.message().await? else { return Ok(names) };
                bytes += package.name.len();
                if bytes > MESSAGE_BYTES {
                    break;
                }
                names.insert(package.name);
            }
            Err(Status::out_of_range(format!(
                "its list of packages goes past the limit of {MOST_PACKAGES}"
            )))
        })
        .await
    }

    pub async fn outline(&self, package: &str) -> Result<Option<Outline>, Error> {
        Ok(if_found(self.package(package).await)?.map(listing::outline))
    }

    pub async fn bundle(&self, key: &BundleKey) -> Result<Option<Bundle>, Error> {
        // GetBundleForChannel would save a call, but SQLite registries leave most of its answer out.
        let name = match &key.name {
            Some(name) => Some(name.clone()),
            None => (self.outline(&key.package).await?)
                .and_then(|mut outline| outline.channels.remove(&key.channel)?.head),
        };
        let Some(csv_name) = name else { return Ok(None) };
        let (pkg_name, channel_name) = (key.package.clone(), key.channel.clone());
        let request = api::GetBundleRequest { pkg_name, channel_name, csv_name };
        let answer = if_found(self.call(self.api().get_bundle(request)).await)?;
        Ok(answer.map(|answer| listing::bundle(listing::reduce(answer.into_inner()))))
    }

    /// What OLM reads of a catalog: every bundle, then every package. `progress` hears the count.
    pub async fn listing(&self, progress: impl Fn(usize)) -> Result<Listing, Error> {
        self.check()?;
        let started = Instant::now();
        let bundles = match self.stream_bundles(progress).await {
            Ok(bundles) => bundles,
            Err(error) => return Err(self.fail(error).await),
        };
        self.deadline.allow_for_stream(started.elapsed());
        let names: BTreeSet<&str> = bundles.iter().map(|b| b.package_name.as_str()).collect();
        // OLM drops the bundles of a package that it cannot get.
        let packages = stream::iter(names).map(|name| async move {
            match self.package(name).await {
                Err(Error::Refused(Code::Unknown | Code::NotFound, _)) => Ok(None),
                answer => answer.map(Some),
            }
        });
        let packages: Vec<_> = packages.buffered(32).try_collect().await?;
        Ok(Listing { packages: packages.into_iter().flatten().collect(), bundles })
    }

    async fn stream_bundles(&self, progress: impl Fn(usize)) -> Result<Vec<api::Bundle>, Cut> {
        let started = Instant::now();
        // A SQLite registry builds its whole answer first, so this is not held to `PATIENCE`.
        let wait = self.deadline.share();
        let opening = timeout(wait, self.api().list_bundles(api::ListBundlesRequest {})).await;
        let mut stream = opening.map_err(|_| Cut::Silence(wait))??.into_inner();
        let (mut bundles, mut bytes, mut seen, mut repeats) = (Vec::new(), 0, HashSet::new(), 0);
        let mut due = Instant::now() + self.deadline.share();
        loop {
            let message = tokio::time::timeout_at(due.into(), stream.message()).await;
            let Some(bundle) = message.map_err(|_| Cut::Stalled(bundles.len()))?? else {
                return Ok(bundles);
            };
            let bundle = listing::reduce(bundle);
            let entry = (&bundle.package_name, &bundle.channel_name, &bundle.csv_name);
            repeats += usize::from(!seen.insert(seen.hasher().hash_one(entry)));
            if repeats > MOST_REPEATS.max(seen.len()) {
                return Err(Status::out_of_range("its list of bundles repeats without end").into());
            }
            bytes += bundle.encoded_len();
            bundles.push(bundle);
            if bundles.len() > MOST_ENTRIES || bytes > LISTING_BYTES {
                let limit = format!("{MOST_ENTRIES} bundles or {} MiB", LISTING_BYTES >> 20);
                return Err(
                    Status::out_of_range(format!("it goes past the limit of {limit}")).into()
                );
            }
            if bundles.len().is_multiple_of(FLOW_BUNDLES) {
                if started.elapsed() > self.deadline.whole() * 10 {
                    return Err(Cut::Stalled(bundles.len()));
                }
                due = Instant::now() + self.deadline.share().max(FLOW_WINDOW);
                progress(bundles.len());
            }
        }
    }

    async fn package(&self, name: &str) -> Result<api::Package, Error> {
        let request = api::GetPackageRequest { name: name.into() };
        Ok(self.call(self.api().get_package(request)).await?.into_inner())
    }

    fn api(&self) -> RegistryClient<Channel> {
        RegistryClient::new(self.connection.channel.clone())
            .max_decoding_message_size(MESSAGE_BYTES)
    }

    fn check(&self) -> Result<Duration, Error> {
        self.failed.borrow().clone().map_or_else(|| patience(&self.deadline), Err)
    }

    async fn call<T>(&self, call: impl Future<Output = Result<T, Status>>) -> Result<T, Error> {
        let limit = self.check()?;
        match timeout(limit, call).await {
            Ok(Ok(answer)) => Ok(answer),
            Ok(Err(status)) => Err(self.fail(status.into()).await),
            Err(_) => Err(self.fail(Cut::Silence(limit)).await),
        }
    }

    async fn fail(&self, cut: Cut) -> Error {
        let error = match cut {
            Cut::Silence(limit) => Error::Broken(silence(limit)),
            Cut::Stalled(count) => {
                Error::Broken(format!("its list did not end in time, after {count} bundles"))
            }
            Cut::Status(status) => match std::error::Error::source(&status) {
                None if !is_cut_off(&status) => return refusal(&status),
                cause => {
                    self.explain_break(cause.map_or(status.message().into(), root_cause)).await
                }
            },
        };
        self.failed.borrow_mut().get_or_insert(error).clone()
    }

    async fn explain_break(&self, cause: String) -> Error {
        match self.connection.forward_error().await {
            Some(error) => error,
            None if self.connection.is_forwarded() => {
                Error::Broken(format!("the connection through the port-forward broke: {cause}"))
            }
            None => Error::Broken(format!("the connection broke: {cause}")),
        }
    }
}

/// How a call ended without its answer.
enum Cut {
    Status(Status),
    Silence(Duration),
    Stalled(usize),
}

impl From<Status> for Cut {
    fn from(status: Status) -> Self {
        Self::Status(status)
    }
}

pub(super) fn patience(deadline: &Deadline) -> Result<Duration, Error> {
    match deadline.share().min(PATIENCE) {
        limit if limit < FAIR_CHANCE => {
            Err(Error::NotTried("no time was left; raise --timeout".into()))
        }
        limit => Ok(limit),
    }
}

pub(super) fn silence(limit: Duration) -> String {
    format!("no answer within {:.1}s", limit.as_secs_f64())
}

pub(super) fn no_forward(pod: &Key, limit: Duration) -> Error {
    Error::NotTried(format!("no port-forward to pod {pod}: {}", silence(limit)).into())
}

/// tonic reports some broken connections as a status of its own making.
fn is_cut_off(status: &Status) -> bool {
    ["h2 protocol error", "transport error", "Unexpected EOF"]
        .iter()
        .any(|words| status.message().contains(words))
}

fn refusal(status: &Status) -> Error {
    let message = match (status.code(), status.message()) {
        (Code::Unimplemented, _) => "it speaks gRPC, but is no catalog registry".into(),
        (code, "") => code.description().to_lowercase(),
        (_, message) => message.into(),
    };
    Error::Refused(status.code(), message)
}

/// Registries say "not found" in words, under the code for any error.
fn if_found<T>(answer: Result<T, Error>) -> Result<Option<T>, Error> {
    match answer {
        Err(Error::Refused(Code::Unknown | Code::NotFound, message))
            if message.ends_with("not found") || message.starts_with("no entry found") =>
        {
            Ok(None)
        }
        answer => answer.map(Some),
    }
}
