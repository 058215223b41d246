//! What `packages` and `graph` share: the flags that choose catalogs, and the end of a run.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::input::CatalogOverrides;
use super::{Outcome, Session};
use crate::model::{Key, Reader};
use crate::render::content;
use crate::source::fbc;
use crate::views::{self, CatalogSet, ViewError};

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Flags {
    /// Read this folder of file-based catalog files, and no cluster
    #[arg(long, value_name = "DIR", conflicts_with = "overrides")]
    #[arg(value_hint = clap::ValueHint::DirPath)]
    pub dir: Option<PathBuf>,
    /// Look only into this catalog. With --dir, the name that the folder is served under
    #[arg(long, value_name = "[NAMESPACE/]NAME")]
    pub source: Option<String>,
    /// Look only into ClusterCatalogs. With --dir, read the folder by OLM v1's rules
    #[arg(long)]
    pub olm_v1: bool,

    #[command(flatten)]
    overrides: CatalogOverrides,
}

impl Flags {
    /// Shows the answer of `view`. Where it came from and what could not be read go to stderr, so
    /// that the same content gives the same output.
    pub fn run<T>(
        &self,
        session: &Session,
        view: impl Fn(&CatalogSet) -> Result<T, ViewError>,
        show: impl FnOnce(T) -> Result<()>,
    ) -> Result<Outcome> {
        let look = |reader: &Reader, namespace: Option<&str>| match CatalogSet::new(
            reader,
            namespace,
            self.source.as_deref(),
            self.olm_v1,
        ) {
            Ok(catalogs) => (view(&catalogs), catalogs.gaps()),
            Err(miss) => (Err(miss), Vec::new()),
        };
        let ((answer, gaps), origin) = match &self.dir {
            Some(_) if !session.input.from.is_empty() => {
                bail!("--dir and --from exclude each other")
            }
            Some(dir) => {
                let folder = dir.to_string_lossy();
                let key = match self.source.as_deref() {
                    Some(source) => source.split_once('/').unwrap_or(("", source)),
                    None => ("", dir.file_name().and_then(|n| n.to_str()).unwrap_or(&folder)),
                };
                let snapshot =
                    views::snapshot_of(Key::new(key.0, key.1), fbc::load_folder(dir)?, self.olm_v1);
                (look(&Reader::new(&snapshot), session.input.namespace.as_deref()), None)
            }
            None => {
                let mut study = session.open()?;
                self.overrides.apply(&mut study.snapshot)?;
                let namespace = study.namespace.clone();
                let seen = study.view(|reader| look(reader, namespace.as_deref()));
                let scope = namespace.map(|name| format!(" As namespace {name} sees it."));
                let origin = content::origin(&study.snapshot.origin, study.snapshot.now);
                (seen, Some(origin + &scope.unwrap_or_default()))
            }
        };
        match answer {
            Ok(answer) => show(answer)?,
            Err(miss @ ViewError::Unreadable(_)) => return Err(miss.into()),
            Err(miss @ ViewError::Absent(_)) => {
                session.out.error(&miss.into());
                return Ok(Outcome::FoundFault);
            }
        }
        gaps.iter()
            .for_each(|gap| session.out.note(&format!("Not read: {}: {}", gap.what, gap.why)));
        origin.iter().for_each(|origin| session.out.note(origin));
        Ok(Outcome::Sound)
    }
}
