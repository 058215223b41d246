//! InstallPlan.

use jiff::Timestamp;

use super::text::Masked;
use super::{Conditions, Key, Meta, Named, Phase, api_structs};

api_structs! {
    struct InstallPlan {
        metadata: Meta,
        spec: PlanSpec,
        status: PlanStatus,
    }

    struct PlanSpec {
        #[serde(rename = "clusterServiceVersionNames")]
        csv_names: Vec<String>,
        approval: String,
        approved: bool,
        generation: i64,
    }

    struct PlanStatus {
        phase: Phase,
        message: Masked,
        conditions: Conditions,
        #[serde(rename = "plan")]
        steps: Vec<Step>,
        bundle_lookups: Vec<BundleLookup>,
        attenuated_service_account_ref: Option<Named>,
        start_time: Option<Timestamp>,
    }

    struct Step {
        resolving: String,
        status: String,
        optional: bool,
        resource: StepResource,
    }

    struct StepResource {
        group: String,
        version: String,
        kind: String,
        name: String,
    }

    struct BundleLookup {
        identifier: String,
        path: Masked,
        replaces: String,
        #[serde(serialize_with = "super::meta::as_reference")]
        catalog_source_ref: Key,
        conditions: Conditions,
    }
}

impl InstallPlan {
    pub fn has_failed(&self) -> bool {
        self.status.phase == Phase::Failed
    }

    pub fn is_complete(&self) -> bool {
        self.status.phase == Phase::Complete
    }

    pub fn awaits_approval(&self) -> bool {
        self.status.phase == Phase::RequiresApproval && !self.spec.approved
    }

    /// When it completed, failed or was last held up.
    pub fn last_transition(&self) -> Option<Timestamp> {
        self.status.conditions.get("Installed")?.last_transition_time
    }

    /// Execution stops at the first error, so this is the step that fails, if one does.
    pub fn next_step(&self) -> Option<&Step> {
        self.status.steps.iter().find(|step| !step.is_done() && step.status != "WaitingForApi")
    }

    /// Every CSV that the plan installs, sorted.
    pub fn csv_names(&self) -> Vec<&str> {
        let steps = self.status.steps.iter().map(|step| &step.resolving);
        let lookups = self.status.bundle_lookups.iter().map(|lookup| &lookup.identifier);
        let mut names: Vec<&str> = (self.spec.csv_names.iter().chain(steps).chain(lookups))
            .map(String::as_str)
            .filter(|name| !name.is_empty())
            .collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}

impl Step {
    pub fn is_done(&self) -> bool {
        match self.status.as_str() {
            "Created" | "Present" => true,
            "NotCreated" => self.optional,
            _ => false,
        }
    }
}
