//! Writes the archive: whole or not at all, and over no file unasked.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use flate2::Compression;
use flate2::write::GzEncoder;
use jiff::Timestamp;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};

use super::{Capture, Manifest, catalog_file, redact};
use crate::model::{Key, Kind, ObjectRef};
use crate::source::dump::{MANIFEST, catalog_folder, folder_of, is_workload};

/// A place for a snapshot, checked before the cluster is read.
pub struct Destination {
    path: PathBuf,
    top_folder: String,
    overwrite: bool,
}

/// What a snapshot holds.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Written {
    pub file: String,
    pub bytes: u64,
    pub captured_at: Timestamp,
    pub objects: usize,
    pub logs: usize,
    /// The catalogs whose content it holds.
    pub catalogs: Vec<Key>,
}

impl Destination {
    pub fn new(path: &Path, overwrite: bool) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let Some(stem) = name.strip_suffix(".tar.gz").or(name.strip_suffix(".tgz")) else {
            bail!("a snapshot is a gzipped tar archive, so {} must end in .tar.gz", path.display());
        };
        let top_folder = format!("snapshot.{stem}");
        let destination = Self { path: path.into(), top_folder, overwrite };
        if !overwrite && path.symlink_metadata().is_ok() {
            return Err(destination.exists());
        }
        destination.temporary()?;
        Ok(destination)
    }

    pub fn write(&self, capture: &Capture) -> Result<Written> {
        let snapshot = &capture.snapshot;
        let file = self.temporary()?;
        let packer = GzEncoder::new(BufWriter::new(file.as_file()), Compression::default());
        let mut archive = tar::Builder::new(packer);
        let mut add = |path: &str, content: String| {
            let mut header = tar::Header::new_gnu();
            // Without a type, Python takes a long name that is cut at a slash for a folder's, and stops.
            header.set_entry_type(tar::EntryType::Regular);
            header.set_size(content.len() as u64);
            header.set_mode(0o644);
            header.set_mtime(snapshot.now.as_second().try_into().unwrap_or_default());
            let path = format!("{}/{path}", self.top_folder);
            archive
                .append_data(&mut header, path, content.as_bytes())
                .with_context(|| self.failure())
        };
        let manifest = Manifest::new(capture);
        add(MANIFEST, serde_json::to_string_pretty(&manifest)? + "\n")?;
        add("timestamp", snapshot.now.strftime("%F %T +0000 UTC\n").to_string())?;
        for (path, document) in object_files(capture) {
            add(&path, format!("---\n{}", serde_saphyr::to_string(&document)?))?;
        }
        let logs = snapshot.logs.iter().filter_map(|(key, log)| Some((key, log.as_ref().ok()?)));
        for (key, log) in logs.clone() {
            let (Key { namespace, name }, container) = (&key.pod, &key.container);
            let run = if key.previous { "previous" } else { "current" };
            add(
                &format!(
                    "namespaces/{namespace}/pods/{name}/{container}/{container}/logs/{run}.log"
                ),
                format!("{log}\n"),
            )?;
        }
        let mut catalogs = Vec::new();
        for (key, registry) in &snapshot.registries {
            if let Some(Ok(content)) = &registry.content {
                add(
                    &format!("{}/catalog.json", catalog_folder(key)),
                    catalog_file::write(content),
                )?;
                catalogs.push(key.clone());
            }
        }
        let finish = || {
            archive.into_inner()?.finish()?.flush()?;
            file.as_file().sync_all()?;
            file.as_file().metadata()
        };
        let bytes = finish().with_context(|| self.failure())?.len();
        let kept = if self.overwrite {
            file.persist(&self.path)
        } else {
            file.persist_noclobber(&self.path)
        };
        kept.map_err(|failed| match failed.error.kind() {
            ErrorKind::AlreadyExists => self.exists(),
            _ => anyhow!(failed.error).context(self.failure()),
        })?;
        let objects = Kind::ALL.iter().map(|&kind| snapshot.objects.metas(kind, None).len()).sum();
        let logs = logs.count();
        let file = self.path.display().to_string();
        Ok(Written { file, bytes, captured_at: snapshot.now, objects, logs, catalogs })
    }

    /// Beside the destination, since only there is a rename atomic.
    fn temporary(&self) -> Result<tempfile::NamedTempFile> {
        let folder = self.path.parent().filter(|parent| !parent.as_os_str().is_empty());
        let file = tempfile::NamedTempFile::new_in(folder.unwrap_or(Path::new(".")));
        file.map_err(|error| anyhow!("{}: {}", self.failure(), error.kind()))
    }

    fn failure(&self) -> String {
        format!("cannot write {}", self.path.display())
    }

    fn exists(&self) -> anyhow::Error {
        anyhow!("{} exists. Choose another name, or give --force", self.path.display())
    }
}

/// As `oc adm inspect` lays them out. A list file claims to be whole, so objects of a list that was
/// read in part get a file each.
fn object_files(capture: &Capture) -> BTreeMap<String, Value> {
    let objects = &capture.snapshot.objects;
    let references = Kind::ALL.iter().flat_map(|&kind| {
        let metas = objects.metas(kind, None).into_iter();
        metas.map(move |meta| ObjectRef::new(kind, &meta.namespace, &meta.name))
    });
    let mut files = BTreeMap::new();
    for reference in references {
        let (kind, first_read) = (reference.kind, capture.first_read(reference.kind));
        let diagnosed = first_read.get(&reference).found();
        let was_diagnosed = diagnosed.is_some();
        let Some(object) = diagnosed.or_else(|| objects.get(&reference).found()) else { continue };
        let object = redact::object(&object);
        let (namespace, name) = (file_name(&reference.namespace), file_name(&reference.name));
        let root = match &*namespace {
            "" => "cluster-scoped-resources".into(),
            namespace => format!("namespaces/{namespace}"),
        };
        let folder = format!("{root}/{}/{}", folder_of(kind), kind.endpoint().plural);
        let is_whole = first_read.coverage(kind).is_complete(&reference.namespace);
        if is_workload(kind) && (is_whole || capture.is_extra(kind, &reference.namespace)) {
            let (version, name) = (&object["apiVersion"], format!("{kind}List"));
            let empty = || json!({"apiVersion": version, "kind": name, "items": []});
            let list = files.entry(format!("{folder}.yaml")).or_insert_with(empty);
            list["items"].as_array_mut().into_iter().for_each(|items| items.push(object.clone()));
            if is_whole || !was_diagnosed {
                continue;
            }
        }
        let path = match kind {
            Kind::Namespace => format!("namespaces/{name}/{name}.yaml"),
            Kind::Pod => format!("{root}/pods/{name}/{name}.yaml"),
            _ => format!("{folder}/{name}.yaml"),
        };
        files.insert(path, object);
    }
    files
}

/// No API server has checked the names in a dump, so one may hold a slash.
fn file_name(name: &str) -> Cow<'_, str> {
    const SEPARATORS: &AsciiSet = &CONTROLS.add(b'/').add(b'\\').add(b'%');
    utf8_percent_encode(name, SEPARATORS).into()
}
