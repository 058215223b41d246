//! A failure of resolution, as OLM words it in the condition `ResolutionFailed`.

use crate::catalog::requirement::Requirement;
use crate::model::{Key, Object, Subscription};
use crate::resolver::{BundleRef, Conflict, ConflictCause, Fact, Resolution};

const PREVENTED: &str = "ErrorPreventedResolution";

/// The condition's reason and message.
pub fn catalog_down(catalog: &Key) -> (&'static str, String) {
    let cause = "failed to list bundles: rpc error: code = Unavailable desc = connection error";
    (PREVENTED, format!("error using catalogsource {catalog}: {cause}"))
}

/// OLM shows one conflict, and an error before any conflict.
pub fn describe(resolution: &Resolution, subscriptions: &[Subscription]) -> (&'static str, String) {
    let Some(conflict) = resolution.conflicts.first() else { return (PREVENTED, String::new()) };
    let named = conflict.subscriptions.first();
    let named = subscriptions.iter().find(|one| named.is_some_and(|name| name == one.name()));
    let clauses = match (named.and_then(|one| no_operators(conflict, one)), &conflict.catalog) {
        (Some(clauses), _) => clauses,
        (_, Some(catalog)) if conflict.cause == ConflictCause::CatalogDown => {
            return catalog_down(catalog);
        }
        _ if conflict.facts.is_empty() => return (PREVENTED, conflict.summary.clone()),
        _ => {
            let clauses = conflict.facts.iter().map(|fact| clause(fact, &resolution.namespace));
            clauses.collect::<Vec<_>>().join(", ")
        }
    };
    ("ConstraintsNotSatisfiable", format!("constraints not satisfiable: {clauses}"))
}

/// `getSubscriptionVariables`.
fn no_operators(conflict: &Conflict, subscription: &Subscription) -> Option<String> {
    let (spec, name) = (&subscription.spec, subscription.name());
    let package = format!("package {} in the catalog", spec.package);
    let place = match conflict.cause {
        ConflictCause::CatalogMissing => {
            format!("from catalog {} in namespace {}", spec.source, spec.source_namespace)
        }
        ConflictCause::PackageMissing => format!("in {package}"),
        ConflictCause::ChannelMissing => format!("in channel {} of {package}", spec.channel),
        ConflictCause::StartingCsvMissing => {
            format!("with name {} in channel {} of {package}", spec.starting_csv, spec.channel)
        }
        _ => return None,
    };
    Some(format!(
        "no operators found {place} referenced by subscription {name}, subscription {name} exists"
    ))
}

/// The constraints of `variable_types.go`.
fn clause(fact: &Fact, namespace: &str) -> String {
    let id = |bundle: &BundleRef| match &bundle.catalog {
        Some(Key { namespace, name }) => {
            format!("{name}/{namespace}/{}/{}", bundle.channel, bundle.name)
        }
        None => format!("@existing/{namespace}//{}", bundle.name),
    };
    let ids =
        |bundles: &[BundleRef], last: &str| match &bundles.iter().map(id).collect::<Vec<_>>()[..] {
            [rest @ .., end] if !rest.is_empty() => format!("{} {last} {end}", rest.join(", ")),
            all => all.concat(),
        };
    let each = |bundles: &[BundleRef], text: &dyn Fn(&BundleRef) -> String| {
        bundles.iter().map(text).collect::<Vec<_>>().join(", ")
    };
    match fact {
        Fact::Subscribed { subscription, options } => {
            let choice = if options.len() > 1 { "at least one of " } else { "" };
            let options = ids(options, "or");
            format!(
                "subscription {subscription} exists, subscription {subscription} requires {choice}{options}"
            )
        }
        Fact::Stays(csv) => {
            format!(
                "clusterserviceversion {} exists and is not referenced by a subscription",
                csv.name
            )
        }
        Fact::Needs { bundles, requirement, .. } => each(bundles, &|bundle| {
            format!("bundle {} requires an operator {}", bundle.name, predicate(requirement))
        }),
        Fact::Prohibited { bundles, .. } => {
            each(bundles, &|bundle| format!("bundle {} is deprecated", id(bundle)))
        }
        Fact::OneProvider { api, bundles } => {
            format!("{} provide {} ({}/{})", ids(bundles, "and"), api.kind, api.group, api.version)
        }
        Fact::OneVersion { package, bundles } => {
            format!("{} originate from package {package}", ids(bundles, "and"))
        }
    }
}

fn predicate(requirement: &Requirement) -> String {
    match requirement {
        Requirement::Api(api) => {
            format!(
                "providing an API with group: {}, version: {}, kind: {}",
                api.group, api.version, api.kind
            )
        }
        Requirement::Package { name, range } => {
            format!("with package: {name} and with version in range: {range}")
        }
        Requirement::Label(label) => format!("with label: {label}"),
        other => format!("with constraint: {other}"),
    }
}
