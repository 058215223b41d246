//! Picks the solution that OLM prefers.
//!
//! OLM works through a queue of choices, breadth first, and at each takes the first option that
//! still leaves a solution. It starts the queue in random order, so other orders are tried too.

use std::collections::{BTreeSet, HashSet, VecDeque};

use super::formula::{Formula, RuleId};
use super::universe::{NodeId, OutOfTime, Rule, Universe};

pub(super) type Picks = BTreeSet<NodeId>;

/// More orders than this rarely turn up another answer.
const MOST_ORDERS: usize = 32;

#[derive(Clone, Copy)]
enum Choice {
    Wish(usize),
    Need { node: NodeId, demand: usize },
}

pub(super) struct Chooser<'a, 'f> {
    universe: &'a Universe<'a>,
    formula: &'f mut Formula<'a>,
    /// The rules that start the queue: Subscriptions, and CSVs that must stay.
    anchors: Vec<RuleId>,
    /// For each node, the at-most-one rules that it falls under.
    claims: Vec<Vec<RuleId>>,
    /// Nodes that are in no solution.
    hopeless: HashSet<NodeId>,
}

impl<'a, 'f> Chooser<'a, 'f> {
    pub fn new(universe: &'a Universe<'a>, formula: &'f mut Formula<'a>) -> Self {
        let mut anchors = Vec::new();
        let mut claims = vec![Vec::new(); universe.nodes.len()];
        let mut hopeless = HashSet::new();
        for (id, rule) in universe.rules.iter().enumerate() {
            match rule {
                Rule::OneOf { .. } | Rule::Stays(_) => anchors.push(id),
                Rule::AtMostOne { nodes, .. } => nodes.iter().for_each(|n| claims[*n].push(id)),
                Rule::Needs { demand, .. } if !universe.demands[*demand].is_unmet() => {}
                Rule::Needs { nodes, .. } | Rule::Barred { nodes, .. } => hopeless.extend(nodes),
            }
        }
        Self { universe, formula, anchors, claims, hopeless }
    }

    /// The rules must be satisfiable.
    pub fn preferred(&mut self) -> Result<Picks, OutOfTime> {
        self.choose(&self.anchors.clone())
    }

    /// The other solutions that OLM arrives at when another anchor goes first.
    pub fn rivals(&mut self, preferred: &Picks) -> Result<BTreeSet<Picks>, OutOfTime> {
        let mut rivals = BTreeSet::new();
        let mut order = self.anchors.clone();
        let stride = order.len().div_ceil(MOST_ORDERS).max(1);
        for _ in (stride..order.len()).step_by(stride) {
            order.rotate_left(stride);
            rivals.insert(self.choose(&order)?);
        }
        order = self.anchors.iter().rev().copied().collect();
        rivals.insert(self.choose(&order)?);
        rivals.remove(preferred);
        Ok(rivals)
    }

    /// A walk that reaches its end has proved each of its picks, so the solver is asked only after
    /// a walk without it has met a dead end.
    fn choose(&mut self, order: &[RuleId]) -> Result<Picks, OutOfTime> {
        match self.walk(order, false)? {
            Some(picks) => Ok(picks),
            None => Ok(self.walk(order, true)?.unwrap_or_default()),
        }
    }

    fn walk(&mut self, order: &[RuleId], looks_ahead: bool) -> Result<Option<Picks>, OutOfTime> {
        let universe = self.universe;
        let needs_of = |node: NodeId| {
            universe.nodes[node].needs.iter().map(move |&demand| Choice::Need { node, demand })
        };
        let mut picks = Picks::new();
        let mut queue = VecDeque::new();
        for anchor in order {
            match universe.rules[*anchor] {
                Rule::OneOf { wish, .. } => queue.push_back(Choice::Wish(wish)),
                Rule::Stays(node) => {
                    picks.insert(node);
                    queue.extend(needs_of(node));
                }
                _ => {}
            }
        }
        let mut claimed: HashSet<RuleId> =
            picks.iter().flat_map(|node| &self.claims[*node]).copied().collect();

        'choices: while let Some(choice) = queue.pop_front() {
            let options: Vec<NodeId> = match choice {
                Choice::Wish(wish) => universe.wishes[wish].options.clone(),
                Choice::Need { node, demand } => universe.providers(node, demand).collect(),
            };
            if options.iter().any(|option| picks.contains(option)) {
                continue;
            }
            for option in options {
                let is_out = self.hopeless.contains(&option)
                    || self.claims[option].iter().any(|rule| claimed.contains(rule));
                if !is_out && (!looks_ahead || self.leaves_a_solution(&picks, option)?) {
                    picks.insert(option);
                    claimed.extend(&self.claims[option]);
                    queue.extend(needs_of(option));
                    continue 'choices;
                }
            }
            return Ok(None);
        }
        Ok(Some(picks))
    }

    fn leaves_a_solution(&mut self, picks: &Picks, option: NodeId) -> Result<bool, OutOfTime> {
        let rules: Vec<RuleId> = (0..self.universe.rules.len()).collect();
        let assumed: Vec<NodeId> = [option].into_iter().chain(picks.iter().copied()).collect();
        let allowed = self.formula.allows(&rules, &assumed)?;
        if !allowed && !picks.iter().any(|pick| self.formula.blames_pick(*pick)) {
            self.hopeless.insert(option);
        }
        Ok(allowed)
    }
}
