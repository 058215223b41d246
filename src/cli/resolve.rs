//! `resolve`.

use anyhow::Result;

use super::input::CatalogOverrides;
use super::output::Format;
use super::{ExitStatus, Session};
use crate::render::resolution::rounds;
use crate::resolver::ResolutionVerdict;
use crate::views::{Envelope, resolution};

/// Predict what OLM will install next, or the facts that prevent it
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl olm resolve -n team-a
  kubectl olm resolve -n team-a -o json
  kubectl olm resolve -A --catalog olm/partners=./mirror

Exit codes: 0 it resolves, 1 it fails, 2 unknown.")]
pub struct Args {
    #[command(flatten)]
    catalogs: CatalogOverrides,
    /// Output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

pub fn run(args: &Args, session: &Session) -> Result<ExitStatus> {
    args.catalogs.read(session)?;
    let mut loaded = session.open()?;
    loaded.require_namespace()?;
    args.catalogs.apply(session, &mut loaded.snapshot)?;
    let options = session.options(&loaded);
    let all = loaded.view(|reader| Envelope::new(reader, resolution::resolve(reader, &options)));
    let draw = |page: &mut _| rounds(page, &all);
    match &options.namespace {
        Some(namespace) => {
            session.out.show(args.output, &all.with(all.body.of_namespace(namespace)), draw)
        }
        None => session.out.show(args.output, &all, draw),
    }?;
    Ok(match all.body.verdict {
        ResolutionVerdict::Resolved => ExitStatus::Success,
        ResolutionVerdict::Failed => ExitStatus::Failure,
        ResolutionVerdict::Unknown => ExitStatus::Unknown,
    })
}
