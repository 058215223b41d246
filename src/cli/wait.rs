//! `doctor --wait`: diagnoses again whenever the cluster changes, until the operators run.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::doctor::Args;
use super::session::LoadedSource;
use super::{ExitStatus, Session};
use crate::diagnosis::readable::scope_is_readable;
use crate::diagnosis::{Code, Context, Expectations, Report, Severity};
use crate::model::Kind;
use crate::render::report;
use crate::repair;
use crate::views::lookup::NoMatch;
use crate::views::readiness;

/// Some states turn into faults by the clock alone, with no change to watch for.
const RECHECK_INTERVAL: Duration = Duration::from_secs(30);

struct Attempt {
    report: Report,
    /// What is still waited for; `None` once all is ready.
    awaited: Option<String>,
    /// Whether the Subscriptions, InstallPlans and CSVs of the scope could be read.
    is_readable: bool,
    /// Whether one of their lists was forbidden, which waiting does not change.
    is_forbidden: bool,
}

pub fn run(
    args: &Args,
    expectations: &Expectations,
    limit: Duration,
    session: &Session,
) -> Result<ExitStatus> {
    let started = Instant::now();
    let mut loaded = args.report.open_within(session, limit)?;
    let mut said = String::new();
    let mut last = attempt(args, expectations, session, &mut loaded)?;
    while let Some(awaited) = &last.awaited {
        let left = limit.saturating_sub(started.elapsed());
        if !last.is_readable && last.is_forbidden {
            session.out.note("Stopped waiting: you may not read OLM's objects there.");
            break;
        }
        let mut errors = (last.report.findings.iter())
            .filter(|finding| finding.is_error() && !finding.affects.is_empty());
        if let Some(lasting) = errors.find(|e| args.fail_fast && !e.code.may_clear_by_itself()) {
            let code = lasting.code;
            session.out.note(&format!("Stopped waiting: {code} does not clear by itself."));
            break;
        }
        if !left.is_zero() && said != *awaited {
            session.out.status(&format!("Waiting for {awaited}"));
            said.clone_from(awaited);
        }
        if left.is_zero()
            || !loaded.source.await_change(&loaded.snapshot, left.min(RECHECK_INTERVAL))
        {
            session.out.note(&format!("Gave up waiting for {awaited}"));
            break;
        }
        // An API server that restarts in the middle of a long wait is no reason to give up.
        match session
            .refresh(&mut loaded)
            .and_then(|()| args.report.catalogs.apply(session, &mut loaded.snapshot))
        {
            Ok(()) => last = attempt(args, expectations, session, &mut loaded)?,
            Err(error) if started.elapsed() < limit => {
                session.out.status(&format!("Waiting for the cluster: {error:#}"));
                std::thread::sleep(Duration::from_secs(2));
            }
            Err(error) => return Err(error),
        }
    }
    let found = &last.report;
    args.report.finish(session, found, found, |page| report::text(page, found))?;
    let has_warning = args.report.threshold() == Severity::Warning && found.has(Severity::Warning);
    Ok(match last.awaited {
        _ if !last.is_readable && (last.is_forbidden || !found.has(Severity::Error)) => {
            ExitStatus::Unknown
        }
        None if !has_warning => ExitStatus::Success,
        _ => ExitStatus::Failure,
    })
}

fn attempt(
    args: &Args,
    expectations: &Expectations,
    session: &Session,
    loaded: &mut LoadedSource,
) -> Result<Attempt> {
    let named = args.subscription.as_deref();
    let (options, absent) = match args.options(session, loaded, expectations, named) {
        Err(NoMatch::Absent(_)) => (args.options(session, loaded, expectations, None)?, named),
        options => (options?, None),
    };
    Ok(loaded.view(|reader| {
        let report = repair::report(reader, &options);
        let is_readable = scope_is_readable(&Context::new(reader, &options));
        let place = options.namespace.as_deref().unwrap_or_default();
        let is_forbidden = [Kind::Subscription, Kind::InstallPlan, Kind::Csv].iter().any(|&kind| {
            let failure = reader.snapshot.objects.coverage(kind).unavailable(place);
            failure.is_some_and(|why| why.is_forbidden())
        });
        let awaited = match absent {
            _ if !is_readable => Some("OLM's objects to be readable".into()),
            Some(name) => Some(format!("{name} to be created")),
            // A declared operator that is absent is not among those of the report.
            None => readiness::awaited(reader, &options, &report).or_else(|| {
                let unmet = report.findings.iter().find(|f| f.code == Code::VersionUnexpected)?;
                Some(format!("a declared operator: {}", unmet.summary))
            }),
        };
        Attempt { report, awaited, is_readable, is_forbidden }
    }))
}
