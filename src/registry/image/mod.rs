//! An image in a registry or in an OCI layout: its manifest, its labels and its verified layers.

mod blob;
mod credentials;
mod layout;
mod remote;
mod trust;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use oci_client::manifest::{ImageIndexEntry, OciImageIndex, OciImageManifest};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use blob::Blob;
use blob::Hasher;
use layout::Layout;
use remote::Remote;

/// A manifest, an index, a configuration or a token. Registries accept no larger manifest.
const DOCUMENT_BYTES: u64 = 4 << 20;
const MOST_NESTED_INDEXES: usize = 4;

pub type Notify = Arc<dyn Fn(&str) + Send + Sync>;

/// How image registries are reached.
#[derive(Clone, Default)]
pub struct ImageAccess {
    /// In place of the files of podman and docker.
    pub authfile: Option<PathBuf>,
    /// PEM files, trusted beside the system's CAs.
    pub authorities: Vec<PathBuf>,
    /// The registries that are reached without TLS.
    pub plain_http: Vec<String>,
    pub progress: Option<Notify>,
    pub trace: Option<Notify>,
}

pub struct Image {
    /// What the name stands for: an index or a manifest.
    pub digest: String,
    /// The one build that is read. All builds of a catalog hold the same content.
    pub manifest_digest: String,
    /// Of its builds for Linux.
    pub architectures: Vec<String>,
    pub labels: BTreeMap<String, String>,
    /// The digest and size of each, from the base up.
    pub layers: Vec<(String, u64)>,
    store: Store,
    progress: Option<Notify>,
}

enum Store {
    Remote(Box<Remote>),
    Layout(Layout),
}

#[derive(Deserialize)]
struct Configuration {
    #[serde(default)]
    architecture: String,
    #[serde(default)]
    os: String,
    config: Option<RunSettings>,
}

#[derive(Deserialize)]
struct RunSettings {
    #[serde(rename = "Labels")]
    labels: Option<BTreeMap<String, String>>,
}

impl Image {
    /// `name` is `oci:PATH[:TAG]`, or an image in a registry with or without `docker://`.
    pub fn open(name: &str, access: &ImageAccess) -> Result<Self> {
        let (store, mut bytes, digest) = match name.strip_prefix("oci:") {
            Some(path) => {
                let (layout, bytes, digest) = Layout::open(path)?;
                (Store::Layout(layout), bytes, digest)
            }
            None => {
                let remote = Remote::new(name.strip_prefix("docker://").unwrap_or(name), access)?;
                let (bytes, digest) = remote.named_manifest()?;
                (Store::Remote(Box::new(remote)), bytes, digest)
            }
        };
        let mut manifest_digest = digest.clone();
        let mut architectures = Vec::new();
        for _ in 0..MOST_NESTED_INDEXES {
            if decode::<Value>(&bytes, "manifest")?.get("manifests").is_none() {
                break;
            }
            let builds = decode::<OciImageIndex>(&bytes, "index")?.manifests;
            architectures.extend(builds.iter().filter_map(linux_architecture));
            manifest_digest = preferred(&builds)?.digest.clone();
            bytes = store.manifest(&manifest_digest)?;
        }
        ensure!(
            decode::<Value>(&bytes, "manifest")?["schemaVersion"] != 1,
            "its manifest has Docker's schema 1, which is obsolete; push it again"
        );
        let manifest: OciImageManifest = decode(&bytes, "manifest")?;
        let bytes = read_document(store.blob(&manifest.config.digest)?)?;
        Hasher::verify(&manifest.config.digest, &bytes).context("its configuration")?;
        let Configuration { architecture, os, config } = decode(&bytes, "configuration")?;
        if architectures.is_empty() && os == "linux" {
            architectures.push(architecture);
        }
        architectures.sort();
        architectures.dedup();
        let layers = manifest.layers.into_iter();
        Ok(Self {
            digest,
            manifest_digest,
            architectures,
            labels: config.and_then(|config| config.labels).unwrap_or_default(),
            layers: layers.map(|layer| (layer.digest, layer.size.unsigned_abs())).collect(),
            store,
            progress: access.progress.clone(),
        })
    }

    /// Nothing that is read from it can be trusted until [`Blob::finish`] has succeeded.
    pub fn layer(&self, (digest, size): &(String, u64), title: String) -> Result<Blob<'_>> {
        let hasher = Hasher::new(digest)?;
        Ok(Blob::new(self.store.blob(digest)?, hasher, *size, title, self.progress.clone()))
    }
}

impl Store {
    fn manifest(&self, digest: &str) -> Result<Vec<u8>> {
        Hasher::new(digest)?;
        let bytes = match self {
            Self::Remote(remote) => remote.manifest(digest)?,
            Self::Layout(layout) => read_document(layout.blob(digest)?)?,
        };
        Hasher::verify(digest, &bytes).context("its manifest")?;
        Ok(bytes)
    }

    fn blob(&self, digest: &str) -> Result<Box<dyn Read + '_>> {
        Hasher::new(digest)?;
        Ok(match self {
            Self::Remote(remote) => Box::new(remote.blob(digest)?),
            Self::Layout(layout) => Box::new(layout.blob(digest)?),
        })
    }
}

fn linux_architecture(build: &ImageIndexEntry) -> Option<String> {
    let platform = build.platform.as_ref().filter(|platform| platform.os.to_string() == "linux")?;
    Some(platform.architecture.to_string())
}

/// The same build on every machine. An index also lists signatures and attestations.
fn preferred(builds: &[ImageIndexEntry]) -> Result<&ImageIndexEntry> {
    let usable = builds.iter().filter(|b| b.platform.is_none() || linux_architecture(b).is_some());
    let rank = |build: &&ImageIndexEntry| match linux_architecture(build) {
        Some(architecture) => u8::from(architecture != "amd64"),
        None => 2,
    };
    usable.min_by_key(rank).context("its index lists no build for Linux")
}

fn read_document(source: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(DOCUMENT_BYTES + 1).read_to_end(&mut bytes).context("the download broke off")?;
    if bytes.len() as u64 > DOCUMENT_BYTES {
        bail!("a manifest or configuration is past the limit of {} MiB", DOCUMENT_BYTES >> 20);
    }
    Ok(bytes)
}

fn decode<T: DeserializeOwned>(bytes: &[u8], what: &str) -> Result<T> {
    serde_json::from_slice(bytes).with_context(|| format!("its {what} is malformed"))
}
