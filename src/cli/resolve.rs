//! `resolve`.

use anyhow::Result;

use super::input::CatalogOverrides;
use super::output::Format;
use super::{Outcome, Session};
use crate::render::resolution::rounds;
use crate::resolver::{self, Fetch, Observed, Verdict};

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

pub fn run(args: &Args, session: &Session) -> Result<Outcome> {
    let mut study = session.open()?;
    args.catalogs.apply(&mut study.snapshot)?;
    let verdict = if let Some(namespace) = study.namespace.clone() {
        let one = study.view(|reader| {
            Observed::new(reader, resolver::resolve(reader, &namespace, Fetch::Everything))
        });
        let (resolutions, verdict) = (std::slice::from_ref(&one.answer), one.answer.verdict);
        session.out.show(args.output, &one, |page| rounds(page, &one, resolutions, verdict))?;
        verdict
    } else {
        let all = study.view(|reader| Observed::new(reader, resolver::resolve_all(reader)));
        let (resolutions, verdict) = (&all.answer.namespaces, all.answer.verdict);
        session.out.show(args.output, &all, |page| rounds(page, &all, resolutions, verdict))?;
        verdict
    };
    Ok(match verdict {
        Verdict::Resolved => Outcome::Sound,
        Verdict::Failed => Outcome::FoundFault,
        Verdict::Unknown => Outcome::Undecided,
    })
}
