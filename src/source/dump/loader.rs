//! Sorts the files of a dump: OLM's objects are parsed at once, the rest when it turns out to matter.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use rayon::prelude::*;

use super::content::FileContent;
use super::content::head_of;
use super::file::{DumpFile, FileSource};
use super::layout::{self, ExpectedList, FileRole};
use super::loose::{self, Relevance};
use super::parse::{ListId, ParsedFile};
use super::summary::InputSummary;
use super::walk::{self, FileBody, FileVisitor};
use super::{clock, insights};
use crate::model::text::mask;
use crate::model::{Key, Kind, LogKey, Snapshot};
use crate::source::{Progress, fbc, limits, log, text};

/// How much waits in memory to be parsed in parallel.
const BATCH_BYTES: usize = 8 << 20;

enum DeferredEntry {
    File(DumpFile),
    Folder(PathBuf, String),
}

/// What is read only on demand. The key is a namespace, or empty for CRDs.
#[derive(Default)]
pub struct DeferredFiles {
    objects: BTreeMap<String, Vec<DeferredEntry>>,
    pub logs: BTreeMap<LogKey, FileContent>,
    /// A snapshot's extra lists. An empty one has no file.
    pub on_request: BTreeMap<ListId, Option<DumpFile>>,
}

pub struct DumpLoader<'a> {
    pub snapshot: &'a mut Snapshot,
    pub deferred: &'a mut DeferredFiles,
    pub summary: InputSummary,
    progress: Progress,
    name: String,
    batch: Vec<DumpFile>,
    batch_bytes: usize,
    deferred_bytes: u64,
    files: usize,
}

impl<'a> DumpLoader<'a> {
    pub fn new(
        snapshot: &'a mut Snapshot,
        deferred: &'a mut DeferredFiles,
        name: &str,
        progress: Progress,
    ) -> Self {
        let (summary, name, batch) = (InputSummary::default(), name.into(), Vec::new());
        Self {
            snapshot,
            deferred,
            summary,
            progress,
            name,
            batch,
            batch_bytes: 0,
            deferred_bytes: 0,
            files: 0,
        }
    }

    /// Reads what was deferred in the namespaces that `matters` picks.
    pub fn read_deferred(&mut self, matters: impl Fn(&str) -> bool) {
        // A folder yields files, which are deferred once more.
        loop {
            let due = self.deferred.objects.extract_if(.., |namespace, _| matters(namespace));
            let due: Vec<DeferredEntry> = due.flat_map(|(_, deferred)| deferred).collect();
            if due.is_empty() {
                return self.flush();
            }
            for deferred in due {
                match deferred {
                    DeferredEntry::File(file) => {
                        match file
                            .whole_list()
                            .and_then(|list| self.deferred.on_request.get_mut(&list))
                        {
                            Some(withheld) => *withheld = Some(file),
                            None => self.queue(file),
                        }
                    }
                    DeferredEntry::Folder(folder, path) => {
                        if let Err(error) = walk::folder(&folder, &path, self) {
                            self.unreadable_folder(&path, &error);
                        }
                    }
                }
            }
        }
    }

    pub fn release(&mut self, list: &ListId) {
        if let Some(file) = self.deferred.on_request.remove(list) {
            self.snapshot.objects.coverage_mut(list.0).mark_listed(&list.1);
            file.into_iter().for_each(|file| self.queue(file));
        }
    }

    pub fn flush(&mut self) {
        self.batch_bytes = 0;
        let parsed: Vec<ParsedFile> = self.batch.par_drain(..).map(DumpFile::parse).collect();
        parsed.into_iter().for_each(|parsed| self.store(parsed));
    }

    pub fn store(&mut self, mut parsed: ParsedFile) {
        self.summary.add(&mut parsed);
        let tails = parsed.logs.drain(..).map(|(key, tail)| (key, FileContent::Plain(tail)));
        self.deferred.logs.extend(tails);
        parsed.store(self.snapshot);
    }

    fn queue(&mut self, file: DumpFile) {
        self.batch_bytes += file.content.size();
        self.batch.push(file);
        if self.batch_bytes > BATCH_BYTES {
            self.flush();
        }
    }

    fn objects(&mut self, path: &str, list: ExpectedList, body: FileBody) -> io::Result<()> {
        let can_wait = Kind::ON_DEMAND.contains(&list.kind) || layout::is_workload(list.kind);
        let content = match body {
            FileBody::Disk(path) => FileContent::Disk(path),
            FileBody::Stream(input, _) if can_wait => self.hold(FileContent::pack(input)?)?,
            // Half an object may still parse, and would seem to have no status.
            FileBody::Stream(input, size) => match text::read_bounded(input)? {
                bytes if bytes.len() as u64 == size => FileContent::Plain(bytes),
                _ => return Err(io::ErrorKind::UnexpectedEof.into()),
            },
        };
        let namespace = list.namespace.clone();
        let file = DumpFile { path: path.into(), source: FileSource::Layout(list), content };
        if can_wait {
            self.deferred.objects.entry(namespace).or_default().push(DeferredEntry::File(file));
        } else {
            self.queue(file);
        }
        Ok(())
    }

    fn loose(&mut self, path: &str, body: FileBody) -> io::Result<()> {
        let content = match body {
            FileBody::Disk(path) => FileContent::Disk(path),
            FileBody::Stream(input, size) => {
                let mut start = Vec::new();
                input.take(loose::HEAD_BYTES).read_to_end(&mut start)?;
                let head = head_of(&start[..], loose::HEAD_BYTES);
                match head.map(|head| loose::relevance(path, &head)) {
                    Ok(Relevance::Irrelevant) => return Ok(()),
                    Ok(Relevance::Parse) => match text::check_size(size) {
                        Ok(()) => FileContent::Plain(text::read_bounded(start.chain(input))?),
                        Err(error) => {
                            self.store(ParsedFile::of_unreadable(path, None, error.to_string()));
                            return Ok(());
                        }
                    },
                    // Its start is enough to report it.
                    _ => FileContent::Plain(start),
                }
            }
        };
        self.queue(DumpFile { path: path.into(), source: FileSource::Loose, content });
        Ok(())
    }

    fn hold(&mut self, content: FileContent) -> io::Result<FileContent> {
        self.deferred_bytes += content.size() as u64;
        if self.deferred_bytes <= limits::DEFERRED_BYTES {
            return Ok(content);
        }
        let limit = limits::size(limits::DEFERRED_BYTES);
        let message =
            format!("it needs more than {limit} of memory as an archive; unpack it first");
        Err(io::Error::new(io::ErrorKind::FileTooLarge, message))
    }

    fn take(&mut self, path: &str, role: FileRole, body: FileBody) -> io::Result<()> {
        let whole = |body| match body {
            FileBody::Disk(path) => FileContent::Disk(path).read(),
            FileBody::Stream(input, _) => text::read_bounded(input),
        };
        match role {
            FileRole::Objects(list) => self.objects(path, list, body)?,
            FileRole::Loose => self.loose(path, body)?,
            FileRole::Log(key) => {
                let tail = match body {
                    FileBody::Disk(path) if path.metadata()?.len() > 0 => {
                        Some(FileContent::Disk(path))
                    }
                    FileBody::Stream(input, 1..) => {
                        Some(self.hold(FileContent::pack(&log::tail(input)?[..])?)?)
                    }
                    _ => None,
                };
                // An empty log must not hide the `.insecure` log beside it.
                match tail {
                    Some(tail) => drop(self.deferred.logs.insert(key, tail)),
                    None => drop(
                        self.deferred.logs.entry(key).or_insert(FileContent::Plain(Vec::new())),
                    ),
                }
            }
            FileRole::Catalog(catalog, inner) => {
                let builder = self.summary.catalog_files.entry(catalog).or_default();
                match body {
                    FileBody::Disk(path) => builder.add(inner, std::fs::File::open(path)?),
                    FileBody::Stream(input, _) => builder.add(inner, input),
                }
            }
            FileRole::Timestamp => {
                let time = clock::from_timestamp_file(&text::decode(&whole(body)?));
                self.summary.captured = self.summary.captured.max(time);
            }
            FileRole::Manifest => self.summary.snapshot_manifests.push(whole(body)?),
            FileRole::InsightsIndex => self.summary.is_insights = true,
            FileRole::InsightsOperators => {
                self.snapshot.skipped.extend(insights::unhealthy_operators(&whole(body)?));
            }
            FileRole::CollectorErrors => {
                self.store(ParsedFile::of_collector_errors(path, &whole(body)?))
            }
            FileRole::Ignored => {}
        }
        Ok(())
    }
}

impl FileVisitor for DumpLoader<'_> {
    fn file(&mut self, path: &str, body: FileBody) -> io::Result<()> {
        self.files += 1;
        if self.files.is_multiple_of(1000) {
            (self.progress)(&format!("reading {}: {} files", self.name, self.files));
        }
        if self.files == 1 {
            self.summary.named_time = clock::from_name(path).or(clock::from_name(&self.name));
        }
        let role = layout::of_file(path);
        let is_parsed = matches!(role, FileRole::Objects(_));
        self.summary.is_collected |= is_parsed;
        let taken = match body {
            FileBody::Disk(_) => self.take(path, role, body),
            FileBody::Stream(_, size) => match text::check_size(size) {
                Err(error) if is_parsed => Err(error),
                // After an error in a stream, nothing more comes from it.
                _ => return self.take(path, role, body),
            },
        };
        taken.unwrap_or_else(|error| self.unreadable(path, &error));
        Ok(())
    }

    fn only_file(&mut self, bytes: Vec<u8>) {
        self.queue(DumpFile {
            path: self.name.clone(),
            source: FileSource::Given,
            content: FileContent::Plain(bytes),
        });
    }

    fn workloads(&mut self, namespace: String, folder: PathBuf, path: String) {
        self.deferred
            .objects
            .entry(namespace)
            .or_default()
            .push(DeferredEntry::Folder(folder, path));
    }

    fn catalog(&mut self, catalog: Key, folder: &Path) {
        let content =
            fbc::load_folder(folder).map(Arc::new).map_err(|e| mask(format!("{e:#}")).into());
        self.snapshot.registries.entry(catalog).or_default().content = Some(content);
    }

    fn unreadable(&mut self, path: &str, error: &io::Error) {
        let why = error.to_string();
        let parsed = match layout::of_file(path) {
            FileRole::Ignored => return,
            FileRole::Objects(list) => ParsedFile::of_unreadable(path, Some(&list), why),
            FileRole::Loose if loose::is_other_format(path) => return,
            FileRole::Loose | FileRole::CollectorErrors => {
                ParsedFile::of_unreadable(path, None, why)
            }
            _ => ParsedFile::of_unreadable_folder(path, Some(Vec::new()), why),
        };
        self.store(parsed);
    }

    fn unreadable_folder(&mut self, path: &str, error: &io::Error) {
        if layout::of_folder(path) != layout::FolderRole::Skip {
            let lists = layout::lists_under(path);
            self.store(ParsedFile::of_unreadable_folder(path, lists, error.to_string()));
        }
    }

    fn modified(&mut self, time: Timestamp) {
        self.summary.newest_member = self.summary.newest_member.max(Some(time));
    }
}
