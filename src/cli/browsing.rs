//! What `packages` and `graph` share: the flags that choose catalogs, and the end of a run.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::input::CatalogOverrides;
use super::{ExitStatus, Session};
use crate::model::{Key, Reader};
use crate::render::content;
use crate::source::fbc;
use crate::views::{self, CatalogSet, Envelope, ViewError};

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct BrowseFlags {
    /// Read this folder of file-based catalog files, and no cluster
    #[arg(long, value_name = "DIR", conflicts_with = "overrides")]
    #[arg(value_hint = clap::ValueHint::DirPath)]
    pub dir: Option<PathBuf>,
    /// Read only this catalog. With --dir, the name that the folder is served under
    #[arg(long, value_name = "[NAMESPACE/]NAME")]
    pub source: Option<String>,
    /// Read only ClusterCatalogs. With --dir, read the folder by OLM v1's rules
    #[arg(long)]
    pub olm_v1: bool,

    #[command(flatten)]
    overrides: CatalogOverrides,
}

impl BrowseFlags {
    /// Shows the result of `view`. Its source and what could not be read go to stderr, so that the
    /// same content gives the same text.
    pub fn run<T>(
        &self,
        session: &Session,
        view: impl Fn(&CatalogSet) -> Result<T, ViewError>,
        show: impl FnOnce(&Envelope<T>) -> Result<()>,
    ) -> Result<ExitStatus> {
        let read = |reader: &Reader, namespace: Option<&str>| {
            let catalogs = CatalogSet::new(reader, namespace, self.source.as_deref(), self.olm_v1)?;
            let mut envelope = Envelope::new(reader, view(&catalogs)?);
            envelope.skipped = catalogs.gaps();
            Ok(envelope)
        };
        let (result, namespace) = match &self.dir {
            Some(_) if !session.input.from.is_empty() => {
                bail!("--dir cannot be combined with --from")
            }
            Some(dir) => {
                let folder = dir.to_string_lossy();
                let (namespace, name) = match self.source.as_deref() {
                    Some(source) => source.split_once('/').unwrap_or(("", source)),
                    None => ("", dir.file_name().and_then(|n| n.to_str()).unwrap_or(&folder)),
                };
                let content = fbc::load_folder(dir)?;
                let snapshot = views::snapshot_of(Key::new(namespace, name), content, self.olm_v1);
                let result = read(&Reader::new(&snapshot), session.input.namespace.as_deref());
                (result.map(|envelope| Envelope::local(envelope.body)), None)
            }
            None => {
                let mut loaded = session.open()?;
                self.overrides.apply(&mut loaded.snapshot)?;
                let namespace = loaded.namespace.clone();
                (loaded.view(|reader| read(reader, namespace.as_deref())), namespace)
            }
        };
        let envelope = match result {
            Ok(envelope) => envelope,
            Err(error @ ViewError::Unreadable(_)) => return Err(error.into()),
            Err(error @ ViewError::Absent(_)) => {
                session.out.error(&error.into());
                return Ok(ExitStatus::Failure);
            }
        };
        show(&envelope)?;
        for gap in &envelope.skipped {
            session.out.note(&format!("Not read: {gap}"));
        }
        if let Some(observed) = &envelope.observed {
            let scope = namespace.map(|name| format!(" Catalogs visible to namespace {name}."));
            let origin = content::origin(&observed.source, observed.observed_at);
            session.out.note(&(origin + &scope.unwrap_or_default()));
        }
        Ok(ExitStatus::Success)
    }
}
