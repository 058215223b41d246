//! Patches of one object, made into one.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::diagnosis::{Finding, Fix};
use crate::model::{Action, Kind, Patch, Reader, Target};

/// A merge patch replaces `spec.sources` whole, so two patches of OperatorHub that were made from
/// one snapshot would undo each other. Every first fix that has one gets the sum of them all.
pub fn share_operator_hub_patch(reader: &Reader, findings: &mut [Finding]) {
    let firsts = findings.iter_mut().filter_map(|finding| finding.fixes.first_mut());
    let mut fixes: Vec<&mut Fix> =
        firsts.filter(|fix| fix.actions.iter().any(|a| hub_sources(a).is_some())).collect();
    if fixes.len() < 2 {
        return;
    }
    let listed = reader.snapshot.objects.operator_hubs.seen().flat_map(|hub| &hub.spec.sources);
    let listed: Vec<Value> =
        listed.map(|s| json!({ "name": s.name, "disabled": s.disabled })).collect();
    let wanted = fixes.iter().flat_map(|fix| &fix.actions).filter_map(hub_sources).flatten();
    let changed = wanted.filter(|source| !listed.contains(source));
    // The later of two entries with one name stays.
    let by_name = listed.iter().chain(changed).map(|source| (source["name"].to_string(), source));
    let sources: Vec<&Value> = BTreeMap::from_iter(by_name).into_values().collect();
    let sum = Patch::Object(json!({ "spec": { "sources": sources } }));
    for fix in &mut fixes {
        let printed = fix.commands.iter_mut().map(|command| &mut command.action);
        for action in fix.actions.iter_mut().chain(printed).filter(|a| hub_sources(a).is_some()) {
            if let Action::Patch { patch, .. } = action {
                *patch = sum.clone();
            }
        }
        fix.description += " The patch also covers the other default catalogs in this report.";
    }
}

fn hub_sources(action: &Action) -> Option<&Vec<Value>> {
    let (target, patch) = merge_patch(action)?;
    patch["spec"]["sources"]
        .as_array()
        .filter(|_| target.object().is_some_and(|o| o.kind == Kind::OperatorHub))
}

fn merge_patch(action: &Action) -> Option<(&Target, &Value)> {
    match action {
        Action::Patch { target, patch: Patch::Object(patch) } if patch.is_object() => {
            Some((target, patch))
        }
        _ => None,
    }
}

/// The object of a fix that is one merge patch.
pub fn patched_by(fix: &Fix) -> Option<&Target> {
    match &fix.actions[..] {
        [only] if fix.is_runnable() => merge_patch(only).map(|(target, _)| target),
        _ => None,
    }
}

/// Adds the patch of `next` to that of `fix`. Both are [`patched_by`] the same object.
pub fn combine(fix: &mut Fix, next: &Fix) {
    if let ([Action::Patch { patch: Patch::Object(patch), .. }], Some((_, more))) =
        (&mut fix.actions[..], next.actions.first().and_then(merge_patch))
    {
        add(patch, more);
    }
    if !fix.description.contains(&next.description) {
        fix.description = format!("{} {}", fix.description, next.description);
    }
}

/// Unlike applying a merge patch, this keeps each `null`: it stands for a removal.
fn add(patch: &mut Value, more: &Value) {
    match (patch.is_object(), more.as_object()) {
        (true, Some(fields)) => {
            fields.iter().for_each(|(name, value)| add(&mut patch[name], value))
        }
        _ => *patch = more.clone(),
    }
}
