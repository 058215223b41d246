//! `--catalog`: "what if I roll out this mirror?"

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail};

use crate::catalog::Catalog;
use crate::cli::Session;
use crate::model::{Key, Kind, Manifest, Object, Objects, Registry, Snapshot, text};

/// Catalog content from files or images, in place of what the cluster or the dump has.
#[derive(Debug, Default, clap::Args)]
pub struct CatalogOverrides {
    /// Take a catalog's content from a folder, a file, docker://IMAGE or oci:PATH; NAME=CONTENT for
    /// a ClusterCatalog. May be repeated
    #[arg(long = "catalog", value_name = "NAMESPACE/NAME=CONTENT", value_parser = parse_catalog_content)]
    overrides: Vec<(Key, PathBuf)>,
    #[arg(skip)]
    contents: OnceLock<Vec<Arc<Catalog>>>,
}

impl CatalogOverrides {
    pub fn keys(&self) -> Vec<Key> {
        self.overrides.iter().map(|(key, _)| key.clone()).collect()
    }

    /// Reads the content once. Call it before a cluster is opened, or a pull uses up `--timeout`.
    pub fn read(&self, session: &Session) -> Result<&[Arc<Catalog>]> {
        if let Some(contents) = self.contents.get() {
            return Ok(contents);
        }
        let load = |(key, name): &(Key, PathBuf)| {
            session.content().load(name).map(Arc::new).with_context(|| format!("--catalog {key}"))
        };
        let contents = self.overrides.iter().map(load).collect::<Result<_>>()?;
        Ok(self.contents.get_or_init(|| contents))
    }

    pub fn apply(&self, session: &Session, snapshot: &mut Snapshot) -> Result<()> {
        self.apply_with(session, snapshot, &[])
    }

    /// The flag may also name a catalog that one of the manifests creates.
    pub fn apply_with(
        &self,
        session: &Session,
        snapshot: &mut Snapshot,
        manifests: &[Manifest],
    ) -> Result<()> {
        for ((key, _), content) in self.overrides.iter().zip(self.read(session)?) {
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
            let registry = snapshot.registries.entry(key.clone()).or_default();
            // What the real registry said of single packages no longer holds.
            let (probe, content) = (registry.probe.take(), Some(Ok(content.clone())));
            *registry = Registry { probe, content, is_replaced: true, ..Registry::default() };
        }
        Ok(())
    }
}

pub fn parse_catalog_content(text: &str) -> Result<(Key, PathBuf), &'static str> {
    let (key, folder) = text.split_once('=').unwrap_or_default();
    match key.split_once('/') {
        None if ![key, folder].contains(&"") => Ok((Key::new("", key), folder.into())),
        Some((namespace, name)) if ![namespace, name, folder].contains(&"") => {
            Ok((Key::new(namespace, name), folder.into()))
        }
        _ => Err(
            "expected NAMESPACE/NAME=CONTENT, such as olm/partners=./mirror, or NAME=CONTENT for a ClusterCatalog",
        ),
    }
}
