//! The rules that a solution must keep. An explanation is a few of them.

use std::collections::{BTreeMap, HashMap};

use super::{NodeId, Universe, Wish};
use crate::catalog::requirement::Api;

#[derive(Debug, Clone)]
pub enum Rule {
    OneOf {
        wish: usize,
        options: Vec<NodeId>,
    },
    Stays(NodeId),
    /// The versions of one package that share a requirement, so that it is told once.
    Needs {
        nodes: Vec<NodeId>,
        demand: usize,
    },
    Barred {
        nodes: Vec<NodeId>,
        why: String,
    },
    AtMostOne {
        nodes: Vec<NodeId>,
        of: Scarce,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Scarce {
    Package(String),
    Api(Api),
}

impl Universe<'_> {
    pub(super) fn derive_rules(&self) -> Vec<Rule> {
        let mut rules: Vec<Rule> = (self.wishes.iter().enumerate())
            .map(|(wish, Wish { options, .. })| Rule::OneOf { wish, options: options.clone() })
            .collect();
        let installed = self.problem.installed.iter().enumerate();
        let unowned = installed.filter(|(_, csv)| self.problem.owner_of(csv).is_none());
        rules.extend(unowned.map(|(node, _)| Rule::Stays(node)));

        let mut needs: BTreeMap<(usize, &str), Vec<NodeId>> = BTreeMap::new();
        let mut barred: BTreeMap<(&str, String), Vec<NodeId>> = BTreeMap::new();
        let mut packages: BTreeMap<&str, Vec<NodeId>> = BTreeMap::new();
        let mut apis: HashMap<&Api, Vec<NodeId>> = HashMap::new();
        for (id, node) in self.nodes.iter().enumerate() {
            let offer = &node.offer;
            let mut bar = |why: String| barred.entry((offer.package, why)).or_default().push(id);
            for demand in &node.needs {
                needs.entry((*demand, offer.package)).or_default().push(id);
            }
            if offer.barred {
                bar("an olm.deprecated property".to_owned());
            }
            // OLM counts a repeat as a second provider, so the bundle conflicts with itself.
            for (package, _) in &offer.packages {
                if !join(packages.entry(package).or_default(), id) {
                    bar("a repeated olm.package property".to_owned());
                }
            }
            for api in &offer.apis {
                if !join(apis.entry(api).or_default(), id) {
                    bar(format!("a repeated olm.gvk property for the API {api}"));
                }
            }
        }
        rules.extend(needs.into_iter().map(|((demand, _), nodes)| Rule::Needs { nodes, demand }));
        rules.extend(barred.into_iter().map(|((_, why), nodes)| Rule::Barred { nodes, why }));

        let shared = packages.into_iter().filter(|(_, nodes)| nodes.len() > 1);
        rules.extend(
            shared.map(|(name, nodes)| Rule::AtMostOne {
                nodes,
                of: Scarce::Package(name.to_owned()),
            }),
        );
        // An upgrade excludes the CSV that it replaces, even one whose package OLM cannot tell.
        for wish in &self.wishes {
            let named = wish.options.iter().filter(|node| !self.name(**node).is_empty());
            let nodes: Vec<NodeId> = named.copied().collect();
            if wish.current.is_some() && self.spans_packages(&nodes) {
                let of = Scarce::Package(wish.subscription.spec.package.clone());
                rules.push(Rule::AtMostOne { nodes, of });
            }
        }
        let contested: BTreeMap<_, _> =
            apis.into_iter().filter(|(_, nodes)| self.spans_packages(nodes)).collect();
        rules.extend(
            (contested.into_iter())
                .map(|(api, nodes)| Rule::AtMostOne { nodes, of: Scarce::Api(api.clone()) }),
        );
        rules
    }

    /// If not, the rule of their package already keeps them apart.
    fn spans_packages(&self, nodes: &[NodeId]) -> bool {
        let package = |node: NodeId| self.nodes[node].offer.packages.first().map(|(name, _)| name);
        nodes
            .windows(2)
            .any(|pair| package(pair[0]).is_none() || package(pair[0]) != package(pair[1]))
    }
}

/// `false` if the node has just joined already.
fn join(nodes: &mut Vec<NodeId>, node: NodeId) -> bool {
    let is_new = nodes.last() != Some(&node);
    if is_new {
        nodes.push(node);
    }
    is_new
}
