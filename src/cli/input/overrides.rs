//! `--catalog`: "what if I roll out this mirror?"

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use crate::model::{Key, Object, Registry, Snapshot, text};
use crate::source::fbc;

/// Catalog content from folders, in place of what the cluster or the dump has.
#[derive(Debug, Default, clap::Args)]
pub struct CatalogOverrides {
    /// Take a catalog's content from a folder of file-based catalog files. May be repeated
    #[arg(long = "catalog", value_name = "NAMESPACE/NAME=DIR", value_parser = parse_override)]
    overrides: Vec<(Key, PathBuf)>,
}

impl CatalogOverrides {
    pub fn keys(&self) -> Vec<Key> {
        self.overrides.iter().map(|(key, _)| key.clone()).collect()
    }

    pub fn apply(&self, snapshot: &mut Snapshot) -> Result<()> {
        for (key, folder) in &self.overrides {
            let catalogs = &snapshot.objects.catalogs;
            if catalogs.at(key).is_absent() {
                let known = text::list(catalogs.seen().map(Object::key));
                bail!(
                    "--catalog names {key}, but there is no such CatalogSource (there are: {known})"
                );
            }
            let content = fbc::load_folder(folder).with_context(|| format!("--catalog {key}"))?;
            let registry = snapshot.registries.entry(key.clone()).or_default();
            // What the real registry said of single packages no longer holds.
            let (probe, content) = (registry.probe.take(), Some(Ok(Arc::new(content))));
            *registry = Registry { probe, content, ..Registry::default() };
        }
        Ok(())
    }
}

fn parse_override(text: &str) -> Result<(Key, PathBuf), &'static str> {
    let parts = text.split_once('=').and_then(|(key, folder)| Some((key.split_once('/')?, folder)));
    match parts {
        Some(((namespace, name), folder)) if ![namespace, name, folder].contains(&"") => {
            Ok((Key::new(namespace, name), folder.into()))
        }
        _ => Err("expected NAMESPACE/NAME=DIR, such as olm/partners=./mirror"),
    }
}
