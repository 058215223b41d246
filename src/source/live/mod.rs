//! A running cluster. Only reads are sent, and all of them end within the run's time limit.

mod access;
mod api;
mod catalogs;
mod cluster_catalogs;
mod credential;
mod fetch;
mod first_read;
mod kubeconfig;
mod multiplex;
mod objects;
mod package_manifests;
mod proxy;
mod request;
mod transport;
mod watch;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;
use tokio::runtime::{Handle, Runtime};

use super::cache::Cache;
use super::{Progress, Scope, Source};
use crate::model::text::mask;
use crate::model::{Key, Kind, Needs, Origin, Snapshot, Unavailable};
use crate::registry::Deadline;
use api::{Api, Failure};
use credential::Prompts;
use objects::ObjectClient;
use transport::Transport;

pub use first_read::first_queries;
pub use kubeconfig::Connection;
pub use request::Query;

/// Time enough for one read.
const RENEW_BEFORE: Duration = Duration::from_secs(5);

/// The API server was reached, and may answer on a later try.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ServerUnavailable(String);

/// Whether and how catalog registries are reached.
#[derive(Debug, Clone)]
pub struct RegistryAccess {
    pub enabled: bool,
    /// Dialled directly, in place of a port-forward.
    pub address: Option<String>,
}

impl Default for RegistryAccess {
    fn default() -> Self {
        Self { enabled: true, address: None }
    }
}

#[derive(Default)]
pub struct Settings {
    pub connection: Connection,
    /// For the whole run. Zero means none.
    pub timeout: Duration,
    pub request_timeout: Duration,
    pub registries: RegistryAccess,
    pub global_namespace: Option<String>,
    /// Where catalog content is kept between runs.
    pub cache: Option<PathBuf>,
    pub progress: Option<Progress>,
    /// Told of each request.
    pub trace: Option<Progress>,
}

struct Cluster {
    settings: Settings,
    transport: Transport,
    objects: ObjectClient,
    context: String,
    server: String,
    cache: Option<Cache>,
    scope: RefCell<Option<String>>,
    listed: RefCell<Vec<watch::Listed>>,
    links: RefCell<BTreeMap<Key, Rc<catalogs::Link>>>,
}

struct Live {
    cluster: Cluster,
    runtime: Executor,
    credential_expiry: Option<Timestamp>,
}

/// Runs the calls. When it is dropped it does not wait for a hung name lookup or credential plugin.
struct Executor {
    handle: Handle,
    runtime: Option<Runtime>,
}

impl Executor {
    fn new() -> std::io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        Ok(Self { handle: runtime.handle().clone(), runtime: Some(runtime) })
    }

    fn run<T>(&self, work: impl Future<Output = T>) -> T {
        match &self.runtime {
            Some(runtime) => runtime.block_on(work),
            None => self.handle.block_on(work),
        }
    }
}

impl Drop for Executor {
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

pub fn open(settings: Settings) -> Result<Box<dyn Source>> {
    Ok(Box::new(Live::open(settings, Prompts::Allowed)?))
}

/// For shell completion, where nobody can answer a credential plugin.
pub fn open_without_prompts(settings: Settings) -> Result<Box<dyn Source>> {
    Ok(Box::new(Live::open(settings, Prompts::Never)?))
}

/// The names of a kind's objects, for shell completion: no prompt, and none on any failure.
pub fn names(settings: Settings, kind: Kind, namespace: Option<&str>) -> BTreeSet<String> {
    let Ok(Live { cluster, runtime, .. }) = Live::open(settings, Prompts::Never) else {
        return BTreeSet::new();
    };
    let list = async |namespace| {
        let name =
            |object: serde_json::Value| object["metadata"]["name"].as_str().map(String::from);
        let query = Query::all(kind, namespace);
        let filter = Vec::from_iter(query.filter());
        cluster
            .objects
            .pages(kind.endpoint(), namespace, &filter, api::METADATA_LIST, true, name)
            .await
    };
    runtime.run(async {
        let found = match list(namespace.unwrap_or_default()).await {
            Err(Failure::Forbidden(_)) if namespace.is_none() => {
                list(cluster.objects.api.client.default_namespace()).await
            }
            found => found,
        };
        found.into_iter().flat_map(|list| list.items).flatten().collect()
    })
}

impl Live {
    fn open(settings: Settings, prompts: Prompts) -> Result<Self> {
        let deadline = Rc::new(Deadline::new(settings.timeout, settings.request_timeout));
        let (transport, context) = settings.connection.resolve()?;
        let config = &transport.config;
        let server = mask(config.cluster_url.to_string().trim_end_matches('/').into());
        let compress = !config.disable_compression;
        let runtime = Executor::new()?;
        let (client, credential_expiry) =
            runtime.run(transport.connect(prompts, deadline.left()))?;
        if prompts.can_ask() {
            deadline.restart();
        }
        let api = Api::new(client, deadline, compress, settings.trace.clone());
        let cluster = Cluster {
            objects: ObjectClient::new(api),
            cache: settings.cache.clone().map(Cache::new),
            settings,
            transport,
            context,
            server,
            scope: RefCell::default(),
            listed: RefCell::default(),
            links: RefCell::default(),
        };
        Ok(Self { cluster, runtime, credential_expiry })
    }

    /// Only a long wait outlives a credential. If this login fails, the next read reports it, and
    /// the plugin is not run again.
    fn renew_credential(&mut self) {
        let soon = Timestamp::now() + RENEW_BEFORE;
        if self.credential_expiry.take_if(|expiry| *expiry <= soon).is_none() {
            return;
        }
        let Cluster { transport, objects: ObjectClient { api, .. }, .. } = &mut self.cluster;
        if let Ok(renewed) =
            self.runtime.run(transport.connect(Prompts::Allowed, api.deadline.whole()))
        {
            (api.client, self.credential_expiry) = renewed;
        }
    }
}

impl Cluster {
    fn name(&self) -> String {
        let mut name = self.server.clone();
        if !self.context.is_empty() {
            name += &format!(" (context {})", self.context);
        }
        if let Some(proxy) = &self.transport.proxy {
            name += &format!(" through the proxy {}", proxy.url.to_string().trim_end_matches('/'));
        }
        name
    }

    fn say(&self, message: &str) {
        if let Some(progress) = &self.settings.progress {
            progress(message);
        }
    }
}

impl Source for Live {
    fn read(&mut self, scope: &Scope) -> Result<(Snapshot, Option<String>)> {
        self.cluster.objects.forget_failed_groups();
        let cluster = &self.cluster;
        cluster.say(&format!("reading {}", cluster.name()));
        cluster.listed.take();
        cluster.links.take();
        cluster.objects.times.take();
        let mut snapshot = Snapshot {
            origin: Origin::Cluster {
                context: cluster.context.clone(),
                server: cluster.server.clone(),
            },
            global_namespace: cluster.settings.global_namespace.clone(),
            ..Snapshot::default()
        };
        let namespace = self.runtime.run(cluster.first_read(&mut snapshot, scope))?;
        snapshot.now = cluster.objects.api.date.get().unwrap_or_else(Timestamp::now);
        snapshot.read_times.clone_from(&cluster.objects.times.borrow());
        cluster.scope.replace(namespace.clone());
        Ok((snapshot, namespace))
    }

    fn fetch(&mut self, snapshot: &mut Snapshot, needs: &Needs) {
        self.runtime.run(async {
            self.cluster.fetch_objects(snapshot, needs).await;
            self.cluster.fetch_access(snapshot, needs).await;
            self.cluster.fetch_catalogs(snapshot, needs).await;
        });
        snapshot.read_times.clone_from(&self.cluster.objects.times.borrow());
    }

    fn await_change(&mut self, _: &Snapshot, limit: Duration) -> bool {
        let Cluster { objects, listed, scope, links, .. } = &self.cluster;
        links.take();
        let (lists, scope) = (listed.take(), scope.take());
        self.runtime.run(watch::change(&objects.api, &lists, scope.as_deref(), limit));
        self.renew_credential();
        self.cluster.objects.api.deadline.restart();
        true
    }
}

/// Why something could not be read, with the permission that would show it.
fn reason(failure: &Failure, verb: &str, resource: &str, namespace: &str) -> Unavailable {
    match failure {
        Failure::Forbidden(_) => Unavailable::forbidden(verb, resource, namespace),
        failure => Unavailable::Other(failure.to_string()),
    }
}
