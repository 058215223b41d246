//! Tells a minimal set of rules as a chain that starts at what the user asked for.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::clash::blame;
use super::fact::names;
use super::universe::{NodeId, Rule, Scarce, Universe};
use super::{BundleRef, Cause, Conflict, Fact};
use crate::catalog::requirement::{Offer, Requirement};
use crate::catalog::version::Version;
use crate::model::Object;
use crate::model::text::list;

pub(super) fn tell(universe: &Universe, mut rules: Vec<&Rule>) -> Conflict {
    rules.sort_by_key(|rule| Reverse(blame(universe, rule)));
    let reached = reach(universe, &rules);
    // Bundles that the chain never arrives at play no part, and are left out.
    let among = |nodes: &[NodeId]| -> Vec<BundleRef> {
        let nodes: HashSet<&NodeId> = nodes.iter().collect();
        reached.iter().filter(|n| nodes.contains(n)).map(|n| universe.reference(*n)).collect()
    };
    let first = |nodes: &[NodeId]| reached.iter().position(|node| nodes.contains(node));
    rules.sort_by_cached_key(|rule| match rule {
        Rule::OneOf { .. } | Rule::Stays(_) => (0, None),
        Rule::Needs { nodes, .. } => (1, first(nodes)),
        Rule::Barred { nodes, .. } | Rule::AtMostOne { nodes, .. } => (2, first(nodes)),
    });

    let facts: Vec<Fact> = (rules.into_iter())
        .map(|rule| match rule {
            Rule::OneOf { wish, options } => Fact::Subscribed {
                subscription: universe.wishes[*wish].subscription.name().to_owned(),
                options: options.iter().map(|node| universe.reference(*node)).collect(),
            },
            Rule::Stays(node) => Fact::Stays(universe.reference(*node)),
            Rule::Needs { nodes, demand } => {
                let demand = &universe.demands[*demand];
                Fact::Needs {
                    bundles: among(nodes),
                    requirement: demand.requirement.clone(),
                    providers: demand.providers().map(|node| universe.reference(node)).collect(),
                    lack: demand.is_unmet().then(|| lack(universe, &demand.requirement)),
                }
            }
            Rule::Barred { nodes, why } => Fact::Barred { bundles: among(nodes), why: why.clone() },
            Rule::AtMostOne { nodes, of: Scarce::Api(api) } => {
                Fact::OneProvider { api: api.clone(), bundles: among(nodes) }
            }
            Rule::AtMostOne { nodes, of: Scarce::Package(package) } => {
                Fact::OneVersion { package: package.clone(), bundles: among(nodes) }
            }
        })
        .collect();
    let subscriptions: Vec<String> = (facts.iter())
        .filter_map(|fact| match fact {
            Fact::Subscribed { subscription, .. } => Some(subscription.clone()),
            _ => None,
        })
        .collect();
    let (cause, summary) = headline(universe, &facts, &subscriptions);
    Conflict { subscriptions, facts, ..Conflict::plain(cause, summary) }
}

/// The nodes that the rules lead to, breadth first.
fn reach(universe: &Universe, rules: &[&Rule]) -> Vec<NodeId> {
    let mut seen = HashSet::new();
    let mut reached: Vec<NodeId> = (rules.iter())
        .flat_map(|rule| match rule {
            Rule::OneOf { options, .. } => options.clone(),
            Rule::Stays(node) => vec![*node],
            _ => Vec::new(),
        })
        .filter(|node| seen.insert(*node))
        .collect();
    let mut pending: Vec<_> = rules.iter().filter(|r| matches!(r, Rule::Needs { .. })).collect();
    let mut next = 0;
    while let Some(&node) = reached.get(next) {
        pending.retain(|rule| match rule {
            Rule::Needs { nodes, demand } if nodes.contains(&node) => {
                reached.extend(universe.providers(node, *demand).filter(|n| seen.insert(*n)));
                false
            }
            _ => true,
        });
        next += 1;
    }
    reached
}

fn headline(universe: &Universe, facts: &[Fact], subscriptions: &[String]) -> (Cause, String) {
    let first = |test: fn(&Fact) -> bool| facts.iter().find(|fact| test(fact));
    let arriving = facts.iter().find_map(|fact| match fact {
        Fact::Stays(csv) => universe.problem.arriving_for(&csv.name),
        _ => None,
    });
    if let Some(csv) =
        arriving.filter(|_| first(|f| matches!(f, Fact::Needs { lack: Some(_), .. })).is_none())
    {
        let summary =
            format!("{csv} is still rolling out, and nothing resolves until it has Succeeded");
        return (Cause::UnfinishedUpgrade, summary);
    }
    if let Some(orphan) = orphan(universe, facts) {
        let summary = format!(
            "{orphan} is installed but no Subscription owns it, so its package cannot be installed \
             or upgraded"
        );
        return (Cause::OrphanedCsv, summary);
    }
    if let Some(Fact::Needs { bundles, requirement, lack: Some(lack), .. }) =
        first(|fact| matches!(fact, Fact::Needs { lack: Some(_), .. }))
    {
        let needy = bundles.first().map_or("", |bundle| &bundle.name);
        return (Cause::DependencyMissing, format!("{needy} needs {requirement}; {lack}"));
    }
    if let Some(Fact::OneProvider { api, bundles }) =
        first(|f| matches!(f, Fact::OneProvider { .. }))
    {
        let mut rivals = bundles.to_vec();
        let mut packages = HashSet::new();
        rivals.retain(|rival| rival.package.is_empty() || packages.insert(rival.package.clone()));
        let summary = format!("{} provide the same API, {api}", names(&rivals));
        return (Cause::ApiConflict, summary);
    }
    if let Some(Fact::OneVersion { package, .. }) = first(|f| matches!(f, Fact::OneVersion { .. }))
    {
        if first(|fact| matches!(fact, Fact::Needs { .. })).is_some() {
            let summary = format!("No one version of package {package} suits all that need it");
            return (Cause::VersionConflict, summary);
        }
        let summary = format!("Subscriptions {} ask for the same package", list(subscriptions));
        return (Cause::DuplicateSubscription, format!("{summary}, {package}"));
    }
    (Cause::BundleBarred, facts.last().map(Fact::to_string).unwrap_or_default())
}

/// An unowned CSV that stands in the way of its own package.
fn orphan<'f>(universe: &Universe, facts: &'f [Fact]) -> Option<&'f str> {
    if facts.iter().any(|fact| matches!(fact, Fact::Needs { .. })) {
        return None;
    }
    let is_contested = |csv: &BundleRef| {
        facts.iter().any(|fact| match fact {
            Fact::OneVersion { bundles, .. } => bundles.contains(csv),
            Fact::OneProvider { bundles, .. } => bundles.iter().any(|rival| {
                let shelf = rival.catalog.as_ref().and_then(|key| universe.problem.shelf(key));
                let package = shelf.and_then(|shelf| shelf.package(&rival.package));
                package.is_some_and(|package| package.bundles.contains_key(&csv.name))
            }),
            _ => false,
        })
    };
    facts.iter().find_map(|fact| match fact {
        Fact::Stays(csv) if is_contested(csv) => Some(&*csv.name),
        _ => None,
    })
}

/// What the catalogs have in place of something that no usable bundle provides.
fn lack(universe: &Universe, requirement: &Requirement) -> String {
    let problem = universe.problem;
    let meets = |shelf: &super::Shelf| {
        let packages = shelf.packages_for(requirement).into_iter();
        let mut bundles = packages.flat_map(|p| p.bundles.values().map(move |bundle| (p, bundle)));
        let met = bundles.find(|(p, b)| requirement.is_met_by(&Offer::of(&p.name, b)) == Ok(true));
        met.map(|(_, bundle)| bundle.name.clone())
    };
    // A rule would have to be run again on every bundle, for a hint that rarely applies.
    if matches!(requirement, Requirement::Package { .. } | Requirement::Api(_)) {
        if let Some(bundle) = problem.shelves.iter().find_map(meets) {
            return format!(
                "{bundle} would do, but is skipped or off its channel's replaces chain"
            );
        }
        if let Some(shelf) = problem.out_of_reach.iter().find(|shelf| meets(shelf).is_some()) {
            return format!("catalog {} has it, but this namespace does not see that", shelf.key);
        }
    }
    let Requirement::Package { name, .. } = requirement else {
        return "no catalog that the namespace sees offers that".to_owned();
    };
    let versions: Vec<Version> = (problem.shelves.iter().filter_map(|shelf| shelf.package(name)))
        .flat_map(|package| package.bundles.values())
        .filter_map(|bundle| Version::parse_tolerant(&bundle.version).ok())
        .collect();
    match (versions.iter().min(), versions.iter().max()) {
        (Some(oldest), Some(newest)) if oldest < newest => {
            format!("the catalogs have {name} from {oldest} up to {newest}, and none fits")
        }
        (_, Some(only)) => format!("the catalogs have only {name} {only}"),
        (_, None) => "no catalog that the namespace sees has that package".to_owned(),
    }
}
