//! Solves a problem and puts the answer together.

use std::collections::BTreeSet;
use std::time::Instant;

use super::choice::{Chooser, Picks};
use super::formula::Formula;
use super::held_back::{held_back, held_back_anyway};
use super::universe::{NodeId, OutOfTime, Universe, Wish};
use super::{Cause, Conflict, Install, Problem, Resolution, Verdict};
use super::{change, clash, story};
use crate::model::Object;
use crate::model::text::list;

impl Problem<'_> {
    pub fn solve(&self) -> Resolution {
        self.solve_by(Instant::now() + self.time_limit)
    }

    pub(super) fn solve_by(&self, deadline: Instant) -> Resolution {
        let mut answer = Resolution { namespace: self.namespace.clone(), ..Resolution::default() };
        if self.subscriptions.is_empty() {
            answer.notes.push("It has no Subscription, so OLM resolves nothing there.".to_owned());
        } else if self.fill(&mut answer, deadline).is_err() {
            let limit = self.time_limit.as_secs_f32();
            answer.unknown.push(format!("it could not be worked out within {limit} s"));
        }
        if !answer.conflicts.is_empty() {
            answer.verdict = Verdict::Failed;
        } else if !answer.unknown.is_empty() {
            answer.verdict = Verdict::Unknown;
        }
        if answer.verdict != Verdict::Resolved {
            (answer.install, answer.ties, answer.notes) = Default::default();
        }
        answer
    }

    /// The conflicts alone. `None` if time ran out, or if it takes a blank to avoid one.
    pub(super) fn conflicts(&self, deadline: Instant) -> Option<Vec<Conflict>> {
        let universe = Universe::expand(self, deadline).ok()?;
        let mut formula = Formula::new(&universe);
        let mut conflicts = Vec::new();
        find_conflicts(&universe, &mut formula, &mut conflicts).ok()?;
        if conflicts.is_empty() {
            let picks = Chooser::new(&universe, &mut formula).preferred().ok()?;
            return doubts(&universe, picks).is_empty().then_some(conflicts);
        }
        Some(conflicts)
    }

    fn fill(&self, answer: &mut Resolution, deadline: Instant) -> Result<(), OutOfTime> {
        let universe = Universe::expand(self, deadline)?;
        let mut formula = Formula::new(&universe);
        find_conflicts(&universe, &mut formula, &mut answer.conflicts)?;
        if answer.conflicts.is_empty() {
            describe_solution(&universe, &mut formula, answer)?;
        } else {
            answer.unknown = doubts(&universe, 0..universe.nodes.len());
            answer.held_back = held_back_anyway(&universe, &mut formula, &answer.conflicts)?;
            let found = answer.conflicts.clone();
            for conflict in &mut answer.conflicts {
                conflict.changes = change::propose(self, conflict, &found, deadline);
            }
        }
        answer.is_partial =
            !answer.unknown.is_empty() && self.shelves.iter().any(|shelf| shelf.content.is_none());
        Ok(())
    }
}

fn find_conflicts(
    universe: &Universe,
    formula: &mut Formula,
    conflicts: &mut Vec<Conflict>,
) -> Result<(), OutOfTime> {
    conflicts.clone_from(&universe.flaws);
    clash::independent(universe, formula, |rules| conflicts.push(story::tell(universe, rules)))
}

fn doubts(universe: &Universe, nodes: impl IntoIterator<Item = NodeId>) -> Vec<String> {
    let doubts: BTreeSet<&str> = nodes.into_iter().filter_map(|n| universe.doubt(n)).collect();
    doubts.into_iter().map(str::to_owned).collect()
}

fn describe_solution<'a>(
    universe: &'a Universe<'a>,
    formula: &mut Formula<'a>,
    answer: &mut Resolution,
) -> Result<(), OutOfTime> {
    let mut chooser = Chooser::new(universe, formula);
    let picks = chooser.preferred()?;
    answer.unknown = doubts(universe, picks.iter().copied());
    answer.install = installs(universe, &picks);
    for rival in chooser.rivals(&picks)? {
        answer.ties.extend(tie(&answer.install, &installs(universe, &rival)));
    }
    answer.ties.dedup();
    for wish in 0..universe.wishes.len() {
        answer.ties.extend(channel_tie(universe, &universe.wishes[wish], &answer.install));
        let mut options = universe.wishes[wish].options.iter();
        if let Some(pick) = options.find(|option| picks.contains(option)) {
            answer.held_back.extend(held_back(universe, formula, wish, *pick, |_| true)?);
        }
    }
    for install in answer.install.iter().filter(|i| i.channel.contains('/') || i.csv.contains('/'))
    {
        let Install { csv, channel, catalog, .. } = install;
        let summary = format!(
            "In catalog {catalog}, OLM cannot install {csv} from channel {channel}, because one \
             of these names has a slash"
        );
        let flaw = Conflict::plain(Cause::ContentInvalid, summary);
        let (catalog, subscriptions) = (Some(catalog.clone()), install.subscriptions.clone());
        answer.conflicts.push(Conflict { catalog, subscriptions, ..flaw });
    }
    answer.notes.extend(caveat(universe.problem, &answer.install).map(str::to_owned));
    Ok(())
}

fn installs(universe: &Universe, picks: &Picks) -> Vec<Install> {
    let problem = universe.problem;
    let mut installs = Vec::new();
    for (&node, listing) in picks.iter().filter_map(|n| Some((n, universe.listing(*n)?))) {
        let (csv, catalog) = (&listing.bundle.name, &problem.shelves[listing.shelf].key);
        let owners: Vec<&Wish> = (universe.wishes.iter())
            .filter(|Wish { subscription, .. }| {
                let channel = &subscription.spec.channel;
                subscription.spec.package == listing.package.name
                    && (channel.is_empty() || *channel == listing.channel.name)
                    && subscription.catalog() == *catalog
            })
            .collect();
        let exists = problem.installed.iter().any(|installed| installed.name == *csv);
        let has_it = |wish: &&Wish| exists && wish.subscription.current_csv() == Some(csv);
        if !owners.is_empty() && owners.iter().all(has_it) {
            continue;
        }
        let depends_on_it = |other: &&NodeId| {
            let mut demands = universe.nodes[**other].needs.iter().map(|d| &universe.demands[*d]);
            **other != node && demands.any(|demand| demand.providers().any(|n| n == node))
        };
        let replaced = universe.wishes.iter().filter(|wish| wish.options.contains(&node));
        let replaces = replaced.filter_map(|wish| wish.current).next_back();
        installs.push(Install {
            csv: csv.clone(),
            package: listing.package.name.clone(),
            channel: listing.channel.name.clone(),
            catalog: catalog.clone(),
            version: listing.bundle.version.clone(),
            subscriptions: owners.iter().map(|wish| wish.subscription.name().to_owned()).collect(),
            replaces: replaces.map(|current| universe.name(current).to_owned()),
            required_by: (picks.iter().filter(depends_on_it))
                .map(|other| universe.name(*other).to_owned())
                .collect(),
        });
    }
    installs.sort();
    installs
}

fn tie(preferred: &[Install], rival: &[Install]) -> Option<String> {
    let only_in = |these: &[Install], those: &[Install]| -> Vec<String> {
        let label = |this: &Install| match those.iter().find(|that| that.csv == this.csv) {
            None => Some(this.csv.clone()),
            Some(that) if (&that.channel, &that.catalog) == (&this.channel, &this.catalog) => None,
            Some(_) => {
                Some(format!("{} from channel {} of {}", this.csv, this.channel, this.catalog))
            }
        };
        these.iter().filter_map(label).collect()
    };
    let (instead, dropped) = (only_in(rival, preferred), only_in(preferred, rival));
    let outcome = match (instead.is_empty(), dropped.is_empty()) {
        (true, true) => return None,
        (true, false) => format!("leave out {}", list(dropped)),
        (false, true) => format!("also install {}", list(instead)),
        (false, false) => format!("install {} in place of {}", list(instead), list(dropped)),
    };
    Some(format!("OLM weighs Subscriptions in random order, and may {outcome}."))
}

fn channel_tie(universe: &Universe, wish: &Wish, installs: &[Install]) -> Option<String> {
    let name = wish.subscription.name();
    let install = installs.iter().find(|i| i.subscriptions.iter().any(|owner| owner == name))?;
    let channels: Vec<&str> = (wish.options.iter().filter_map(|node| universe.listing(*node)))
        .filter(|listing| listing.bundle.name == install.csv)
        .map(|listing| &*listing.channel.name)
        .collect();
    (channels.len() > 1).then(|| {
        let (csv, channels) = (&install.csv, list(channels));
        format!("Subscription {name} names no channel, so OLM takes {csv} from any of {channels}.")
    })
}

/// Why OLM will not act on the answer yet.
fn caveat(problem: &Problem, installs: &[Install]) -> Option<&'static str> {
    let mut subscriptions = problem.subscriptions.iter();
    if installs.is_empty() {
        None
    } else if installs.iter().all(|install| install.subscriptions.is_empty()) {
        Some("OLM makes no InstallPlan for dependencies alone. They come with the next upgrade.")
    } else if subscriptions.all(|s| s.status.state == "UpgradePending" && s.plan_name().is_some()) {
        Some("Every Subscription waits for its InstallPlan, so OLM does not resolve again yet.")
    } else if problem.subscriptions.iter().any(|subscription| subscription.is_manual()) {
        Some("A Subscription of the namespace is Manual, so the InstallPlan needs approval.")
    } else {
        None
    }
}
