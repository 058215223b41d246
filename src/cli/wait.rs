//! `doctor --wait`: diagnoses again whenever the cluster changes, until the operators run.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::doctor::Args;
use super::session::LoadedSource;
use super::{ExitStatus, Session};
use crate::diagnosis::{OperatorState, Report, Severity};
use crate::model::text::list;
use crate::render::report;
use crate::repair;
use crate::views::lookup::NoMatch;

/// Some states turn into faults by the clock alone, with no change to watch for.
const LONGEST_SILENCE: Duration = Duration::from_secs(30);

struct Look {
    report: Report,
    /// What is still waited for; `None` once all is ready.
    awaited: Option<String>,
}

pub fn run(args: &Args, limit: Duration, session: &Session) -> Result<ExitStatus> {
    let started = Instant::now();
    let mut loaded = args.report.open_within(session, limit)?;
    let mut said = String::new();
    let mut look = look_at(args, session, &mut loaded)?;
    while let Some(awaited) = &look.awaited {
        let left = limit.saturating_sub(started.elapsed());
        let mut errors = look
            .report
            .findings
            .iter()
            .filter(|finding| finding.is_error() && !finding.affects.is_empty());
        if let Some(lasting) =
            errors.find(|finding| args.fail_fast && !finding.code.may_clear_by_itself())
        {
            session.out.note(&format!(
                "Stopped waiting: {} does not clear by itself.",
                lasting.code.name()
            ));
            break;
        }
        if !left.is_zero() && said != *awaited {
            session.out.status(&format!("Waiting for {awaited}"));
            said.clone_from(awaited);
        }
        if left.is_zero()
            || !loaded.source.await_change(&loaded.snapshot, left.min(LONGEST_SILENCE))
        {
            session.out.note(&format!("Gave up waiting for {awaited}"));
            break;
        }
        // An API server that restarts in the middle of a long wait is no reason to give up.
        match session
            .refresh(&mut loaded)
            .and_then(|()| args.report.catalogs.apply(&mut loaded.snapshot))
        {
            Ok(()) => look = look_at(args, session, &mut loaded)?,
            Err(error) if started.elapsed() < limit => {
                session.out.status(&format!("Waiting for the cluster: {error:#}"));
                std::thread::sleep(Duration::from_secs(2));
            }
            Err(error) => return Err(error),
        }
    }
    let found = &look.report;
    let outcome = args.report.finish(session, found, found, |page| report::text(page, found))?;
    let has_warning = args.report.threshold() == Severity::Warning && found.has(Severity::Warning);
    Ok(match look.awaited {
        Some(_) if outcome == ExitStatus::Unknown => outcome,
        None if !has_warning => ExitStatus::Success,
        _ => ExitStatus::Failure,
    })
}

fn look_at(args: &Args, session: &Session, loaded: &mut LoadedSource) -> Result<Look> {
    let named = args.subscription.as_deref();
    let (options, absent) = match args.report.options(session, loaded, named) {
        Err(NoMatch::Absent(_)) => (args.report.options(session, loaded, None)?, named),
        options => (options?, None),
    };
    let report = loaded.view(|reader| repair::report(reader, &options));
    let pending = report.operators.iter().filter(|operator| operator.state != OperatorState::Ready);
    let awaited = match absent {
        Some(name) => Some(format!("{name} to be created")),
        None if report.operators.is_empty() => {
            Some("a Subscription or an extension to be created".into())
        }
        None if report.all_ready() => None,
        None => {
            let reason = report
                .findings
                .iter()
                .find(|finding| pending.clone().any(|o| finding.concerns(&o.subscription)));
            let reason = reason.map(|finding| format!(": {}", finding.summary)).unwrap_or_default();
            Some(list(pending.map(|operator| operator.subscription.key())) + &reason)
        }
    };
    Ok(Look { report, awaited })
}
