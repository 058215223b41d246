//! The constraints as a SAT problem, in which each constraint can be switched off.

use std::collections::HashMap;

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};

use super::budget::{Budget, StepLimitExceeded};
use super::constraints::Constraint;
use super::variables::{VariableId, Variables};

/// The steps that the solver is charged for each conflict, after which it learns a clause.
const CONFLICT_STEPS: u64 = 500;

/// An index into [`Formula::constraints`].
pub(super) type ConstraintId = usize;

pub(super) struct Formula<'a> {
    variables: &'a Variables<'a>,
    solver: Solver<Budget>,
    /// The problem's constraints, then those added since.
    pub constraints: Vec<Constraint>,
    switches: Vec<Lit>,
    chosen: Vec<Lit>,
    /// For each dependency, a literal that implies one of its providers.
    met: HashMap<usize, Lit>,
}

impl<'a> Formula<'a> {
    pub fn new(variables: &'a Variables<'a>) -> Self {
        let solver = Solver::new(SolverOpts::default(), variables.budget.clone());
        let (constraints, switches, chosen, met) = Default::default();
        let mut formula = Self { variables, solver, constraints, switches, chosen, met };
        formula.chosen = variables.all.iter().map(|_| formula.fresh()).collect();
        for constraint in &variables.constraints {
            formula.add(constraint.clone());
        }
        formula
    }

    pub fn add(&mut self, constraint: Constraint) -> ConstraintId {
        let on = self.fresh();
        match &constraint {
            Constraint::OneOf { options, .. } => self.implies_one_of(on, options.iter().copied()),
            Constraint::Mandatory(id) => self.implies_one_of(on, [*id].into_iter()),
            Constraint::Requires { ids, dependency } => {
                let met = self.met(*dependency);
                ids.iter().for_each(|id| self.clause(vec![!on, !self.chosen[*id], met]));
            }
            Constraint::Prohibited { ids, .. } => {
                ids.iter().for_each(|id| self.clause(vec![!on, !self.chosen[*id]]));
            }
            Constraint::AtMostOne { ids, .. } => self.at_most_one(on, ids),
        }
        self.constraints.push(constraint);
        self.switches.push(on);
        self.constraints.len() - 1
    }

    /// Whether `constraints` can all hold with every one of `selection` chosen.
    pub fn allows(
        &mut self,
        constraints: &[ConstraintId],
        selection: &[VariableId],
    ) -> Result<bool, StepLimitExceeded> {
        // Even without a decision, the solver may propagate through every variable.
        self.variables.budget.spend(self.chosen.len() as u64)?;
        let switches = constraints.iter().map(|constraint| self.switches[*constraint]);
        let assumed: Vec<Lit> = switches.chain(selection.iter().map(|n| self.chosen[*n])).collect();
        match self.solver.solve_limited(&assumed) {
            answer if answer == lbool::TRUE => Ok(true),
            answer if answer == lbool::FALSE => Ok(false),
            _ => Err(StepLimitExceeded),
        }
    }

    /// After `allows` said no: whether the constraint had a part in it.
    pub fn core_has_constraint(&self, constraint: ConstraintId) -> bool {
        self.solver.unsat_core_contains_var(self.switches[constraint].var())
    }

    /// After `allows` said no: whether the variable had a part in it.
    pub fn core_has_variable(&self, id: VariableId) -> bool {
        self.solver.unsat_core_contains_var(self.chosen[id].var())
    }

    fn met(&mut self, dependency: usize) -> Lit {
        if let Some(met) = self.met.get(&dependency) {
            return *met;
        }
        let met = self.fresh();
        self.implies_one_of(met, self.variables.dependencies[dependency].providers());
        self.met.insert(dependency, met);
        met
    }

    fn implies_one_of(&mut self, premise: Lit, ids: impl Iterator<Item = VariableId>) {
        self.clause(ids.map(|id| self.chosen[id]).chain([!premise]).collect());
    }

    /// The sequential encoding, which is linear: each link says that an earlier variable was chosen.
    fn at_most_one(&mut self, on: Lit, ids: &[VariableId]) {
        let mut earlier: Option<Lit> = None;
        for id in ids {
            let (chosen, link) = (self.chosen[*id], self.fresh());
            self.clause(vec![!chosen, link]);
            if let Some(earlier) = earlier.replace(link) {
                self.clause(vec![!earlier, link]);
                self.clause(vec![!on, !earlier, !chosen]);
            }
        }
    }

    fn fresh(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    fn clause(&mut self, mut literals: Vec<Lit>) {
        self.solver.add_clause_reuse(&mut literals);
    }
}

impl Callbacks for Budget {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        if matches!(kind, ClauseKind::Learnt) {
            // `stop` reports it if this was the last step.
            self.spend(CONFLICT_STEPS).ok();
        }
    }

    /// The solver asks before each decision.
    fn stop(&self) -> bool {
        self.spend(1).is_err()
    }
}
