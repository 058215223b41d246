//! The graph as terminal art: the `replaces` chain as a spine, and the other edges as its branches.

use std::ops::Range;

use super::GraphLayout;
use crate::catalog::rules::some_of;
use crate::model::text::{count, list};
use crate::render::{Page, Tone};
use crate::views::graph::InstalledPath;

pub fn terminal(page: &mut Page, layout: &GraphLayout) {
    let graph = layout.graph;
    let size = count(graph.nodes.iter().filter(|node| node.in_channel).count(), "bundle");
    page.paragraph(0, Tone::Strong, &format!("{} of {}: {size}", layout.title(), graph.catalog));
    page.blank();
    let text_graph = TextGraph::new(layout);
    (0..layout.rows.len()).for_each(|row| text_graph.draw(page, row));
    page.blank();
    let path = if layout.steps.is_empty() { "" } else { "  ═▶ upgrades ahead" };
    page.paragraph(
        0,
        Tone::Faint,
        &format!("│ replaces  ╌╌ skips  ┈┈ skipRange  ○ off the chain{path}"),
    );
    page.blank();
    if let Some(fault) = &graph.fault {
        page.marked(0, Tone::Bad, Tone::Plain, &format!("OLM cannot use this channel: {fault}."));
    } else {
        graph.installed.iter().for_each(|installed| summarize_path(page, layout, installed));
    }
    if layout.rows.len() < graph.nodes.len() {
        page.paragraph(0, Tone::Faint, "Runs of older versions are folded; --full shows each.");
    }
    if !graph.other_channels.is_empty() {
        page.paragraph(
            0,
            Tone::Faint,
            &format!("Other channels: {}.", list(&graph.other_channels)),
        );
    }
}

struct TextGraph<'a> {
    layout: &'a GraphLayout<'a>,
    /// The nodes of the `replaces` chain that starts at the top.
    chain: Vec<usize>,
    /// The rows at which an upgrade ahead starts or ends, in order.
    stops: Vec<usize>,
}

impl<'a> TextGraph<'a> {
    fn new(layout: &'a GraphLayout) -> Self {
        let top = layout.graph.nodes.iter().position(|node| node.in_channel);
        let chain = std::iter::successors(top, |&at| layout.replaced(at).filter(|&n| n > at));
        let stops = layout.steps.iter().flat_map(|&(from, to)| [from, to]);
        let mut stops: Vec<usize> = stops.map(|node| layout.row_of(node)).collect();
        stops.sort_unstable();
        Self { layout, chain: chain.collect(), stops }
    }

    fn is_on_chain(&self, row: &Range<usize>) -> bool {
        row.clone().any(|node| self.chain.binary_search(&node).is_ok())
    }

    /// The margin that shows the upgrades ahead: beside a row, and beside the lines below it.
    fn margins(&self, index: usize) -> (&'static str, &'static str) {
        let (Some(&top), Some(&bottom)) = (self.stops.first(), self.stops.last()) else {
            return ("", "");
        };
        let below = if (top..bottom).contains(&index) { "║   " } else { "    " };
        let beside = match (index == top, index == bottom) {
            _ if !self.stops.contains(&index) => below,
            (true, _) => "╔═▶ ",
            (_, true) => "╚══ ",
            _ if self.layout.is_ahead(&self.layout.rows[index]) => "╠═▶ ",
            _ => "╠══ ",
        };
        (beside, below)
    }

    fn draw(&self, page: &mut Page, index: usize) {
        let layout = self.layout;
        let row = &layout.rows[index];
        let node = &layout.graph.nodes[row.start];
        let on_chain = self.is_on_chain(row);
        let chain_goes_on = self.chain.last().is_some_and(|&last| last >= row.end)
            && self.chain.first().is_some_and(|&first| first < row.end);
        let spine = if chain_goes_on { "│" } else { " " };
        let (tone, mark) = match layout.installed(row.start) {
            Some(_) => (Tone::Strong, "◉"),
            None if row.len() > 1 => (Tone::Faint, "⋮"),
            None if layout.is_dead_end(row.start) => (Tone::Warning, "○"),
            None if node.head => (Tone::Good, if on_chain { "●" } else { "○" }),
            None if on_chain => (Tone::Plain, "●"),
            None => (Tone::Faint, "○"),
        };
        let (beside, below) = self.margins(index);
        let inset = if on_chain { String::new() } else { format!("{spine} ") };
        let text = match layout.notes(row).join(", ") {
            notes if notes.is_empty() => layout.label(row),
            notes => format!("{}  ({notes})", layout.label(row)),
        };
        let hanging = format!("{spine} {}", if on_chain { "" } else { "  " });
        line(page, (beside, &format!("{inset}{mark} ")), (below, &hanging), tone, &text);

        let branches =
            if row.len() == 1 { self.branches(row.start) } else { self.folded_branches(row) };
        for (at, (stroke, text)) in branches.iter().enumerate() {
            let goes_on = at + 1 < branches.len() || (on_chain && chain_goes_on);
            let (fork, stem) = if goes_on { ("├", "│") } else { ("└", " ") };
            let (first, rest) = (format!("{inset}{fork}{stroke} "), format!("{inset}{stem}   "));
            line(page, (below, &first), (below, &rest), Tone::Faint, text);
        }
        let next_is_on_chain =
            layout.rows.get(index + 1).is_some_and(|next| self.is_on_chain(next));
        if branches.is_empty() && on_chain && next_is_on_chain {
            page.raw(&(Tone::Waiting.paint(below) + spine));
        }
    }

    fn folded_branches(&self, row: &Range<usize>) -> Vec<(&'static str, String)> {
        let nodes = self.layout.graph.nodes[row.clone()].iter();
        let ranges = nodes.clone().filter(|node| node.skip_range.is_some()).count();
        let skips = nodes.filter(|node| !node.skips.is_empty()).count();
        ([("┈┈", ranges, "a skipRange"), ("╌╌", skips, "skips")].into_iter())
            .filter(|(_, number, _)| *number > 0)
            .map(|(stroke, number, edge)| (stroke, format!("{number} of them with {edge}")))
            .collect()
    }

    /// Each edge of a node that the spine does not show, as a stroke and its words.
    fn branches(&self, at: usize) -> Vec<(&'static str, String)> {
        let layout = self.layout;
        let nodes = &layout.graph.nodes;
        let node = &nodes[at];
        let mut branches = Vec::new();
        if let Some(range) = &node.skip_range {
            let matched = nodes.iter().filter(|other| node.has_in_skip_range(other)).count();
            branches
                .push(("┈┈", format!("skipRange {range} ({} here)", count(matched, "version"))));
        }
        if !node.skips.is_empty() {
            let mut names: Vec<&String> = node.skips.iter().collect();
            names.sort_by_key(|name| (layout.find(name).unwrap_or(usize::MAX), *name));
            let names: Vec<&str> = names.into_iter().map(|name| layout.short(name)).collect();
            let names = if layout.is_full { names.join(", ") } else { some_of(&names) };
            branches.push(("╌╌", format!("skips {names}")));
        }
        let is_spine = self.chain.binary_search(&at).is_ok_and(|link| link + 1 < self.chain.len());
        if let Some(name) = node.replaces.as_deref().filter(|_| !is_spine) {
            let absent =
                if layout.find(name).is_none() { ", which is not in this channel" } else { "" };
            branches.push(("──", format!("replaces {}{absent}", layout.short(name))));
        }
        branches
    }
}

/// Text beside the art, wrapped. `first` and `rest` are the margin and the strokes before its lines.
fn line(page: &mut Page, first: (&str, &str), rest: (&str, &str), tone: Tone, text: &str) {
    let taken = first.0.chars().count() + first.1.chars().count();
    let options = textwrap::Options::new(page.width().saturating_sub(taken).max(20))
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    let (mut margin, mut strokes) = first;
    for piece in textwrap::wrap(&crate::model::text::printable(text), options) {
        page.raw(&format!("{}{strokes}{}", Tone::Waiting.paint(margin), tone.paint(&piece)));
        (margin, strokes) = rest;
    }
}

fn summarize_path(page: &mut Page, layout: &GraphLayout, installed: &InstalledPath) {
    let start = layout.short(&installed.csv);
    let stops: Vec<&str> = installed.path.iter().map(|name| layout.short(name)).collect();
    let route = match stops[..] {
        [first, second, _, _, .., last] if !layout.is_full => {
            format!("{start} → {first} → {second} → … → {last}")
        }
        _ => format!("{start} → {}", stops.join(" → ")),
    };
    let upgrades = count(stops.len(), "upgrade");
    let inside = installed.range.as_ref().map(|range| format!(" inside the range {range}"));
    let inside = inside.unwrap_or_default();
    let (tone, text) = match (installed.reaches_head, stops.is_empty()) {
        (true, true) => (Tone::Good, format!("{start} is the head.")),
        (true, false) => (Tone::Good, format!("{upgrades} to the head: {route}")),
        (false, true) => {
            (Tone::Warning, format!("Nothing in this channel upgrades {start}{inside}."))
        }
        (false, false) => {
            (Tone::Warning, format!("{upgrades}{inside}, short of the head: {route}"))
        }
    };
    page.marked(0, tone, Tone::Plain, &text);
    if installed.self_certified {
        page.paragraph(2, Tone::Plain, "The extension is SelfCertified, so OLM ignores the edges.");
    }
    if !installed.following_another.is_empty() {
        let who = list(&installed.following_another);
        page.paragraph(
            2,
            Tone::Plain,
            &format!("That is if {who} moved to this channel and catalog."),
        );
    }
}
