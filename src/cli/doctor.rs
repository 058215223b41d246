//! `doctor`.

use std::time::Duration;

use anyhow::Result;

use super::{ExitStatus, Session, reporting, wait};
use crate::model::duration;
use crate::render::report;
use crate::views::rollout;

/// Show what is wrong, why, and how to fix it
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl olm doctor
  kubectl olm doctor my-operator -n team-a
  kubectl olm doctor -n team-a --wait=5m --fail-fast
  kubectl olm doctor --from must-gather.tar.gz -o markdown")]
pub struct Args {
    /// An operator, by its Subscription, ClusterExtension, package or CSV
    #[arg(value_name = "SUBSCRIPTION")]
    pub subscription: Option<String>,
    /// Block until the operators run, for 10m or the time given
    #[arg(long, value_name = "DURATION", num_args = 0..=1, require_equals = true, default_missing_value = "10m", value_parser = duration::parse_flag)]
    wait: Option<Duration>,
    /// Stop waiting at the first error that cannot clear by itself
    #[arg(long, requires = "wait")]
    pub fail_fast: bool,
    #[command(flatten)]
    pub report: reporting::ReportFlags,
}

pub fn run(args: &Args, session: &Session) -> Result<ExitStatus> {
    if let Some(limit) = args.wait {
        return wait::run(args, limit, session);
    }
    let mut loaded = args.report.open(session)?;
    let options = args.report.options(session, &loaded, args.subscription.as_deref())?;
    let found = loaded.view(|reader| rollout::report(reader, &options));
    args.report.finish(session, &found, &found, |page| report::text(page, &found))
}
