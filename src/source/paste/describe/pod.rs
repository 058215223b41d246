//! The description of a pod, which has a layout of its own.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::events::EventRow;
use super::labeled::{self, Labeled};
use super::{find, labels, value};
use crate::model::{AnyObject, Kind, Unreadable};

/// The labels of the first column, other than those that every description has.
pub const LABELS: [&str; 24] = [
    "Priority",
    "Priority Class Name",
    "Runtime Class Name",
    "Service Account",
    "Node",
    "Start Time",
    "Termination Grace Period",
    "Reason",
    "Message",
    "SeccompProfile",
    "IP",
    "IPs",
    "Controlled By",
    "NominatedNodeName",
    "Init Containers",
    "Containers",
    "Ephemeral Containers",
    "Readiness Gates",
    "Conditions",
    "Volumes",
    "QoS Class",
    "Node-Selectors",
    "Tolerations",
    "Topology Spread Constraints",
];

/// The pod, when it started, and the newest time that it records.
pub fn read(
    top: &[Labeled],
    mut metadata: Value,
    events: &[EventRow],
) -> (Result<AnyObject, Unreadable>, Option<Timestamp>, Option<Timestamp>) {
    let started = time(top, "Start Time");
    metadata["creationTimestamp"] = json!(started);
    if let Some((kind, name)) = value(top, "Controlled By").split_once('/') {
        metadata["ownerReferences"] = json!([{"kind": kind, "name": name}]);
    }
    let phase = value(top, "Status");
    if phase.starts_with("Terminating") {
        metadata["deletionTimestamp"] = json!(started.unwrap_or_default());
    }
    let (init, main) = (containers(top, "Init Containers"), containers(top, "Containers"));
    let each = |containers: &[Labeled], read: fn(&Labeled) -> Value| -> Value {
        containers.iter().map(read).collect()
    };
    let pod = json!({
        "metadata": metadata,
        "spec": {
            "nodeName": value(top, "Node").split('/').next().filter(|node| *node != "<none>"),
            "nodeSelector": labels(find(top, "Node-Selectors")),
            "serviceAccountName": value(top, "Service Account"),
            "initContainers": each(&init, container),
            "containers": each(&main, container),
        },
        "status": {
            "phase": if phase.starts_with("Terminating") { "Running" } else { phase },
            "reason": value(top, "Reason"),
            "message": text(top, "Message"),
            "podIP": value(top, "IP"),
            "conditions": conditions(top, events),
            "initContainerStatuses": statuses(&init),
            "containerStatuses": statuses(&main),
        },
    });
    let newest = crate::source::dump::clock::newest_event(&pod);
    (AnyObject::parse(Kind::Pod, pod), started, newest)
}

fn fields<'a>(entries: &[Labeled<'a>], label: &str) -> Vec<Labeled<'a>> {
    find(entries, label).map(|entry| entry.fields()).unwrap_or_default()
}

/// A termination message can have indented lines too, but a container's name has no value.
fn containers<'a>(top: &[Labeled<'a>], label: &str) -> Vec<Labeled<'a>> {
    let below = find(top, label).map_or(&[][..], |entry| entry.below);
    let is_name = |name: &str| name.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'-'));
    let named = labeled::at_indent(below, 2, is_name);
    named.into_iter().filter(|entry| entry.value.is_empty()).collect()
}

fn text(entries: &[Labeled], label: &str) -> Option<String> {
    find(entries, label).map(|entry| entry.text())
}

fn time(entries: &[Labeled], label: &str) -> Option<Timestamp> {
    let parsed = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(value(entries, label));
    parsed.ok().filter(|time| *time > Timestamp::UNIX_EPOCH)
}

fn container(entry: &Labeled) -> Value {
    let own = entry.fields();
    let words = |label| find(&own, label).map(|entry| entry.lines().collect::<Vec<_>>());
    let quantities = |label| -> Value {
        fields(&own, label).iter().map(|field| (field.label, field.value)).collect()
    };
    let ports = [value(&own, "Port"), value(&own, "Ports")].join(",");
    let ports =
        ports.split(',').filter_map(|port| port.trim().split('/').next()?.parse::<u16>().ok());
    // A value from a Secret or a field is shown as a note in brackets.
    let env = fields(&own, "Environment").into_iter().filter(|v| !v.value.starts_with(['<', '(']));
    json!({
        "name": entry.label,
        "image": value(&own, "Image"),
        "command": words("Command"),
        "args": words("Args"),
        "ports": Value::from_iter(ports.map(|port| json!({"containerPort": port}))),
        "env": Value::from_iter(env.map(|v| json!({"name": v.label, "value": v.value}))),
        "resources": {"limits": quantities("Limits"), "requests": quantities("Requests")},
        "startupProbe": find(&own, "Startup").map(|_| json!({})),
    })
}

/// A container that was not scheduled has no state.
fn statuses(containers: &[Labeled]) -> Value {
    let status = |entry: &Labeled| {
        let own = entry.fields();
        Some(json!({
            "name": entry.label,
            "imageID": value(&own, "Image ID"),
            "ready": value(&own, "Ready") == "True",
            "restartCount": value(&own, "Restart Count").parse::<u32>().ok(),
            "state": state(find(&own, "State")?),
            "lastState": find(&own, "Last State").map(state),
        }))
    };
    containers.iter().filter_map(status).collect()
}

fn state(entry: Labeled) -> Value {
    let own = entry.fields();
    json!({entry.value.to_lowercase(): {
        "reason": value(&own, "Reason"),
        "message": text(&own, "Message"),
        "exitCode": value(&own, "Exit Code").parse::<i64>().ok(),
        "startedAt": time(&own, "Started"),
        "finishedAt": time(&own, "Finished"),
    }})
}

/// The table has no reasons. The scheduler repeats its own in an event.
fn conditions(top: &[Labeled], events: &[EventRow]) -> Value {
    let scheduler = events.iter().rfind(|event| event.reason == "FailedScheduling");
    let condition = |row: &str| {
        let (name, status) = row.split_once([' ', '\t'])?;
        let mut condition = json!({"type": name, "status": status.trim()});
        if (name, status.trim()) == ("PodScheduled", "False")
            && value(top, "Reason") != "SchedulingGated"
        {
            condition["reason"] = "Unschedulable".into();
            condition["message"] = json!(scheduler.map(|event| event.message));
        }
        Some(condition)
    };
    find(top, "Conditions").iter().flat_map(Labeled::lines).skip(1).filter_map(condition).collect()
}
