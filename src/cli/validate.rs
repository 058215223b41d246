//! `validate`.

use anyhow::Result;

use super::{Outcome, Session, reporting};
use crate::diagnosis::views::chain;
use crate::render::report;

/// Show an operator's chain, from Subscription to pods, link by link
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl olm validate my-operator -n team-a
  kubectl olm validate -n team-a")]
pub struct Args {
    /// An operator, by its Subscription, its package or its CSV [default: all]
    #[arg(value_name = "SUBSCRIPTION")]
    subscription: Option<String>,
    #[command(flatten)]
    report: reporting::Flags,
}

pub fn run(args: &Args, session: &Session) -> Result<Outcome> {
    let mut study = args.report.open(session)?;
    let options = args.report.options(session, &study, args.subscription.as_deref())?;
    let view = study.view(|reader| chain::validate(reader, &options, false));
    args.report.finish(session, &view, &view.report, |page| report::chain::text(page, &view))
}
