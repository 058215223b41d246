//! Why a pod does not run. Catalogs, unpack Jobs, operators and OLM itself share this account.

mod admission;
mod advice;
mod crash;
mod deployment;
mod pull;

use jiff::SignedDuration;

pub use admission::Refusal;
pub use pull::{Pull, PullError};

use super::context::PATIENCE;
use super::{Code, Context, Evidence};
use crate::model::{Event, Object, Phase, Pod, label_list};
use crate::pattern;

#[derive(Debug, Clone)]
pub struct Trouble<'a> {
    pub cause: Cause,
    /// `None` when admission kept it from being created, or it is gone.
    pub pod: Option<&'a Pod>,
    pub namespace: String,
    pub evidence: Vec<Evidence>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Cause {
    Refused(Refusal),
    Unschedulable,
    Pull(Pull),
    /// A Secret or ConfigMap that it mounts or takes variables from.
    Missing {
        kind: &'static str,
        name: String,
    },
    /// The node cannot set up the pod or one of its containers.
    CannotCreate,
    OutOfMemory {
        container: String,
        limit: Option<String>,
    },
    WrongArchitecture,
    KilledByProbe {
        probe: &'static str,
    },
    Crashes {
        container: String,
    },
    /// Evicted or shut down, and not replaced.
    Ended,
    /// Nothing is known to be wrong. Whether it has taken too long is for the owner's clock to say.
    Starting,
}

/// An owner's codes for the five ways in which its pod can fail.
pub struct PodCodes {
    pub rejected: Code,
    pub unschedulable: Code,
    pub image_pull: Code,
    pub crashing: Code,
    pub not_ready: Code,
}

impl PodCodes {
    pub fn all(&self) -> [Code; 5] {
        [self.rejected, self.unschedulable, self.image_pull, self.crashing, self.not_ready]
    }
}

impl<'a> Trouble<'a> {
    fn new(cause: Cause, pod: &'a Pod) -> Self {
        Self { cause, pod: Some(pod), namespace: pod.namespace().into(), evidence: Vec::new() }
    }

    fn with(mut self, label: &'static str, text: impl ToString) -> Self {
        self.evidence.extend(self.pod.map(|pod| Evidence::new(label, pod.reference(), text)));
        self
    }

    pub fn is_starting(&self) -> bool {
        self.cause == Cause::Starting
    }

    pub fn code(&self, codes: &PodCodes) -> Code {
        match self.cause {
            Cause::Refused(_) => codes.rejected,
            Cause::Unschedulable => codes.unschedulable,
            Cause::Pull(_) => codes.image_pull,
            Cause::OutOfMemory { .. }
            | Cause::WrongArchitecture
            | Cause::KilledByProbe { .. }
            | Cause::Crashes { .. } => codes.crashing,
            Cause::Missing { .. } | Cause::CannotCreate | Cause::Ended | Cause::Starting => {
                codes.not_ready
            }
        }
    }

    /// Completes a sentence that begins with the pod's owner.
    pub fn headline(&self) -> String {
        match &self.cause {
            Cause::Refused(refusal) => format!("has no pod: {}", refusal.phrase()),
            Cause::Unschedulable => "has a pod that fits no node".into(),
            Cause::Pull(_) => "cannot pull its image".into(),
            Cause::Missing { kind, name } => format!("cannot start without {kind} {name}"),
            Cause::CannotCreate => "has a pod that its node cannot set up".into(),
            Cause::OutOfMemory { .. } => "runs out of memory".into(),
            Cause::WrongArchitecture => "has an image built for another architecture".into(),
            Cause::KilledByProbe { probe } => format!("is killed by its {probe} probe"),
            Cause::Crashes { .. } => "keeps crashing".into(),
            Cause::Ended => "has a dead pod that nothing replaces".into(),
            Cause::Starting => "has a pod that is not ready".into(),
        }
    }

    /// `None` for a pod that is ready and stays up.
    pub fn of_pod(cx: &Context<'a>, pod: &'a Pod) -> Option<Self> {
        let crash = crash::find(cx, pod);
        if pod.is_ready() && crash.is_none() {
            return None;
        }
        let events = cx.events(&pod.reference());
        let trouble = (pull::find(cx, pod, &events).or(crash))
            .or_else(|| ended(pod))
            .or_else(|| unschedulable(cx, pod, &events))
            .or_else(|| not_created(cx, pod, &events))
            .unwrap_or_else(|| starting(pod, &events));
        let since = pod
            .status
            .conditions
            .if_false("Ready")
            .map_or(pod.created(), |c| c.last_transition_time);
        let state = if pod.is_ready() {
            "is up for the moment".into()
        } else {
            format!("has not been ready{}", cx.lasting(since))
        };
        Some(trouble.with("Pod", format!("{} {state}", pod.name())))
    }

    /// The trouble that says most among several pods, a definite cause before a slow start.
    pub fn of_pods(cx: &Context<'a>, pods: impl IntoIterator<Item = &'a Pod>) -> Option<Self> {
        let troubles = pods.into_iter().filter_map(|pod| Self::of_pod(cx, pod));
        troubles
            .min_by_key(|t| (t.is_starting(), std::cmp::Reverse(t.pod.and_then(Object::created))))
    }
}

fn ended(pod: &Pod) -> Option<Trouble<'_>> {
    let status = &pod.status;
    let phase = status.phase.to_string();
    let how = [phase.as_str(), &status.reason, &status.message];
    let how: Vec<&str> = how.into_iter().filter(|part| !part.is_empty()).collect();
    pod.has_ended().then(|| Trouble::new(Cause::Ended, pod).with("Because", how.join(": ")))
}

fn unschedulable<'a>(cx: &Context, pod: &'a Pod, events: &[&Event]) -> Option<Trouble<'a>> {
    let condition = pod.status.conditions.if_false("PodScheduled")?;
    let is_scaling = events
        .iter()
        .any(|event| matches!(event.reason.as_str(), "TriggeredScaleUp" | "Nominated"));
    let allowed = if is_scaling { PATIENCE } else { SignedDuration::from_secs(30) };
    let is_overdue = cx.age(condition.last_transition_time.or(pod.created())) >= allowed;
    let cause = if is_overdue { Cause::Unschedulable } else { Cause::Starting };
    let trouble = Trouble::new(cause, pod).with("Because", &condition.message);
    let mut selector = pod.spec.node_selector.clone();
    selector.retain(|key, value| !(key.ends_with("kubernetes.io/os") && value == "linux"));
    Some(if selector.is_empty() {
        trouble
    } else {
        trouble.with("Wants", format!("a node labelled {}", label_list(&selector)))
    })
}

fn not_created<'a>(cx: &Context, pod: &'a Pod, events: &[&Event]) -> Option<Trouble<'a>> {
    let mut waiting = pod.container_statuses().filter_map(|status| status.state.waiting.as_ref());
    let refused =
        waiting.find(|w| w.reason.starts_with("CreateContainer") && w.reason.ends_with("Error"));
    // Once any container has started, these events are history.
    let has_started =
        pod.container_statuses().any(|s| s.state.waiting.is_none() || s.restart_count > 0);
    let is_setup =
        |event: &&&Event| matches!(event.reason.as_str(), "FailedMount" | "FailedCreatePodSandBox");
    let event = events.iter().rfind(is_setup).filter(|_| !has_started);
    let message: &str = refused.map(|w| &w.message).or(event.map(|event| &event.message))?;

    let missing = pattern!(
        r#"(?i-u:(secret|configmap))s? "([^"]+)" not found|find key \S+ in (Secret|ConfigMap) \S+/(\S+)"#
    );
    let cause = match missing.groups(message) {
        Some([kind, name, kind2, name2]) => Cause::Missing {
            kind: if [kind, kind2].concat().eq_ignore_ascii_case("secret") {
                "Secret"
            } else {
                "ConfigMap"
            },
            name: [name, name2].concat(),
        },
        // A volume or a network that is not there yet often is a moment later.
        None if refused.is_none() && cx.is_young(pod.created()) => Cause::Starting,
        None => Cause::CannotCreate,
    };
    Some(Trouble::new(cause, pod).with("Because", message))
}

fn starting<'a>(pod: &'a Pod, events: &[&Event]) -> Trouble<'a> {
    let unhealthy = events.iter().rfind(|event| event.reason == "Unhealthy");
    let waiting = pod.container_statuses().find_map(|status| status.state.waiting.as_ref());
    let lost_node = events.iter().rfind(|event| event.reason == "NodeNotReady");
    let doing = match (waiting, lost_node.or(unhealthy)) {
        _ if pod.is_being_deleted() => "it is being deleted".into(),
        (Some(_), _) if events.last().is_some_and(|event| event.reason == "Pulling") => {
            "it is pulling its image".into()
        }
        (Some(waiting), _) => format!("its container waits: {}", waiting.reason),
        (None, Some(event)) => event.message.to_string(),
        (None, None) if pod.status.phase == Phase::Running => {
            "it runs, but has not passed its probes".into()
        }
        (None, None) => "it has not started".into(),
    };
    Trouble::new(Cause::Starting, pod).with("Because", doing)
}
