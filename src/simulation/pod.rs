//! Whether a pod that failed would fail again. Only the pod's fields are read.

use super::simulator::Simulator;
use super::{Assumption, Unknown};
use crate::model::{
    ContainerStatus, Kind, Labels, Object, ObjectRef, Owner, Phase, Pod, PodSpec, Running,
    has_labels,
};

/// Why a pod does not run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fault {
    /// Admission or a quota kept it from being created, with this message.
    Refused(String),
    Unschedulable,
    Pull,
    /// A container cannot be created, with this message.
    Config(String),
    /// The container that was killed.
    OutOfMemory(String),
    Crash,
    /// Evicted or shut down.
    Ended,
    NotReady,
}

/// How the next pod differs from the one that failed.
pub struct NextPod<'a> {
    /// Its Deployment or catalog.
    pub owner: ObjectRef,
    pub old: &'a PodSpec,
    pub new: &'a PodSpec,
    /// It comes from another bundle, whose images are not known.
    pub is_other_version: bool,
    /// A field that the model does not hold has changed.
    pub has_unread_change: bool,
    /// It is a new pod, even if its spec is the same.
    pub is_replaced: bool,
}

enum Outlook {
    Fails,
    Runs,
    Uncertain,
}

impl Fault {
    /// `None` for a pod that is ready. One that has crashed before may only be between two crashes.
    pub fn of(pod: &Pod) -> Option<Self> {
        if pod.has_ended() || pod.is_being_deleted() {
            return Some(Self::Ended);
        }
        if pod.status.conditions.if_false("PodScheduled").is_some() {
            return Some(Self::Unschedulable);
        }
        let is_suspect = |status: &&ContainerStatus| !pod.is_ready() || status.restart_count > 2;
        let fault = pod.container_statuses().filter(is_suspect).find_map(Self::of_container);
        fault.or((!pod.is_ready()).then_some(Self::NotReady))
    }

    fn of_container(status: &ContainerStatus) -> Option<Self> {
        let waiting = status.state.waiting.as_ref();
        let reason = waiting.map_or("", |waiting| &waiting.reason);
        if ["Image", "Registry", "Signature"].iter().any(|word| reason.contains(word)) {
            return Some(Self::Pull);
        }
        if reason.starts_with("CreateContainer") {
            return waiting.map(|waiting| Self::Config(waiting.message.to_string()));
        }
        match status.state.terminated.as_ref().or(status.last_state.terminated.as_ref()) {
            Some(end) if end.reason == "OOMKilled" => Some(Self::OutOfMemory(status.name.clone())),
            Some(end) if end.exit_code != 0 || reason == "CrashLoopBackOff" => Some(Self::Crash),
            _ => None,
        }
    }

    /// Of several pods the newest counts, since an old one runs on until its successor is ready.
    pub fn of_newest<'a>(pods: impl Iterator<Item = &'a Pod>) -> Option<Self> {
        let newest = pods.max_by_key(|pod| (!pod.has_ended(), pod.created(), !pod.is_ready()));
        Self::of(newest?)
    }

    /// Whether a new pod with the same spec has it too.
    pub fn outlasts_its_pod(&self) -> bool {
        !matches!(self, Self::Ended | Self::NotReady)
    }
}

impl Simulator<'_> {
    /// Whether the next pod runs, as far as can be told. Records what that rests on.
    pub fn is_cured(&mut self, fault: &Fault, next: &NextPod) -> bool {
        match self.outlook(fault, next) {
            Outlook::Fails => return false,
            Outlook::Runs => self.assume(Assumption::Starts(next.owner.clone())),
            Outlook::Uncertain => self.unknown(Unknown::Pod(next.owner.clone())),
        }
        true
    }

    fn outlook(&self, fault: &Fault, next: &NextPod) -> Outlook {
        let NextPod { old, new, .. } = next;
        let images =
            |spec: &PodSpec| Vec::from_iter(spec.all_containers().map(|c| c.image.clone()));
        let has_new_image = next.is_other_version || images(old) != images(new);
        let resources =
            |spec: &PodSpec| Vec::from_iter(spec.all_containers().map(|c| c.resources.clone()));
        let has_new_resources = resources(old) != resources(new);
        let namespace = &next.owner.namespace;
        let account = Some(&*new.service_account_name).filter(|name| !name.is_empty());
        let has_new_account = self.has_edited_account(namespace, account.unwrap_or("default"));
        let (runs, may_run) = match fault {
            Fault::Ended => (next.is_replaced, false),
            Fault::NotReady => (has_new_image, next.is_replaced || old != new),
            Fault::Pull => {
                (has_new_image, has_new_account || old.image_pull_secrets != new.image_pull_secrets)
            }
            Fault::Crash => (has_new_image, old.containers != new.containers),
            Fault::Config(message) => {
                (false, has_new_image || old != new || self.has_edited_subject_of(message))
            }
            Fault::Unschedulable => {
                let is_freer =
                    old.node_selector.keys().any(|key| !new.node_selector.contains_key(key))
                        && has_labels(&old.node_selector, &new.node_selector);
                (is_freer, has_new_resources || old.node_selector != new.node_selector)
            }
            Fault::OutOfMemory(container) => {
                let limit = |spec: &PodSpec| {
                    spec.container(container)?.resources.limits.get("memory")?.millis()
                };
                let is_raised =
                    limit(old).is_some_and(|old| limit(new).is_none_or(|new| new > old));
                (is_raised, has_new_image || (limit(old).is_none() && has_new_resources))
            }
            Fault::Refused(message) => {
                let has_new_policy =
                    self.edited.contains(&(&ObjectRef::of_namespace(namespace)).into());
                let is_named = self.has_edited_subject_of(message);
                (is_named && has_new_account, is_named || has_new_policy || has_new_resources)
            }
        };
        match (runs, may_run || next.has_unread_change) {
            (true, _) => Outlook::Runs,
            (false, true) => Outlook::Uncertain,
            (false, false) => Outlook::Fails,
        }
    }

    /// Replaces `old` by one ready pod. Its name is new, so no log or event is about it.
    pub fn start_pod(&mut self, owner: &ObjectRef, old: &[Pod], labels: Labels, spec: PodSpec) {
        old.iter().for_each(|pod| self.remove(&pod.reference()));
        let mut metadata = self.meta(&owner.namespace, &format!("{}-simulated-0", owner.name));
        metadata.labels = labels;
        let (kind, name) = match owner.kind {
            Kind::Deployment => ("ReplicaSet", format!("{}-simulated", owner.name)),
            other => (other.name(), owner.name.clone()),
        };
        metadata.owner_references.push(Owner { kind: kind.into(), name });
        let mut pod = Pod { metadata, spec, ..Pod::default() };
        pod.status.phase = Phase::Running;
        pod.status.conditions.set(self.condition("Ready", true, "", ""));
        for container in &pod.spec.containers {
            let name = container.name.clone();
            let mut status = ContainerStatus { name, ready: true, ..ContainerStatus::default() };
            status.state.running = Some(Running { started_at: Some(self.time) });
            pod.status.container_statuses.push(status);
        }
        self.put(pod);
    }
}
