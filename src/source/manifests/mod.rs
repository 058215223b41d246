//! Reads the manifests that a user is about to apply.

mod file;
mod folder;
mod names;
mod no_cluster;
mod object;
mod overlays;
mod schema;
mod template;
mod wrappers;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

pub use file::parse;
pub use no_cluster::NoCluster;

use super::text;
use crate::catalog::Location;
use crate::model::text::list;
use crate::model::{Kind, ManifestFiles};

/// Files, folders and `-`. An object that names no namespace gets `namespace`, as with kubectl.
pub fn read(paths: &[PathBuf], namespace: Option<&str>) -> Result<ManifestFiles> {
    let mut read = ManifestFiles::default();
    for path in paths {
        let (files, kustomizations) = folder::files_under(path)?;
        read.unrendered.extend(kustomizations);
        let first = read.manifests.len();
        for file in files {
            let (name, bytes) = match file == Path::new("-") {
                true => (Location::STANDARD_INPUT.into(), text::read_bounded(std::io::stdin())),
                false => (file.display().to_string(), text::read_file(&file)),
            };
            let parsed = bytes
                .map_err(Into::into)
                .and_then(|bytes| parse(&name, &bytes, namespace, &mut read));
            let stray_error = parsed.with_context(|| format!("cannot read {name}"))?;
            // A folder may hold anything, but a file that the user named is meant to be read.
            if let Some(error) = stray_error.filter(|_| file == *path) {
                bail!("cannot read {name}: {error}");
            }
        }
        // What the user names side by side is applied together.
        overlays::assign(&mut read.manifests[first..]);
    }
    if read.manifests.iter().any(|manifest| manifest.reference.kind != Kind::Namespace) {
        return Ok(read);
    }
    match &read.unrendered[..] {
        [] => bail!("the files hold no {}", list(object::OLM_KINDS).replace(" and ", " or ")),
        [only] => bail!("nothing could be checked: {only}"),
        [first, rest @ ..] => {
            bail!("nothing could be checked: {first} (and {} more to render)", rest.len())
        }
    }
}
