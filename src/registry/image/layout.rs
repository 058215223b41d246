//! An OCI image layout, as `skopeo copy` and oc-mirror write it.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use oci_client::annotations::ORG_OPENCONTAINERS_IMAGE_REF_NAME;
use oci_client::manifest::{ImageIndexEntry, OciImageIndex};

use super::{Hasher, decode, read_document};
use crate::model::text::list;

pub(super) struct Layout {
    folder: PathBuf,
}

impl Layout {
    /// With the manifest or index that `PATH[:TAG]` names, and its digest.
    pub fn open(name: &str) -> Result<(Self, Vec<u8>, String)> {
        // oc-mirror writes `oci:///path`.
        let name = name.strip_prefix("//").unwrap_or(name);
        let (folder, tag) = match name.rsplit_once(':') {
            Some((folder, tag)) if !Path::new(name).exists() => (folder, Some(tag)),
            _ => (name, None),
        };
        let layout = Self { folder: folder.into() };
        let bytes = read_document(layout.file("index.json").context("it is no OCI layout")?)?;
        let entries = decode::<OciImageIndex>(&bytes, "index.json")?.manifests;
        let named = entries.iter().filter(|entry| tag.is_none() || tag_of(entry) == tag);
        let tags = || list(entries.iter().filter_map(tag_of));
        let (bytes, digest) = match (&named.collect::<Vec<_>>()[..], tag) {
            ([entry], _) | ([entry, ..], Some(_)) => {
                let bytes = read_document(layout.blob(&entry.digest)?)?;
                Hasher::verify(&entry.digest, &bytes).context("its manifest")?;
                (bytes, entry.digest.clone())
            }
            ([], Some(tag)) => bail!("it has no tag {tag} (it has: {})", tags()),
            (builds, None) => {
                ensure!(
                    builds.iter().all(|entry| entry.platform.is_some() && tag_of(entry).is_none()),
                    "it holds several images; name one as oci:PATH:TAG (it has: {})",
                    tags()
                );
                let digest = Hasher::digest_of(&bytes);
                (bytes, digest)
            }
        };
        Ok((layout, bytes, digest))
    }

    pub fn blob(&self, digest: &str) -> Result<File> {
        Hasher::new(digest)?;
        self.file(&format!("blobs/{}", digest.replace(':', "/")))
    }

    /// A pipe or a device is never opened: it might not end.
    fn file(&self, name: &str) -> Result<File> {
        let path = self.folder.join(name);
        ensure!(path.is_file(), "there is no file {}", path.display());
        File::open(&path).with_context(|| format!("cannot open {}", path.display()))
    }
}

fn tag_of(entry: &ImageIndexEntry) -> Option<&str> {
    entry.annotations.as_ref()?.get(ORG_OPENCONTAINERS_IMAGE_REF_NAME).map(String::as_str)
}
