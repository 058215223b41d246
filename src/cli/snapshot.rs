//! `snapshot`.

use anyhow::{Result, bail};

use super::{Outcome, Session};

#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_args: &Args, _session: &Session) -> Result<Outcome> {
    bail!("not built yet")
}
