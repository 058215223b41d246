//! A Subscription's status: its links to its plan and its CSV.

use super::resolution::SIMULATED;
use super::simulator::Simulator;
use crate::messages::catalog_operator::plan_error;
use crate::model::{InstallPlan, Key, Lookup, Named, Object, OperatorGroup, Subscription};

const PENDING: &str = "InstallPlanPending";
const FAILED: &str = "InstallPlanFailed";
const MISSING: &str = "InstallPlanMissing";

impl Simulator<'_> {
    pub fn sync_subscriptions(&mut self, namespace: &str) {
        // The rest is part of resolution, which starts only once the group is usable.
        let is_resolved = self.can_start_resolution(namespace);
        for mut subscription in self.seen::<Subscription>(namespace) {
            let old = subscription.clone();
            self.follow_plan(&mut subscription);
            if is_resolved {
                self.adopt_generator(&mut subscription);
                self.follow_csv(&mut subscription);
            }
            if subscription != old {
                subscription.status.last_updated = Some(self.time);
                self.woken.insert(namespace.into());
                self.put(subscription);
            }
        }
    }

    fn plan_of(&self, subscription: &Subscription) -> Lookup<&InstallPlan> {
        let plan = subscription
            .plan_name()
            .map(|name| self.objects().plans.get(subscription.namespace(), name));
        plan.unwrap_or(Lookup::Unknown)
    }

    /// `CheckInstallPlanStatus` and `InstallPlanNotFound`.
    fn follow_plan(&self, subscription: &mut Subscription) {
        let old = subscription
            .plan_name()
            .map(|name| self.before.plans.get(subscription.namespace(), name));
        let plan = self.plan_of(subscription);
        // A plan that was made and deleted here is as absent as it was before.
        let is_new = subscription.plan_name().is_some_and(|name| name.starts_with(SIMULATED));
        let status = &mut subscription.status;
        match plan {
            Lookup::Unknown => {}
            _ if old == Some(plan) && !is_new => {}
            Lookup::Found(plan) => {
                let kind = if plan.has_failed() { FAILED } else { PENDING };
                let reason = if plan.has_failed() {
                    "InstallComponentFailed".into()
                } else {
                    plan.status.phase.to_string()
                };
                let condition =
                    self.condition(kind, true, &reason, plan_error(plan).unwrap_or_default());
                status.conditions.0.retain(|one| {
                    ![PENDING, FAILED, MISSING].contains(&one.kind.as_str())
                        || (*one == condition && !plan.is_complete())
                });
                if !plan.is_complete() {
                    status.conditions.set(condition);
                }
            }
            Lookup::Absent => {
                // The reset is saved only if it changes a condition, as it does for an unfinished plan.
                let was_open = old.and_then(Lookup::found).is_some_and(|old| !old.is_complete());
                let had_condition =
                    status.conditions.remove(PENDING) | status.conditions.remove(FAILED);
                if (was_open || had_condition) && status.state == "UpgradePending" {
                    (status.install_plan_ref, status.legacy_plan) = (None, None);
                    (status.current_csv, status.state) = Default::default();
                }
            }
        }
    }

    /// `ensureSubscriptionInstallPlanState`.
    fn adopt_generator(&self, subscription: &mut Subscription) {
        let generator = subscription.annotation(Subscription::GENERATED_BY);
        let plan = generator
            .and_then(|name| self.objects().plans.get(subscription.namespace(), name).found());
        if let Some(plan) = plan.filter(|_| subscription.plan_name().is_none()) {
            let status = &mut subscription.status;
            status.install_plan_ref = Some(Named { name: plan.name().into() });
            status.state = "UpgradePending".into();
            status.current_csv.clone_from(&subscription.spec.starting_csv);
        }
    }

    /// `ensureSubscriptionCSVState`. A copied CSV counts as installed.
    fn follow_csv(&self, subscription: &mut Subscription) {
        let Some(name) = subscription.current_csv() else { return };
        let key = Key::new(subscription.namespace(), name);
        let state = match self.objects().csvs.at(&key) {
            Lookup::Unknown => return,
            Lookup::Absent if !self.has_copy(&key) => {
                let has_failed =
                    self.plan_of(subscription).found().is_some_and(InstallPlan::has_failed);
                let mut groups = self.objects().groups.seen_in(&key.namespace);
                match has_failed && groups.any(OperatorGroup::fails_forward) {
                    true => "UpgradeFailed",
                    false => "UpgradePending",
                }
            }
            _ => "AtLatestKnown",
        };
        // The status is written only when the state changes.
        if state != subscription.status.state && state == "AtLatestKnown" {
            subscription.status.installed_csv = key.name;
        }
        subscription.status.state = state.into();
    }
}
