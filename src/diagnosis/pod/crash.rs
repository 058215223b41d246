//! Containers that start and exit.

use std::sync::LazyLock;

use jiff::SignedDuration;

use super::problem::{PodCause, PodProblem, ProbeKind};
use crate::diagnosis::Context;
use crate::messages::Message;
use crate::messages::container_log::{LogLevel, LogLine};
use crate::messages::kubelet::{ContainerReason, ProbeEvent};
use crate::model::text::count;
use crate::model::{ContainerStatus, Event, LogKey, Object, Pod, Terminated};

/// The kubelet forgets a container's crashes once it has run this long.
const STABLE_RUN: SignedDuration = SignedDuration::from_mins(10);

pub fn find<'a>(cx: &Context<'a>, pod: &'a Pod) -> Option<PodProblem<'a>> {
    let (status, exit) =
        pod.container_statuses().find_map(|status| Some((status, last_crash(cx, pod, status)?)))?;
    let reason = if exit.reason.is_empty() { String::new() } else { format!(" ({})", exit.reason) };
    let restarts = count(status.restart_count as usize, "restart");
    let exited = format!(
        "container {} exited with code {}{reason}, {restarts}",
        status.name, exit.exit_code
    );
    if ContainerReason::OutOfMemory.is_in(&exit.reason) {
        let container = pod.spec.container(&status.name);
        let limit = match container.and_then(|c| c.resources.limits.get("memory")) {
            Some(limit) => format!("its memory limit is {limit}"),
            None => "it has no memory limit, so the node ran out of memory".into(),
        };
        let problem = PodProblem::new(PodCause::OutOfMemory, pod);
        return Some(problem.with("Because", format!("{exited}; {limit}")).with_log(status, None));
    }
    let line = log_line(cx, pod, status, exit);
    let is_fatal = line.as_ref().is_some_and(|line| line.level == Some(LogLevel::Fatal));
    let problem = match killing_probe(&cx.events(&pod.reference()), status, exit) {
        Some((probe, failure)) if !is_fatal => {
            PodProblem::new(PodCause::KilledByProbe(probe), pod).with("Probe", failure)
        }
        _ => PodProblem::new(PodCause::Crashes, pod),
    };
    Some(problem.with("Because", exited).with_log(status, line))
}

fn log_line(
    cx: &Context,
    pod: &Pod,
    status: &ContainerStatus,
    exit: &Terminated,
) -> Option<LogLine> {
    let log =
        |previous| cx.log(LogKey { pod: pod.key(), container: status.name.clone(), previous });
    // The log of the run that exited is the current one until the container starts again.
    let current = status.state.running.is_none().then(|| log(false)).flatten();
    let previous = (status.restart_count > 0).then(|| log(true)).flatten();
    let start_error = status.state.waiting.as_ref();
    let start_error = start_error.filter(|w| ContainerReason::StartFailed.is_in(&w.reason));
    let texts = [current, previous, Some(&*exit.message), start_error.map(|w| &*w.message)];
    let lines = texts.into_iter().flatten().filter_map(LogLine::most_severe);
    lines.rev().max_by_key(LogLine::severity)
}

/// The probe that made the kubelet stop the container, and its last failure.
fn killing_probe<'e>(
    events: &[&'e Event],
    status: &ContainerStatus,
    exit: &Terminated,
) -> Option<(ProbeKind, &'e str)> {
    let probes = [
        (ProbeKind::Liveness, ProbeEvent::LivenessKill, ProbeEvent::LivenessFailed),
        (ProbeKind::Startup, ProbeEvent::StartupKill, ProbeEvent::StartupFailed),
    ];
    probes.into_iter().find_map(|(probe, kill, failure)| {
        let failure = events.iter().rfind(|event| failure.is_in(&event.message));
        let mut kills = events.iter().filter_map(|event| kill.find(&event.message));
        let was_killed = kills.any(|kill| kill.name("container") == status.name);
        // A probe also fails on a container that exits by itself, but then without a signal.
        let by_signal = matches!(exit.exit_code, 137 | 143) && failure.is_some();
        (was_killed || by_signal).then(|| (probe, failure.map_or("", |event| &event.message)))
    })
}

/// How the container last exited, if it is in a crash loop. Old restarts are history.
fn last_crash<'a>(cx: &Context, pod: &Pod, status: &'a ContainerStatus) -> Option<&'a Terminated> {
    static UNRECORDED: LazyLock<Terminated> = LazyLock::new(Terminated::default);
    let last = status.last_state.terminated.as_ref();
    if let Some(waiting) = &status.state.waiting {
        let reason = ContainerReason::of(&waiting.reason)?;
        let is_loop = matches!(reason, ContainerReason::CrashLoop | ContainerReason::StartFailed);
        return is_loop.then(|| last.unwrap_or(&UNRECORDED));
    }
    if let Some(now) = &status.state.terminated {
        let runs_once = pod.spec.restart_policy == "Never";
        let may_finish =
            runs_once || pod.spec.init_containers.iter().any(|init| init.name == status.name);
        let is_evicted = pod.has_ended() && (!runs_once || !pod.status.reason.is_empty());
        let is_crash =
            (now.exit_code != 0 || !may_finish) && (runs_once || status.restart_count > 0);
        return (is_crash && !is_evicted).then_some(now);
    }
    let last = last?;
    let last_run = last.finished_at?.duration_since(last.started_at?);
    let uptime = cx.age(status.state.running.as_ref()?.started_at);
    let is_loop = if status.ready {
        // A slow start ends with the startup probe passing at last.
        let had_slow_start = || {
            pod.spec.container(&status.name).is_some_and(|c| c.startup_probe.is_some())
                && !ContainerReason::OutOfMemory.is_in(&last.reason)
        };
        status.restart_count >= 3
            && uptime <= last_run.saturating_add(SignedDuration::from_secs(5))
            && !had_slow_start()
    } else {
        status.restart_count >= 2 && uptime < STABLE_RUN
    };
    (is_loop && last_run < STABLE_RUN).then_some(last)
}
