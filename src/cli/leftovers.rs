//! `leftovers`.

use anyhow::Result;

use super::output::Format;
use super::{ExitStatus, Session};
use crate::render::procedure as draw;
use crate::repair::procedure::leftovers;
use crate::views::Envelope;

/// List what removed operators have left behind
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl olm leftovers
  kubectl olm leftovers -n team-a   of the operators that ran in team-a

Exits 0 whatever it finds, and 2 if a list that it needs cannot be read.")]
pub struct Args {
    /// Output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

pub fn run(args: &Args, session: &Session) -> Result<ExitStatus> {
    // The namespace may have been deleted with its operator, so it need not exist.
    let mut loaded = session.open()?;
    let options = session.options(&loaded);
    let envelope = loaded.view(|reader| {
        let client = options.tools.client(reader.layout.is_openshift);
        Envelope::new(reader, leftovers(reader, &client, options.namespace.as_deref()))
    });
    session.out.show(args.output, &envelope, |page| draw::leftovers(page, &envelope))?;
    Ok(if envelope.body.is_complete { ExitStatus::Success } else { ExitStatus::Unknown })
}
