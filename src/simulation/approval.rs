//! The actions on plans whose names only OLM knows.

use super::simulator::Simulator;
use super::{Rejection, Simulation, Unknown};
use crate::model::{InstallPlan, Kind, Object, ObjectRef, Reader, Subscription};

/// The copy once OLM has resolved a namespace, whether or not anything there has changed.
pub fn resolve_again(reader: &Reader, namespace: &str) -> Simulation {
    let mut simulator = Simulator::new(reader);
    simulator.resolve_again(namespace);
    simulator.result
}

impl Simulator<'_> {
    fn resolve_again(&mut self, namespace: &str) {
        self.resolved.insert(namespace.into(), None);
        self.wake(namespace);
        self.settle();
    }

    /// The command waits for OLM's plan, so that is made first.
    pub fn approve(&mut self, subscription: &ObjectRef, csvs: &[String]) -> Result<(), Rejection> {
        let namespace = &subscription.namespace;
        self.resolve_again(namespace);
        let found = self.get::<Subscription>(&subscription.key());
        let plan = found.and_then(|found| {
            self.objects().plans.get(namespace, found.plan_name()?).found().cloned()
        });
        let Some(mut plan) = plan.filter(InstallPlan::awaits_approval) else {
            return Err(Rejection::Timeout(subscription.clone()));
        };
        if plan.csv_names() != csvs {
            return Err(Rejection::OtherPlan(subscription.clone()));
        }
        plan.spec.approved = true;
        self.put(plan);
        self.wake(namespace);
        Ok(())
    }

    pub fn delete_waiting_plans(&mut self, namespace: &str) {
        if self.reader.list::<InstallPlan>(namespace).is_none() {
            self.unknown(Unknown::List(Kind::InstallPlan, namespace.into()));
        }
        for plan in self.seen::<InstallPlan>(namespace).iter().filter(|plan| !plan.spec.approved) {
            self.delete(&plan.reference(), false);
        }
    }
}
