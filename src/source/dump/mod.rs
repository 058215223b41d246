//! A dump in place of a cluster: folders, archives and files, in the layouts that collectors write.

mod clock;
mod harvest;
mod held;
mod loader;
mod place;
mod walk;
mod yaml_list;

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use serde_json::Value;

use super::{Progress, Scope, Source, log};
use crate::model::text::mask;
use crate::model::{
    Coverage, Fetched, Key, Kind, Layout, Need, Needs, Origin, Registry, Skipped, Snapshot,
};
use harvest::Harvest;
use loader::{Backlog, Facts, Loader};

const NOT_THERE: &str = "not in the dump";

struct Dump {
    snapshot: Snapshot,
    backlog: Backlog,
}

/// Reads folders, archives and files as one dump. `-` is standard input.
pub fn open(paths: &[impl AsRef<Path>]) -> Result<Box<dyn Source>> {
    open_with(paths, &silent())
}

pub fn open_with(paths: &[impl AsRef<Path>], progress: &Progress) -> Result<Box<dyn Source>> {
    let mut dump = Dump { snapshot: Snapshot::default(), backlog: Backlog::default() };
    let (mut names, mut inputs) = (Vec::new(), Vec::new());
    for path in paths.iter().map(AsRef::as_ref) {
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { "standard input".into() } else { path.display().to_string() };
        inputs.push(dump.read_input(path, &name, progress).context(format!("cannot read {name}"))?);
        names.push(name);
    }
    dump.finish(names.join(", "), inputs)
}

/// A dump of objects and lists, as `kubectl get -o json` prints them.
pub fn from_documents(documents: impl IntoIterator<Item = Value>) -> Result<Box<dyn Source>> {
    let mut dump = Dump { snapshot: Snapshot::default(), backlog: Backlog::default() };
    let mut harvest = Harvest::default();
    for document in documents {
        harvest.add(document, None).map_err(|why| anyhow!(why))?;
    }
    let mut loader = Loader::new(&mut dump.snapshot, &mut dump.backlog, "", silent());
    loader.store(harvest);
    let facts = loader.facts;
    dump.finish("documents".into(), vec![facts])
}

fn silent() -> Progress {
    Arc::new(|_| {})
}

fn is_platform(namespace: &str) -> bool {
    Layout::USUAL_HOMES.contains(&namespace) || namespace == Layout::MARKETPLACE
}

impl Dump {
    fn read_input(&mut self, path: &Path, name: &str, progress: &Progress) -> Result<Facts> {
        let mut loader = Loader::new(&mut self.snapshot, &mut self.backlog, name, progress.clone());
        let walked = walk::input(path, &mut loader);
        loader.flush();
        let mut facts = loader.facts;
        let has_objects = facts.newest_event.is_some();
        match walked {
            Ok(()) => {}
            Err(error) if !has_objects || error.kind() == ErrorKind::FileTooLarge => bail!(error),
            // Any object may have been in the part that is lost, and any part of a catalog.
            Err(error) => {
                let why = format!("the archive is cut short or damaged: {error}");
                for kind in Kind::OLM {
                    let coverage = self.snapshot.objects.coverage_mut(kind);
                    coverage.mark_damaged(Coverage::EVERYWHERE, why.clone());
                }
                facts.catalog_files.clear();
                self.snapshot.skipped.push(Skipped::new(format!("the rest of {name}"), why));
            }
        }
        for (catalog, files) in std::mem::take(&mut facts.catalog_files) {
            let content = files.finish().map(Arc::new).map_err(|e| mask(format!("{e:#}")));
            self.snapshot.registries.entry(catalog).or_default().content = Some(content);
        }
        Ok(facts)
    }

    fn finish(mut self, path: String, inputs: Vec<Facts>) -> Result<Box<dyn Source>> {
        refuse_several_clusters(&path, &inputs)?;
        let objects = &self.snapshot.objects;
        let in_use: BTreeSet<String> = (objects.catalogs.namespaces())
            .chain(objects.subscriptions.namespaces())
            .chain(objects.csvs.namespaces())
            .chain(objects.plans.namespaces())
            .map(Into::into)
            .collect();
        if in_use.is_empty() && objects.groups.seen().next().is_none() {
            return Err(self.without_olm(&path));
        }
        let mut loader = Loader::new(&mut self.snapshot, &mut self.backlog, &path, silent());
        loader.catch_up(|namespace| in_use.contains(namespace) || is_platform(namespace));
        let in_workloads = loader.facts.newest_event;
        let times =
            inputs.iter().map(|facts| facts.captured.or(facts.newest_event.max(in_workloads)));
        self.snapshot.now = times.max().flatten().unwrap_or_default();
        inputs.iter().for_each(|facts| self.complete_olm_kinds(facts));
        self.snapshot.origin = Origin::Dump { path };
        Ok(Box::new(self))
    }

    fn without_olm(&self, path: &str) -> anyhow::Error {
        match self.snapshot.skipped.first() {
            Some(Skipped { what, why }) => {
                anyhow!("no OLM object could be read from {what}: {why}")
            }
            None => anyhow!(
                "{path} holds no OLM objects. Collect them with `oc adm inspect olm -A` or \
                 `kubectl get olm -A -o yaml`"
            ),
        }
    }

    /// `oc adm inspect` writes nothing for a kind without objects. Three kinds that every cluster
    /// has show that all of OLM's were asked for.
    fn complete_olm_kinds(&mut self, facts: &Facts) {
        let holds = |kind| facts.collected_together.iter().any(|(held, _)| *held == kind);
        if [Kind::CatalogSource, Kind::Csv, Kind::OperatorGroup].into_iter().all(holds) {
            for (_, namespace) in facts.collected_together.iter().filter(|(_, n)| !n.is_empty()) {
                for kind in Kind::OLM {
                    self.snapshot.objects.coverage_mut(kind).mark_listed(namespace);
                }
            }
        }
    }

    fn answer(&self, snapshot: &mut Snapshot, need: &Need) {
        fn missing<T>() -> Fetched<T> {
            Err(NOT_THERE.into())
        }
        fn registry<'a>(snapshot: &'a mut Snapshot, key: &Key) -> &'a mut Registry {
            snapshot.registries.entry(key.clone()).or_default()
        }
        match need {
            Need::List(kind, namespace) => lacks(snapshot, *kind, namespace),
            Need::Object(object) if snapshot.objects.meta(object).is_none() => {
                lacks(snapshot, object.kind, &object.namespace);
            }
            Need::Log(key) => {
                let tail =
                    self.backlog.logs.get(key).map(|log| log.log_tail().map_err(|e| e.to_string()));
                let log = tail.unwrap_or_else(missing).map(|tail| log::clean(&tail));
                snapshot.logs.entry(key.clone()).or_insert(log);
            }
            Need::PackageNames(key) => {
                let registry = registry(snapshot, key);
                registry.names = Some(Err(why_no_content(registry)));
            }
            Need::Outline(key, package) => {
                let registry = registry(snapshot, key);
                registry.outlines.insert(package.clone(), Err(why_no_content(registry)));
            }
            Need::Bundle(key, bundle) => {
                let registry = registry(snapshot, key);
                registry.bundles.insert(bundle.clone(), Err(why_no_content(registry)));
            }
            Need::Content(key) => drop(registry(snapshot, key).content.get_or_insert_with(missing)),
            Need::Object(_) | Need::Probe(..) => {}
        }
    }
}

impl Source for Dump {
    fn read(&mut self, scope: &Scope) -> Result<(Snapshot, Option<String>)> {
        let namespace = match scope {
            Scope::Namespace(namespace) => Some(namespace.clone()),
            Scope::All | Scope::Unspecified => None,
        };
        Ok((self.snapshot.clone(), namespace))
    }

    fn fetch(&mut self, snapshot: &mut Snapshot, needs: &Needs) {
        let mut places = BTreeSet::new();
        let mut everywhere = false;
        for need in needs {
            let (kind, namespace) = match need {
                Need::List(kind, namespace) => (*kind, namespace),
                Need::Object(object) => (object.kind, &object.namespace),
                Need::Log(log) => (Kind::Pod, &log.pod.namespace),
                _ => continue,
            };
            if kind == Kind::Crd || (kind.endpoint().namespaced && !Kind::OLM.contains(&kind)) {
                everywhere |= kind != Kind::Crd && namespace.is_empty();
                places.insert(namespace.as_str());
            }
        }
        Loader::new(snapshot, &mut self.backlog, "", silent())
            .catch_up(|namespace| everywhere || places.contains(namespace));
        needs.iter().for_each(|need| self.answer(snapshot, need));
    }

    fn await_change(&mut self, _: &Snapshot, _: Duration) -> bool {
        false
    }
}

fn why_no_content(registry: &Registry) -> String {
    match &registry.content {
        Some(Err(why)) => why.clone(),
        _ => NOT_THERE.into(),
    }
}

/// Records that the dump lacks a list, with the command that collects it.
fn lacks(snapshot: &mut Snapshot, kind: Kind, namespace: &str) {
    let coverage = snapshot.objects.coverage_mut(kind);
    if coverage.was_asked(namespace) {
        return;
    }
    let place = match shlex::try_quote(namespace) {
        _ if !kind.endpoint().namespaced => String::new(),
        Ok(quoted) if !namespace.is_empty() => format!(" -n {quoted}"),
        _ => " -A".into(),
    };
    let command = format!("kubectl get {}{place} -o yaml", kind.resource());
    coverage.mark_refused(namespace, format!("{NOT_THERE}; `{command}` collects it"));
}

fn refuse_several_clusters(path: &str, inputs: &[Facts]) -> Result<()> {
    let all: BTreeSet<_> = inputs.iter().flat_map(|facts| &facts.identity).collect();
    let mut pairs = all.iter().zip(all.iter().skip(1));
    if let Some(((kind, name, _), _)) = pairs.find(|(a, b)| (a.0, &a.1) == (b.0, &b.1)) {
        bail!(
            "{path}: these are dumps of different clusters ({kind} {name} has two uids). \
             Give --from one cluster's at a time"
        );
    }
    Ok(())
}
