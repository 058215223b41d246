//! Finds the bundle and the channel that the user means.

use super::PlanError;
use super::planner::Planned;
use crate::catalog::version::Version;
use crate::catalog::{Bundle, Package};
use crate::model::text::list;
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
