//! Which of a finding's fixes are printed, how, and in which order.

use super::rehearsal::{Rehearsed, Rehearser};
use super::trial::commands;
use crate::diagnosis::{EffectKind, Finding, Fix, Rehearsal};
use crate::model::{Action, Kind, ObjectRef};

pub fn printable(rehearser: &Rehearser, finding: &Finding) -> Vec<Fix> {
    if finding.fixes.iter().any(Fix::changes_something) && !rehearser.admit(finding) {
        return vec![postponed(rehearser, finding)];
    }
    let (mut fixes, mut objections) = (Vec::new(), Vec::new());
    for fix in &finding.fixes {
        if !fix.changes_something() {
            fixes.push(Fix { commands: commands(&fix.actions, &rehearser.client), ..fix.clone() });
            continue;
        }
        match rehearser.rehearse(finding, fix) {
            Ok(Rehearsed { fix, is_withheld: false }) => fixes.push(fix),
            Ok(Rehearsed { fix, is_withheld: true }) => {
                fixes.push(as_advice(rehearser, finding, fix))
            }
            Err(objection) => objections.push(objection),
        }
    }
    if let ([], [objection, ..]) = (&fixes[..], &objections[..]) {
        let description =
            format!("The usual fix failed on a copy of the cluster: {objection}. To look further:");
        let look = Fix::new(description, [Action::describe(&finding.object)]);
        fixes.push(Fix { commands: commands(&look.actions, &rehearser.client), ..look });
    }
    mildest_first(&mut fixes);
    fixes
}

/// Names the command that rehearses this finding's fixes alone.
fn postponed(rehearser: &Rehearser, finding: &Finding) -> Fix {
    let is_operator =
        |object: &&ObjectRef| matches!(object.kind, Kind::Subscription | Kind::ClusterExtension);
    let operator = [&finding.object].into_iter().chain(&finding.affects).find(is_operator);
    let operator = operator.map(|object| object.key().to_string());
    let arguments: Vec<&str> = ["doctor"].into_iter().chain(operator.as_deref()).collect();
    let description = "There are too many faults here to rehearse every fix. For this one, run:";
    let fix = Fix::new(description, [Action::plugin(&arguments)]);
    Fix { commands: commands(&fix.actions, &rehearser.client), ..fix }
}

/// Says what would be done and what is not known, and only shows the object.
fn as_advice(rehearser: &Rehearser, finding: &Finding, fix: Fix) -> Fix {
    let actions = vec![Action::Manual(fix.description.clone()), Action::show(&finding.object)];
    let effects = fix.effects.iter().filter(|effect| effect.effect < EffectKind::Removes).cloned();
    Fix {
        commands: commands(&actions, &rehearser.client),
        actions,
        needs_input: false,
        needs_administrator: Vec::new(),
        effects: effects.collect(),
        ..fix.adding("This could not be tested, so its commands are left out. To see the object:")
    }
}

/// Sorts the fixes that heal among themselves. The others keep their places: a check lists first
/// what gives users what they asked for, and a fix that gives it up, such as to delete a misspelt
/// Subscription, must not take the lead only because it is the one that can be tested.
fn mildest_first(fixes: &mut [Fix]) {
    let heals = |fix: &Fix| fix.rehearsal == Rehearsal::Heals;
    let mut healing: Vec<Fix> = fixes.iter().filter(|fix| heals(fix)).cloned().collect();
    healing.sort_by_cached_key(|fix| {
        let kinds = fix.effects.iter().map(|effect| effect.effect);
        // A deployment tool's claim on an object is a remark, and an install is what was asked for.
        let is_cost =
            |kind: &EffectKind| *kind >= EffectKind::Restarts && *kind != EffectKind::Reverts;
        let costs: Vec<EffectKind> = kinds.filter(is_cost).collect();
        (
            costs.iter().any(|kind| *kind > EffectKind::Upgrades),
            costs.contains(&EffectKind::Deletes),
            costs,
        )
    });
    for (place, fix) in fixes.iter_mut().filter(|fix| heals(fix)).zip(healing) {
        *place = fix;
    }
}
