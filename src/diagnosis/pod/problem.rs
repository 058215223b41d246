//! What is wrong with a pod.

use crate::diagnosis::{Code, Evidence};
use crate::messages::Message;
use crate::messages::admission::{self, AdmissionError};
use crate::messages::container_log::{LogLine, ProcessError};
use crate::messages::kubelet::SetupError;
use crate::messages::runtime::{PullError, PullLocation, PullReason};
use crate::model::{ContainerStatus, Object, ObjectRef, Pod};

#[derive(Debug, Clone)]
pub struct PodProblem<'a> {
    pub cause: PodCause,
    /// `None` when admission refused it, or it is gone.
    pub pod: Option<&'a Pod>,
    /// The container that exits or is not ready.
    pub container: Option<&'a ContainerStatus>,
    /// The most severe line of that container's log.
    pub log: Option<LogLine>,
    pub namespace: String,
    pub evidence: Vec<Evidence>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PodCause {
    /// `name` is that of the ServiceAccount, quota or webhook, if the message has it.
    Rejected {
        error: AdmissionError,
        name: String,
    },
    Unschedulable,
    Pull(PullFailure),
    /// A Secret or ConfigMap that it mounts or takes variables from.
    Missing {
        kind: &'static str,
        name: String,
    },
    /// The node cannot set up the pod or one of its containers.
    CannotCreate(Option<SetupError>),
    OutOfMemory,
    KilledByProbe(ProbeKind),
    Crashes,
    /// Evicted or shut down, and not replaced.
    Ended,
    /// Its node has stopped reporting, so the pod neither runs nor goes away.
    NodeUnavailable,
    /// Nothing is known to be wrong. Its owner decides whether it has taken too long.
    Starting,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ProbeKind {
    Liveness,
    Startup,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PullFailure {
    /// Empty if it is not known.
    pub image: String,
    pub reason: Option<PullReason>,
    pub location: PullLocation,
    pub unused_mirror: Option<UnusedMirror>,
    /// The controller that pulls the image, if no node does.
    pub controller: Option<&'static str>,
    /// Mirrors, proxies and pull secrets are then set on the HostedCluster.
    pub is_hosted: bool,
}

/// Why a mirror rule that covers the repository was not used.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnusedMirror {
    /// The rule is for digests, and the image has a tag.
    DigestOnly {
        can_add_tag_rule: bool,
    },
    NotApplied,
}

impl PullFailure {
    /// The host at which the pull failed.
    pub fn host(&self) -> &str {
        let reference = match &self.location {
            PullLocation::Redirect(host) => return host,
            PullLocation::Mirror(reference) => reference,
            PullLocation::Registry if self.image.is_empty() => return "its registry",
            PullLocation::Registry => &self.image,
        };
        let host = reference.split_once('/').map(|(host, _)| host);
        host.filter(|host| host.contains(['.', ':']) || *host == "localhost").unwrap_or("docker.io")
    }

    /// The error, if it comes from the registry in the image's name and no mirror is meant to be used.
    pub fn registry_error(&self) -> Option<PullError> {
        match (self.reason?, &self.location, self.unused_mirror) {
            (PullReason::Pull(error), PullLocation::Registry, None) => Some(error),
            _ => None,
        }
    }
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

impl<'a> PodProblem<'a> {
    pub(super) fn new(cause: PodCause, pod: &'a Pod) -> Self {
        Self { pod: Some(pod), ..Self::without_pod(cause, pod.namespace(), Vec::new()) }
    }

    pub(super) fn without_pod(cause: PodCause, namespace: &str, evidence: Vec<Evidence>) -> Self {
        Self { cause, pod: None, container: None, log: None, namespace: namespace.into(), evidence }
    }

    /// From the error that `owner` got when it tried to create its pod.
    pub fn of_refusal(owner: &ObjectRef, message: &str) -> Option<Self> {
        let parsed = AdmissionError::parse(message)?;
        let cause = PodCause::Rejected { error: parsed.meaning, name: parsed.name("name").into() };
        let evidence = Evidence::new("Because", owner.clone(), admission::reason(message));
        Some(Self::without_pod(cause, &owner.namespace, vec![evidence]))
    }

    pub(super) fn with(mut self, label: &'static str, text: impl ToString) -> Self {
        self.evidence.extend(self.pod.map(|pod| Evidence::new(label, pod.reference(), text)));
        self
    }

    pub(super) fn with_log(self, container: &'a ContainerStatus, log: Option<LogLine>) -> Self {
        let text = log.as_ref().map(|line| line.text.clone()).unwrap_or_default();
        Self { container: Some(container), log, ..self }.with("Log", text)
    }

    /// What the line of the log means, in the words of the program that `M` stands for.
    pub fn logged<M: Message>(&self) -> Option<M> {
        M::of(&self.log.as_ref()?.text)
    }

    pub fn is_starting(&self) -> bool {
        self.cause == PodCause::Starting
    }

    pub fn code(&self, codes: &PodCodes) -> Code {
        match self.cause {
            PodCause::Rejected { .. } => codes.rejected,
            PodCause::Unschedulable => codes.unschedulable,
            PodCause::Pull(_) => codes.image_pull,
            PodCause::OutOfMemory | PodCause::KilledByProbe(_) | PodCause::Crashes => {
                codes.crashing
            }
            PodCause::Missing { .. }
            | PodCause::CannotCreate(_)
            | PodCause::Ended
            | PodCause::NodeUnavailable
            | PodCause::Starting => codes.not_ready,
        }
    }

    /// Completes a sentence that begins with the pod's owner.
    pub fn headline(&self) -> String {
        let text = match &self.cause {
            PodCause::Rejected { error: AdmissionError::ServiceAccountMissing, name } => {
                return format!("has no pod: its ServiceAccount {name} does not exist");
            }
            PodCause::Rejected { error, .. } => return format!("has no pod: {error}"),
            PodCause::Missing { kind, name } => {
                return format!("cannot start without {kind} {name}");
            }
            PodCause::CannotCreate(Some(error)) => return format!("cannot start: {error}"),
            PodCause::CannotCreate(None) => "has a pod that its node cannot set up",
            PodCause::Unschedulable => "has a pod that cannot be scheduled",
            PodCause::Pull(_) => "cannot pull its image",
            PodCause::OutOfMemory => "runs out of memory",
            PodCause::KilledByProbe(ProbeKind::Liveness) => "is killed by its liveness probe",
            PodCause::KilledByProbe(ProbeKind::Startup) => "is killed by its startup probe",
            PodCause::Crashes => match self.logged() {
                Some(ProcessError::WrongArchitecture) => {
                    "has an image built for another architecture"
                }
                Some(ProcessError::OldCpu) => "has an image that needs a newer CPU",
                _ => "keeps crashing",
            },
            PodCause::Ended => "has a terminated pod that is not replaced",
            PodCause::NodeUnavailable => "has a pod on a node that does not respond",
            PodCause::Starting => "has a pod that is not ready",
        };
        text.into()
    }
}
