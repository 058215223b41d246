//! Pods, what runs them, and the events about them.

use std::collections::BTreeMap;
use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::text::{self, Masked};
use super::{Conditions, Labels, Meta, Named, Object, Phase, Selector, api_structs};

api_structs! {
    struct Pod {
        metadata: Meta,
        spec: PodSpec,
        status: PodStatus,
    }

    struct PodSpec {
        containers: Vec<Container>,
        init_containers: Vec<Container>,
        node_name: String,
        node_selector: Labels,
        service_account_name: String,
        image_pull_secrets: Vec<Named>,
        restart_policy: String,
    }

    struct Container {
        name: String,
        image: Masked,
        command: Vec<Masked>,
        args: Vec<Masked>,
        env: Vec<EnvVar>,
        ports: Vec<ContainerPort>,
        resources: Resources,
        startup_probe: Option<Probe>,
    }

    struct Probe {}

    struct ContainerPort {
        name: String,
        container_port: u16,
    }

    struct Resources {
        requests: BTreeMap<String, Scalar>,
        limits: BTreeMap<String, Scalar>,
    }

    struct PodStatus {
        phase: Phase,
        reason: String,
        message: Masked,
        #[serde(rename = "podIP")]
        pod_ip: String,
        conditions: Conditions,
        container_statuses: Vec<ContainerStatus>,
        init_container_statuses: Vec<ContainerStatus>,
    }

    struct ContainerStatus {
        name: String,
        #[serde(rename = "imageID")]
        image_id: String,
        ready: bool,
        restart_count: u32,
        state: ContainerState,
        last_state: ContainerState,
    }

    struct ContainerState {
        waiting: Option<Waiting>,
        running: Option<Running>,
        terminated: Option<Terminated>,
    }

    struct Waiting {
        reason: String,
        message: Masked,
    }

    struct Running {
        started_at: Option<Timestamp>,
    }

    struct Terminated {
        exit_code: i64,
        reason: String,
        message: Masked,
        started_at: Option<Timestamp>,
        finished_at: Option<Timestamp>,
    }

    struct PodTemplate {
        metadata: Meta,
        spec: PodSpec,
    }

    struct Deployment {
        metadata: Meta,
        spec: DeploymentSpec,
        status: DeploymentStatus,
    }

    struct DeploymentSpec {
        replicas: Option<i64>,
        selector: Selector,
        template: PodTemplate,
    }

    struct DeploymentStatus {
        replicas: i64,
        available_replicas: i64,
        updated_replicas: i64,
        conditions: Conditions,
    }

    struct Job {
        metadata: Meta,
        spec: JobSpec,
        status: JobStatus,
    }

    struct JobSpec {
        template: PodTemplate,
    }

    struct JobStatus {
        succeeded: i64,
        conditions: Conditions,
    }

    struct Event {
        metadata: Meta,
        involved_object: InvolvedObject,
        reason: String,
        message: Masked,
        #[serde(rename = "type")]
        level: String,
        last_timestamp: Option<Timestamp>,
        event_time: Option<Timestamp>,
    }

    struct InvolvedObject {
        kind: String,
        name: String,
    }

    struct ConfigMap {
        metadata: Meta,
    }
}

/// A value that the API writes as a number or as a string: a port or a quantity.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Scalar {
    Number(serde_json::Number),
    Text(String),
}

impl Scalar {
    /// As a Kubernetes quantity, in thousandths of its unit.
    pub fn millis(&self) -> Option<u128> {
        let text = self.to_string();
        let number = text.trim_end_matches(char::is_alphabetic);
        let scale = match &text[number.len()..] {
            "m" => 1e-3,
            "" => 1.0,
            unit => {
                let (prefix, base) = unit.strip_suffix('i').map_or((unit, 1e3), |p| (p, 1024.0));
                let power = ["K", "M", "G", "T", "P", "E"].iter().zip(1..);
                f64::powi(base, power.into_iter().find(|(p, _)| p.eq_ignore_ascii_case(prefix))?.1)
            }
        };
        Some((number.parse::<f64>().ok()? * scale * 1e3).round() as u128)
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => f.write_str(text),
        }
    }
}

/// An environment variable whose value is masked if its name suggests a credential.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "RawEnvVar", into = "RawEnvVar")]
pub struct EnvVar {
    pub name: String,
    pub value: String,
    /// The field of the pod that gives the value, such as `metadata.namespace`.
    pub from_field: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RawEnvVar {
    name: String,
    value: String,
    value_from: serde_json::Value,
}

impl From<RawEnvVar> for EnvVar {
    fn from(raw: RawEnvVar) -> Self {
        let is_secret = !raw.value.is_empty() && text::is_secret_name(&raw.name);
        Self {
            value: if is_secret { text::MASK.into() } else { text::mask(raw.value) },
            from_field: raw.value_from["fieldRef"]["fieldPath"].as_str().unwrap_or_default().into(),
            name: raw.name,
        }
    }
}

impl From<EnvVar> for RawEnvVar {
    fn from(EnvVar { name, value, from_field }: EnvVar) -> Self {
        let value_from = serde_json::json!({ "fieldRef": { "fieldPath": from_field } });
        Self { name, value, value_from }
    }
}

impl PodSpec {
    /// Init containers first, as they run.
    pub fn all_containers(&self) -> impl Iterator<Item = &Container> {
        self.init_containers.iter().chain(&self.containers)
    }

    pub fn container(&self, name: &str) -> Option<&Container> {
        self.all_containers().find(|container| container.name == name)
    }

    pub fn env(&self, name: &str) -> Option<&EnvVar> {
        self.all_containers().flat_map(|container| &container.env).find(|var| var.name == name)
    }
}

impl Pod {
    pub fn is_ready(&self) -> bool {
        self.status.conditions.if_true("Ready").is_some() && !self.is_being_deleted()
    }

    pub fn ready_since(&self) -> Option<Timestamp> {
        self.status.conditions.if_true("Ready")?.last_transition_time
    }

    /// Evicted, shut down with its node, or finished: it will never run again.
    pub fn has_ended(&self) -> bool {
        matches!(self.status.phase, Phase::Failed | Phase::Succeeded)
    }

    pub fn container_statuses(&self) -> impl Iterator<Item = &ContainerStatus> {
        self.status.init_container_statuses.iter().chain(&self.status.container_statuses)
    }

    pub fn restarts(&self) -> u32 {
        self.container_statuses().fold(0, |sum, status| sum.saturating_add(status.restart_count))
    }
}

impl Deployment {
    pub fn wanted_replicas(&self) -> i64 {
        self.spec.replicas.unwrap_or(1)
    }

    /// Every wanted pod is up to date and available, and no old one is left.
    pub fn is_rolled_out(&self) -> bool {
        let (status, wanted) = (&self.status, self.wanted_replicas());
        wanted > 0
            && status.available_replicas >= wanted
            && status.updated_replicas >= wanted
            && status.replicas <= status.updated_replicas
    }

    pub fn owns(&self, pod: &Pod) -> bool {
        // Operators in one namespace often share a selector, so the owner decides when there is one.
        match pod.metadata.owner("ReplicaSet") {
            Some(set) => set.rsplit_once('-').is_some_and(|(name, _)| name == self.name()),
            None => {
                !self.spec.selector.is_empty() && self.spec.selector.matches(&pod.metadata.labels)
            }
        }
    }
}

impl Job {
    /// The bundle image, if this is one of OLM's unpack Jobs.
    pub fn bundle_image(&self) -> Option<&str> {
        let pod = &self.spec.template.spec;
        pod.container("extract")?;
        Some(&pod.container("pull")?.image)
    }

    pub fn is_complete(&self) -> bool {
        self.status.succeeded > 0 || self.status.conditions.if_true("Complete").is_some()
    }

    pub fn owns(&self, pod: &Pod) -> bool {
        pod.label("job-name").or(pod.metadata.owner("Job")) == Some(self.name())
    }
}

impl Event {
    pub fn time(&self) -> Option<Timestamp> {
        self.last_timestamp.or(self.event_time).or(self.created())
    }
}
