//! Installs an operator anew, at a version or in a namespace to which OLM does not take it.

use serde_json::{Value, json};

use super::approval::{DEPENDENCY, is_dependency};
use super::dependents::{csvs_of, refuse_if_required};
use super::install::surroundings;
use super::planner::{Planned, Planner};
use super::{PlanError, Reason};
use crate::model::{
    Action, Kind, Namespace, Object, ObjectRef, OperatorGroup, Subscription, Target,
};
use crate::resolver::upgrades::ChannelHop;

pub fn reinstall(planner: &mut Planner, operator: &ObjectRef, to: &ChannelHop) -> Planned {
    let actions = resubscribe(planner, operator, to, json!({}));
    let trial = planner.until_installed(actions, operator, &to.bundle.csv)?;
    let description = format!(
        "Save and delete the Subscription and what it has installed, subscribe again at {}, and approve that plan. CRDs and custom resources stay.",
        to.bundle.csv
    );
    planner.add_if_tested(&description, trial)
}

/// The new group watches what the old one did. Returns the Subscription in its new place.
pub fn move_to(
    planner: &mut Planner,
    subscription: &Subscription,
    to: &ChannelHop,
    namespace: &str,
) -> Planned<ObjectRef> {
    let (reader, old) = (planner.reader, subscription.namespace());
    refuse_if_required(planner, &csvs_of(&reader.snapshot.objects, subscription), false)?;
    if !reader.layout.can_see(reader.snapshot, namespace, &subscription.catalog()) {
        let summary = format!("Catalog {} is not visible to {namespace}", subscription.catalog());
        return Err(PlanError::refused(Reason::Obstacle, summary));
    }
    let group = reader.seen::<OperatorGroup>(old).next();
    let has_group = reader.seen::<OperatorGroup>(namespace).next().is_some();
    if !has_group {
        if group.is_some_and(|group| !group.spec.service_account_name.is_empty()) {
            let summary = format!(
                "The OperatorGroup of {old} limits installs to a ServiceAccount; create one like it in {namespace} first"
            );
            return Err(PlanError::refused(Reason::Obstacle, summary));
        }
        let is_new = reader.get::<Namespace>("", namespace).found().is_none();
        let targets = group.map(OperatorGroup::targets);
        let watched = targets.as_ref().map(ToString::to_string).unwrap_or_default();
        let description =
            format!("Give namespace {namespace} an OperatorGroup that watches {watched}.");
        planner.step(&description, &surroundings(namespace, is_new, targets.as_ref()))?;
    }
    // The label ties it to the Operator object of the old namespace.
    let label = format!("operators.coreos.com/{}.{old}", subscription.spec.package);
    let metadata =
        json!({ "namespace": namespace, "ownerReferences": null, "labels": { label: null } });
    let actions = resubscribe(planner, &subscription.reference(), to, metadata);
    let moved = ObjectRef::new(Kind::Subscription, namespace, subscription.name());
    let trial = planner.until_installed(actions, &moved, &to.bundle.csv)?;
    let description = format!(
        "Save and delete the Subscription and its CSV in {old}, subscribe in {namespace} at {}, and approve that plan. CRDs and custom resources stay.",
        to.bundle.csv
    );
    planner.add_if_tested(&description, trial)?;
    planner.note(format!(
        "Secrets and ConfigMaps that the operator reads in {old} do not move with it."
    ));
    Ok(moved)
}

/// The Subscription is created from its saved copy, and so keeps its `config`.
fn resubscribe(
    planner: &Planner,
    operator: &ObjectRef,
    to: &ChannelHop,
    mut metadata: Value,
) -> Vec<Action> {
    let objects = planner.objects();
    let subscription = objects.subscriptions.at(&operator.key()).found();
    let csvs = subscription.into_iter().flat_map(|found| csvs_of(objects, found));
    let all = [operator.clone()].into_iter().chain(csvs.map(Object::reference));
    let targets: Vec<Target> = all.map(Target::Object).collect();
    // A script keeps the first copy that it saved, which is from before any step.
    if subscription.is_some_and(is_dependency) {
        metadata["annotations"] = json!({ Subscription::GENERATED_BY: null, DEPENDENCY: "true" });
    }
    let mut changes = json!({ "spec": {
        "channel": to.channel, "startingCSV": to.bundle.csv, "installPlanApproval": "Manual",
    } });
    if metadata != json!({}) {
        changes["metadata"] = metadata;
    }
    let saves = targets.iter().cloned().map(Action::Save);
    let deletions = targets.iter().cloned().map(Action::delete);
    let creation = Action::CreateFromSaved { saved: operator.clone(), changes };
    saves.chain(deletions).chain([creation]).collect()
}
