//! Containers that start and die, and the log line that says why.

use jiff::SignedDuration;

use super::{Cause, Trouble};
use crate::diagnosis::Context;
use crate::model::text::count;
use crate::model::{ContainerStatus, LogKey, Object, Pod, Terminated};
use crate::pattern;

/// The kubelet forgets a container's crashes once it has run this long.
const STABLE_RUN: SignedDuration = SignedDuration::from_mins(10);

pub(super) fn find<'a>(cx: &Context<'a>, pod: &'a Pod) -> Option<Trouble<'a>> {
    let (status, death) =
        pod.container_statuses().find_map(|status| Some((status, loop_death(cx, pod, status)?)))?;
    let container = status.name.clone();
    let log = |previous| cx.log(LogKey { pod: pod.key(), container: container.clone(), previous });
    // The log of the run that died is the current one until the container starts again.
    let logs =
        if status.state.running.is_some() { [log(true), None] } else { [log(false), log(true)] };
    let waiting =
        status.state.waiting.as_ref().filter(|waiting| waiting.reason != "CrashLoopBackOff");
    let texts =
        logs.into_iter().flatten().chain([&*death.message]).chain(waiting.map(|w| &*w.message));
    let (rank, line) =
        texts.filter_map(telling_line).rev().max_by_key(|(rank, _)| *rank).unwrap_or_default();

    let events = cx.events(&pod.reference());
    let killer = ["liveness", "startup"].into_iter().find_map(|probe| {
        let killed = format!("Container {container} failed {probe} probe");
        let failed = events
            .iter()
            .rfind(|e| e.message.to_lowercase().starts_with(&format!("{probe} probe ")));
        let was_killed = events.iter().any(|event| event.message.starts_with(&killed));
        // A probe also fails on a container that dies by itself; the kubelet's signal tells them apart.
        let by_signal = matches!(death.exit_code, 137 | 143) && failed.is_some();
        (was_killed || by_signal).then_some((probe, failed))
    });
    let limit = pod.spec.container(&container).and_then(|c| c.resources.limits.get("memory"));
    let ended = format!(
        "container {container} exited with code {}{}, {}",
        death.exit_code,
        if death.reason.is_empty() { String::new() } else { format!(" ({})", death.reason) },
        count(status.restart_count as usize, "restart"),
    );
    let trouble = match killer {
        _ if death.reason == "OOMKilled" => {
            let allowed = limit
                .map_or("it has no memory limit, so the node ran short".into(), |l| {
                    format!("its memory limit is {l}")
                });
            let cause = Cause::OutOfMemory { container, limit: limit.map(ToString::to_string) };
            return Some(Trouble::new(cause, pod).with("Because", format!("{ended}; {allowed}")));
        }
        _ if line.contains("exec format error") => Trouble::new(Cause::WrongArchitecture, pod),
        Some((probe, failed)) if rank < Rank::Fatal => {
            let said = failed.map_or("", |event| &event.message);
            Trouble::new(Cause::KilledByProbe { probe }, pod).with("Probe", said)
        }
        _ => Trouble::new(Cause::Crashes { container }, pod),
    };
    Some(trouble.with("Because", ended).with("Log", line))
}

/// How the container last died, if it is in a loop of dying. Old restarts are history.
fn loop_death<'a>(cx: &Context, pod: &Pod, status: &'a ContainerStatus) -> Option<&'a Terminated> {
    static UNRECORDED: std::sync::LazyLock<Terminated> =
        std::sync::LazyLock::new(Terminated::default);
    let last = status.last_state.terminated.as_ref();
    if let Some(waiting) = &status.state.waiting {
        let is_loop = matches!(waiting.reason.as_str(), "CrashLoopBackOff" | "RunContainerError");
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
        // Passing its startup probe at last is how a slow start ends.
        let had_slow_start =
            pod.spec.container(&status.name).is_some_and(|c| c.startup_probe.is_some())
                && last.reason != "OOMKilled";
        status.restart_count >= 3
            && uptime <= last_run.saturating_add(SignedDuration::from_secs(5))
            && !had_slow_start
    } else {
        status.restart_count >= 2 && uptime < STABLE_RUN
    };
    (is_loop && last_run < STABLE_RUN).then_some(last)
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    #[default]
    Last,
    Error,
    Fatal,
}

/// The last fatal line of a log, else its last error, else its last line.
fn telling_line(log: &str) -> Option<(Rank, String)> {
    let fatal = pattern!(r"(?i-u)\bfatal\b|\bpanic(:|ked)|exec format error|^F\d{4} ");
    let error = pattern!(
        r"(?i-u)error|exception|\bfail|denied|forbidden|cannot|unable to|invalid|^E\d{4} "
    );
    let noise = pattern!(
        r"(?i)level=(info|debug|warn)|^\s|^goroutine |^unable to retrieve container logs|^[\w./*()-]+\(.*\)$"
    );
    let lines: Vec<&str> = log.lines().filter(|line| !line.trim().is_empty()).collect();
    let rank = |line: &str| match line {
        _ if noise.is_match(line) => Rank::Last,
        _ if fatal.is_match(line) => Rank::Fatal,
        _ if error.is_match(line) => Rank::Error,
        _ => Rank::Last,
    };
    let (index, line) =
        lines.iter().enumerate().max_by_key(|(_, line)| (rank(line), !noise.is_match(line)))?;
    if line.starts_with("unable to retrieve container logs") {
        return None;
    }
    // A line that ends in a colon goes on below.
    let length = if line.trim_end().ends_with(':') { 6 } else { 1 };
    let text = lines.iter().skip(index).take(length).copied().collect::<Vec<_>>().join(" ");
    let text =
        pattern!(r#"^time="[^"]*" level=\w+ msg="((?:[^"\\]|\\.)*)""#).replace_all(&text, "$1");
    let text = pattern!(r"(?:\\n|\\t|\s|[│├└─])+").replace_all(&text, " ").replace("\\\"", "\"");
    Some((rank(line), text.trim().to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn picks_the_line_that_matters() {
        for (log, line) in [
            (
                "starting\npanic: nil map\n\ngoroutine 1 [running]:\nmain.failFast(0x1)\n\t/a/error.go:1",
                "panic: nil map",
            ),
            ("ERROR no lease\nshutting down", "ERROR no lease"),
            ("one\ntwo", "two"),
            ("bad flag\n  --on-error string\nlevel=info msg=\"cannot say\"", "bad flag"),
            (
                "time=\"t\" level=warning msg=\"unable to x\"\ntime=\"t\" level=fatal msg=\"bad:\\n└── package \\\"a\\\"\"",
                "bad: package \"a\"",
            ),
        ] {
            assert_eq!(telling_line(log).map(|(_, line)| line).as_deref(), Some(line));
        }
        assert_eq!(telling_line(" \n"), None);
    }
}
