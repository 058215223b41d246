//! The rules as a SAT problem, in which each rule can be switched off.

use std::collections::HashMap;
use std::time::Instant;

use batsat::{BasicCallbacks, BasicSolver, Lit, SolverInterface, SolverOpts, lbool};

use super::universe::{NodeId, OutOfTime, Rule, Universe};

/// An index into [`Formula::rules`].
pub(super) type RuleId = usize;

pub(super) struct Formula<'a> {
    universe: &'a Universe<'a>,
    solver: BasicSolver,
    /// The universe's rules, then those added since.
    pub rules: Vec<Rule>,
    switches: Vec<Lit>,
    chosen: Vec<Lit>,
    /// For each demand, a literal that implies one of its providers.
    met: HashMap<usize, Lit>,
}

impl<'a> Formula<'a> {
    pub fn new(universe: &'a Universe<'a>) -> Self {
        let deadline = universe.deadline;
        let mut callbacks = BasicCallbacks::new();
        callbacks.set_stop(move || Instant::now() >= deadline);
        let solver = BasicSolver::new(SolverOpts::default(), callbacks);
        let (rules, switches, chosen, met) = Default::default();
        let mut formula = Self { universe, solver, rules, switches, chosen, met };
        formula.chosen = universe.nodes.iter().map(|_| formula.fresh()).collect();
        for rule in &universe.rules {
            formula.add(rule.clone());
        }
        formula
    }

    pub fn add(&mut self, rule: Rule) -> RuleId {
        let on = self.fresh();
        match &rule {
            Rule::OneOf { options, .. } => self.implies_one_of(on, options.iter().copied()),
            Rule::Stays(node) => self.implies_one_of(on, [*node].into_iter()),
            Rule::Needs { nodes, demand } => {
                let met = self.met(*demand);
                nodes.iter().for_each(|node| self.clause(vec![!on, !self.chosen[*node], met]));
            }
            Rule::Barred { nodes, .. } => {
                nodes.iter().for_each(|node| self.clause(vec![!on, !self.chosen[*node]]));
            }
            Rule::AtMostOne { nodes, .. } => self.at_most_one(on, nodes),
        }
        self.rules.push(rule);
        self.switches.push(on);
        self.rules.len() - 1
    }

    /// Whether `rules` can all hold with every one of `picks` chosen.
    pub fn allows(&mut self, rules: &[RuleId], picks: &[NodeId]) -> Result<bool, OutOfTime> {
        self.universe.check_time()?;
        let switches = rules.iter().map(|rule| self.switches[*rule]);
        let assumed: Vec<Lit> = switches.chain(picks.iter().map(|n| self.chosen[*n])).collect();
        match self.solver.solve_limited(&assumed) {
            answer if answer == lbool::TRUE => Ok(true),
            answer if answer == lbool::FALSE => Ok(false),
            _ => Err(OutOfTime),
        }
    }

    /// After a refusal: whether the rule had a part in it.
    pub fn blames_rule(&self, rule: RuleId) -> bool {
        self.solver.unsat_core_contains_var(self.switches[rule].var())
    }

    /// After a refusal: whether the pick had a part in it.
    pub fn blames_pick(&self, node: NodeId) -> bool {
        self.solver.unsat_core_contains_var(self.chosen[node].var())
    }

    fn met(&mut self, demand: usize) -> Lit {
        if let Some(met) = self.met.get(&demand) {
            return *met;
        }
        let met = self.fresh();
        self.implies_one_of(met, self.universe.demands[demand].providers());
        self.met.insert(demand, met);
        met
    }

    fn implies_one_of(&mut self, premise: Lit, nodes: impl Iterator<Item = NodeId>) {
        self.clause(nodes.map(|node| self.chosen[node]).chain([!premise]).collect());
    }

    /// The sequential encoding, which is linear: each link says that an earlier node was chosen.
    fn at_most_one(&mut self, on: Lit, nodes: &[NodeId]) {
        let mut earlier: Option<Lit> = None;
        for node in nodes {
            let (chosen, link) = (self.chosen[*node], self.fresh());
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
