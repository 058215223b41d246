//! `completion`.

use anyhow::{Result, bail};

use super::{Outcome, Session};

#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_args: &Args, _session: &Session) -> Result<Outcome> {
    bail!("not built yet")
}

/// Answers the hidden `__complete` call of kubectl and oc, if that is what this run is.
pub fn answer_shell() -> Option<std::process::ExitCode> {
    None
}
