//! Approval and execution of InstallPlans (`syncInstallPlans`, `ExecutePlan`).

use std::collections::BTreeSet;

use super::ClusterChange;
use super::simulator::Simulator;
use crate::messages::catalog_operator::plan_error;
use crate::model::{Csv, InstallPlan, Key, Kind, Object, Phase, Step, StepResource, Subscription};
use crate::resolver::Install;

pub const INSTALLED: &str = "Installed";
pub const GROUP_CHECK: &str = "InstallCheckFailed";

impl Simulator<'_> {
    pub fn sync_plans(&mut self, namespace: &str) {
        let is_open = |plan: &&InstallPlan| {
            matches!(plan.status.phase, Phase::RequiresApproval | Phase::Installing)
        };
        let plans = self.objects().plans.seen_in(namespace).filter(is_open);
        for mut plan in plans.cloned().collect::<Vec<_>>() {
            self.sync_plan(&mut plan);
            self.put(plan);
        }
    }

    fn sync_plan(&mut self, plan: &mut InstallPlan) {
        let said =
            plan.status.conditions.if_false(INSTALLED).filter(|one| one.reason == GROUP_CHECK);
        if let Some(obstacle) = self.plan_obstacle(plan.namespace()) {
            if said.is_none() {
                plan.status.conditions.set(self.condition(
                    INSTALLED,
                    false,
                    GROUP_CHECK,
                    &obstacle,
                ));
            }
            return;
        }
        if said.is_some() {
            if !self.objects().groups.coverage.is_complete(plan.namespace()) {
                return;
            }
            plan.status.conditions.remove(INSTALLED);
            plan.status.message = Default::default();
        }
        if plan.awaits_approval() || self.is_stalled(plan) || !self.is_unpacked(plan) {
            return;
        }
        plan.status.phase = Phase::Installing;
        self.execute(plan);
    }

    /// It was Installing with no error and nothing in its way, and OLM has not been restarted.
    fn is_stalled(&self, plan: &InstallPlan) -> bool {
        self.before.plans.at(&plan.key()).found() == Some(plan)
            && plan_error(plan).is_none()
            && !plan.status.steps.is_empty()
            && plan.status.phase == Phase::Installing
            && !self.has_restarted_olm
    }

    /// The CSVs come first, so a later step that fails leaves them behind.
    fn execute(&mut self, plan: &mut InstallPlan) {
        let namespace = plan.namespace().to_owned();
        let installs: Vec<Install> =
            plan.csv_names().into_iter().map(|name| self.origin(plan, name)).collect();
        let is_done = |plan: &InstallPlan, kind: Kind, csv: &str| {
            let steps = plan.status.steps.iter();
            let mut steps = steps
                .filter(|step| step.resolving == csv && step.resource.kind == kind.name())
                .peekable();
            steps.peek().is_some() && steps.all(Step::is_done)
        };
        let earlier = self.earlier_failure(plan);
        let recurring = earlier.filter(|earlier| self.recurs(plan, earlier));
        let stops_at_csv = recurring
            .and_then(InstallPlan::next_step)
            .is_some_and(|step| step.resource.kind == Kind::Csv.name());
        for install in &installs {
            if !is_done(plan, Kind::Csv, &install.csv) && !stops_at_csv {
                self.create_csv(&namespace, install);
            }
        }
        if let Some(earlier) = recurring {
            self.hold_csvs(&namespace, &installs);
            plan.status.clone_from(&earlier.status);
            return;
        }
        for install in &installs {
            if !is_done(plan, Kind::Crd, &install.csv)
                && let Err((crd, error)) = self.apply_crds(&namespace, install)
            {
                self.hold_csvs(&namespace, &installs);
                return self.fail(plan, &install.csv, crd, &error);
            }
        }
        self.complete(plan, &installs);
    }

    /// The new CSVs of a plan that stopped lack the account and roles of its later steps.
    fn hold_csvs(&mut self, namespace: &str, installs: &[Install]) {
        for install in installs {
            let key = Key::new(namespace, &install.csv);
            self.applied.remove(&key);
            self.edit(&key, |csv: &mut Csv| {
                if csv.status.reason.is_empty() {
                    csv.status.phase = Phase::Pending;
                    csv.status.reason = "RequirementsNotMet".into();
                }
            });
        }
    }

    fn fail(&self, plan: &mut InstallPlan, csv: &str, crd: String, error: &str) {
        for step in
            plan.status.steps.iter_mut().filter(|step| step.resource.kind == Kind::Csv.name())
        {
            step.status = "Created".into();
        }
        let resource =
            StepResource { kind: Kind::Crd.name().into(), name: crd, ..StepResource::default() };
        let step =
            Step { resolving: csv.into(), status: "Unknown".into(), resource, ..Step::default() };
        plan.status.steps.retain(|known| known.resource.name != step.resource.name);
        plan.status.steps.insert(0, step);
        plan.status.phase = Phase::Failed;
        plan.status.conditions.set(self.condition(
            INSTALLED,
            false,
            "InstallComponentFailed",
            error,
        ));
    }

    fn complete(&mut self, plan: &mut InstallPlan, installs: &[Install]) {
        let old = self.before.plans.at(&plan.key()).found();
        for install in installs {
            let steps = plan
                .status
                .steps
                .iter()
                .filter(|step| step.resolving == install.csv && !step.is_done());
            let redone: BTreeSet<_> = steps
                .map(|step| (step.resource.kind.clone(), step.resource.name.clone()))
                .collect();
            for (_, name) in redone.iter().filter(|(kind, _)| kind == Kind::Subscription.name()) {
                self.generate_subscription(plan, name, install);
            }
            let is_rerun = old.is_some_and(InstallPlan::is_complete);
            self.applied
                .insert(Key::new(plan.namespace(), &install.csv), is_rerun.then_some(redone));
        }
        for step in plan.status.steps.iter_mut().filter(|step| !step.is_done()) {
            step.status = "Created".into();
        }
        plan.status
            .bundle_lookups
            .iter_mut()
            .for_each(|lookup| lookup.conditions = Default::default());
        plan.status.phase = Phase::Complete;
        plan.status.message = Default::default();
        plan.status.conditions.set(self.condition(INSTALLED, true, "", ""));
    }

    /// `NewSubscriptionStepResource`: OLM subscribes to a dependency.
    fn generate_subscription(&mut self, plan: &InstallPlan, name: &str, install: &Install) {
        let mut generated =
            Subscription { metadata: self.meta(plan.namespace(), name), ..Subscription::default() };
        if self.objects().subscriptions.at(&generated.key()).found().is_some() {
            return;
        }
        generated
            .metadata
            .annotations
            .insert(Subscription::GENERATED_BY.into(), plan.name().into());
        let spec = &mut generated.spec;
        let Install { package, channel, catalog, csv, .. } = install.clone();
        (spec.package, spec.channel, spec.starting_csv) = (package, channel, csv);
        (spec.source, spec.source_namespace) = (catalog.name, catalog.namespace);
        spec.install_plan_approval = "Automatic".into();
        self.record(ClusterChange::SubscriptionGenerated(generated.key()));
        self.put(generated);
    }
}
