//! A message of OLM's resolver: its constraints as a chain, and their likely cause.

use super::Reading;
use crate::diagnosis::Code::{self, *};
use crate::messages::Message;
use crate::messages::resolution::{BundleId, ExclusiveBundles, NoOperators, ResolverMessage};
use crate::messages::resolver::{Clause, ListingError, ResolverError};
use crate::model::text::list;

pub fn chain(message: &ResolverMessage) -> Vec<String> {
    let wanted = message.candidates.iter().map(|(subscription, bundles)| {
        let choice = if bundles.len() > 1 { "one of " } else { "" };
        format!("Subscription {subscription} requires {choice}{}", bundles_in_words(bundles))
    });
    let unmatched = message.no_operators.iter().map(|(subscription, filter)| {
        format!("Subscription {subscription} matches no bundle: {}", unmatched_filter(*filter))
    });
    let required = message.requirements.iter().map(|requirement| {
        let what =
            requirement.text.map_or("something".into(), |text| format!("an operator {text}"));
        format!("{} requires {what}", requirement.csv)
    });
    let installed =
        message.installed_csvs.iter().map(|csv| format!("{csv} is installed, and has to stay"));
    let exclusive = message.exclusive.iter().map(|ExclusiveBundles { api, bundles }| {
        let shared =
            api.as_ref().map_or("are of one package".into(), |api| format!("provide {api}"));
        format!("{} {shared}, and a namespace can have only one of them", bundles_in_words(bundles))
    });
    let deprecated = message
        .deprecated
        .iter()
        .map(|id| format!("{} is deprecated, and cannot be installed", id.csv));
    wanted
        .chain(unmatched)
        .chain(required)
        .chain(installed)
        .chain(exclusive)
        .chain(deprecated)
        .collect()
}

pub fn read(message: &ResolverMessage, text: &str) -> Option<Reading> {
    unlisted_catalog(message)
        .or_else(|| unmatched_subscription(message, text))
        .or_else(|| conflict(message))
        .or_else(|| missing_dependency(message))
        .or_else(|| other_error(message))
}

fn unlisted_catalog(message: &ResolverMessage) -> Option<Reading> {
    let (catalog, error) = message.catalog_errors.first()?;
    let (codes, what): (&[Code], _) = match ListingError::of(error) {
        Some(ListingError::NotConnected) | None => (
            &[CatalogUnreachable, CatalogImagePull, CatalogPodCrashing, CatalogStarting],
            "cannot connect to",
        ),
        Some(_) => (&[CatalogContentInvalid], "cannot list"),
    };
    let meaning = format!(
        "OLM {what} catalog {catalog}, and resolves nothing in the namespaces that can see it"
    );
    Some(Reading::new(codes, meaning).naming([("catalog", &*catalog.to_string())]))
}

fn unmatched_subscription(message: &ResolverMessage, text: &str) -> Option<Reading> {
    let (subscription, filter) = message.no_operators.first_key_value()?;
    let codes: &[Code] = match filter {
        NoOperators::InCatalog { .. } => {
            &[SubscriptionCatalogMissing, SubscriptionCatalogNotVisible, CatalogStarting]
        }
        NoOperators::InPackage(_) => &[SubscriptionPackageMissing],
        NoOperators::InChannel(_) => &[SubscriptionChannelMissing],
        NoOperators::WithName(_) => &[SubscriptionStartingCsvMissing],
        NoOperators::Unspecified => &[
            SubscriptionChannelMissing,
            SubscriptionPackageMissing,
            SubscriptionStartingCsvMissing,
            SubscriptionCatalogMissing,
        ],
    };
    let meaning = format!(
        "Subscription {subscription} matches no bundle: {}. OLM shows this on every Subscription \
         of the namespace",
        unmatched_filter(*filter)
    );
    let mut clauses = Clause::parse_all(text).into_iter();
    let names =
        clauses.find(|one| one.get("subscription") == Some(subscription) && one.names.len() > 1);
    let names = names.into_iter().flat_map(|clause| clause.names);
    Some(Reading::new(codes, meaning).naming(names).naming([("subscription", *subscription)]))
}

fn unmatched_filter(filter: NoOperators) -> String {
    match filter {
        NoOperators::InCatalog { namespace, name } => {
            format!(
                "catalog {namespace}/{name} does not exist, or is not visible from its namespace"
            )
        }
        NoOperators::InPackage(package) => format!("its catalog has no package {package}"),
        NoOperators::InChannel(channel) => format!("its package has no channel {channel}"),
        NoOperators::WithName(csv) => format!("its channel has no startingCSV {csv}"),
        NoOperators::Unspecified => "its catalog, package, channel or startingCSV is wrong".into(),
    }
}

/// The solver names an API or the package, whichever it meets first, when two versions of one
/// package exclude each other. So the names of the bundles decide.
fn conflict(message: &ResolverMessage) -> Option<Reading> {
    let package = |id: &BundleId| id.csv.split('.').next().unwrap_or_default().to_owned();
    let is_of_one_package = |set: &&ExclusiveBundles| {
        set.api.is_none()
            || set.bundles.windows(2).all(|pair| package(&pair[0]) == package(&pair[1]))
    };
    if let Some(set) = message.exclusive.iter().find(|set| !is_of_one_package(set)) {
        let api = set.api.as_deref().unwrap_or_default();
        let meaning =
            format!("bundles {} provide the same API, {api}", bundles_in_words(&set.bundles));
        return Some(Reading::new(&[ApiConflict], meaning).naming([("api", api)]));
    }
    let bundles = &message.exclusive.first()?.bundles;
    let both = bundles_in_words(bundles);
    let is_wanted =
        |id: &&BundleId| message.candidates.values().flatten().any(|other| other == *id);
    let unreferenced = bundles.iter().find(|id| id.is_installed && !is_wanted(id));
    Some(match unreferenced {
        _ if !message.requirements.is_empty() => Reading::new(
            &[DependencyMissing, UpgradeHeldBack],
            format!(
                "a dependency requires another version of a package than the namespace has: {both}"
            ),
        ),
        Some(old) if bundles.iter().all(|id| id.is_installed) => Reading::new(
            &[InstallPlanFailed, CsvRequirementsUnmet, CsvOrphaned],
            format!("an upgrade from {} has not finished, so two versions are installed", old.csv),
        )
        .naming([("csv", old.csv)]),
        Some(old) => Reading::new(
            &[CsvOrphaned],
            format!(
                "CSV {} is installed, but no Subscription names it, so it blocks its own package",
                old.csv
            ),
        )
        .naming([("csv", old.csv)]),
        None => Reading::new(
            &[SubscriptionDuplicate],
            format!(
                "Subscriptions {} ask for one package: {both}",
                list(message.candidates.keys())
            ),
        ),
    })
}

fn missing_dependency(message: &ResolverMessage) -> Option<Reading> {
    let requirement = message.requirements.last()?;
    let what = requirement.text.map_or("something".into(), |text| format!("an operator {text}"));
    let meaning =
        format!("bundle {} requires {what}, which no visible catalog provides", requirement.csv);
    let names = [("csv", requirement.csv), ("package", requirement.package().unwrap_or_default())];
    Some(Reading::new(&[DependencyMissing], meaning).naming(names))
}

fn other_error(message: &ResolverMessage) -> Option<Reading> {
    let error = message.error.as_ref()?;
    let codes: &[Code] = match error.meaning {
        _ if message.content_error().is_some() => &[CatalogContentInvalid],
        _ if !message.deprecated.is_empty() => &[SubscriptionDeprecated],
        ResolverError::NotSatisfiable => {
            &[CsvOrphaned, SubscriptionChannelMissing, DependencyMissing, ApiConflict]
        }
        ResolverError::CacheBehind => &[InstallInProgress],
        ResolverError::TwoInstalledVersions | ResolverError::ReplacementChainBroken => {
            &[CsvOrphaned]
        }
        _ => &[Unexplained],
    };
    Some(Reading::new(codes, error.meaning).naming(error.names.clone()))
}

fn bundles_in_words(bundles: &[BundleId]) -> String {
    list(bundles.iter().map(|id| match id.is_installed {
        true => format!("{} (installed)", id.csv),
        false => id.csv.into(),
    }))
}
