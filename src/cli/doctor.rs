//! `doctor`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use jiff::Timestamp;

use super::reporting::{self, ReportFlags, ReportFormat};
use super::session::LoadedSource;
use super::{ExitStatus, Session, expect, fleet, wait};
use crate::diagnosis::{Expectations, ExpectedVersion, Options, Report};
use crate::model::duration;
use crate::render::prometheus::{ClusterMetrics, prometheus};
use crate::render::{self, report};
use crate::resolver::upgrades::UpgradeStatus;
use crate::views::fleet::FleetReport;
use crate::views::lookup::NoMatch;
use crate::views::rollout;
use crate::views::upgrades::upgrades;

/// Show what is wrong, why, and how to fix it
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl olm doctor
  kubectl olm doctor my-operator -n team-a
  kubectl olm doctor -n team-a --wait=5m --fail-fast
  kubectl olm doctor my-operator --wait --version 1.2.0
  kubectl olm doctor --contexts 'prod-*' --expect operators.yaml
  kubectl olm doctor --from must-gather.tar.gz -o markdown")]
pub struct Args {
    /// An operator, by its Subscription, ClusterExtension, package or CSV
    #[arg(value_name = "SUBSCRIPTION")]
    pub subscription: Option<String>,
    /// Block until the operators run, for 10m or the time given
    #[arg(long, value_name = "DURATION", num_args = 0..=1, require_equals = true, default_missing_value = "10m", value_parser = duration::parse_flag, conflicts_with = "contexts")]
    wait: Option<Duration>,
    /// Stop waiting at the first error that cannot clear by itself
    #[arg(long, requires = "wait")]
    pub fail_fast: bool,
    /// The version or range that the named operator should be on
    #[arg(long, value_name = "VERSION", requires = "subscription")]
    version: Option<ExpectedVersion>,
    /// A YAML file with the versions that should run, and the findings that are known
    #[arg(long, value_name = "FILE")]
    expect: Option<PathBuf>,
    #[command(flatten)]
    fleet: fleet::FleetFlags,
    #[command(flatten)]
    pub report: ReportFlags,
}

pub fn run(args: &Args, session: &Session) -> Result<ExitStatus> {
    let expectations = args.expect.as_deref().map(expect::read).transpose()?.unwrap_or_default();
    if let Some(limit) = args.wait {
        return wait::run(args, &expectations, limit, session);
    }
    if args.fleet.is_set() {
        return on_fleet(args, &expectations, session);
    }
    let examined = examine(args, &expectations, session);
    if args.report.output == ReportFormat::Prometheus {
        // Monitoring must also hear of a cluster that does not answer.
        session.out.print(&prometheus([metrics("", examined.as_ref().ok())]))?;
        return Ok(reporting::exit_status(&examined?.0, args.report.threshold()));
    }
    let (found, _) = &examined?;
    args.report.finish(session, found, found, |page| report::text(page, found))
}

fn on_fleet(args: &Args, expectations: &Expectations, session: &Session) -> Result<ExitStatus> {
    if args.report.output == ReportFormat::Script {
        bail!("a script repairs one cluster; use --context in place of --contexts");
    }
    let read = args.fleet.read(session, |session| examine(args, expectations, session))?;
    let mut view =
        FleetReport::new(read.map(|(report, _)| report.clone()), expectations, Timestamp::now());
    view.merged.unused.extend(expectations.for_none_of(&session.input.contexts()?));
    if args.report.output == ReportFormat::Prometheus {
        let clusters = read.clusters.iter().map(|one| metrics(&one.context, one.view.as_ref()));
        session.out.print(&prometheus(clusters))?;
        read.errors().for_each(|(context, why)| session.out.note(&format!("{context}: {why}")));
        return Ok(reporting::exit_status(&view.merged, args.report.threshold()));
    }
    args.report.finish(session, &view, &view.merged, |page| render::fleet::doctor(page, &view))
}

/// The upgrades cost requests to the registries, so they are read only for the metrics.
type Examined = (Report, Vec<UpgradeStatus>);

fn examine(args: &Args, expectations: &Expectations, session: &Session) -> Result<Examined> {
    let mut loaded = args.report.open(session)?;
    let options = args.options(session, &loaded, expectations, args.subscription.as_deref())?;
    let mut report = loaded.view(|reader| rollout::report(reader, &options));
    if session.context_of(&loaded).is_none() {
        report.unused.extend(expectations.for_none_of(&[]));
    }
    let is_for_metrics = args.report.output == ReportFormat::Prometheus;
    let upgrades = is_for_metrics.then(|| loaded.view(|r| upgrades(r, &options, None).operators));
    Ok((report, upgrades.unwrap_or_default()))
}

fn metrics<'a>(context: &'a str, examined: Option<&'a Examined>) -> ClusterMetrics<'a> {
    let upgrades = examined.map_or(&[][..], |(_, upgrades)| upgrades);
    ClusterMetrics { context, report: examined.map(|(report, _)| report), upgrades }
}

impl Args {
    /// The options of the report's flags, with what `--expect` and `--version` declare.
    pub fn options(
        &self,
        session: &Session,
        loaded: &LoadedSource,
        expectations: &Expectations,
        operator: Option<&str>,
    ) -> Result<Options, NoMatch> {
        let mut options = self.report.options(session, loaded, operator)?;
        let Expectations { operators, known } =
            expectations.for_context(session.context_of(loaded));
        options.ignore.splice(0..0, known);
        Ok(Options { expected: operators, version: self.version.clone(), ..options })
    }
}
