//! Finds minimal sets of constraints that cannot hold together.

use super::budget::StepLimitExceeded;
use super::constraints::{Constraint, Uniqueness};
use super::formula::{ConstraintId, Formula};
use super::variables::Variables;
use crate::model::Object;

/// Each conflict is set aside in turn, so that the next one shows.
pub(super) fn independent(
    variables: &Variables,
    formula: &mut Formula,
    mut found: impl FnMut(Vec<&Constraint>),
) -> Result<(), StepLimitExceeded> {
    let mut active: Vec<ConstraintId> = (0..variables.constraints.len()).collect();
    while let Some(core) = minimal(formula, &active)? {
        let constraints = &variables.constraints;
        found(core.iter().map(|id| &constraints[*id]).collect());
        let is_unmet = |id: &ConstraintId| match constraints[*id] {
            Constraint::Requires { dependency, .. } => {
                variables.dependencies[dependency].is_unmet()
            }
            _ => false,
        };
        let mut set_aside: Vec<ConstraintId> = core.iter().copied().filter(is_unmet).collect();
        if set_aside.is_empty() {
            set_aside.extend(core.iter().max_by_key(|id| blame(variables, &constraints[**id])));
        }
        active.retain(|id| !set_aside.contains(id));
    }
    Ok(())
}

/// A subset of `constraints` that fails, and holds without any one of its members. `None` if all hold.
pub(super) fn minimal(
    formula: &mut Formula,
    constraints: &[ConstraintId],
) -> Result<Option<Vec<ConstraintId>>, StepLimitExceeded> {
    if formula.allows(constraints, &[])? {
        return Ok(None);
    }
    // The simplest kinds of constraint that suffice make the clearest explanation.
    let mut untested = Vec::new();
    for most in 0..=MAX_COMPLEXITY {
        let simple = constraints.iter().filter(|id| complexity(&formula.constraints[**id]) <= most);
        untested = simple.copied().collect();
        if !formula.allows(&untested, &[])? {
            break;
        }
    }
    untested.retain(|id| formula.core_has_constraint(*id));
    let mut essential = Vec::new();
    while let Some(constraint) = untested.pop() {
        if formula.allows(&[&essential[..], &untested[..]].concat(), &[])? {
            essential.push(constraint);
        } else {
            untested.retain(|id| formula.core_has_constraint(*id));
        }
    }
    essential.reverse();
    Ok(Some(essential))
}

const MAX_COMPLEXITY: u8 = 3;

fn complexity(constraint: &Constraint) -> u8 {
    match constraint {
        Constraint::OneOf { .. } | Constraint::Mandatory(_) | Constraint::Prohibited { .. } => 0,
        Constraint::AtMostOne { of: Uniqueness::Package(_), .. } => 1,
        Constraint::Requires { .. } => 2,
        Constraint::AtMostOne { of: Uniqueness::Api(_), .. } => MAX_COMPLEXITY,
    }
}

/// The greatest is what most likely brought a conflict about: what is not running yet, and newest.
pub(super) fn blame(variables: &Variables, constraint: &Constraint) -> impl Ord + use<> {
    match constraint {
        Constraint::OneOf { subscription_id, .. } => {
            let wanted = &variables.subscriptions[*subscription_id];
            let created = wanted.subscription.created().unwrap_or(jiff::Timestamp::MAX);
            Some((if wanted.current.is_none() { 2 } else { 0 }, Some(created)))
        }
        Constraint::Mandatory(_) => Some((1, None)),
        Constraint::Requires { .. }
        | Constraint::Prohibited { .. }
        | Constraint::AtMostOne { .. } => None,
    }
}
