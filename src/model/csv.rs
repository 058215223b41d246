//! ClusterServiceVersion.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::text::Masked;
use super::{Meta, Object, Phase, api_structs};
use crate::catalog::{InstallMode, Property};

api_structs! {
    struct Csv {
        metadata: Meta,
        spec: CsvSpec,
        status: CsvStatus,
    }

    struct CsvSpec {
        version: String,
        replaces: String,
        skips: Vec<String>,
        install_modes: Vec<InstallModeSupport>,
        install: InstallStrategy,
        #[serde(rename = "customresourcedefinitions")]
        crds: ApiDescriptions,
        #[serde(rename = "apiservicedefinitions")]
        api_services: ApiDescriptions,
        #[serde(rename = "webhookdefinitions")]
        webhooks: Vec<WebhookDescription>,
    }

    struct WebhookDescription {}

    struct InstallModeSupport {
        #[serde(rename = "type")]
        mode: String,
        supported: bool,
    }

    struct InstallStrategy {
        spec: InstallSpec,
    }

    struct InstallSpec {
        deployments: Vec<CsvDeployment>,
    }

    struct CsvDeployment {
        name: String,
        spec: CsvDeploymentSpec,
    }

    struct CsvDeploymentSpec {
        replicas: Option<i64>,
    }

    struct ApiDescriptions {
        owned: Vec<ApiDescription>,
        required: Vec<ApiDescription>,
    }

    struct ApiDescription {
        name: String,
        /// Set for an APIService. A CRD's group is its name after the first dot.
        group: String,
        version: String,
        kind: String,
    }

    struct CsvStatus {
        phase: Phase,
        reason: String,
        message: Masked,
        last_transition_time: Option<Timestamp>,
        /// The last 20 transitions, oldest first.
        #[serde(rename = "conditions")]
        history: Vec<Transition>,
        #[serde(rename = "requirementStatus")]
        requirements: Vec<RequirementStatus>,
    }

    struct Transition {
        phase: Phase,
        reason: String,
        message: Masked,
        last_transition_time: Option<Timestamp>,
    }

    struct RequirementStatus {
        group: String,
        version: String,
        kind: String,
        name: String,
        status: String,
        message: Masked,
    }
}

impl Csv {
    pub const COPIED_LABEL: &str = "olm.copiedFrom";
    pub const TARGETS: &str = "olm.targetNamespaces";
    /// Most of its size. A dump is read without these keys, so nothing under them can be a field.
    pub const BULK: &[&str] = &[
        "clusterPermissions",
        "permissions",
        "relatedImages",
        "specDescriptors",
        "statusDescriptors",
    ];
    const HISTORY_LIMIT: usize = 20;

    pub fn is_copy(&self) -> bool {
        self.label(Self::COPIED_LABEL).is_some()
            || self.status.reason == "Copied"
            || self.annotation("olm.operatorNamespace").is_some_and(|home| home != self.namespace())
    }

    pub fn has_succeeded(&self) -> bool {
        self.status.phase == Phase::Succeeded
    }

    pub fn is_being_replaced(&self) -> bool {
        matches!(self.status.phase, Phase::Replacing | Phase::Deleting)
    }

    pub fn install_modes(&self) -> BTreeSet<InstallMode> {
        self.spec.install_modes()
    }

    /// The whole property list, if OLM recorded one when it installed the bundle.
    pub fn properties(&self) -> Option<serde_json::Result<Vec<Property>>> {
        #[derive(Deserialize)]
        struct Recorded {
            properties: Option<Vec<Item>>,
        }
        #[derive(Deserialize)]
        struct Item {
            #[serde(default, rename = "type")]
            kind: String,
            #[serde(default)]
            value: Value,
        }
        let recorded =
            serde_json::from_str::<Recorded>(self.annotation("operatorframework.io/properties")?);
        Some(recorded.map(|recorded| {
            let items = recorded.properties.into_iter().flatten();
            items.map(|item| Property { kind: item.kind, value: item.value.to_string() }).collect()
        }))
    }

    /// From the recorded properties, else from the label that ties it to an Operator object.
    pub fn package(&self) -> Option<String> {
        let recorded = self.properties().and_then(Result::ok).unwrap_or_default();
        let from_property = recorded.iter().filter(|p| p.kind == "olm.package").find_map(|p| {
            Some(serde_json::from_str::<Value>(&p.value).ok()?["packageName"].as_str()?.to_owned())
        });
        from_property.or_else(|| {
            self.metadata.labels.keys().find_map(|label| {
                let operator = label.strip_prefix("operators.coreos.com/")?;
                Some(operator.strip_suffix(self.namespace())?.strip_suffix('.')?.to_owned())
            })
        })
    }

    /// The APIs that it owns, each as `Kind.version.group`, the way an OperatorGroup lists them.
    pub fn owned_apis(&self) -> BTreeSet<String> {
        (self.spec.crds.owned.iter().chain(&self.spec.api_services.owned))
            .map(|api| format!("{}.{}.{}", api.kind, api.version, api.api_group()))
            .collect()
    }

    /// The transitions since it last Succeeded, oldest first.
    pub fn attempt(&self) -> &[Transition] {
        self.status.history.rsplit(|step| step.phase == Phase::Succeeded).next().unwrap_or_default()
    }

    /// The reason and message of the failure that it is in, or keeps coming back to. OLM loops
    /// through Pending, so one look can catch any phase.
    pub fn failure(&self) -> Option<(&str, &str)> {
        if self.status.phase == Phase::Failed {
            return Some((&self.status.reason, &self.status.message));
        }
        let since_installing =
            self.attempt().iter().rev().take_while(|step| step.phase != Phase::Installing);
        let mut failures = since_installing.filter(|step| step.phase == Phase::Failed);
        let last = failures.next().filter(|_| !self.is_being_replaced())?;
        failures
            .any(|earlier| earlier.reason == last.reason)
            .then_some((&last.reason, &last.message))
    }

    /// When the present attempt to run began. OLM's retries do not restart this clock.
    pub fn attempt_started(&self) -> Option<Timestamp> {
        let attempt = self.attempt();
        if attempt.len() >= Self::HISTORY_LIMIT {
            // The history has lost its beginning to a loop, which is no progress.
            return self.created();
        }
        let start = attempt.iter().find(|step| step.phase == Phase::Installing).or(attempt.first());
        (start.and_then(|step| step.last_transition_time))
            .or(self.status.last_transition_time)
            .or(self.created())
    }
}

impl CsvSpec {
    pub fn install_modes(&self) -> BTreeSet<InstallMode> {
        let supported = self.install_modes.iter().filter(|mode| mode.supported);
        supported.filter_map(|mode| InstallMode::parse(&mode.mode)).collect()
    }
}

impl ApiDescription {
    pub fn api_group(&self) -> &str {
        match self.group.as_str() {
            "" => self.name.split_once('.').map_or("", |(_, group)| group),
            group => group,
        }
    }
}

impl RequirementStatus {
    pub fn is_met(&self) -> bool {
        matches!(self.status.as_str(), "Present" | "Satisfied" | "DeploymentFound")
    }
}
