//! Pods whose containers do not start, or do not become ready.

use jiff::{SignedDuration, Timestamp};

use super::problem::{PodCause, PodProblem};
use crate::diagnosis::Context;
use crate::diagnosis::context::PATIENCE;
use crate::messages::Message;
use crate::messages::container_log::{LogLevel, LogLine, ProcessError};
use crate::messages::kubelet::{ContainerReason, PodEventReason, SetupError};
use crate::model::{Event, LogKey, Object, Phase, Pod, label_list};

pub fn unready_since(pod: &Pod) -> Option<Timestamp> {
    let condition = pod.status.conditions.if_false("Ready");
    condition.map_or(pod.metadata.deletion_timestamp.or(pod.created()), |c| c.last_transition_time)
}

fn last<'e>(events: &[&'e Event], reason: PodEventReason) -> Option<&'e Event> {
    events.iter().copied().rfind(|event| reason.is_in(&event.reason))
}

pub fn ended(pod: &Pod) -> Option<PodProblem<'_>> {
    let status = &pod.status;
    let phase = status.phase.to_string();
    let parts = [phase.as_str(), &status.reason, &status.message];
    let parts: Vec<&str> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    pod.has_ended().then(|| PodProblem::new(PodCause::Ended, pod).with("Because", parts.join(": ")))
}

/// Only the kubelet completes a deletion, and only the node controller marks a pod as not ready
/// while it leaves its containers ready.
pub fn node_unavailable<'a>(
    cx: &Context,
    pod: &'a Pod,
    events: &[&Event],
) -> Option<PodProblem<'a>> {
    let node = &pod.spec.node_name;
    let deleted = pod.metadata.deletion_timestamp.filter(|_| pod.metadata.finalizers.is_empty());
    let conditions = &pod.status.conditions;
    let is_marked = conditions.if_false("Ready").is_some()
        && conditions.if_true("ContainersReady").is_some()
        && last(events, PodEventReason::NodeNotReady).is_some();
    let because = if node.is_empty() {
        return None;
    } else if deleted.is_some() && !cx.is_young(deleted) {
        format!(
            "it has been Terminating{}, and node {node} has not stopped it",
            cx.lasting(deleted)
        )
    } else if is_marked && !cx.is_young(unready_since(pod)) {
        format!("its node {node} is not ready")
    } else {
        return None;
    };
    Some(PodProblem::new(PodCause::NodeUnavailable, pod).with("Because", because))
}

pub fn unschedulable<'a>(cx: &Context, pod: &'a Pod, events: &[&Event]) -> Option<PodProblem<'a>> {
    let condition = pod.status.conditions.if_false("PodScheduled")?;
    let allowed = match last(events, PodEventReason::NodeExpected) {
        Some(_) => PATIENCE,
        None => SignedDuration::from_secs(30),
    };
    let is_overdue = cx.age(condition.last_transition_time.or(pod.created())) >= allowed;
    let cause = if is_overdue { PodCause::Unschedulable } else { PodCause::Starting };
    let problem = PodProblem::new(cause, pod).with("Because", &condition.message);
    let mut selector = pod.spec.node_selector.clone();
    selector.retain(|key, value| !(key.ends_with("kubernetes.io/os") && value == "linux"));
    Some(match selector.is_empty() {
        true => problem,
        false => problem.with("Requires", format!("a node labelled {}", label_list(&selector))),
    })
}

pub fn not_created<'a>(cx: &Context, pod: &'a Pod, events: &[&Event]) -> Option<PodProblem<'a>> {
    let refused = pod.container_statuses().find_map(|status| {
        let waiting = status.state.waiting.as_ref()?;
        ContainerReason::CreateFailed.is_in(&waiting.reason).then_some((status, waiting))
    });
    // Once any container has started, these events are history.
    let has_started =
        pod.container_statuses().any(|s| s.state.waiting.is_none() || s.restart_count > 0);
    let event = last(events, PodEventReason::SetupFailed).filter(|_| !has_started);
    let message: &str = refused.map(|(_, w)| &w.message).or(event.map(|event| &event.message))?;

    let error = SetupError::parse(message);
    let name = error.as_ref().map_or("", |error| error.name("name")).to_owned();
    let cause = match (error.map(|error| error.meaning), refused) {
        (Some(SetupError::SecretMissing), _) => PodCause::Missing { kind: "Secret", name },
        (Some(SetupError::ConfigMapMissing), _) => PodCause::Missing { kind: "ConfigMap", name },
        // CRI-O reports at creation what containerd reports at the start.
        (None, Some((status, _))) if ProcessError::of(message).is_some() => {
            let line = LogLine { level: Some(LogLevel::Fatal), text: message.into() };
            return Some(PodProblem::new(PodCause::Crashes, pod).with_log(status, Some(line)));
        }
        // A volume or a network that is not there yet often is a moment later.
        (_, None) if cx.is_young(pod.created()) => PodCause::Starting,
        (error, _) => PodCause::CannotCreate(error),
    };
    Some(PodProblem::new(cause, pod).with("Because", message))
}

pub fn starting<'a>(cx: &Context, pod: &'a Pod, events: &[&Event]) -> PodProblem<'a> {
    let running = pod.container_statuses().find(|s| s.state.running.is_some() && !s.ready);
    let waiting = pod.container_statuses().find_map(|status| status.state.waiting.as_ref());
    let event =
        last(events, PodEventReason::NodeNotReady).or(last(events, PodEventReason::Unhealthy));
    let is_pulling = events.last().is_some_and(|e| PodEventReason::Pulling.is_in(&e.reason));
    let state = match (waiting, event, running) {
        _ if pod.is_being_deleted() => "it is being deleted".into(),
        (Some(_), _, Some(init)) => format!("its container {} has not finished", init.name),
        (Some(_), ..) if is_pulling => "it is pulling its image".into(),
        (Some(waiting), ..) => format!("its container is waiting: {}", waiting.reason),
        (None, Some(event), _) => event.message.to_string(),
        _ if pod.status.phase == Phase::Running => "it runs, but has not passed its probes".into(),
        _ => "it has not started".into(),
    };
    let problem = PodProblem::new(PodCause::Starting, pod).with("Because", state);
    // In its first minute a container has rarely logged why it will not become ready.
    let has_had_time = cx.age(unready_since(pod)) >= SignedDuration::from_mins(1);
    let Some(status) = running.filter(|_| has_had_time && !pod.is_being_deleted()) else {
        return problem;
    };
    let log = cx.log(LogKey { pod: pod.key(), container: status.name.clone(), previous: false });
    problem.with_log(status, log.and_then(LogLine::most_severe))
}
