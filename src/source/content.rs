//! Catalog content wherever the user names it: a folder, a file, `docker://IMAGE` or `oci:PATH`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::cache::Cache;
use super::fbc::{self, CatalogFiles};
use super::layers;
use crate::catalog::Catalog;
use crate::model::text::mask;
use crate::registry::image::{Image, ImageAccess};

pub const CONFIGS_LABEL: &str = "operators.operatorframework.io.index.configs.v1";
const DATABASE_LABEL: &str = "operators.operatorframework.io.index.database.v1";
const BUNDLE_LABEL: &str = "operators.operatorframework.io.bundle.package.v1";

#[derive(Clone, Default)]
pub struct ContentReader {
    pub access: ImageAccess,
    pub cache: Option<PathBuf>,
}

/// The name, if it is that of an image.
pub fn image_in(name: &Path) -> Option<&str> {
    name.to_str().filter(|name| name.starts_with("docker://") || name.starts_with("oci:"))
}

/// For where only an image can be meant, so that `docker://` may be left out.
pub fn of_image(name: &str) -> PathBuf {
    image_in(name.as_ref()).map_or_else(|| format!("docker://{name}").into(), PathBuf::from)
}

/// The folder of an image that holds its file-based catalog.
pub fn configs_folder(image: &Image) -> Result<&str> {
    let label = |name: &str| image.labels.get(name).filter(|value| !value.is_empty());
    match (label(CONFIGS_LABEL), label(DATABASE_LABEL), label(BUNDLE_LABEL)) {
        (Some(folder), ..) => Ok(folder),
        (_, Some(_), _) => bail!(
            "it is a SQLite catalog, and only file-based ones are read; `opm migrate IMAGE DIR` \
             converts it"
        ),
        (.., Some(package)) => bail!("it is a bundle of package {package}, not a catalog"),
        _ => bail!("it lacks the label {CONFIGS_LABEL}, which names the folder of its catalog"),
    }
}

impl ContentReader {
    /// As [`fbc::read_folder`].
    pub fn read(&self, name: &Path) -> Result<CatalogFiles> {
        let Some(name) = image_in(name) else { return fbc::read_folder(name) };
        self.open_image(name)
            .and_then(|image| self.read_image(&image))
            .with_context(|| format!("cannot read the image {}", mask(name.to_owned())))
    }

    /// As [`fbc::load_folder`].
    pub fn load(&self, name: &Path) -> Result<Catalog> {
        into_catalog(self.read(name)?, name)
    }

    pub fn open_image(&self, name: &str) -> Result<Image> {
        if let Some(progress) = &self.access.progress {
            progress(&format!("Reading {}", mask(name.to_owned())));
        }
        Image::open(name, &self.access)
    }

    /// Only what was verified and read without a problem goes into the cache.
    pub fn read_image(&self, image: &Image) -> Result<CatalogFiles> {
        let folder = configs_folder(image)?;
        let cache = self.cache.clone().map(Cache::new);
        let key = Cache::key_of_image(&image.manifest_digest);
        let cached = cache.as_ref().and_then(|cache| cache.load(&key));
        if let Some(blobs) = cached.and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
            return Ok(CatalogFiles { blobs, ..CatalogFiles::default() });
        }
        let files = layers::read(image, folder)?;
        if let Some(cache) = cache.filter(|_| files.problems.is_empty()) {
            cache.store(&key, &serde_json::to_vec(&files.blobs)?);
        }
        Ok(files)
    }
}

/// The error names the image, since the paths of its files do not.
pub fn into_catalog(files: CatalogFiles, name: &Path) -> Result<Catalog> {
    match image_in(name) {
        Some(image) => files.into_catalog().with_context(|| format!("in the image {image}")),
        None => files.into_catalog(),
    }
}
