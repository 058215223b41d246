//! Which bundles of one channel a version range keeps.

use std::collections::{BTreeSet, HashMap};

use super::VersionBounds;
use crate::catalog::constraint::VersionConstraint;
use crate::catalog::{Channel, Entry, Package};

/// The names that are kept, or why the channel cannot be filtered.
pub(super) fn kept_names<'p>(
    package: &'p Package,
    channel: &'p Channel,
    bounds: &VersionBounds,
) -> Result<BTreeSet<&'p str>, String> {
    let head = head(channel)?;
    if !bounds.is_set() {
        return Ok([head.name.as_str()].into());
    }
    let range = VersionConstraint::parse(&bounds.range()).map_err(|error| error.to_string())?;
    Ok(in_range(package, channel, head, &range))
}

/// The package with each channel as a `maxVersion` leaves it.
pub fn up_to(package: &Package, version: &str) -> Package {
    // The lowest pre-release as a bound lets pre-releases count.
    let bounds = VersionBounds::new("0.0.0-0", version);
    let mut capped = package.clone();
    for (whole, channel) in package.channels.values().zip(capped.channels.values_mut()) {
        let kept = kept_names(package, whole, &bounds).unwrap_or_default();
        channel.entries.retain(|entry| kept.contains(entry.name.as_str()));
    }
    let is_listed =
        |name: &String| capped.channels.values().any(|channel| channel.entry(name).is_some());
    capped.bundles.retain(|name, _| is_listed(name));
    capped
}

/// The filter's `newChannel`, which is stricter than opm: a `skips` may not close a cycle either.
fn head(channel: &Channel) -> Result<&Entry, String> {
    let head = match channel.heads()[..] {
        [head] => head,
        [] => return Err("it has no head".to_owned()),
        ref heads => return Err(format!("it has {} heads", heads.len())),
    };
    let mut incoming: HashMap<&String, usize> = HashMap::new();
    for name in channel.entries.iter().flat_map(superseded) {
        *incoming.entry(name).or_default() += 1;
    }
    let mut ready = vec![head];
    while let Some(entry) = ready.pop() {
        for name in superseded(entry) {
            let count = incoming.entry(name).or_insert(1);
            *count -= 1;
            ready.extend(channel.entry(name).filter(|_| *count == 0));
        }
    }
    match incoming.values().all(|count| *count == 0) {
        true => Ok(head),
        false => Err("its replaces and skips form a cycle".to_owned()),
    }
}

fn superseded(entry: &Entry) -> impl Iterator<Item = &String> {
    entry.replaces.iter().chain(&entry.skips)
}

/// The filter's `filterByVersionRange`: the shortest stretch of the `replaces` chain that holds or
/// skips every bundle in range. It looks versions up in the package, so it also keeps a bundle
/// that an entry names and that the channel does not list.
fn in_range<'p>(
    package: &Package,
    channel: &'p Channel,
    head: &'p Entry,
    range: &VersionConstraint,
) -> BTreeSet<&'p str> {
    let matches = |name: &&str| package.version_of(name).is_some_and(|v| range.allows(&v));
    let skips = |name: &str| {
        let entry = channel.entry(name).into_iter();
        entry.flat_map(|entry| entry.skips.iter().map(String::as_str))
    };
    let replaced = |name: &&str| channel.entry(name)?.replaces.as_deref();
    let chain: Vec<&str> = std::iter::successors(Some(head.name.as_str()), replaced).collect();

    // From the tail up, the links at which a bundle in range is met for the first time.
    let mut kept = BTreeSet::new();
    let mut stretch = None;
    for (index, link) in chain.iter().enumerate().rev() {
        let before = kept.len();
        kept.extend(skips(link).chain([*link]).filter(matches));
        if kept.len() > before {
            stretch = Some((index, stretch.map_or(index, |(_, lowest)| lowest)));
        }
    }
    kept.extend(stretch.into_iter().flat_map(|(highest, lowest)| &chain[highest..=lowest]));
    kept
}
