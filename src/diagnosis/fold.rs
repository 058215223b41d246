//! Folds symptoms into their causes. The result does not depend on the order of the findings.

use std::collections::BTreeMap;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Reversed};

use super::finding::{Finding, Subject};
use crate::model::Kind;

/// The causes, each with whatever its symptoms affect and explain.
pub fn fold(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_cached_key(|finding| {
        let evidence: Vec<String> = finding.evidence.iter().map(|e| e.text.clone()).collect();
        (
            finding.code,
            finding.object.clone(),
            finding.confidence,
            finding.summary.clone(),
            evidence,
        )
    });
    let graph = dependencies(&findings);
    let mut causes = Vec::new();
    for cause in roots(&graph, findings.len()) {
        let mut merged = findings[cause.index()].clone();
        let mut symptoms = Dfs::new(Reversed(&graph), cause);
        while let Some(node) = symptoms.next(Reversed(&graph)) {
            if let Some(symptom) = findings.get(node.index()).filter(|_| node != cause) {
                merged.affects.extend_from_slice(&symptom.affects);
                merged.explains.extend_from_slice(&symptom.explains);
            }
        }
        causes.push(merged);
    }
    causes
}

/// Edges lead from a finding to each subject that it depends on, and from a subject to each finding
/// that explains it. The first nodes are the findings, which are sorted by precedence.
fn dependencies(findings: &[Finding]) -> DiGraph<(), ()> {
    let mut graph = DiGraph::new();
    let nodes: Vec<NodeIndex> = findings.iter().map(|_| graph.add_node(())).collect();
    let mut subjects: BTreeMap<&Subject, (NodeIndex, NodeIndex)> = BTreeMap::new();
    for (finding, &node) in findings.iter().zip(&nodes) {
        for subject in &finding.explains {
            let (explained, first) =
                *subjects.entry(subject).or_insert_with(|| (graph.add_node(()), node));
            match first != node && finding.claims.contains(subject) {
                true => graph.add_edge(node, first, ()),
                false => graph.add_edge(explained, node, ()),
            };
        }
    }
    for (finding, &node) in findings.iter().zip(&nodes) {
        let home = Subject::Namespace(match finding.object.kind {
            Kind::Namespace => finding.object.name.clone(),
            _ => finding.object.namespace.clone(),
        });
        for subject in finding.depends_on.iter().chain([&home]) {
            if let Some(&(explained, _)) = subjects.get(subject) {
                graph.add_edge(node, explained, ());
            }
        }
    }
    graph
}

/// The findings that depend on no other. Of those that depend only on each other, the first.
fn roots(graph: &DiGraph<(), ()>, findings: usize) -> Vec<NodeIndex> {
    let is_closed = |members: &Vec<NodeIndex>| {
        let mut targets = members.iter().flat_map(|&member| graph.neighbors(member));
        targets.all(|target| members.binary_search(&target).is_ok())
    };
    let mut components = kosaraju_scc(graph);
    components.iter_mut().for_each(|members| members.sort_unstable());
    let firsts = components.into_iter().filter(is_closed).filter_map(|c| c.first().copied());
    firsts.filter(|first| first.index() < findings).collect()
}
