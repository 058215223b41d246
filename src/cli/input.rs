//! The flags that say what to read: a cluster, as kubectl would choose it, or a dump.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use crate::model::{Key, Registry, Snapshot, text};
use crate::source::{Progress, Scope, Source, dump, fbc};

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Flags {
    /// Look at this namespace and whatever acts on it
    #[arg(short, long, global = true, value_name = "NAMESPACE")]
    pub namespace: Option<String>,
    /// Look at the whole cluster
    #[arg(short = 'A', long, global = true)]
    pub all_namespaces: bool,
    /// Read a dump instead of a cluster: a folder, an archive, a YAML or JSON file, or - for
    /// standard input. Repeat it to combine dumps
    #[arg(long, global = true, value_name = "PATH")]
    pub from: Vec<PathBuf>,
    /// The namespace whose catalogs all namespaces see [default: detected]
    #[arg(long, global = true, value_name = "NAMESPACE")]
    pub global_namespace: Option<String>,
}

impl Flags {
    pub fn scope(&self) -> Scope {
        match &self.namespace {
            _ if self.all_namespaces => Scope::All,
            Some(namespace) => Scope::Namespace(namespace.clone()),
            None => Scope::Unspecified,
        }
    }

    pub fn open(&self, progress: Progress) -> Result<Box<dyn Source>> {
        if self.from.is_empty() {
            bail!("not built yet")
        }
        dump::open_with(&self.from, &progress)
    }

    /// The words that make a printed command reach the same cluster. Never a token.
    pub fn repeated_flags(&self) -> Vec<String> {
        Vec::new()
    }
}

/// Catalog content from folders, in place of what the cluster or the dump has.
#[derive(Debug, Default, clap::Args)]
pub struct CatalogOverrides {
    /// Take a catalog's content from a folder of file-based catalog files. May be repeated
    #[arg(long = "catalog", value_name = "NAMESPACE/NAME=DIR", value_parser = parse_override)]
    overrides: Vec<(Key, PathBuf)>,
}

impl CatalogOverrides {
    pub fn apply(&self, snapshot: &mut Snapshot) -> Result<()> {
        for (key, folder) in &self.overrides {
            let catalogs = &snapshot.objects.catalogs;
            if catalogs.at(key).is_absent() {
                let known = text::list(catalogs.seen().map(crate::model::Object::key));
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
