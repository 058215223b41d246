//! `resolve`.

use anyhow::Result;

use super::input::CatalogOverrides;
use super::output::Format;
use super::{ExitStatus, Session};
use crate::render::resolution::rounds;
use crate::resolver::{self, ResolutionVerdict};
use crate::views::Envelope;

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
    let mut loaded = session.open()?;
    args.catalogs.apply(&mut loaded.snapshot)?;
    let scope = loaded.namespace.clone();
    let all = loaded
        .view(|reader| Envelope::new(reader, resolver::resolve_all(reader, scope.as_deref())));
    let draw = |page: &mut _| rounds(page, &all);
    match &scope {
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
