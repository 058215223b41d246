//! Finds the entries that upgrade from a bundle, without testing every entry of the channel.

use std::collections::HashMap;

use super::Entry;
use super::range::{Bounds, Range};
use super::version::Version;

/// The `replaces`, `skips` and `skipRange` edges of entries that each have a rank, the lowest being
/// the best. It gives the answers of [`Entry::upgrades_from`].
#[derive(Debug, Default)]
pub struct EdgeIndex {
    /// For each bundle, the ranks of the entries that replace or skip it.
    by_name: HashMap<String, Vec<usize>>,
    ranges: Vec<(usize, Range)>,
    /// A segment tree over `ranges`: node `n` has the bounds of its children `2n` and `2n + 1`.
    /// Neighbours in a channel have similar ranges, so a search enters few nodes.
    tree: Vec<Option<Bounds>>,
}

impl EdgeIndex {
    /// The entries must be in the order of their ranks.
    pub fn new<'a>(entries: impl IntoIterator<Item = (usize, &'a Entry)>) -> Self {
        let mut index = Self::default();
        for (rank, entry) in entries {
            for name in entry.replaces.iter().chain(&entry.skips) {
                index.by_name.entry(name.clone()).or_default().push(rank);
            }
            let range = entry.skip_range.as_deref().and_then(|text| Range::parse(text).ok());
            index.ranges.extend(range.map(|range| (rank, range)));
        }
        let leaves = index.ranges.len().next_power_of_two();
        index.tree = vec![None; leaves];
        index.tree.extend(index.ranges.iter().map(|(_, range)| range.bounds()));
        index.tree.resize(2 * leaves, None);
        for node in (1..leaves).rev() {
            let children = index.tree[2 * node..][..2].iter().flatten().cloned();
            index.tree[node] = children.reduce(Bounds::union);
        }
        index
    }

    /// The best rank of an entry that upgrades from the bundle.
    pub fn first(&self, name: &str, version: &str) -> Option<usize> {
        self.named(name).take(1).chain(self.in_range(version).take(1)).min()
    }

    /// The ranks of all such entries, unsorted and perhaps repeated.
    pub fn all(&self, name: &str, version: &str) -> Vec<usize> {
        self.named(name).chain(self.in_range(version)).collect()
    }

    fn named(&self, name: &str) -> impl Iterator<Item = usize> {
        self.by_name.get(name).into_iter().flatten().copied()
    }

    /// Best first.
    fn in_range(&self, version: &str) -> impl Iterator<Item = usize> {
        let version = Version::parse_tolerant(version).ok();
        let leaves = self.tree.len() / 2;
        let mut pending = vec![1];
        std::iter::from_fn(move || {
            let version = version.as_ref()?;
            while let Some(node) = pending.pop() {
                if !self.tree.get(node)?.as_ref().is_some_and(|bounds| bounds.contains(version)) {
                    continue;
                }
                match node.checked_sub(leaves).map(|leaf| &self.ranges[leaf]) {
                    Some((rank, range)) if range.contains(version) => return Some(*rank),
                    Some(_) => {}
                    None => pending.extend([2 * node + 1, 2 * node]),
                }
            }
            None
        })
    }
}
