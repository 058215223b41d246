//! The bundles that OLM v0 can be led to, if the channel may change between hops.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use super::{BundleVersion, UpgradeGraph};
use crate::catalog::Package;
use crate::catalog::requirement::Provider;

/// An upgrade to `bundle`, made while the Subscription follows `channel`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChannelHop {
    pub channel: String,
    pub bundle: BundleVersion,
}

/// In each channel OLM takes the best successor alone, so a skipRange can put a bundle out of reach.
#[derive(Debug)]
pub struct Reachable {
    /// Nearest first, each with the index of the hop before it. The first is the installed bundle.
    hops: Vec<(ChannelHop, usize)>,
    nearest: HashMap<String, usize>,
}

impl Reachable {
    /// The nearest way has the fewest changes of channel, and then the fewest hops.
    pub fn from(package: &Package, channel: &str, installed: &BundleVersion) -> Self {
        let channels = package.channels_for("").into_iter();
        let graphs: Vec<_> = channels
            .filter_map(|one| Some((&one.name, UpgradeGraph::v0(package, one).ok()?)))
            .collect();
        let is_allowed = |next: &&BundleVersion| {
            let bundle = package.bundles.get(&next.csv);
            bundle.is_some_and(|bundle| !Provider::of(&package.name, bundle).is_prohibited)
        };
        let mut found = Self { hops: Vec::new(), nearest: HashMap::new() };
        let mut seen = HashSet::new();
        // The rank breaks a tie in favour of the default channel.
        let mut queue = BinaryHeap::from([Reverse(((0, 0, 0), 0, channel, installed))]);
        while let Some(Reverse(((changes, length, _), before, channel, bundle))) = queue.pop() {
            if !seen.insert((channel, &bundle.csv)) {
                continue;
            }
            let index = found.hops.len();
            found.nearest.entry(bundle.csv.clone()).or_insert(index);
            found
                .hops
                .push((ChannelHop { channel: channel.into(), bundle: bundle.clone() }, before));
            for (rank, (name, graph)) in graphs.iter().enumerate() {
                let Some(best) = graph.next(bundle) else { continue };
                let next = Some(best).filter(is_allowed);
                let next = next.or_else(|| graph.successors(bundle).into_iter().find(is_allowed));
                let cost = (changes + usize::from(*name != channel), length + 1, rank);
                queue.extend(next.map(|next| Reverse((cost, index, name.as_str(), next))));
            }
        }
        found
    }

    /// Nearest first, from the installed bundle on. One may come twice.
    pub fn bundles(&self) -> impl Iterator<Item = &BundleVersion> {
        self.hops.iter().map(|(hop, _)| &hop.bundle)
    }

    /// Empty for the installed bundle.
    pub fn path_to(&self, csv: &str) -> Option<Vec<ChannelHop>> {
        let back =
            std::iter::successors(Some(*self.nearest.get(csv)?), |at| Some(self.hops[*at].1));
        let mut path: Vec<_> =
            back.take_while(|at| *at > 0).map(|at| self.hops[at].0.clone()).collect();
        path.reverse();
        Some(path)
    }
}
