//! Writes the archive: whole or not at all, and over no file unasked.

use std::collections::BTreeMap;
use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use flate2::Compression;
use flate2::write::GzEncoder;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Manifest, Recording, catalog_file};
use crate::model::{Key, Kind, ObjectRef, Snapshot};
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

    pub fn write(
        &self,
        snapshot: &Snapshot,
        recording: &Recording,
        namespace: Option<&str>,
    ) -> Result<Written> {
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
        let manifest = Manifest::new(snapshot, recording, namespace);
        add(MANIFEST, serde_json::to_string_pretty(&manifest)? + "\n")?;
        add("timestamp", snapshot.now.strftime("%F %T +0000 UTC\n").to_string())?;
        for (path, document) in object_files(recording) {
            add(&path, format!("---\n{}", serde_saphyr::to_string(&document)?))?;
        }
        for (key, log) in &recording.logs {
            let (Key { namespace, name }, container) = (&key.pod, &key.container);
            let run = if key.previous { "previous" } else { "current" };
            add(
                &format!(
                    "namespaces/{namespace}/pods/{name}/{container}/{container}/logs/{run}.log"
                ),
                log.clone(),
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
        let (objects, logs) = (recording.objects.len(), recording.logs.len());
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
fn object_files(recording: &Recording) -> BTreeMap<String, Value> {
    let complete = recording.complete_lists();
    let mut files = BTreeMap::new();
    for (reference, object) in &recording.objects {
        let ObjectRef { kind, namespace, name } = reference;
        let root = match namespace.as_str() {
            "" => "cluster-scoped-resources".into(),
            namespace => format!("namespaces/{namespace}"),
        };
        let shelf = format!("{root}/{}/{}", folder_of(*kind), kind.endpoint().plural);
        let is_whole = [namespace, ""].iter().any(|place| complete.contains(&(*kind, *place)));
        let is_extra = recording.extra_lists.contains(&(*kind, namespace.clone()));
        if is_workload(*kind) && (is_whole || is_extra) {
            let (version, name) = (&object["apiVersion"], format!("{kind}List"));
            let empty = || json!({"apiVersion": version, "kind": name, "items": []});
            let list = files.entry(format!("{shelf}.yaml")).or_insert_with(empty);
            list["items"].as_array_mut().into_iter().for_each(|items| items.push(object.clone()));
            if is_whole || !recording.diagnosed.iter().any(|seen| seen.contains(reference)) {
                continue;
            }
        }
        let path = match kind {
            Kind::Namespace => format!("namespaces/{name}/{name}.yaml"),
            Kind::Pod => format!("{root}/pods/{name}/{name}.yaml"),
            _ => format!("{shelf}/{name}.yaml"),
        };
        files.insert(path, object.clone());
    }
    files
}
