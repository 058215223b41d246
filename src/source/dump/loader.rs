//! Sorts the files of a dump: OLM's objects are parsed at once, the rest when it turns out to matter.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use rayon::prelude::*;

use super::facts::Facts;
use super::harvest::{Harvest, ListId};
use super::held::Held;
use super::place::{self, Collector, Place, Shelf};
use super::walk::{self, Body, Visitor};
use super::{capture, clock, insights, yaml_list};
use crate::model::text::mask;
use crate::model::{Key, Kind, LogKey, Snapshot};
use crate::source::{Progress, fbc, limits, log, text};

/// How much waits in memory to be parsed in parallel.
const BATCH_BYTES: usize = 8 << 20;
const SNIFF_BYTES: u64 = 8 << 10;
/// Kubernetes allows 256 KiB of annotations, and YAML indents them.
const CSV_HEAD_BYTES: u64 = 512 << 10;

pub struct File {
    path: String,
    shelf: Option<Shelf>,
    content: Held,
}

enum Deferred {
    File(File),
    Folder(PathBuf, String),
}

/// What was passed over. The key is a namespace, or empty for CRDs.
#[derive(Default)]
pub struct Backlog {
    objects: BTreeMap<String, Vec<Deferred>>,
    pub logs: BTreeMap<LogKey, Held>,
    /// A snapshot's extra lists. An empty one has no file.
    pub on_request: BTreeMap<ListId, Option<File>>,
}

pub struct Loader<'a> {
    pub snapshot: &'a mut Snapshot,
    pub backlog: &'a mut Backlog,
    pub facts: Facts,
    progress: Progress,
    name: String,
    batch: Vec<File>,
    batch_bytes: usize,
    held_bytes: u64,
    files: usize,
}

impl<'a> Loader<'a> {
    pub fn new(
        snapshot: &'a mut Snapshot,
        backlog: &'a mut Backlog,
        name: &str,
        progress: Progress,
    ) -> Self {
        let (facts, name, batch) = (Facts::default(), name.into(), Vec::new());
        Self {
            snapshot,
            backlog,
            facts,
            progress,
            name,
            batch,
            batch_bytes: 0,
            held_bytes: 0,
            files: 0,
        }
    }

    /// Reads what was passed over in the namespaces that `matters` picks.
    pub fn catch_up(&mut self, matters: impl Fn(&str) -> bool) {
        // A folder yields files, which go through the backlog once more.
        loop {
            let due = self.backlog.objects.extract_if(.., |namespace, _| matters(namespace));
            let due: Vec<Deferred> = due.flat_map(|(_, deferred)| deferred).collect();
            if due.is_empty() {
                return self.flush();
            }
            for deferred in due {
                match deferred {
                    Deferred::File(file) => {
                        match file.list().and_then(|list| self.backlog.on_request.get_mut(&list)) {
                            Some(withheld) => *withheld = Some(file),
                            None => self.queue(file),
                        }
                    }
                    Deferred::Folder(folder, path) => {
                        if let Err(error) = walk::folder(&folder, &path, self) {
                            self.unreadable(&path, &error);
                        }
                    }
                }
            }
        }
    }

    pub fn release(&mut self, list: &ListId) {
        if let Some(file) = self.backlog.on_request.remove(list) {
            self.snapshot.objects.coverage_mut(list.0).mark_listed(&list.1);
            file.into_iter().for_each(|file| self.queue(file));
        }
    }

    pub fn flush(&mut self) {
        self.batch_bytes = 0;
        let harvests: Vec<Harvest> = self.batch.par_drain(..).map(File::harvest).collect();
        harvests.into_iter().for_each(|harvest| self.store(harvest));
    }

    pub fn store(&mut self, mut harvest: Harvest) {
        self.facts.newest_event = self.facts.newest_event.max(harvest.newest_event);
        self.facts.collected_together.append(&mut harvest.collected_together);
        harvest.objects.iter().flatten().for_each(|object| self.facts.note_identity(object));
        self.backlog
            .logs
            .extend(harvest.logs.drain(..).map(|(key, tail)| (key, Held::Plain(tail))));
        harvest.store(self.snapshot);
    }

    fn queue(&mut self, file: File) {
        self.batch_bytes += file.content.size();
        self.batch.push(file);
        if self.batch_bytes > BATCH_BYTES {
            self.flush();
        }
    }

    fn objects(&mut self, path: &str, shelf: Shelf, body: Body) -> io::Result<()> {
        let can_wait = shelf.kind == Kind::Crd || place::is_workload(shelf.kind);
        let content = match body {
            Body::Disk(path) => Held::Disk(path),
            Body::Stream(input, _) if can_wait => self.hold(Held::pack(input)?)?,
            // Half an object may still parse, and would seem to have no status.
            Body::Stream(input, size) => match text::read_bounded(input)? {
                bytes if bytes.len() as u64 == size => Held::Plain(bytes),
                _ => return Err(io::ErrorKind::UnexpectedEof.into()),
            },
        };
        let namespace = shelf.namespace.clone();
        let file = File { path: path.into(), shelf: Some(shelf), content };
        if can_wait {
            self.backlog.objects.entry(namespace).or_default().push(Deferred::File(file));
        } else {
            self.queue(file);
        }
        Ok(())
    }

    fn loose(&mut self, path: &str, body: Body) -> io::Result<()> {
        let content = match body {
            Body::Disk(path) => Held::Disk(path),
            Body::Stream(input, _) => {
                let mut bytes = Vec::new();
                input.take(SNIFF_BYTES).read_to_end(&mut bytes)?;
                if !capture::is_promising(&bytes) {
                    return Ok(());
                }
                Held::Plain(text::read_bounded(bytes.chain(input))?)
            }
        };
        self.queue(File { path: path.into(), shelf: None, content });
        Ok(())
    }

    fn hold(&mut self, content: Held) -> io::Result<Held> {
        self.held_bytes += content.size() as u64;
        if self.held_bytes <= limits::HELD_BYTES {
            return Ok(content);
        }
        let limit = limits::size(limits::HELD_BYTES);
        let message =
            format!("it needs more than {limit} of memory as an archive; unpack it first");
        Err(io::Error::new(io::ErrorKind::FileTooLarge, message))
    }

    fn take(&mut self, path: &str, place: Place, body: Body) -> io::Result<()> {
        let whole = |body| match body {
            Body::Disk(path) => Held::Disk(path).read(),
            Body::Stream(input, _) => text::read_bounded(input),
        };
        match place {
            Place::Objects(shelf) => self.objects(path, shelf, body)?,
            Place::Loose => self.loose(path, body)?,
            Place::Log(key) => {
                let tail = match body {
                    Body::Disk(path) if path.metadata()?.len() > 0 => Some(Held::Disk(path)),
                    Body::Stream(input, 1..) => {
                        Some(self.hold(Held::pack(&log::tail(input)?[..])?)?)
                    }
                    _ => None,
                };
                // An empty log must not hide its `.insecure` twin.
                match tail {
                    Some(tail) => drop(self.backlog.logs.insert(key, tail)),
                    None => drop(self.backlog.logs.entry(key).or_insert(Held::Plain(Vec::new()))),
                }
            }
            Place::Catalog(catalog, inner) => {
                let builder = self.facts.catalog_files.entry(catalog).or_default();
                match body {
                    Body::Disk(path) => builder.add(inner, std::fs::File::open(path)?),
                    Body::Stream(input, _) => builder.add(inner, input),
                }
            }
            Place::Timestamp => {
                let time = clock::from_timestamp_file(&text::decode(&whole(body)?));
                self.facts.captured = self.facts.captured.max(time);
            }
            Place::Manifest => self.facts.manifests.push(whole(body)?),
            Place::InsightsIndex => self.facts.is_insights = true,
            Place::InsightsOperators => {
                self.snapshot.skipped.extend(insights::unhealthy_operators(&whole(body)?));
            }
            Place::Archive => drop(self.facts.inner_archive.get_or_insert_with(|| path.into())),
            Place::Ignored => {}
        }
        Ok(())
    }
}

impl Visitor for Loader<'_> {
    fn file(&mut self, path: &str, body: Body) -> io::Result<()> {
        self.files += 1;
        if self.files.is_multiple_of(1000) {
            (self.progress)(&format!("reading {}: {} files", self.name, self.files));
        }
        if self.files == 1 {
            self.facts.named_time = clock::from_name(path).or(clock::from_name(&self.name));
        }
        let place = place::of_file(path);
        let is_parsed = matches!(place, Place::Objects(_));
        let taken = match body {
            Body::Disk(_) => self.take(path, place, body),
            Body::Stream(_, size) => match text::check_size(size) {
                Err(error) if is_parsed => Err(error),
                // After an error in a stream, nothing more comes from it.
                _ => return self.take(path, place, body),
            },
        };
        taken.unwrap_or_else(|error| self.unreadable(path, &error));
        Ok(())
    }

    fn only_file(&mut self, bytes: Vec<u8>) {
        self.queue(File { path: self.name.clone(), shelf: None, content: Held::Plain(bytes) });
    }

    fn workloads(&mut self, namespace: String, folder: PathBuf, path: String) {
        self.backlog.objects.entry(namespace).or_default().push(Deferred::Folder(folder, path));
    }

    fn catalog(&mut self, catalog: Key, folder: &Path) {
        let content =
            fbc::load_folder(folder).map(Arc::new).map_err(|e| mask(format!("{e:#}")).into());
        self.snapshot.registries.entry(catalog).or_default().content = Some(content);
    }

    fn unreadable(&mut self, path: &str, error: &io::Error) {
        // A folder that cannot be read hides the files that would be in it.
        let places = [place::of_file(path), place::of_file(&format!("{path}/any.yaml"))];
        let shelf = places.iter().find_map(|place| match place {
            Place::Objects(shelf) => Some(shelf),
            _ => None,
        });
        if places[0] != Place::Ignored || shelf.is_some() {
            self.store(Harvest::of_unreadable(path, shelf, error.to_string()));
        }
    }

    fn modified(&mut self, time: Timestamp) {
        self.facts.newest_member = self.facts.newest_member.max(Some(time));
    }
}

impl File {
    /// The list that the file is, going by its name.
    fn list(&self) -> Option<ListId> {
        let Shelf { kind, namespace, .. } = self.shelf.as_ref()?;
        let name = format!("{}/{}.yaml", place::folder_of(*kind), kind.endpoint().plural);
        self.path.replace('\\', "/").ends_with(&name).then(|| (*kind, namespace.clone()))
    }

    fn harvest(self) -> Harvest {
        let Self { path, shelf, content } = self;
        let read = || match &shelf {
            None if matches!(content, Held::Disk(_))
                && !capture::is_promising(&content.head(SNIFF_BYTES)?) =>
            {
                Ok(Harvest::default())
            }
            // The label that marks a copy comes after the annotations, which can be long.
            Some(shelf @ Shelf { kind: Kind::Csv, collector: Collector::Inspect, .. })
                if yaml_list::is_copy(&content.head(SNIFF_BYTES)?)
                    || yaml_list::is_copy(&content.head(CSV_HEAD_BYTES)?) =>
            {
                Ok(Harvest::of_copy(shelf))
            }
            shelf => Ok(Harvest::of_file(&path, shelf.as_ref(), &content.read()?)),
        };
        read().unwrap_or_else(|error: io::Error| {
            Harvest::of_unreadable(&path, shelf.as_ref(), error.to_string())
        })
    }
}
