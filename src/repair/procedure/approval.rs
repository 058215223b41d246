//! The step in which OLM installs one CSV, and the handling of plans that wait for approval.

use serde_json::json;

use super::planner::{Planned, Planner};
use super::{PlanError, Reason};
use crate::messages::catalog_operator::plan_error;
use crate::model::text::list;
use crate::model::{
    Action, Csv, InstallPlan, Kind, Object, ObjectRef, Objects, Phase, Reader, Snapshot,
    Subscription,
};
use crate::repair::Trial;
use crate::resolver::{self, Fetch, ResolutionVerdict};
use crate::simulation::resolve_again;

/// Takes the place of `olm.generated-by` where that has to go, and says as much about the origin.
pub const DEPENDENCY: &str = "kubectl-olm/dependency";

/// OLM resets a Subscription whose plan is deleted only if this condition has been written.
const PENDING_REASON: &str = r#".status.conditions[?(@.type=="InstallPlanPending")].reason"#;

/// Whether OLM created the Subscription, for a dependency.
pub fn is_dependency(subscription: &Subscription) -> bool {
    [Subscription::GENERATED_BY, DEPENDENCY]
        .iter()
        .any(|key| subscription.annotation(key).is_some())
}

/// The plan in its `installPlanRef`, if that waits for approval.
pub fn waiting_plan<'o>(
    objects: &'o Objects,
    subscription: &Subscription,
) -> Option<&'o InstallPlan> {
    let plan = objects.plans.get(subscription.namespace(), subscription.plan_name()?).found();
    plan.filter(|plan| plan.awaits_approval())
}

impl Planner<'_> {
    /// The actions, and then whatever it takes until `csv` runs: an approval, and the waits.
    pub(super) fn until_installed(
        &self,
        mut actions: Vec<Action>,
        subscription: &ObjectRef,
        csv: &str,
    ) -> Planned<Trial> {
        let ahead = self.ahead(&actions, &subscription.namespace)?;
        let found = ahead.objects.subscriptions.at(&subscription.key()).found();
        let Some(found) = found.filter(|found| found.current_csv() == Some(csv)) else {
            return Err(self.why_not_planned(&ahead, subscription, csv));
        };
        // `kubectl wait` fails on a CSV that does not exist yet. After either of these it does.
        let is_created = Action::wait_for(subscription, ".status.installedCSV", csv);
        actions.push(approval(&ahead.objects, found)?.unwrap_or(is_created));
        let reference = ObjectRef::new(Kind::Csv, &subscription.namespace, csv);
        actions.push(Action::wait_for(&reference, ".status.phase", "Succeeded"));
        let trial = self.try_next(&actions);
        let after = &trial.simulation.snapshot;
        let created = after.objects.csvs.seen_in(&subscription.namespace).filter(|one| {
            one.name() == csv || self.objects().csvs.at(&one.key()).found().is_none()
        });
        // One that waits for another fails after it.
        let stuck = created.filter(|one| !one.has_succeeded());
        match stuck.min_by_key(|one| one.status.phase != Phase::Failed) {
            Some(stuck) => {
                Err(PlanError::refused(Reason::Obstacle, why_stuck(&after.objects, stuck)))
            }
            None if after.objects.meta(&reference).is_none() => {
                Err(self.why_not_planned(after, subscription, csv))
            }
            None => Ok(trial),
        }
    }

    /// The copy after the actions, once OLM has resolved the namespace again.
    pub(super) fn ahead(&self, actions: &[Action], namespace: &str) -> Planned<Snapshot> {
        let trial = self.try_next(actions);
        if let Some(objection) = trial.objection() {
            return Err(PlanError::refused(Reason::Obstacle, format!("A step fails: {objection}")));
        }
        let resolved = |copy: &Reader| resolve_again(copy, namespace).snapshot;
        Ok(self.reader.with_copy(&trial.simulation.snapshot, resolved))
    }

    fn why_not_planned(&self, copy: &Snapshot, subscription: &ObjectRef, csv: &str) -> PlanError {
        let namespace = &subscription.namespace;
        let resolution = self
            .reader
            .with_copy(copy, |copy| resolver::resolve(copy, namespace, Fetch::WhenNeeded));
        if resolution.verdict == ResolutionVerdict::Unknown {
            let why = resolution.unknown.join("; ");
            return PlanError::Unreadable(format!(
                "what OLM resolves in {namespace} is unknown: {why}"
            ));
        }
        let held = resolution.held_back.iter().find(|held| held.subscription == subscription.name);
        let conflict = resolution.conflicts.first().or(held.map(|held| &held.reason));
        let fault = || {
            let faults = self.faults_in(copy, Some(namespace));
            faults.into_iter().find(|fault| fault.concerns(subscription)).map(|fault| fault.summary)
        };
        let why = conflict.map(|conflict| conflict.summary.clone()).or_else(fault);
        let why = why.unwrap_or_else(|| match &resolution.install[..] {
            [] => "it makes no plan".into(),
            chosen => format!("it chooses {}", list(chosen.iter().map(|install| &install.csv))),
        });
        PlanError::refused(Reason::Obstacle, format!("OLM would not install {csv}. {why}"))
    }

    /// The edits, and then the deletion of the namespace's waiting plans. OLM keeps such a plan
    /// after its Subscription has changed, and resolves nothing while all Subscriptions have one.
    pub(super) fn replanning(&self, namespace: &str, edits: Vec<Action>) -> Vec<Action> {
        let objects = self.objects();
        let mut actions = Vec::new();
        for subscription in objects.subscriptions.seen_in(namespace) {
            let Some(plan) = waiting_plan(objects, subscription) else { continue };
            let reference = subscription.reference();
            if self.reader.snapshot.objects.meta(&plan.reference()).is_none() {
                let csv = &subscription.status.current_csv;
                actions.push(Action::wait_for(&reference, ".status.currentCSV", csv));
                actions.push(Action::wait_for(&reference, PENDING_REASON, "RequiresApproval"));
            }
            // With no plan of its own, it would fall back on the one that created it.
            if subscription.annotation(Subscription::GENERATED_BY).is_some() {
                let annotations = json!({ Subscription::GENERATED_BY: null, DEPENDENCY: "true" });
                actions.push(Action::patch(
                    &reference,
                    json!({ "metadata": { "annotations": annotations } }),
                ));
            }
        }
        actions.extend(edits);
        actions.push(Action::DeletePlans { namespace: namespace.into() });
        actions
    }

    /// One Manual Subscription makes every plan of its namespace Manual.
    pub(super) fn note_manual_approval(&mut self, subscription: &ObjectRef) {
        let namespace = &subscription.namespace;
        let (before, after) = (&self.reader.snapshot.objects, self.objects());
        let was_manual = before.subscriptions.seen_in(namespace).any(Subscription::is_manual);
        let (manual, automatic): (Vec<_>, Vec<_>) =
            after.subscriptions.seen_in(namespace).partition(|one| one.is_manual());
        let names = |all: &[&Subscription]| list(all.iter().map(|one| &one.spec.package));
        let note = if manual.is_empty() || automatic.is_empty() {
            return;
        } else if automatic.iter().any(|one| one.name() == subscription.name) {
            format!("Its upgrades will wait for approval, which is Manual for {}.", names(&manual))
        } else if was_manual {
            return;
        } else {
            format!(
                "Manual approval holds for all of {namespace}: the upgrades of {} will wait for approval too.",
                names(&automatic)
            )
        };
        self.note(note);
    }
}

/// `None` if its plan needs no approval.
fn approval(objects: &Objects, subscription: &Subscription) -> Planned<Option<Action>> {
    let Some(plan) = waiting_plan(objects, subscription) else { return Ok(None) };
    let csvs = plan.csv_names();
    let pinned = objects.subscriptions.seen_in(subscription.namespace()).filter(|other| {
        other.name() != subscription.name()
            && other.is_manual()
            && other.current_csv().is_some_and(|next| csvs.contains(&next))
    });
    let moves = pinned.map(|other| format!("{} to {}", other.name(), other.status.current_csv));
    let (moves, csv) = (Vec::from_iter(moves), subscription.status.current_csv.clone());
    if !moves.is_empty() {
        return Err(PlanError::refused(
            Reason::PinnedNeighbour,
            format!(
                "OLM makes one plan for all of {}. That for {csv} would also move {}, which Manual approval holds back",
                subscription.namespace(),
                list(moves)
            ),
        ));
    }
    let csvs = csvs.into_iter().map(Into::into).collect();
    Ok(Some(Action::Approve { subscription: subscription.reference(), csv, csvs }))
}

fn why_stuck(objects: &Objects, csv: &Csv) -> String {
    let name = csv.name();
    let mut subscriptions = objects.subscriptions.seen_in(csv.namespace());
    let plan = subscriptions
        .find(|one| one.current_csv() == Some(name))
        .and_then(|one| objects.plans.get(csv.namespace(), one.plan_name()?).found());
    if let Some(error) = plan.and_then(plan_error) {
        return format!("The plan for {name} would fail: {error}");
    }
    let unmet = csv.status.requirements.iter().find(|one| !one.is_met());
    let message = unmet.map_or(&csv.status.message, |unmet| &unmet.message);
    format!("{name} would stay {} ({}): {message}", csv.status.phase, csv.status.reason)
}
