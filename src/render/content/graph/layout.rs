//! What all drawings of a graph share: its rows, their words, and the folding of a long channel.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::model::text::{count, list};
use crate::views::graph::{Graph, GraphNode, InstalledPath, version_in};

/// A channel with more entries than this is folded.
const MOST_UNFOLDED: usize = 16;
const NEWEST_KEPT: usize = 5;
const SHORTEST_FOLD: usize = 3;

pub struct GraphLayout<'a> {
    pub(super) graph: &'a Graph,
    /// Each is one node of the graph, or a run of them that is folded into one.
    pub(super) rows: Vec<Range<usize>>,
    pub(super) is_full: bool,
    /// Each upgrade ahead of an installed version, as the nodes from and to.
    pub(super) steps: HashSet<(usize, usize)>,
    index: HashMap<&'a str, usize>,
    labels: Vec<&'a str>,
}

impl<'a> GraphLayout<'a> {
    /// A `full` picture folds no entry and leaves out no edge.
    pub fn new(graph: &'a Graph, is_full: bool) -> Self {
        let index: HashMap<_, _> = graph.nodes.iter().map(|n| n.name.as_str()).zip(0..).collect();
        let mut steps = HashSet::new();
        for installed in &graph.installed {
            let stops = std::iter::once(&installed.csv).chain(&installed.path);
            let stops: Vec<usize> = stops.filter_map(|n| index.get(n.as_str()).copied()).collect();
            steps.extend(stops.windows(2).map(|pair| (pair[0], pair[1])));
        }
        let labels = labels(&graph.nodes);
        let mut layout = Self { graph, rows: Vec::new(), is_full, steps, index, labels };
        layout.rows = layout.fold();
        layout
    }

    fn fold(&self) -> Vec<Range<usize>> {
        let nodes = &self.graph.nodes;
        let keeps_all = self.is_full || nodes.len() <= MOST_UNFOLDED;
        let mut kept: Vec<bool> = (nodes.iter().enumerate())
            .map(|(at, node)| {
                let is_end = at < NEWEST_KEPT || at + 1 == nodes.len();
                keeps_all
                    || is_end
                    || node.head
                    || self.is_dead_end(at)
                    || self.installed(at).is_some()
            })
            .collect();
        for &(from, to) in &self.steps {
            if self.installed(from).is_some() || self.replaced(to) != Some(from) {
                (kept[from], kept[to]) = (true, true);
            }
        }
        let all: Vec<usize> = (0..nodes.len()).collect();
        let runs = all
            .chunk_by(|&a, &b| !kept[a] && !kept[b] && nodes[a].deprecated == nodes[b].deprecated);
        let rows_of = |run: &[usize]| {
            let size = if run.len() < SHORTEST_FOLD { 1 } else { run.len() };
            run.chunks(size).map(|part| part[0]..part[0] + size).collect::<Vec<_>>()
        };
        runs.flat_map(rows_of).collect()
    }

    pub(super) fn find(&self, name: &str) -> Option<usize> {
        self.index.get(name).copied()
    }

    /// The node that this one replaces.
    pub(super) fn replaced(&self, node: usize) -> Option<usize> {
        self.find(self.graph.nodes[node].replaces.as_deref()?)
    }

    pub(super) fn row_of(&self, node: usize) -> usize {
        self.rows.partition_point(|row| row.end <= node)
    }

    pub(super) fn installed(&self, node: usize) -> Option<&'a InstalledPath> {
        self.graph.installed.iter().find(|installed| installed.csv == self.graph.nodes[node].name)
    }

    /// Whether an installed version would be upgraded to a node of the row.
    pub(super) fn is_ahead(&self, row: &Range<usize>) -> bool {
        self.steps.iter().any(|(_, to)| row.contains(to))
    }

    pub(super) fn is_dead_end(&self, node: usize) -> bool {
        let node = &self.graph.nodes[node];
        self.graph.fault.is_none() && node.next.is_none() && !node.head
    }

    /// The short form of a bundle's name, which need not be in the channel.
    pub(super) fn short(&self, name: &'a str) -> &'a str {
        self.find(name).map_or_else(|| version_in(name).unwrap_or(name), |at| self.labels[at])
    }

    pub(super) fn label(&self, row: &Range<usize>) -> String {
        match self.labels[row.clone()] {
            [newest, .., oldest] => format!("{oldest} … {newest}"),
            _ => self.labels[row.start].to_owned(),
        }
    }

    pub(super) fn notes(&self, row: &Range<usize>) -> Vec<String> {
        let node = &self.graph.nodes[row.start];
        let mut notes = Vec::new();
        if row.len() > 1 {
            notes.push(count(row.len(), "version"));
        }
        notes.extend(self.installed(row.start).map(
            |installed| match &installed.subscriptions[..] {
                [] => "installed".to_owned(),
                keys => format!("installed in {}", list(keys.iter().map(|key| &key.namespace))),
            },
        ));
        let flags = [
            (node.head, "head"),
            (!node.in_channel, "not in this channel"),
            (self.graph.nodes[row.clone()].iter().all(|node| node.skipped), "skipped"),
            (node.deprecated, "deprecated"),
            (self.is_dead_end(row.start), "no upgrade"),
        ];
        notes.extend(flags.iter().filter(|flag| flag.0).map(|flag| flag.1.to_owned()));
        notes
    }

    pub(super) fn title(&self) -> String {
        format!("{}, channel {}", self.graph.package, self.graph.channel)
    }
}

/// A node's version, or its name where the version does not tell it from another.
fn labels(nodes: &[GraphNode]) -> Vec<&str> {
    let mut uses: HashMap<&str, usize> = HashMap::from([("", 1)]);
    nodes.iter().for_each(|node| *uses.entry(&node.version).or_default() += 1);
    let is_telling = |node: &GraphNode| uses[node.version.as_str()] == 1;
    nodes.iter().map(|n| if is_telling(n) { n.version.as_str() } else { &n.name }).collect()
}
