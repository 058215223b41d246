//! What `packages` and `graph` share: the flags that choose catalogs, and the end of a run.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::input::CatalogOverrides;
use super::{ExitStatus, Session};
use crate::model::{ImageName, Key, Reader};
use crate::render::content;
use crate::source::content::{image_in, of_image};
use crate::views::{self, CatalogSet, Envelope, ViewError};

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct BrowseFlags {
    /// Read this folder, file, docker://IMAGE or oci:PATH, and no cluster
    #[arg(long, value_name = "CONTENT", conflicts_with = "overrides")]
    #[arg(value_hint = clap::ValueHint::DirPath)]
    dir: Option<PathBuf>,
    /// Read this catalog image, and no cluster
    #[arg(long, value_name = "IMAGE", conflicts_with_all = ["overrides", "dir"])]
    image: Option<String>,
    /// Read only this catalog. With --dir or --image, the name that it is served under
    #[arg(long, value_name = "[NAMESPACE/]NAME")]
    pub source: Option<String>,
    /// Read only ClusterCatalogs. With --dir or --image, read it by OLM v1's rules
    #[arg(long)]
    pub olm_v1: bool,

    #[command(flatten)]
    overrides: CatalogOverrides,
}

impl BrowseFlags {
    /// What is read in place of a cluster.
    pub fn content(&self) -> Option<PathBuf> {
        self.dir.clone().or_else(|| self.image.as_deref().map(of_image))
    }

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
        let (result, namespace) = match &self.content() {
            Some(_) if !session.input.from.is_empty() => {
                bail!("--dir and --image cannot be combined with --from")
            }
            Some(dir) => {
                let folder = dir.to_string_lossy();
                let dir_name = image_in(dir)
                    .map_or(&**dir, |image| ImageName::parse(image).repository.as_ref());
                let (namespace, name) = match self.source.as_deref() {
                    Some(source) => source.split_once('/').unwrap_or(("", source)),
                    None => ("", dir_name.file_name().and_then(|n| n.to_str()).unwrap_or(&folder)),
                };
                let content = session.content().load(dir)?;
                let snapshot = views::snapshot_of(Key::new(namespace, name), content, self.olm_v1);
                let result = read(&Reader::new(&snapshot), session.input.namespace.as_deref());
                (result.map(|envelope| Envelope::local(envelope.body)), None)
            }
            None => {
                self.overrides.read(session)?;
                let mut loaded = session.open()?;
                self.overrides.apply(session, &mut loaded.snapshot)?;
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
