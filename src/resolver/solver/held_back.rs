//! Why a Subscription does not get the best bundle of its channel.

use super::budget::StepLimitExceeded;
use super::constraints::Constraint;
use super::formula::Formula;
use super::variables::{SubscriptionOptions, VariableId, Variables};
use super::{explain, unsat_core};
use crate::model::Object;
use crate::resolver::{Conflict, HeldBack, change};

/// Why the constraints that `counts` allow no option that the Subscription prefers to `pick`. If they allow one,
/// it lost a tie and was not held back.
pub(super) fn held_back(
    variables: &Variables,
    formula: &mut Formula,
    subscription_id: usize,
    pick: VariableId,
    counts: fn(&Constraint) -> bool,
) -> Result<Option<HeldBack>, StepLimitExceeded> {
    let SubscriptionOptions { subscription, options, .. } =
        &variables.subscriptions[subscription_id];
    let gets = variables.name(pick);
    let better = options.iter().copied().take_while(|id| variables.name(*id) != gets);
    let better: Vec<VariableId> = better.collect();
    let Some(wanted) = better.first().map(|id| variables.name(*id)) else { return Ok(None) };

    let is_own = |constraint: &Constraint| match constraint {
        Constraint::OneOf { subscription_id: own, .. } => *own == subscription_id,
        _ => false,
    };
    let others = variables
        .constraints
        .iter()
        .enumerate()
        .filter(|(_, constraint)| counts(constraint) && !is_own(constraint));
    let forced = formula.add(Constraint::OneOf { subscription_id, options: better });
    let constraints: Vec<usize> = [forced].into_iter().chain(others.map(|(id, _)| id)).collect();
    let Some(core) = unsat_core::minimal(formula, &constraints)? else { return Ok(None) };

    let mut reason =
        explain::conflict(variables, core.iter().map(|id| &formula.constraints[*id]).collect());
    reason.changes.extend(change::provision(&reason));
    let subscription = subscription.name().to_owned();
    Ok(Some(HeldBack { subscription, wanted: wanted.to_owned(), gets: gets.to_owned(), reason }))
}

/// In a namespace that fails: the upgrades that stay blocked once the failure is fixed.
pub(super) fn held_back_anyway(
    variables: &Variables,
    formula: &mut Formula,
    conflicts: &[Conflict],
) -> Result<Vec<HeldBack>, StepLimitExceeded> {
    let is_of_content = |constraint: &Constraint| {
        !matches!(constraint, Constraint::OneOf { .. } | Constraint::Mandatory(_))
    };
    let mut found = Vec::new();
    for (index, wanted) in variables.subscriptions.iter().enumerate() {
        let mut blamed = conflicts.iter().filter_map(|conflict| conflict.subscriptions.first());
        let is_at_fault = blamed.any(|name| name == wanted.subscription.name());
        if let Some(current) = wanted.current.filter(|_| !is_at_fault) {
            found.extend(held_back(variables, formula, index, current, is_of_content)?);
        }
    }
    Ok(found)
}
