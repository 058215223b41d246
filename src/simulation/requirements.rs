//! A CSV's requirements (`requirementAndPermissionStatus`). Snapshots hold no accounts or roles,
//! so what OLM last found missing stays missing until a plan or an action provides it.

use super::simulator::Simulator;
use crate::model::{Csv, InstallPlan, Object, RequirementStatus};

const CRD: &str = "CustomResourceDefinition";

impl Simulator<'_> {
    /// Brings `status.requirementStatus` up to date, and says whether all are met.
    pub fn check_requirements(&self, csv: &mut Csv) -> bool {
        let was_unmet = csv.status.reason == "RequirementsNotMet";
        let is_new = self.applied.get(&csv.key()) == Some(&None) && !csv.has_succeeded();
        let mut requirements = csv.status.requirements.clone();
        let unmet = requirements.iter().filter(|one| !one.is_met());
        let names_nothing = was_unmet && unmet.clone().next().is_none();
        // OLM writes the list only when the phase changes, so it can date from the middle of the plan.
        let may_be_outdated = self.waited_for_predecessor(csv)
            || unmet.clone().any(|one| !self.was_created_since(csv, one));
        for requirement in requirements.iter_mut().filter(|one| !one.is_met()) {
            let is_outdated = may_be_outdated && self.was_created_since(csv, requirement);
            let is_history = !was_unmet
                && !is_new
                && !is_beyond_any_plan(requirement)
                && csv.status.reason != "RequirementsUnknown";
            if is_outdated || is_history || self.is_provided(csv, requirement) {
                (requirement.status, requirement.message) = ("Present".into(), Default::default());
            }
        }
        for crd in csv.spec.crds.owned.iter().chain(&csv.spec.crds.required) {
            let was_deleted = self.before.crds.get("", &crd.name).found().is_some()
                && self.objects().crds.get("", &crd.name).is_absent()
                && !self.new_crds.contains_key(&crd.name);
            if was_deleted {
                requirements.retain(|one| one.kind != CRD || one.name != crd.name);
                requirements.push(RequirementStatus {
                    kind: CRD.into(),
                    name: crd.name.clone(),
                    status: "NotPresent".into(),
                    message: "CRD is not present".to_owned().into(),
                    ..RequirementStatus::default()
                });
            }
        }
        let all_met = requirements.iter().all(RequirementStatus::is_met);
        if !all_met || was_unmet {
            csv.status.requirements = requirements;
        }
        let is_cleared = self.applied.contains_key(&csv.key())
            || (self.waited_for_predecessor(csv) && !self.has_stopped_plan(csv));
        all_met && (!names_nothing || is_cleared || self.was_listed_as_unmet(csv))
    }

    fn has_stopped_plan(&self, csv: &Csv) -> bool {
        let mut plans = self.objects().plans.seen_in(csv.namespace());
        plans.any(|plan| {
            !plan.is_complete() && !plan.awaits_approval() && plan.csv_names().contains(&csv.name())
        })
    }

    fn was_listed_as_unmet(&self, csv: &Csv) -> bool {
        let old = self.before.csvs.at(&csv.key()).found();
        old.is_some_and(|old| old.status.requirements.iter().any(|one| !one.is_met()))
    }

    /// Until the old version hands over, the new one keeps the status that it got first.
    fn waited_for_predecessor(&self, csv: &Csv) -> bool {
        let old = self.before.csvs.get(csv.namespace(), &csv.spec.replaces).found();
        old.is_some_and(|old| !old.is_being_replaced())
    }

    /// Whether a plan that completed after the list was written had a step for it.
    fn was_created_since(&self, csv: &Csv, requirement: &RequirementStatus) -> bool {
        let Some(old) = self.before.csvs.at(&csv.key()).found() else { return false };
        let is_later = |plan: &&InstallPlan| {
            plan.is_complete() && plan.last_transition() >= old.status.last_transition_time
        };
        let plans = self.before.plans.seen_in(csv.namespace()).filter(is_later);
        let mut steps =
            plans.flat_map(|plan| &plan.status.steps).filter(|step| step.resolving == csv.name());
        !is_beyond_any_plan(requirement)
            && steps.any(|step| provides(&step.resource.kind, &step.resource.name, requirement))
    }

    fn is_provided(&self, csv: &Csv, requirement: &RequirementStatus) -> bool {
        let RequirementStatus { kind, name, .. } = requirement;
        if is_beyond_any_plan(requirement) {
            return false;
        }
        let is_edited = match kind.as_str() {
            "ServiceAccount" => {
                self.has_edited_account(csv.namespace(), name)
                    && !requirement.message.contains("Policy rule")
            }
            CRD => {
                let [old, new] =
                    [self.before, self.objects()].map(|objects| objects.crds.get("", name).found());
                self.new_crds.contains_key(name) || (old != new && new.is_some())
            }
            _ => false,
        };
        is_edited
            || match self.applied.get(&csv.key()) {
                Some(Some(steps)) => {
                    steps.iter().any(|(kind, name)| provides(kind, name, requirement))
                }
                Some(None) => {
                    !csv.spec.crds.required.iter().any(|crd| crd.name == *name)
                        || self.is_owned_beside(csv, name)
                }
                None => false,
            }
    }

    fn is_owned_beside(&self, csv: &Csv, crd: &str) -> bool {
        let mut others = self.objects().csvs.seen_in(csv.namespace());
        others.any(|other| {
            self.applied.contains_key(&other.key())
                && other.spec.crds.owned.iter().any(|one| one.name == crd)
        })
    }
}

/// A newer Kubernetes, a native API, or a version that the bundle's own CRD does not serve.
fn is_beyond_any_plan(requirement: &RequirementStatus) -> bool {
    requirement.kind == "ClusterServiceVersion"
        || ["Native API", "not served"].iter().any(|sign| requirement.message.contains(sign))
}

fn provides(kind: &str, name: &str, requirement: &RequirementStatus) -> bool {
    let grants_rights = requirement.kind == "ServiceAccount" && kind.contains("Role");
    grants_rights || (kind == requirement.kind && name == requirement.name)
}
