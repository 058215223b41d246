//! A dump in place of a cluster: folders, archives and files, in the layouts that collectors write.

mod answer;
mod bulk;
pub(super) mod clock;
mod content;
mod file;
mod info_dump;
mod insights;
mod item;
mod layout;
mod loader;
mod loose;
mod objects;
mod parse;
mod summary;
mod walk;
mod yaml_list;

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use serde_json::Value;

use super::snapshot::{Manifest, TakenFrom};
use super::{Progress, Scope, Source};
use crate::model::text::mask;
use crate::model::{
    Controller, Coverage, Key, Kind, Layout, Need, Needs, Origin, Registry, Skipped, Snapshot,
    Unavailable,
};
use loader::{DeferredFiles, DumpLoader};
use parse::ParsedFile;
use summary::InputSummary;

pub(super) use layout::{MANIFEST, catalog_folder, folder_of, is_workload};

#[derive(Default)]
struct Dump {
    snapshot: Snapshot,
    deferred: DeferredFiles,
    /// What registries said when a snapshot was taken.
    saved_answers: BTreeMap<Key, Registry>,
    /// The namespace that a snapshot was confined to.
    namespace: Option<String>,
    taken_from: TakenFrom,
}

/// Reads folders, archives and files as one dump. `-` is standard input.
pub fn open(paths: &[impl AsRef<Path>]) -> Result<Box<dyn Source>> {
    open_with(paths, &silent())
}

pub fn open_with(paths: &[impl AsRef<Path>], progress: &Progress) -> Result<Box<dyn Source>> {
    let mut dump = Dump::default();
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
    let mut dump = Dump::default();
    let mut parsed = ParsedFile { keeps_manifests: true, ..ParsedFile::default() };
    for document in documents {
        parsed.add(document, None).map_err(|why| anyhow!(why))?;
    }
    let mut loader = DumpLoader::new(&mut dump.snapshot, &mut dump.deferred, "", silent());
    loader.store(parsed);
    let mut summary = loader.summary;
    summary.is_collected = true;
    dump.finish("documents".into(), vec![summary])
}

fn silent() -> Progress {
    Arc::new(|_| {})
}

fn is_platform(namespace: &str) -> bool {
    Layout::USUAL_HOMES.contains(&namespace)
        || Controller::USUAL_HOMES.contains(&namespace)
        || namespace == Layout::MARKETPLACE
}

fn is_olm_kind(kind: Kind) -> bool {
    Kind::OLM.contains(&kind) || Kind::OLM_V1.contains(&kind)
}

/// Whether an unread object of this kind rules out the verdict `healthy`.
fn decides_verdict(kind: Kind) -> bool {
    matches!(kind, Kind::Subscription | Kind::InstallPlan | Kind::Csv | Kind::ClusterExtension)
}

impl Dump {
    fn read_input(&mut self, path: &Path, name: &str, progress: &Progress) -> Result<InputSummary> {
        let mut loader =
            DumpLoader::new(&mut self.snapshot, &mut self.deferred, name, progress.clone());
        let walked = walk::input(path, &mut loader);
        loader.flush();
        let mut summary = loader.summary;
        let is_whole = walked.is_ok();
        match walked {
            Ok(()) => {}
            Err(error) if !summary.has_objects || error.kind() == ErrorKind::FileTooLarge => {
                bail!(error)
            }
            // Any object may have been in the part that is lost, and any part of a catalog.
            Err(error) => {
                let why = format!("the archive is cut short or damaged: {error}");
                for kind in Kind::OLM {
                    let coverage = self.snapshot.objects.coverage_mut(kind);
                    coverage.mark_damaged(Coverage::EVERYWHERE, why.clone());
                }
                self.snapshot.unread_in.insert(Coverage::EVERYWHERE.into());
                summary.catalog_files.clear();
                self.snapshot
                    .skipped
                    .push(Skipped::new(format!("the rest of {name}"), Unavailable::Damaged(why)));
            }
        }
        for (catalog, files) in std::mem::take(&mut summary.catalog_files) {
            let content = files
                .finish()
                .map(Arc::new)
                .map_err(|e| Unavailable::Damaged(mask(format!("{e:#}"))));
            self.snapshot.registries.entry(catalog).or_default().content = Some(content);
        }
        for manifest in &summary.snapshot_manifests {
            let manifest = Manifest::parse(manifest)?;
            summary.captured = summary.captured.max(Some(manifest.captured_at));
            self.taken_from = manifest.taken_from;
            self.restore(manifest, is_whole);
        }
        Ok(summary)
    }

    fn restore(&mut self, manifest: Manifest, is_whole: bool) {
        self.namespace.clone_from(&manifest.namespace);
        self.snapshot.origin = manifest.origin();
        // The manifest calls lists complete whose files may be among those lost.
        if is_whole {
            self.deferred.on_request.extend(manifest.extra_lists().map(|list| (list, None)));
            self.saved_answers.extend(manifest.restore(&mut self.snapshot));
        }
        // A dump's content is at hand from the start, and so it is in a snapshot of that dump.
        if self.taken_from != TakenFrom::Cluster {
            return;
        }
        for (key, saved) in &mut self.saved_answers {
            let content = self.snapshot.registries.remove(key).and_then(|found| found.content);
            saved.content = content.or(saved.content.take());
        }
    }

    fn finish(mut self, path: String, inputs: Vec<InputSummary>) -> Result<Box<dyn Source>> {
        summary::refuse_several_clusters(&path, &inputs)?;
        let objects = &self.snapshot.objects;
        let in_use: BTreeSet<String> = (objects.catalogs.namespaces())
            .chain(objects.subscriptions.namespaces())
            .chain(objects.csvs.namespaces())
            .chain(objects.plans.namespaces())
            .chain(objects.extensions.seen().map(|extension| extension.spec.namespace.as_str()))
            .map(Into::into)
            .collect();
        let is_snapshot = inputs.iter().any(|summary| !summary.snapshot_manifests.is_empty());
        let is_about_olm = objects.has_olm_v0()
            || objects.has_olm_v1()
            || is_snapshot
            || inputs.iter().any(|summary| summary.is_insights || summary.has_manifests);
        if !is_about_olm {
            return Err(self.without_olm(&path, &inputs));
        }
        let mut loader = DumpLoader::new(&mut self.snapshot, &mut self.deferred, &path, silent());
        loader.read_deferred(|name| is_snapshot || in_use.contains(name) || is_platform(name));
        let in_workloads = loader.summary.newest_event;
        let times = inputs.iter().map(|summary| summary.time(in_workloads));
        self.snapshot.now = times.max().flatten().unwrap_or_default();
        for summary in inputs.iter().filter(|summary| summary.snapshot_manifests.is_empty()) {
            self.complete_olm_kinds(summary);
        }
        let taken_from = Some(self.taken_from).filter(|_| is_snapshot && inputs.len() == 1);
        self.snapshot.is_paste =
            taken_from == Some(TakenFrom::Paste) || (!is_snapshot && self.is_paste(&inputs));
        self.snapshot.is_replay = taken_from == Some(TakenFrom::Cluster);
        if let Origin::Dump { path: own, .. } = &mut self.snapshot.origin {
            *own = path;
        }
        Ok(Box::new(self))
    }

    /// Output that someone chose by hand, and that lacks a kind which every diagnosis needs.
    fn is_paste(&self, inputs: &[InputSummary]) -> bool {
        let objects = &self.snapshot.objects;
        let has_v0 = objects.subscriptions.seen().next().is_some()
            && objects.catalogs.seen().next().is_some()
            && objects.csvs.seen().next().is_some();
        let is_listed = |kind: Kind| objects.coverage(kind).is_listed_anywhere();
        let has_lists = [Kind::Subscription, Kind::CatalogSource].into_iter().all(is_listed);
        let has_v1 = objects.extensions.seen().next().is_some()
            && objects.cluster_catalogs.seen().next().is_some();
        !(has_v0 || has_lists || has_v1 || inputs.iter().any(|input| input.is_collected))
    }

    fn without_olm(&self, path: &str, inputs: &[InputSummary]) -> anyhow::Error {
        if let Some(archive) = inputs.iter().find_map(|summary| summary.inner_archive.as_ref()) {
            return anyhow!(
                "{path} holds no OLM objects, but an archive: give --from {archive} itself"
            );
        }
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
    fn complete_olm_kinds(&mut self, summary: &InputSummary) {
        let holds = |kind| summary.collected_together.iter().any(|(found, _)| *found == kind);
        // A cluster-scoped kind is collected whole, a file for each object.
        for kind in Kind::OLM_V1.into_iter().filter(|kind| holds(*kind)) {
            self.snapshot.objects.coverage_mut(kind).mark_listed(Coverage::EVERYWHERE);
        }
        if [Kind::CatalogSource, Kind::Csv, Kind::OperatorGroup].into_iter().all(holds) {
            for (_, namespace) in summary.collected_together.iter().filter(|(_, n)| !n.is_empty()) {
                for kind in Kind::OLM {
                    self.snapshot.objects.coverage_mut(kind).mark_listed(namespace);
                }
            }
        }
    }
}

impl Source for Dump {
    fn read(&mut self, scope: &Scope) -> Result<(Snapshot, Option<String>)> {
        let namespace = match scope {
            Scope::Namespace(namespace) => Some(namespace.clone()),
            Scope::All | Scope::Unspecified => self.namespace.clone(),
        };
        Ok((self.snapshot.clone(), namespace))
    }

    fn fetch(&mut self, snapshot: &mut Snapshot, needs: &Needs) {
        let lists = needs.iter().filter_map(|need| match need {
            Need::List(kind, namespace) => Some((*kind, namespace.clone())),
            Need::Object(object) => Some((object.kind, object.namespace.clone())),
            _ => None,
        });
        let lists: BTreeSet<_> =
            lists.filter(|(k, _)| Kind::ON_DEMAND.contains(k) || is_workload(*k)).collect();
        let everywhere = lists.iter().any(|(kind, place)| is_workload(*kind) && place.is_empty());
        let for_logs = needs.iter().filter_map(|need| match need {
            Need::Log(log) => Some(log.pod.namespace.as_str()),
            _ => None,
        });
        let places: BTreeSet<&str> =
            lists.iter().map(|(_, p)| p.as_str()).chain(for_logs).collect();
        let mut loader = DumpLoader::new(snapshot, &mut self.deferred, "", silent());
        lists.iter().for_each(|list| loader.release(list));
        loader.read_deferred(|namespace| everywhere || places.contains(namespace));
        needs.iter().for_each(|need| self.answer(snapshot, need));
    }

    fn await_change(&mut self, _: &Snapshot, _: Duration) -> bool {
        false
    }
}
