//! The versions and channels that take one operator through several releases of OpenShift.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{BundleVersion, OpenShiftVersion, Subscriber, UpgradeGraph};
use crate::catalog::requirement::Provider;
use crate::catalog::{Package, Property};

/// An operator's package in the catalog of one release.
#[derive(Debug, Clone, Copy)]
pub struct ReleasePackage<'a> {
    pub release: OpenShiftVersion,
    /// `None` if the catalog lacks it.
    pub package: Option<&'a Package>,
    /// The catalog is that of the release before, so it cannot lose the operator.
    pub is_unchanged: bool,
}

/// What to do before one upgrade of the cluster.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ReleaseStep {
    pub before: OpenShiftVersion,
    /// The version and the channel to be on by then.
    pub version: BundleVersion,
    pub channel: String,
    /// How to get there from the step before.
    pub moves: Vec<ReleaseMove>,
    /// The channel to switch to afterwards, if only the new catalog has one that goes on.
    pub channel_after: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ReleaseMove {
    Switch(String),
    Upgrade(BundleVersion),
}

/// The steps that can be made, and what stops the next if they are not all.
#[derive(Debug, Clone)]
pub struct ReleasePath {
    pub steps: Vec<ReleaseStep>,
    pub blocker: Option<String>,
}

/// An empty channel stands for what the subscriber follows, unless that is one channel.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    stage: usize,
    bundle: BundleVersion,
    channel: String,
}

/// Compared in this order: switches after an upgrade of the cluster, all switches, upgrades, and
/// how early they are made.
type Effort = [usize; 4];

struct Search<'a> {
    stages: &'a [ReleasePackage<'a>],
    /// For each stage, by channel.
    graphs: Vec<BTreeMap<String, UpgradeGraph>>,
    installed: &'a [Property],
    start: Position,
}

impl ReleasePath {
    /// The path of least effort. `stages` begins with the current release, and `properties` are
    /// those of the installed bundle.
    pub fn find(
        subscriber: &Subscriber,
        installed: &BundleVersion,
        properties: &[Property],
        stages: &[ReleasePackage],
    ) -> Self {
        let channel = match &subscriber.channels[..] {
            [channel] => channel.clone(),
            _ => String::new(),
        };
        let graphs = stages.iter().map(|stage| {
            let Some(package) = stage.package else { return BTreeMap::new() };
            let named =
                package.channels.keys().map(|name| (name.clone(), subscriber.in_channel(name)));
            let own = channel.is_empty().then(|| (String::new(), subscriber.clone()));
            named.chain(own).filter_map(|(name, one)| Some((name, one.graph(package)?))).collect()
        });
        let graphs = graphs.collect();
        let start = Position { stage: 0, bundle: installed.clone(), channel };
        Search { stages, graphs, installed: properties, start }.run()
    }
}

impl Search<'_> {
    fn run(&self) -> ReleasePath {
        let mut predecessors: BTreeMap<Position, Option<Position>> = BTreeMap::new();
        let mut queue = BTreeSet::from([(Effort::default(), self.start.clone(), None)]);
        let mut furthest = self.start.clone();
        while let Some((effort, position, from)) = queue.pop_first() {
            if predecessors.contains_key(&position) {
                continue;
            }
            predecessors.insert(position.clone(), from);
            if position.stage > furthest.stage {
                furthest = position.clone();
            }
            if position.stage + 1 >= self.stages.len() {
                break;
            }
            for (cost, next) in self.moves(&position) {
                let effort = std::array::from_fn(|index| effort[index] + cost[index]);
                queue.insert((effort, next, Some(position.clone())));
            }
        }
        let back = std::iter::successors(Some(&furthest), |at| predecessors.get(*at)?.as_ref());
        let mut positions: Vec<&Position> = back.collect();
        positions.reverse();
        let reached = predecessors.keys().filter(|position| position.stage == furthest.stage);
        ReleasePath {
            steps: self.steps(&positions),
            blocker: self.blocker(furthest.stage, reached),
        }
    }

    fn moves(&self, at: &Position) -> Vec<(Effort, Position)> {
        let Position { stage, bundle, channel } = at;
        let onward = |stage: usize| {
            let graphs = self.graphs[stage].iter().filter(move |(_, graph)| graph.supports(bundle));
            graphs.map(move |(name, _)| Position { stage, channel: name.clone(), ..at.clone() })
        };
        let early = self.stages.len() - stage;
        let mut moves: Vec<_> =
            onward(*stage).map(|switched| ([0, 1, 0, early], switched)).collect();
        let next = self.graphs[*stage].get(channel).and_then(|graph| graph.next(bundle));
        let next = next.map(|next| Position { bundle: next.clone(), ..at.clone() });
        let is_allowed =
            |next: &Position| !Provider::new("", None, self.properties(next)).is_prohibited;
        moves.extend(next.filter(is_allowed).map(|next| ([0, 0, 1, early], next)));
        if self.objection(at).is_some() {
            return moves;
        }
        if self.stages[stage + 1].is_unchanged {
            moves.push(([0; 4], Position { stage: stage + 1, ..at.clone() }));
        } else {
            let cost =
                |next: &Position| if next.channel == *channel { [0; 4] } else { [1, 1, 0, 0] };
            moves.extend(onward(stage + 1).map(|next| (cost(&next), next)));
        }
        moves
    }

    fn properties(&self, at: &Position) -> &[Property] {
        let listed = self.stages[..=at.stage].iter().rev();
        let mut listed = listed.filter_map(|stage| stage.package?.bundles.get(&at.bundle.csv));
        match listed.next() {
            Some(bundle) if at.bundle != self.start.bundle || self.installed.is_empty() => {
                &bundle.properties
            }
            _ => self.installed,
        }
    }

    fn objection(&self, at: &Position) -> Option<String> {
        self.stages.get(at.stage + 1)?.release.objection(self.properties(at))
    }

    fn steps(&self, positions: &[&Position]) -> Vec<ReleaseStep> {
        let (mut steps, mut moves) = (Vec::new(), Vec::new());
        for (from, to) in positions.iter().zip(&positions[1..]) {
            let switch = (to.channel != from.channel).then(|| to.channel.clone());
            if to.stage == from.stage {
                moves.push(
                    switch.map_or(ReleaseMove::Upgrade(to.bundle.clone()), ReleaseMove::Switch),
                );
                continue;
            }
            steps.push(ReleaseStep {
                before: self.stages[to.stage].release,
                version: from.bundle.clone(),
                channel: from.channel.clone(),
                moves: std::mem::take(&mut moves),
                channel_after: switch,
            });
        }
        steps
    }

    fn blocker<'p>(
        &self,
        stage: usize,
        reached: impl Iterator<Item = &'p Position>,
    ) -> Option<String> {
        let ReleasePackage { release, package, is_unchanged } = self.stages.get(stage + 1)?;
        let newest = reached.reduce(|a, b| if a.bundle.is_before(&b.bundle) { b } else { a })?;
        let (csv, now) = (&newest.bundle.csv, self.stages[stage].release);
        Some(match self.objection(newest) {
            _ if package.is_none() && !is_unchanged => {
                format!("the catalog of {release} lacks the package")
            }
            Some(why) => format!("it gets no further than {csv} on {now}, and {why}"),
            None => format!(
                "it gets no further than {csv} on {now}, and no channel in the catalog of {release} \
                 goes on from there"
            ),
        })
    }
}
