//! Picks the solution that OLM prefers.
//!
//! OLM works through a queue of choices, breadth first, and at each takes the first option that
//! still leaves a solution. It starts the queue in random order, so other orders are tried too.

use std::collections::{BTreeSet, HashSet, VecDeque};

use super::budget::StepLimitExceeded;
use super::constraints::Constraint;
use super::formula::{ConstraintId, Formula};
use super::variables::{VariableId, Variables};

pub(super) type Selection = BTreeSet<VariableId>;

/// More orders than this rarely turn up another answer.
const MAX_ORDERS: usize = 32;

#[derive(Clone, Copy)]
enum Choice {
    Subscription(usize),
    Dependency { id: VariableId, dependency: usize },
}

pub(super) struct Search<'a, 'f> {
    variables: &'a Variables<'a>,
    formula: &'f mut Formula<'a>,
    /// The constraints that start the queue: Subscriptions, and CSVs that must stay.
    anchors: Vec<ConstraintId>,
    /// For each variable, the at-most-one constraints that it falls under.
    claims: Vec<Vec<ConstraintId>>,
    /// Variables that are in no solution.
    impossible: HashSet<VariableId>,
}

impl<'a, 'f> Search<'a, 'f> {
    pub fn new(variables: &'a Variables<'a>, formula: &'f mut Formula<'a>) -> Self {
        let mut anchors = Vec::new();
        let mut claims = vec![Vec::new(); variables.all.len()];
        let mut impossible = HashSet::new();
        for (id, constraint) in variables.constraints.iter().enumerate() {
            match constraint {
                Constraint::OneOf { .. } | Constraint::Mandatory(_) => anchors.push(id),
                Constraint::AtMostOne { ids, .. } => ids.iter().for_each(|n| claims[*n].push(id)),
                Constraint::Requires { dependency, .. }
                    if !variables.dependencies[*dependency].is_unmet() => {}
                Constraint::Requires { ids, .. } | Constraint::Prohibited { ids, .. } => {
                    impossible.extend(ids)
                }
            }
        }
        Self { variables, formula, anchors, claims, impossible }
    }

    /// The constraints must be satisfiable.
    pub fn preferred(&mut self) -> Result<Selection, StepLimitExceeded> {
        self.choose(&self.anchors.clone())
    }

    /// The other solutions that OLM arrives at when another anchor goes first.
    pub fn alternatives(
        &mut self,
        preferred: &Selection,
    ) -> Result<BTreeSet<Selection>, StepLimitExceeded> {
        let mut alternatives = BTreeSet::new();
        let mut order = self.anchors.clone();
        let stride = order.len().div_ceil(MAX_ORDERS).max(1);
        for _ in (stride..order.len()).step_by(stride) {
            order.rotate_left(stride);
            alternatives.insert(self.choose(&order)?);
        }
        order = self.anchors.iter().rev().copied().collect();
        alternatives.insert(self.choose(&order)?);
        alternatives.remove(preferred);
        Ok(alternatives)
    }

    /// A walk that reaches its end has proved each of its picks, so the solver is asked only after
    /// a walk without it has met a dead end.
    fn choose(&mut self, order: &[ConstraintId]) -> Result<Selection, StepLimitExceeded> {
        match self.walk(order, false)? {
            Some(selection) => Ok(selection),
            None => Ok(self.walk(order, true)?.unwrap_or_default()),
        }
    }

    fn walk(
        &mut self,
        order: &[ConstraintId],
        looks_ahead: bool,
    ) -> Result<Option<Selection>, StepLimitExceeded> {
        let variables = self.variables;
        let dependencies_of = |id: VariableId| {
            variables.all[id]
                .requires
                .iter()
                .map(move |&dependency| Choice::Dependency { id, dependency })
        };
        let mut selection = Selection::new();
        let mut queue = VecDeque::new();
        for anchor in order {
            match variables.constraints[*anchor] {
                Constraint::OneOf { subscription_id, .. } => {
                    queue.push_back(Choice::Subscription(subscription_id))
                }
                Constraint::Mandatory(id) => {
                    selection.insert(id);
                    queue.extend(dependencies_of(id));
                }
                _ => {}
            }
        }
        let mut claimed: HashSet<ConstraintId> =
            selection.iter().flat_map(|id| &self.claims[*id]).copied().collect();

        'choices: while let Some(choice) = queue.pop_front() {
            let options: Vec<VariableId> = match choice {
                Choice::Subscription(subscription_id) => {
                    variables.subscriptions[subscription_id].options.clone()
                }
                Choice::Dependency { id, dependency } => {
                    variables.providers(id, dependency).collect()
                }
            };
            variables.budget.spend(options.len() as u64)?;
            if options.iter().any(|option| selection.contains(option)) {
                continue;
            }
            for option in options {
                let is_out = self.impossible.contains(&option)
                    || self.claims[option].iter().any(|constraint| claimed.contains(constraint));
                if !is_out && (!looks_ahead || self.leaves_a_solution(&selection, option)?) {
                    selection.insert(option);
                    claimed.extend(&self.claims[option]);
                    queue.extend(dependencies_of(option));
                    continue 'choices;
                }
            }
            return Ok(None);
        }
        Ok(Some(selection))
    }

    fn leaves_a_solution(
        &mut self,
        selection: &Selection,
        option: VariableId,
    ) -> Result<bool, StepLimitExceeded> {
        let constraints: Vec<ConstraintId> = (0..self.variables.constraints.len()).collect();
        let assumed: Vec<VariableId> =
            [option].into_iter().chain(selection.iter().copied()).collect();
        let allowed = self.formula.allows(&constraints, &assumed)?;
        if !allowed && !selection.iter().any(|pick| self.formula.core_has_variable(*pick)) {
            self.impossible.insert(option);
        }
        Ok(allowed)
    }
}
