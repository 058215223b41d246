//! The flags that say what to read: a cluster, as kubectl would choose it, or a dump.

use anyhow::{Result, bail};

use crate::source::{Progress, Scope, Source};

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Flags {
    /// Look at this namespace and whatever acts on it
    #[arg(short, long, global = true, value_name = "NAMESPACE")]
    pub namespace: Option<String>,
    /// Look at the whole cluster
    #[arg(short = 'A', long, global = true)]
    pub all_namespaces: bool,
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

    pub fn open(&self, _progress: Progress) -> Result<Box<dyn Source>> {
        bail!("not built yet")
    }

    /// The words that make a printed command reach the same cluster. Never a token.
    pub fn repeated_flags(&self) -> Vec<String> {
        Vec::new()
    }
}
