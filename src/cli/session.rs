//! What every subcommand works with: the input that the flags name, and the printer.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::input::{self, RegistryAccess};
use super::output::{self, Output};
use crate::diagnosis::{Options, Tools};
use crate::model::{Key, Kind, Namespace, Reader, Snapshot};
use crate::source::live::ServerUnavailable;
use crate::source::{self, Source};
use crate::views::lookup;

pub struct Session {
    pub input: input::InputFlags,
    pub out: Output,
    /// Other clusters are read in the same run.
    is_one_of_many: bool,
}

/// An open source and what has been read from it so far.
pub struct LoadedSource {
    pub source: Box<dyn Source>,
    pub snapshot: Snapshot,
    /// The one namespace in scope, or `None` for the whole cluster.
    pub namespace: Option<String>,
}

impl Session {
    pub fn new(input: input::InputFlags, output: &output::OutputFlags) -> Self {
        Self { input, out: Output::new(output), is_one_of_many: false }
    }

    /// The same flags, for one of several clusters.
    pub fn for_context(&self, name: &str) -> Self {
        Self { input: self.input.for_context(name), out: self.out.clone(), is_one_of_many: true }
    }

    pub fn for_dump(&self, path: &Path) -> Self {
        let mut input = self.input.clone();
        input.from = vec![path.into()];
        Self { input, out: self.out.clone(), is_one_of_many: false }
    }

    /// The context that was read, or that a snapshot was taken from. `--context` names a dump's.
    pub fn context_of<'a>(&'a self, loaded: &'a LoadedSource) -> Option<&'a str> {
        self.input.context().or(loaded.snapshot.origin.context())
    }

    /// Opens the cluster or the dump and makes the first read.
    pub fn open(&self) -> Result<LoadedSource> {
        self.open_with(RegistryAccess::default())
    }

    pub fn open_with(&self, access: RegistryAccess) -> Result<LoadedSource> {
        self.open_within(access, Duration::ZERO)
    }

    /// An API server that is unavailable is asked again until `limit` has passed.
    pub fn open_within(&self, access: RegistryAccess, limit: Duration) -> Result<LoadedSource> {
        let started = Instant::now();
        let spinner = self.out.spinner.clone();
        let source = self.input.open_with(Arc::new(move |message| spinner.say(message)), access)?;
        let mut loaded = LoadedSource { source, snapshot: Snapshot::default(), namespace: None };
        while let Err(error) = self.refresh(&mut loaded) {
            let left = limit.saturating_sub(started.elapsed());
            if left.is_zero() || !error.is::<ServerUnavailable>() {
                return Err(error);
            }
            self.out.status(&format!("Waiting for the cluster: {error:#}"));
            loaded.source.await_change(&loaded.snapshot, left);
        }
        if self.is_one_of_many {
            loaded.require_access()?;
        }
        Ok(loaded)
    }

    /// The options for a diagnosis of the scope that was read.
    pub fn options(&self, loaded: &LoadedSource) -> Options {
        Options { namespace: loaded.namespace.clone(), tools: self.tools(), ..Options::default() }
    }

    pub fn tools(&self) -> Tools {
        Tools {
            has_kubectl: is_on_path("kubectl"),
            has_oc: is_on_path("oc"),
            flags: self.input.repeated_flags(),
        }
    }

    /// The options for the catalog that `word` names, if any. A ClusterCatalog has no namespace.
    pub fn catalog_options(
        &self,
        loaded: &mut LoadedSource,
        word: Option<&str>,
    ) -> Result<(Options, Option<Key>)> {
        let mut options = self.options(loaded);
        let find = |word| {
            loaded.view(|reader| lookup::catalog(reader, options.namespace.as_deref(), word))
        };
        let only = word.map(find).transpose()?;
        if only.as_ref().is_some_and(|key| key.namespace.is_empty()) {
            options.namespace = None;
        }
        Ok((options, only))
    }

    /// Replaces the snapshot by a new first read.
    pub fn refresh(&self, loaded: &mut LoadedSource) -> Result<()> {
        (loaded.snapshot, loaded.namespace) = loaded.source.read(&self.input.scope())?;
        if self.input.global_namespace.is_some() {
            loaded.snapshot.global_namespace.clone_from(&self.input.global_namespace);
        }
        Ok(())
    }
}

impl LoadedSource {
    /// A namespace that does not exist has no findings, which must not pass for healthy.
    pub fn require_namespace(&mut self) -> Result<()> {
        let Some(name) = self.namespace.clone() else { return Ok(()) };
        let objects = &self.snapshot.objects;
        if objects.subscriptions.seen_in(&name).next().is_some()
            || objects.catalogs.seen_in(&name).next().is_some()
            || objects.csvs.seen_in(&name).next().is_some()
            || objects.extensions_in(Some(&name)).next().is_some()
        {
            return Ok(());
        }
        let is_absent = self.view(|reader| reader.get::<Namespace>("", &name).is_absent());
        anyhow::ensure!(!is_absent, "namespace {name} does not exist");
        Ok(())
    }

    /// Among many clusters, one that shows nothing gets one line in place of one for each kind.
    fn require_access(&self) -> Result<()> {
        let (objects, place) =
            (&self.snapshot.objects, self.namespace.as_deref().unwrap_or_default());
        let refusal =
            |kind| objects.coverage(kind).unavailable(place).filter(|why| why.is_forbidden());
        let shows_nothing =
            refusal(Kind::CatalogSource).is_some() && objects.extensions.seen().next().is_none();
        refusal(Kind::Subscription).filter(|_| shows_nothing).map_or(Ok(()), |why| Err(why.into()))
    }

    /// Runs a pure view, fetching what it needs.
    pub fn view<T>(&mut self, view: impl Fn(&Reader) -> T) -> T {
        source::study(self.source.as_mut(), &mut self.snapshot, view)
    }
}

impl Drop for LoadedSource {
    /// The end of the process frees a large snapshot much faster. Other threads go on to read
    /// further clusters.
    fn drop(&mut self) {
        if std::thread::current().name() == Some("main") {
            std::mem::forget(std::mem::take(&mut self.snapshot));
        }
    }
}

fn is_on_path(program: &str) -> bool {
    let file = format!("{program}{}", std::env::consts::EXE_SUFFIX);
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
        .any(|folder| folder.join(&file).is_file())
}
