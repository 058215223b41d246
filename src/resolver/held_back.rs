//! Why a Subscription gets less than its channel offers.

use super::formula::Formula;
use super::universe::{NodeId, OutOfTime, Rule, Universe, Wish};
use super::{Conflict, HeldBack, change, clash, story};
use crate::model::Object;

/// Why the rules that `counts` allow no option that the wish prefers to `pick`. If they allow one,
/// it lost a tie and was not held back.
pub(super) fn held_back(
    universe: &Universe,
    formula: &mut Formula,
    wish: usize,
    pick: NodeId,
    counts: fn(&Rule) -> bool,
) -> Result<Option<HeldBack>, OutOfTime> {
    let Wish { subscription, options, .. } = &universe.wishes[wish];
    let gets = universe.name(pick);
    let better = options.iter().copied().take_while(|node| universe.name(*node) != gets);
    let better: Vec<NodeId> = better.collect();
    let Some(wanted) = better.first().map(|node| universe.name(*node)) else { return Ok(None) };

    let is_own = |rule: &Rule| matches!(rule, Rule::OneOf { wish: own, .. } if *own == wish);
    let others =
        universe.rules.iter().enumerate().filter(|(_, rule)| counts(rule) && !is_own(rule));
    let insistence = formula.add(Rule::OneOf { wish, options: better });
    let rules: Vec<usize> = [insistence].into_iter().chain(others.map(|(id, _)| id)).collect();
    let Some(clash) = clash::minimal(formula, &rules)? else { return Ok(None) };

    let mut reason = story::tell(universe, clash.iter().map(|id| &formula.rules[*id]).collect());
    reason.changes.extend(change::provision(&reason));
    let subscription = subscription.name().to_owned();
    Ok(Some(HeldBack { subscription, wanted: wanted.to_owned(), gets: gets.to_owned(), reason }))
}

/// In a namespace that fails: the upgrades that stay out of reach however that is mended.
pub(super) fn held_back_anyway(
    universe: &Universe,
    formula: &mut Formula,
    conflicts: &[Conflict],
) -> Result<Vec<HeldBack>, OutOfTime> {
    let is_of_content = |rule: &Rule| !matches!(rule, Rule::OneOf { .. } | Rule::Stays(_));
    let mut found = Vec::new();
    for (index, wish) in universe.wishes.iter().enumerate() {
        let mut blamed = conflicts.iter().filter_map(|conflict| conflict.subscriptions.first());
        let is_at_fault = blamed.any(|name| name == wish.subscription.name());
        if let Some(current) = wish.current.filter(|_| !is_at_fault) {
            found.extend(held_back(universe, formula, index, current, is_of_content)?);
        }
    }
    Ok(found)
}
