//! Finds minimal sets of rules that cannot hold together.

use super::formula::{Formula, RuleId};
use super::universe::{OutOfTime, Rule, Scarce, Universe};
use crate::model::Object;

/// Each conflict is set aside in turn, so that the next one shows.
pub(super) fn independent(
    universe: &Universe,
    formula: &mut Formula,
    mut found: impl FnMut(Vec<&Rule>),
) -> Result<(), OutOfTime> {
    let mut active: Vec<RuleId> = (0..universe.rules.len()).collect();
    while let Some(clash) = minimal(formula, &active)? {
        let rules = &universe.rules;
        found(clash.iter().map(|id| &rules[*id]).collect());
        let mut set_aside: Vec<RuleId> = (clash.iter().copied())
            .filter(|id| matches!(&rules[*id], Rule::Needs { demand, .. } if universe.demands[*demand].is_unmet()))
            .collect();
        if set_aside.is_empty() {
            set_aside.extend(clash.iter().max_by_key(|id| blame(universe, &rules[**id])));
        }
        active.retain(|id| !set_aside.contains(id));
    }
    Ok(())
}

/// A subset of `rules` that fails, and holds without any one of its members. `None` if all hold.
pub(super) fn minimal(
    formula: &mut Formula,
    rules: &[RuleId],
) -> Result<Option<Vec<RuleId>>, OutOfTime> {
    if formula.allows(rules, &[])? {
        return Ok(None);
    }
    // The plainest kinds of rule that suffice make the clearest explanation.
    let mut doubtful = Vec::new();
    for most in 0..=MOST_INTRICATE {
        let plain = rules.iter().filter(|id| intricacy(&formula.rules[**id]) <= most);
        doubtful = plain.copied().collect();
        if !formula.allows(&doubtful, &[])? {
            break;
        }
    }
    doubtful.retain(|id| formula.blames_rule(*id));
    let mut essential = Vec::new();
    while let Some(rule) = doubtful.pop() {
        if formula.allows(&[&essential[..], &doubtful[..]].concat(), &[])? {
            essential.push(rule);
        } else {
            doubtful.retain(|id| formula.blames_rule(*id));
        }
    }
    essential.reverse();
    Ok(Some(essential))
}

const MOST_INTRICATE: u8 = 3;

fn intricacy(rule: &Rule) -> u8 {
    match rule {
        Rule::OneOf { .. } | Rule::Stays(_) | Rule::Barred { .. } => 0,
        Rule::AtMostOne { of: Scarce::Package(_), .. } => 1,
        Rule::Needs { .. } => 2,
        Rule::AtMostOne { of: Scarce::Api(_), .. } => MOST_INTRICATE,
    }
}

/// The greatest is what most likely brought a conflict about: what is not running yet, and newest.
pub(super) fn blame(universe: &Universe, rule: &Rule) -> impl Ord + use<> {
    match rule {
        Rule::OneOf { wish, .. } => {
            let wish = &universe.wishes[*wish];
            let created = wish.subscription.created().unwrap_or(jiff::Timestamp::MAX);
            Some((if wish.current.is_none() { 2 } else { 0 }, Some(created)))
        }
        Rule::Stays(_) => Some((1, None)),
        Rule::Needs { .. } | Rule::Barred { .. } | Rule::AtMostOne { .. } => None,
    }
}
