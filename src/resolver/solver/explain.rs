//! Describes a minimal set of constraints as a chain that starts at what the user asked for.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::constraints::{Constraint, Uniqueness};
use super::unsat_core::blame;
use super::variables::{VariableId, Variables};
use crate::catalog::requirement::{Provider, Requirement};
use crate::catalog::version::Version;
use crate::model::Object;
use crate::model::text::list;
use crate::resolver::fact::names;
use crate::resolver::{BundleRef, Conflict, ConflictCause, Fact, IndexedCatalog};

pub(super) fn conflict(variables: &Variables, mut constraints: Vec<&Constraint>) -> Conflict {
    constraints.sort_by_key(|constraint| Reverse(blame(variables, constraint)));
    let reached = reach(variables, &constraints);
    // Bundles that the chain never arrives at play no part, and are left out.
    let among = |ids: &[VariableId]| -> Vec<BundleRef> {
        let ids: HashSet<&VariableId> = ids.iter().collect();
        reached.iter().filter(|n| ids.contains(n)).map(|n| variables.reference(*n)).collect()
    };
    let first = |ids: &[VariableId]| reached.iter().position(|id| ids.contains(id));
    constraints.sort_by_cached_key(|constraint| match constraint {
        Constraint::OneOf { .. } | Constraint::Mandatory(_) => (0, None),
        Constraint::Requires { ids, .. } => (1, first(ids)),
        Constraint::Prohibited { ids, .. } | Constraint::AtMostOne { ids, .. } => (2, first(ids)),
    });

    let facts: Vec<Fact> = (constraints.into_iter())
        .map(|constraint| match constraint {
            Constraint::OneOf { subscription_id, options } => Fact::Subscribed {
                subscription: variables.subscriptions[*subscription_id]
                    .subscription
                    .name()
                    .to_owned(),
                options: options.iter().map(|id| variables.reference(*id)).collect(),
            },
            Constraint::Mandatory(id) => Fact::Stays(variables.reference(*id)),
            Constraint::Requires { ids, dependency } => {
                let dependency = &variables.dependencies[*dependency];
                Fact::Needs {
                    bundles: among(ids),
                    requirement: dependency.requirement.clone(),
                    providers: dependency.providers().map(|id| variables.reference(id)).collect(),
                    lack: dependency
                        .is_unmet()
                        .then(|| unmet_reason(variables, &dependency.requirement)),
                }
            }
            Constraint::Prohibited { ids, why } => {
                Fact::Prohibited { bundles: among(ids), why: why.clone() }
            }
            Constraint::AtMostOne { ids, of: Uniqueness::Api(api) } => {
                Fact::OneProvider { api: api.clone(), bundles: among(ids) }
            }
            Constraint::AtMostOne { ids, of: Uniqueness::Package(package) } => {
                Fact::OneVersion { package: package.clone(), bundles: among(ids) }
            }
        })
        .collect();
    let subscriptions: Vec<String> = (facts.iter())
        .filter_map(|fact| match fact {
            Fact::Subscribed { subscription, .. } => Some(subscription.clone()),
            _ => None,
        })
        .collect();
    let (cause, summary) = summarize(variables, &facts, &subscriptions);
    Conflict { subscriptions, facts, ..Conflict::plain(cause, summary) }
}

/// The variables that the constraints lead to, breadth first.
fn reach(variables: &Variables, constraints: &[&Constraint]) -> Vec<VariableId> {
    let mut seen = HashSet::new();
    let mut reached: Vec<VariableId> = (constraints.iter())
        .flat_map(|constraint| match constraint {
            Constraint::OneOf { options, .. } => options.clone(),
            Constraint::Mandatory(id) => vec![*id],
            _ => Vec::new(),
        })
        .filter(|id| seen.insert(*id))
        .collect();
    let mut pending: Vec<_> =
        constraints.iter().filter(|r| matches!(r, Constraint::Requires { .. })).collect();
    let mut next = 0;
    while let Some(&id) = reached.get(next) {
        pending.retain(|constraint| match constraint {
            Constraint::Requires { ids, dependency } if ids.contains(&id) => {
                reached.extend(variables.providers(id, *dependency).filter(|n| seen.insert(*n)));
                false
            }
            _ => true,
        });
        next += 1;
    }
    reached
}

fn summarize(
    variables: &Variables,
    facts: &[Fact],
    subscriptions: &[String],
) -> (ConflictCause, String) {
    let first = |test: fn(&Fact) -> bool| facts.iter().find(|fact| test(fact));
    let successor = facts.iter().find_map(|fact| match fact {
        Fact::Stays(csv) => variables.problem.successor_of(&csv.name),
        _ => None,
    });
    if let Some(csv) =
        successor.filter(|_| first(|f| matches!(f, Fact::Needs { lack: Some(_), .. })).is_none())
    {
        let summary =
            format!("{csv} is still rolling out, and nothing resolves until it has Succeeded");
        return (ConflictCause::UnfinishedUpgrade, summary);
    }
    if let Some(orphan) = orphan(variables, facts) {
        let summary = format!(
            "{orphan} is installed but no Subscription owns it, so its package cannot be installed \
             or upgraded"
        );
        return (ConflictCause::OrphanedCsv, summary);
    }
    if let Some(Fact::Needs { bundles, requirement, lack: Some(lack), .. }) =
        first(|fact| matches!(fact, Fact::Needs { lack: Some(_), .. }))
    {
        let dependent = bundles.first().map_or("", |bundle| &bundle.name);
        return (
            ConflictCause::DependencyMissing,
            format!("{dependent} requires {requirement}; {lack}"),
        );
    }
    if let Some(Fact::OneProvider { api, bundles }) =
        first(|f| matches!(f, Fact::OneProvider { .. }))
    {
        let mut providers = bundles.to_vec();
        let mut packages = HashSet::new();
        providers
            .retain(|other| other.package.is_empty() || packages.insert(other.package.clone()));
        let summary = format!("{} provide the same API, {api}", names(&providers));
        return (ConflictCause::ApiConflict, summary);
    }
    if let Some(Fact::OneVersion { package, .. }) = first(|f| matches!(f, Fact::OneVersion { .. }))
    {
        if first(|fact| matches!(fact, Fact::Needs { .. })).is_some() {
            let summary = format!(
                "No single version of package {package} satisfies all operators that require it"
            );
            return (ConflictCause::VersionConflict, summary);
        }
        let summary = format!("Subscriptions {} request the same package", list(subscriptions));
        return (ConflictCause::DuplicateSubscription, format!("{summary}, {package}"));
    }
    (ConflictCause::BundleBarred, facts.last().map(Fact::to_string).unwrap_or_default())
}

/// An unowned CSV that blocks its own package.
fn orphan<'f>(variables: &Variables, facts: &'f [Fact]) -> Option<&'f str> {
    if facts.iter().any(|fact| matches!(fact, Fact::Needs { .. })) {
        return None;
    }
    let is_contested = |csv: &BundleRef| {
        facts.iter().any(|fact| match fact {
            Fact::OneVersion { bundles, .. } => bundles.contains(csv),
            Fact::OneProvider { bundles, .. } => bundles.iter().any(|other| {
                let catalog = other.catalog.as_ref().and_then(|key| variables.problem.catalog(key));
                let package = catalog.and_then(|catalog| catalog.package(&other.package));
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
fn unmet_reason(variables: &Variables, requirement: &Requirement) -> String {
    let problem = variables.problem;
    let meets = |catalog: &IndexedCatalog| {
        let packages = catalog.packages_for(requirement).into_iter();
        let mut bundles = packages.flat_map(|p| p.bundles.values().map(move |bundle| (p, bundle)));
        let met =
            bundles.find(|(p, b)| requirement.is_met_by(&Provider::of(&p.name, b)) == Ok(true));
        met.map(|(_, bundle)| bundle.name.clone())
    };
    // A CEL rule would have to be run again on every bundle, for a hint that rarely applies.
    if matches!(requirement, Requirement::Package { .. } | Requirement::Api(_)) {
        if let Some(bundle) = problem.catalogs.iter().find_map(meets) {
            return format!(
                "{bundle} provides it, but is skipped or not on its channel's replaces chain"
            );
        }
        if let Some(catalog) =
            problem.other_catalogs.iter().find(|catalog| meets(catalog).is_some())
        {
            return format!(
                "catalog {} provides it, but is not visible to this namespace",
                catalog.key
            );
        }
    }
    let Requirement::Package { name, .. } = requirement else {
        return "no catalog visible to the namespace provides it".to_owned();
    };
    let versions: Vec<Version> =
        (problem.catalogs.iter().filter_map(|catalog| catalog.package(name)))
            .flat_map(|package| package.bundles.values())
            .filter_map(|bundle| Version::parse_tolerant(&bundle.version).ok())
            .collect();
    match (versions.iter().min(), versions.iter().max()) {
        (Some(oldest), Some(newest)) if oldest < newest => {
            format!("the catalogs have {name} from {oldest} up to {newest}, and none matches")
        }
        (_, Some(only)) => format!("the catalogs have only {name} {only}"),
        (_, None) => "no catalog visible to the namespace has that package".to_owned(),
    }
}
