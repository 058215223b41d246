//! `--catalog`: "what if I roll out this mirror?"

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use crate::model::{Key, Kind, Manifest, Object, Objects, Registry, Snapshot, text};
use crate::source::fbc;

/// Catalog content from folders, in place of what the cluster or the dump has.
#[derive(Debug, Default, clap::Args)]
pub struct CatalogOverrides {
    /// Take a catalog's content from a folder of file-based catalog files; NAME=DIR for a
    /// ClusterCatalog. May be repeated
    #[arg(long = "catalog", value_name = "NAMESPACE/NAME=DIR", value_parser = parse_override)]
    overrides: Vec<(Key, PathBuf)>,
}

impl CatalogOverrides {
    pub fn keys(&self) -> Vec<Key> {
        self.overrides.iter().map(|(key, _)| key.clone()).collect()
    }

    pub fn apply(&self, snapshot: &mut Snapshot) -> Result<()> {
        self.apply_with(snapshot, &[])
    }

    /// The flag may also name a catalog that one of the manifests creates.
    pub fn apply_with(&self, snapshot: &mut Snapshot, manifests: &[Manifest]) -> Result<()> {
        for (key, folder) in &self.overrides {
            let Objects { catalogs, cluster_catalogs, .. } = &snapshot.objects;
            let (kind, is_absent) = match key.namespace.is_empty() {
                true => (Kind::ClusterCatalog, cluster_catalogs.at(key).is_absent()),
                false => (Kind::CatalogSource, catalogs.at(key).is_absent()),
            };
            let is_declared =
                |one: &Manifest| one.reference.kind == kind && one.reference.key() == *key;
            if is_absent && !manifests.iter().any(is_declared) {
                let known = catalogs
                    .seen()
                    .map(Object::key)
                    .chain(cluster_catalogs.seen().map(Object::key));
                let known = text::list(known);
                bail!("--catalog names {key}, but there is no such {kind} (there are: {known})");
            }
            let content = fbc::load_folder(folder).with_context(|| format!("--catalog {key}"))?;
            let registry = snapshot.registries.entry(key.clone()).or_default();
            // What the real registry said of single packages no longer holds.
            let (probe, content) = (registry.probe.take(), Some(Ok(Arc::new(content))));
            *registry = Registry { probe, content, is_replaced: true, ..Registry::default() };
        }
        Ok(())
    }
}

fn parse_override(text: &str) -> Result<(Key, PathBuf), &'static str> {
    let (key, folder) = text.split_once('=').unwrap_or_default();
    match key.split_once('/') {
        None if ![key, folder].contains(&"") => Ok((Key::new("", key), folder.into())),
        Some((namespace, name)) if ![namespace, name, folder].contains(&"") => {
            Ok((Key::new(namespace, name), folder.into()))
        }
        _ => Err(
            "expected NAMESPACE/NAME=DIR, such as olm/partners=./mirror, or NAME=DIR for a ClusterCatalog",
        ),
    }
}
