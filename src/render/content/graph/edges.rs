//! Chooses the edges of a diagram. All of them would be thousands in a long channel.

use std::collections::{BTreeMap, BTreeSet};

use super::GraphLayout;

/// A diagram with more edges than this is thinned.
const MOST_EDGES: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum EdgeKind {
    Replaces,
    Skips,
    SkipRange,
}

/// From the row that is upgraded to the row that declares the edge.
#[derive(Debug, Clone, Copy)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub kind: EdgeKind,
    pub on_path: bool,
}

/// The edges, and whether some were left out.
pub fn edges(layout: &GraphLayout) -> (Vec<Edge>, bool) {
    let nodes = &layout.graph.nodes;
    let mut all: BTreeMap<(usize, usize, EdgeKind), bool> = BTreeMap::new();
    for (to, newer) in nodes.iter().enumerate() {
        for (from, older) in nodes.iter().enumerate() {
            // Of several edges between two nodes, the most explicit stands for all.
            let kind = if newer.skips.contains(&older.name) {
                EdgeKind::Skips
            } else if newer.replaces.as_ref() == Some(&older.name) {
                EdgeKind::Replaces
            } else if newer.has_in_skip_range(older) {
                EdgeKind::SkipRange
            } else {
                continue;
            };
            let rows = (layout.row_of(from), layout.row_of(to));
            if rows.0 != rows.1 || from == to {
                *all.entry((rows.0, rows.1, kind)).or_default() |=
                    layout.steps.contains(&(from, to));
            }
        }
    }
    let total = all.len();
    let edges = all.into_iter().map(|((from, to, kind), on_path)| Edge { from, to, kind, on_path });
    let mut edges: Vec<Edge> = edges.collect();
    if !layout.is_full && total > MOST_EDGES {
        // Each row keeps the edge that OLM takes from it, and of each kind the one nearest the head.
        let is_taken = |edge: &Edge| {
            let next = nodes[layout.rows[edge.from].start].next.as_deref();
            next.and_then(|name| layout.find(name)).is_some_and(|to| layout.row_of(to) == edge.to)
        };
        let mut seen = BTreeSet::new();
        edges.retain(|edge| {
            let is_first = seen.insert((edge.from, edge.kind));
            is_first || edge.on_path || edge.kind == EdgeKind::Replaces || is_taken(edge)
        });
    }
    let is_thinned = edges.len() < total;
    (edges, is_thinned)
}
