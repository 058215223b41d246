//! The graph in Mermaid and in DOT. Arrows point the way that upgrades go, up to the head.

use std::ops::Range;

use super::GraphLayout;
use super::edges::{Edge, EdgeKind, edges};
use crate::model::text::printable;

const THINNED: &str = "some skips and skipRange edges are left out; --full draws all";
const PATH_COLOUR: &str = "#0969da";

/// The name of a look, and its fill and line colours. Text is dark on all of them.
type NodeStyle = (&'static str, &'static str, &'static str);

fn style(layout: &GraphLayout, row: &Range<usize>) -> NodeStyle {
    let node = &layout.graph.nodes[row.start];
    if layout.installed(row.start).is_some() {
        ("installed", "#ffe08a", "#9a6700")
    } else if node.head {
        ("head", "#b7f0c5", "#1a7f37")
    } else if layout.is_dead_end(row.start) {
        ("stuck", "#ffd8d3", "#cf222e")
    } else if layout.is_ahead(row) {
        ("ahead", "#cfe6ff", PATH_COLOUR)
    } else if node.skipped && row.len() == 1 {
        ("skipped", "#eaeef2", "#afb8c1")
    } else {
        ("plain", "#ffffff", "#57606a")
    }
}

fn colour(edge: &Edge) -> &'static str {
    match edge.kind {
        _ if edge.on_path => PATH_COLOUR,
        EdgeKind::Replaces => "#57606a",
        EdgeKind::Skips => "#bc4c00",
        EdgeKind::SkipRange => "#a475f9",
    }
}

/// The lines of a row's box. A range stands here, once, rather than on each of its edges.
fn lines(layout: &GraphLayout, row: &Range<usize>) -> Vec<String> {
    let range = layout.graph.nodes[row.start].skip_range.as_ref().filter(|_| row.len() == 1);
    let range = range.map(|range| format!("skipRange {range}"));
    let lines = std::iter::once(layout.label(row)).chain(layout.notes(row)).chain(range);
    lines.map(|line| printable(&line).into_owned()).collect()
}

fn caption(layout: &GraphLayout, is_thinned: bool) -> Vec<String> {
    let mut lines =
        vec![layout.title(), "solid: replaces, dashed: skips, dotted: skipRange".into()];
    lines.extend((!layout.steps.is_empty()).then(|| "thick blue: the upgrades ahead".to_owned()));
    lines.extend(is_thinned.then(|| THINNED.to_owned()));
    lines.extend(layout.graph.fault.iter().map(|fault| format!("OLM cannot use it: {fault}")));
    lines.iter().map(|line| printable(line).into_owned()).collect()
}

pub fn dot(layout: &GraphLayout) -> String {
    let quote = |lines: Vec<String>| {
        let escape =
            |line: &String| line.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;");
        format!("\"{}\"", lines.iter().map(escape).collect::<Vec<_>>().join(r"\n"))
    };
    let (edges, is_thinned) = edges(layout);
    let mut text = format!(
        "digraph upgrades {{
  graph [rankdir=BT, ranksep=0.3, fontname=Helvetica, fontsize=11, labelloc=b, label={}];
  node [shape=box, style=\"rounded,filled\", fontname=Helvetica, fontsize=11];
",
        quote(caption(layout, is_thinned))
    );
    for (id, row) in layout.rows.iter().enumerate() {
        let (label, (_, fill, line)) = (quote(lines(layout, row)), style(layout, row));
        let shape = if row.len() > 1 { ", shape=box3d, style=filled" } else { "" };
        text +=
            &format!("  n{id} [label={label}, fillcolor=\"{fill}\", color=\"{line}\"{shape}];\n");
    }
    for edge @ Edge { from, to, kind, on_path } in &edges {
        let style = match kind {
            EdgeKind::Replaces => "solid, weight=20",
            EdgeKind::Skips => "dashed",
            EdgeKind::SkipRange => "dotted, arrowhead=empty",
        };
        let (colour, width) = (colour(edge), if *on_path { 3.0 } else { 1.3 });
        text +=
            &format!("  n{from} -> n{to} [style={style}, color=\"{colour}\", penwidth={width}];\n");
    }
    text + "}\n"
}

pub fn mermaid(layout: &GraphLayout) -> String {
    // Mermaid reads HTML, Markdown and directives inside quotes, so all else becomes an entity.
    let escape = |c: char| match c {
        _ if c.is_alphanumeric() || " .,-+=…".contains(c) => c.to_string(),
        _ => format!("#{};", u32::from(c)),
    };
    let quote = |lines: Vec<String>| {
        let lines: Vec<String> = lines.iter().map(|l| l.chars().map(escape).collect()).collect();
        format!("\"{}\"", lines.join("<br>"))
    };
    let (edges, is_thinned) = edges(layout);
    let mut text = String::from(
        "%%{init: {\"flowchart\": {\"rankSpacing\": 28, \"padding\": 8, \"wrappingWidth\": 420}}}%%
flowchart BT
",
    );
    let mut styles = std::collections::BTreeSet::from([("caption", "#ffffff", "#ffffff")]);
    for (id, row) in layout.rows.iter().enumerate() {
        let (label, style) = (quote(lines(layout, row)), style(layout, row));
        let (open, close) = if row.len() > 1 { ("[[", "]]") } else { ("(", ")") };
        text += &format!("  n{id}{open}{label}{close}:::{}\n", style.0);
        styles.insert(style);
    }
    for (index, edge @ Edge { from, to, kind, on_path }) in edges.iter().enumerate() {
        let (arrow, dashes) = match kind {
            EdgeKind::Replaces => ("-->", "0"),
            EdgeKind::Skips => ("-.->", "8 4"),
            EdgeKind::SkipRange => ("-.->", "2 4"),
        };
        let (colour, width) = (colour(edge), if *on_path { 4.0 } else { 1.5 });
        text += &format!(
            "  n{from} {arrow} n{to}
  linkStyle {index} stroke:{colour},stroke-width:{width}px,stroke-dasharray:{dashes}\n"
        );
    }
    text += &format!("  about[{}]:::caption\n", quote(caption(layout, is_thinned)));
    if !layout.rows.is_empty() {
        text += "  n0 ~~~ about\n";
    }
    for (name, fill, line) in styles {
        text += &format!("  classDef {name} fill:{fill},stroke:{line},color:#1f2328\n");
    }
    text
}
