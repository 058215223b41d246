//! Whether the error that stopped a plan stops the next one for the same bundle.

use super::plan::{GROUP_CHECK, INSTALLED};
use super::simulator::Simulator;
use super::{Assumption, Unknown};
use crate::messages::api_server::ApiError;
use crate::messages::catalog_operator::{InnermostError, InstallError, plan_error};
use crate::model::{Crd, InstallPlan, Lookup, Object, StepResource, Target};

impl<'a> Simulator<'a> {
    /// The last plan for one of the same CSVs, as it was, if it stopped at an error of a step.
    pub fn earlier_failure(&self, plan: &InstallPlan) -> Option<&'a InstallPlan> {
        let names = plan.csv_names();
        let plans = self.before.plans.seen_in(plan.namespace());
        let alike = plans.filter(|old| old.csv_names().iter().any(|name| names.contains(name)));
        let last = alike.max_by_key(|old| (old.name() == plan.name(), old.spec.generation))?;
        let condition = last.status.conditions.get(INSTALLED);
        let is_of_group = condition.is_some_and(|one| one.reason == GROUP_CHECK);
        let is_of_unpacking =
            last.status.steps.is_empty() && !last.status.bundle_lookups.is_empty();
        (plan_error(last).is_some() && !is_of_group && !is_of_unpacking).then_some(last)
    }

    /// If that cannot be told, the error is recorded as unknown and taken not to recur.
    pub fn recurs(&mut self, plan: &InstallPlan, earlier: &InstallPlan) -> bool {
        let message = plan_error(earlier).unwrap_or_default();
        let error = InnermostError::parse(message);
        let step = earlier.next_step().map(|step| &step.resource);
        let is_same_plan = plan.name() == earlier.name();
        // OLM has been trying this plan all along, so its cause is known to stand.
        let is_retrying = is_same_plan && !earlier.has_failed();
        let is_addressed = step.is_some_and(|step| self.has_edited_step(step))
            || self.has_edited_subject_of(message);
        let may_pass = match (error.olm(), error.api()) {
            (Some(error), _) if error.is_about_operator_group() => return false,
            (Some(InstallError::StoredVersionRemoved), _) => {
                return self.is_stored(error.get("crd"), error.get("version"));
            }
            (Some(InstallError::UnpackedBundleMissing | InstallError::CsvDeleted), _) => {
                return is_same_plan;
            }
            (Some(InstallError::ApiNotServed), _) | (_, Some(ApiError::ResourceNotServed)) => {
                return !step.is_some_and(|resource| self.is_served(resource));
            }
            (Some(InstallError::UnsupportedKind | InstallError::BundleInvalid), _)
            | (_, Some(ApiError::TooLarge)) => return true,
            (_, Some(ApiError::ImmutableField)) => return !is_addressed,
            (_, Some(ApiError::Conflict | ApiError::Unavailable)) => {
                self.assume(Assumption::ErrorPassed(earlier.reference()));
                return false;
            }
            (_, Some(ApiError::AdmissionWebhookFailed | ApiError::ConversionWebhookFailed)) => {
                if self.has_edited_webhook() {
                    return false;
                }
                !is_retrying
            }
            (_, Some(ApiError::Forbidden)) => {
                let mut groups = self.objects().groups.seen_in(plan.namespace());
                let is_scoped = groups.any(|group| !group.spec.service_account_name.is_empty());
                if !is_scoped && !is_same_plan {
                    return false;
                }
                !is_retrying || self.edited.iter().any(|target| target.resource().contains("role"))
            }
            // The cause may have been removed by hand, in objects that snapshots do not hold.
            _ => is_addressed || !is_retrying,
        };
        if may_pass {
            self.unknown(Unknown::Error(earlier.reference()));
        }
        !may_pass
    }

    /// Its object, or for a CRD the objects of its kind.
    fn has_edited_step(&self, step: &StepResource) -> bool {
        let is_it =
            |target: &Target| target.name() == Some(&step.name) || target.resource() == step.name;
        self.edited.iter().any(is_it)
    }

    fn is_stored(&self, crd: Option<&str>, version: Option<&str>) -> bool {
        match self.crd(crd.unwrap_or_default()) {
            Lookup::Found(crd) => {
                crd.status.stored_versions.iter().any(|one| Some(&**one) == version)
            }
            other => other.is_unknown(),
        }
    }

    /// Every kind that a bundle may hold has a regular plural.
    fn is_served(&self, resource: &StepResource) -> bool {
        let name = format!("{}s.{}", resource.kind.to_lowercase(), resource.group);
        let serves = |crd: Crd| {
            crd.spec.versions.iter().any(|one| one.served && one.name == resource.version)
        };
        self.new_crds.contains_key(&name) || self.crd(&name).found().is_some_and(serves)
    }
}
