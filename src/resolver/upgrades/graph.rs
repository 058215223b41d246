//! Which bundle OLM goes to from which, by the edges alone.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use super::BundleVersion;
use crate::catalog::edges::EdgeIndex;
use crate::catalog::graph::OrderError;
use crate::catalog::{Channel, Package};
use crate::resolver::extension::{BundleFilter, FilterStage, VersionRelease};

/// The bundles that one Subscription or extension can get from one catalog, and the upgrades
/// between them. Dependencies play no part here.
#[derive(Debug)]
pub struct UpgradeGraph {
    /// In OLM's order of preference.
    bundles: Vec<BundleVersion>,
    /// `None` if any bundle may follow any other, as under SelfCertified.
    edges: Option<EdgeIndex>,
    /// OLM v1 counts a bundle of the installed version as a successor. Empty for OLM v0.
    by_version: BTreeMap<VersionRelease, Vec<usize>>,
}

impl UpgradeGraph {
    /// OLM v0 prefers the bundle that is nearest to the head on the `replaces` chain.
    pub fn v0(package: &Package, channel: &Channel) -> Result<Self, OrderError> {
        let order = channel.order()?;
        let bundles = (order.iter())
            .map(|entry| BundleVersion::new(&entry.name, package.version_text(&entry.name)))
            .collect();
        let edges = EdgeIndex::new(order.into_iter().enumerate());
        Ok(Self { bundles, edges: Some(edges), by_version: BTreeMap::new() })
    }

    /// OLM v1 prefers the highest version that is not deprecated. The error is the stage of the
    /// filter that left no bundle.
    pub fn v1(package: &Package, filter: &BundleFilter) -> Result<Self, FilterStage> {
        let bundles = filter.apply(package)?;
        let mut by_version: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        let mut entries = Vec::new();
        for (rank, bundle) in bundles.iter().enumerate() {
            if let Some(version) = VersionRelease::of(bundle) {
                by_version.entry(version).or_default().push(rank);
            }
            entries.extend(filter.entries(package, &bundle.csv).into_iter().map(|e| (rank, e)));
        }
        let edges = filter.follows_edges.then(|| EdgeIndex::new(entries));
        Ok(Self { bundles, edges, by_version })
    }

    /// Best first.
    pub fn bundles(&self) -> &[BundleVersion] {
        &self.bundles
    }

    /// What a first install gets.
    pub fn head(&self) -> Option<&BundleVersion> {
        self.bundles.first()
    }

    /// The bundles that may follow an installed one, best first. It can be among them itself.
    pub fn successors(&self, from: &BundleVersion) -> Vec<&BundleVersion> {
        let Some(edges) = &self.edges else { return self.bundles.iter().collect() };
        let mut ranks = edges.all(&from.csv, &from.version);
        ranks.extend(self.same_version(from));
        ranks.sort_unstable();
        ranks.dedup();
        ranks.into_iter().map(|rank| &self.bundles[rank]).collect()
    }

    /// The first of [`Self::successors`], found without listing the others.
    pub fn best_successor(&self, from: &BundleVersion) -> Option<&BundleVersion> {
        let Some(edges) = &self.edges else { return self.head() };
        let by_edge = edges.first(&from.csv, &from.version);
        self.bundles.get(self.same_version(from).iter().copied().chain(by_edge).min()?)
    }

    /// The bundle that OLM upgrades to. `None` if it keeps the installed one.
    pub fn next(&self, from: &BundleVersion) -> Option<&BundleVersion> {
        self.best_successor(from).filter(|next| next.csv != from.csv)
    }

    /// The upgrades that OLM makes, one after another. A cycle is followed once.
    pub fn path(&self, from: &BundleVersion) -> Vec<BundleVersion> {
        let mut seen = HashSet::new();
        let hops = std::iter::successors(self.next(from), |hop| self.next(hop));
        hops.take_while(|hop| seen.insert(&hop.csv)).cloned().collect()
    }

    /// The fewest upgrades that end at the bundle named `to`. OLM takes them only if the better
    /// successors are kept from it, by a pinned version or a filtered catalog.
    pub fn shortest_path(&self, from: &BundleVersion, to: &str) -> Option<Vec<BundleVersion>> {
        let mut predecessors = HashMap::from([(&*from.csv, None)]);
        let mut queue = VecDeque::from([from]);
        while let Some(bundle) = queue.pop_front() {
            if bundle.csv == to {
                let back = std::iter::successors(Some(bundle), |hop| predecessors[&*hop.csv]);
                let mut path: Vec<_> = back.filter(|hop| hop.csv != from.csv).cloned().collect();
                path.reverse();
                return Some(path);
            }
            for next in self.successors(bundle) {
                predecessors.entry(&next.csv).or_insert_with(|| {
                    queue.push_back(next);
                    Some(bundle)
                });
            }
        }
        None
    }

    /// Whether an operator at this version can follow the graph: it is in it, or has an upgrade.
    pub fn supports(&self, installed: &BundleVersion) -> bool {
        self.best_successor(installed).is_some()
            || self.bundles.iter().any(|b| b.csv == installed.csv)
    }

    fn same_version(&self, bundle: &BundleVersion) -> &[usize] {
        let ranks = VersionRelease::of(bundle).and_then(|version| self.by_version.get(&version));
        ranks.map_or(&[], Vec::as_slice)
    }
}
