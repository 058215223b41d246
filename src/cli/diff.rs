//! `diff`.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::output::Format;
use super::{ExitStatus, Session, fleet};
use crate::render;
use crate::views::diff::{compare, inventory};

/// Show what differs between two clusters or dumps
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl olm diff staging prod
  kubectl olm diff last-night.tar.gz prod -n team-a

Exit codes: 0 no difference, 1 they differ, 2 could not compare.")]
pub struct Args {
    /// A kubeconfig context or a dump. Write context:NAME or ./PATH if the word is both
    #[arg(value_name = "A")]
    first: String,
    /// The context or dump to compare it with
    #[arg(value_name = "B")]
    second: String,
    /// Output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

pub fn run(args: &Args, session: &Session) -> Result<ExitStatus> {
    if let Some(flag) = session.input.flag_of_one_cluster() {
        bail!("diff reads A and B, and cannot be combined with {flag}");
    }
    if args.first == "-" && args.second == "-" {
        bail!("only one of A and B can be standard input");
    }
    let sides = [side(&args.first, session)?, side(&args.second, session)?];
    let mut read = fleet::side_by_side(&sides, sides.len(), |session| {
        let mut loaded = session.open()?;
        let options = session.options(&loaded);
        anyhow::Ok((loaded.require_namespace(), loaded.view(|reader| inventory(reader, &options))))
    })?
    .into_iter();
    let mut next = |word: &String| read.next().context("it was not read")?.context(word.clone());
    let ((namespace_in_a, a), (namespace_in_b, b)) = (next(&args.first)?, next(&args.second)?);
    // A namespace that only one side has is a difference.
    namespace_in_a.or(namespace_in_b)?;
    let view = compare(&a, &b);
    session.out.show(args.output, &view, |page| render::diff(page, &view))?;
    Ok(match view.body.count() {
        0 if view.body.is_complete => ExitStatus::Success,
        0 => ExitStatus::Unknown,
        _ => ExitStatus::Failure,
    })
}

fn side(word: &str, session: &Session) -> Result<Session> {
    if let Some(context) = word.strip_prefix("context:") {
        return Ok(session.for_context(context));
    }
    let is_dump = word == "-" || Path::new(word).exists();
    // Two dumps need no kubeconfig.
    let contexts =
        if is_dump { session.input.context_names() } else { session.input.contexts()? };
    match (is_dump, contexts.iter().any(|name| name == word)) {
        (true, true) => {
            bail!("{word} is both a context and a path; write context:{word} or ./{word}")
        }
        (true, false) => Ok(session.for_dump(Path::new(word))),
        (false, true) => Ok(session.for_context(word)),
        (false, false) => bail!(
            "there is no file {word}, and the kubeconfig has no such context{}",
            fleet::hint(word, &contexts)
        ),
    }
}
