//! Finds the package, the bundle and the channel that a goal is about.

use super::planner::{Planned, Planner};
use super::{PlanError, Reason};
use crate::catalog::version::Version;
use crate::catalog::{Bundle, Catalog, Package};
use crate::model::text::list;
use crate::model::{Key, Kind, Object, ObjectRef, Subscription};
use crate::resolver::upgrades::BundleVersion;

/// Whether a word is the bundle's version, in any spelling, or its name.
pub fn names(word: &str, bundle: &BundleVersion) -> bool {
    let parsed = |text| Version::parse_tolerant(text).ok();
    let same = |(word, own): (Version, Version)| {
        word == own && (word.build().is_empty() || word.build() == own.build())
    };
    word == bundle.csv || parsed(word).zip(parsed(&bundle.version)).is_some_and(same)
}

/// The error lists the versions on either side.
pub fn bundle_named<'p>(package: &'p Package, word: &str) -> Planned<&'p Bundle> {
    let fitting = package.bundles.values().filter(|bundle| names(word, &(*bundle).into()));
    let (exact, builds): (Vec<_>, Vec<_>) = fitting
        .partition(|bundle| bundle.name == word || bundle.version == word.trim_start_matches('v'));
    match if exact.is_empty() { &builds[..] } else { &exact[..] } {
        [bundle] => return Ok(bundle),
        [] => {}
        several => {
            let names = list(several.iter().map(|bundle| &bundle.name));
            return Err(PlanError::Invalid(format!("{word} could be {names}; name one of them")));
        }
    }
    let mut versions = Vec::from_iter(package.bundles.keys().filter_map(|b| package.version_of(b)));
    versions.sort();
    let wanted = Version::parse_tolerant(word).ok();
    let at = wanted.map_or(versions.len(), |wanted| versions.partition_point(|v| *v < wanted));
    let near = versions.iter().skip(at.saturating_sub(3)).take(at.min(3) + 3);
    Err(PlanError::Invalid(format!(
        "{} has no version {word} (the nearest are: {})",
        package.name,
        list(near)
    )))
}

/// A channel that has the bundle: the preferred one, else the default, else the first.
pub fn channel_of<'p>(package: &'p Package, csv: &str, preferred: &str) -> Planned<&'p str> {
    let holders = package.channels_for("").into_iter().filter(|one| one.entry(csv).is_some());
    let channel = holders.min_by_key(|channel| channel.name != preferred);
    let absent = || PlanError::Invalid(format!("{csv} is in no channel"));
    channel.map(|channel| channel.name.as_str()).ok_or_else(absent)
}

impl<'a> Planner<'a> {
    pub(super) fn subscription(&self, operator: &ObjectRef) -> Planned<&'a Subscription> {
        let found = self.reader.snapshot.objects.subscriptions.at(&operator.key()).found();
        let none = || PlanError::Invalid(format!("{operator} has no Subscription"));
        found.filter(|_| operator.kind == Kind::Subscription).ok_or_else(none)
    }

    pub(super) fn package_of(&self, subscription: &Subscription) -> Planned<&'a Package> {
        let (catalog, name) = (subscription.catalog(), &subscription.spec.package);
        let refused = |summary: String| {
            let nearest = self.diagnosis_of(&subscription.reference());
            PlanError::refused(Reason::Obstacle, summary).or_else([nearest])
        };
        if self.reader.snapshot.objects.catalogs.at(&catalog).is_absent() {
            return Err(refused(format!("Its catalog, {catalog}, does not exist")));
        }
        let package = self.content_of(&catalog)?.packages.get(name);
        package.ok_or_else(|| refused(format!("Its catalog, {catalog}, has no package {name}")))
    }

    pub(super) fn content_of(&self, catalog: &Key) -> Planned<&'a Catalog> {
        self.reader.content(catalog).map(|content| &**content).ok_or_else(|| {
            let registry = self.reader.snapshot.registries.get(catalog);
            let why = registry.and_then(|one| one.content.as_ref()?.as_ref().err());
            PlanError::Unreadable(format!(
                "the content of catalog {catalog} is not at hand{}; --catalog {catalog}=DIR supplies it",
                why.map(|why| format!(" ({why})")).unwrap_or_default()
            ))
        })
    }
}
