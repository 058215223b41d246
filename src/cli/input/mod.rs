//! The flags that say what to read: a cluster, as kubectl would choose it, or a dump.

mod connection;
mod images;
mod overrides;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use crate::model::Kind;
use crate::model::duration::parse_flag;
use crate::model::text::printable;
use crate::source::live::{self, Settings};
use crate::source::{Progress, Scope, Source, dump};

pub use crate::source::live::RegistryAccess;
pub use overrides::{CatalogOverrides, parse_catalog_content};

/// A shell waits for completions, so they get little time.
const COMPLETION_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, clap::Args)]
#[group(skip)]
pub struct InputFlags {
    /// Check this namespace and everything that affects it
    #[arg(short, long, global = true, value_name = "NAMESPACE")]
    pub namespace: Option<String>,
    /// Check the whole cluster
    #[arg(short = 'A', long, global = true)]
    pub all_namespaces: bool,
    /// Read a dump instead of a cluster: a folder, an archive, a YAML or JSON file, or - for
    /// standard input. Repeat it to combine dumps
    #[arg(long, global = true, value_name = "PATH")]
    pub from: Vec<PathBuf>,
    /// The namespace whose catalogs are visible to all namespaces [default: detected]
    #[arg(long, global = true, value_name = "NAMESPACE")]
    pub global_namespace: Option<String>,
    /// The time limit of the whole run against a cluster; 0 means none
    #[arg(long, global = true, value_name = "DURATION", default_value = "30s", value_parser = parse_flag)]
    pub timeout: Duration,
    /// Neither read nor write the cache of catalog content
    #[arg(long, global = true)]
    no_cache: bool,
    /// Log each request and its time on stderr
    // kubectl's form, `-v=6`, works too.
    #[arg(short, long, alias = "v", global = true, value_name = "LEVEL")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "1")]
    verbose: Option<u8>,
    #[command(flatten)]
    connection: connection::ConnectionFlags,
    #[command(flatten)]
    images: images::ImageFlags,
}

impl InputFlags {
    pub fn scope(&self) -> Scope {
        match &self.namespace {
            _ if self.all_namespaces => Scope::All,
            Some(namespace) if !namespace.is_empty() => Scope::Namespace(namespace.clone()),
            _ => Scope::Unspecified,
        }
    }

    pub fn open_with(
        &self,
        progress: Progress,
        registries: RegistryAccess,
    ) -> Result<Box<dyn Source>> {
        if self.from.is_empty() {
            return live::open(self.settings(progress, registries));
        }
        if registries.address.is_some() {
            bail!("--address connects to a live registry, and cannot be combined with --from");
        }
        dump::open_with(&self.from, &progress)
    }

    pub fn settings(&self, progress: Progress, registries: RegistryAccess) -> Settings {
        let is_verbose = self.verbose.is_some_and(|level| level > 0);
        let trace: Progress =
            Arc::new(|line| drop(writeln!(std::io::stderr(), "{}", printable(line))));
        Settings {
            connection: self.connection.connection(),
            timeout: self.timeout,
            request_timeout: self.connection.request_timeout.unwrap_or_default(),
            registries,
            global_namespace: self.global_namespace.clone(),
            cache: self.connection.cache_folder().filter(|_| !self.no_cache),
            progress: (!is_verbose).then_some(progress),
            trace: is_verbose.then_some(trace),
        }
    }

    /// The words that make a printed command reach the same cluster. Never a token.
    pub fn repeated_flags(&self) -> Vec<String> {
        self.connection.repeated()
    }

    pub fn context(&self) -> Option<&str> {
        self.connection.context.as_deref().filter(|name| !name.is_empty())
    }

    /// For one of several clusters. All get the same scope: none falls back to its context's namespace.
    pub fn for_context(&self, name: &str) -> Self {
        let mut flags = self.clone();
        flags.connection.context = Some(name.into());
        flags.all_namespaces |= self.scope() == Scope::Unspecified;
        flags
    }

    /// A flag that was given and that can hold for one cluster only.
    pub fn flag_of_one_cluster(&self) -> Option<&'static str> {
        (!self.from.is_empty()).then_some("--from").or(self.connection.flag_of_one_cluster())
    }

    /// The contexts of the kubeconfig.
    pub fn contexts(&self) -> Result<Vec<String>> {
        self.connection.connection().context_names()
    }

    /// For shell completion: quick, silent, and empty on any failure.
    pub fn context_names(&self) -> Vec<String> {
        self.contexts().unwrap_or_default()
    }

    /// For shell completion, likewise: the names of a kind's objects in the scope.
    pub fn object_names(&self, kind: Kind) -> BTreeSet<String> {
        if !self.from.is_empty() {
            return BTreeSet::new();
        }
        let connection = self.connection.connection();
        let settings = Settings { connection, timeout: COMPLETION_TIMEOUT, ..Settings::default() };
        live::names(settings, kind, self.namespace.as_deref().filter(|_| !self.all_namespaces))
    }
}
