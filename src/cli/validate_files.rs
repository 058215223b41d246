//! `validate -f`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use super::input::RegistryAccess;
use super::session::LoadedSource;
use super::{ExitStatus, Session, reporting};
use crate::model::Snapshot;
use crate::render::resolution::preview;
use crate::source::manifests::{self, NoCluster};
use crate::views;

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct ManifestFlags {
    /// Predict what these manifests would do: a file, a folder, or - for standard input (repeatable)
    #[arg(short = 'f', long = "filename", value_name = "PATH", num_args = 1..)]
    pub files: Vec<PathBuf>,
    /// With -f: use only the manifests, --catalog, and what OpenShift or upstream OLM comes with
    #[arg(long, requires = "files")]
    no_cluster: bool,
    /// With -f: exit 2 if anything could not be checked
    #[arg(long, requires = "files")]
    strict: bool,
}

pub fn run(
    flags: &ManifestFlags,
    report: &reporting::ReportFlags,
    session: &Session,
) -> Result<ExitStatus> {
    let input = &session.input;
    let has_stdin = |paths: &[PathBuf]| paths.iter().any(|path| path == Path::new("-"));
    if has_stdin(&flags.files) && has_stdin(&input.from) {
        bail!("-f and --from cannot both read standard input");
    }
    if flags.no_cluster && !input.from.is_empty() {
        bail!("--no-cluster cannot be combined with --from");
    }
    let access = RegistryAccess { enabled: !report.no_probe, address: None };
    let context = (input.from.is_empty() && !flags.no_cluster)
        .then(|| input.settings(Arc::new(|_| {}), access.clone()).connection.resolve());
    let of_context = context.iter().flatten().map(|(config, _)| &config.default_namespace).next();
    let namespace = input.namespace.as_ref().or(of_context).map(String::as_str);
    let files = manifests::read(&flags.files, namespace)?;

    report.catalogs.read(session)?;
    let mut loaded = match context {
        Some(Err(why)) if !report.catalogs.keys().is_empty() => {
            session.out.note(&format!("Checking only the files: {why:#}"));
            without_cluster(session)?
        }
        _ if flags.no_cluster => without_cluster(session)?,
        _ => session.open_with(access)?,
    };
    let options = report.options(session, &loaded, None)?;
    report.catalogs.apply_with(session, &mut loaded.snapshot, &files.manifests)?;
    let view =
        loaded.view(|reader| views::manifests::preview(reader, &options, &files, flags.strict));
    report.finish(session, &view, &view.report, |page| preview(page, &view))
}

fn without_cluster(session: &Session) -> Result<LoadedSource> {
    let mut loaded = LoadedSource {
        source: Box::new(NoCluster),
        snapshot: Snapshot::default(),
        namespace: None,
    };
    session.refresh(&mut loaded)?;
    Ok(loaded)
}
