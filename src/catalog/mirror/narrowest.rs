//! The entry of an ImageSetConfiguration that keeps given bundles of a package, and the fewest others.

use std::collections::{BTreeMap, BTreeSet};

use super::channel::kept_names;
use super::{ChannelSelection, PackageSelection, VersionBounds, filter_package};
use crate::catalog::rules::{self, Rule};
use crate::catalog::{Channel, Package};

/// The names of bundles, by channel.
pub type NeededBundles = BTreeMap<String, BTreeSet<String>>;

/// What an entry selects of each channel, whether or not oc-mirror accepts it as a whole.
pub fn intended(source: &Package, entry: &PackageSelection, full: bool) -> NeededBundles {
    let listed = source
        .channels
        .values()
        .filter(|c| entry.channels.is_empty() || entry.channel(&c.name).is_some());
    let selected = listed.map(|channel| {
        let kept = kept_names(source, channel, entry.bounds_of(&channel.name)).unwrap_or_default();
        let names = channel.entries.iter().map(|entry| entry.name.clone());
        (
            channel.name.clone(),
            names.filter(|name| full || kept.contains(name.as_str())).collect::<BTreeSet<_>>(),
        )
    });
    selected.filter(|(_, names)| !names.is_empty()).collect()
}

/// `None` if no entry keeps them all in a valid catalog. What `prior` says stays where it serves.
pub fn narrowest(
    source: &Package,
    needed: &NeededBundles,
    prior: Option<&PackageSelection>,
    full: bool,
) -> Option<PackageSelection> {
    let mut needed = needed.clone();
    loop {
        let mut channels = Vec::new();
        for (name, bundles) in &needed {
            let channel = source.channels.get(name)?;
            let bounds = match full {
                true => VersionBounds::default(),
                false => {
                    bounds(source, channel, bundles, prior.map(|prior| prior.bounds_of(name)))?
                }
            };
            channels.push(ChannelSelection { line: 0, name: name.clone(), bounds });
        }
        let defaults = [prior.map(|prior| &prior.default_channel), Some(&source.default_channel)];
        let default = defaults.into_iter().flatten().find(|name| needed.contains_key(*name));
        let default = default.or(needed.keys().next_back())?.clone();
        let selection = PackageSelection {
            name: source.name.clone(),
            default_channel: if default == source.default_channel {
                String::new()
            } else {
                default
            },
            channels,
            ..PackageSelection::default()
        };
        let problems = filter_package(source, &selection, full).ok()?.problems;
        let Some(problem) = problems.first() else { return Some(selection) };
        // A range took along a bundle of another channel, so that channel has to come too.
        let stray = problem.bundles.first().filter(|_| problem.rule == Rule::BundleInNoChannel)?;
        let homes = source.channels.values().filter(|channel| channel.entry(stray).is_some());
        let home = homes.min_by_key(|channel| !needed.contains_key(&channel.name))?;
        if !needed.entry(home.name.clone()).or_default().insert(stray.clone()) {
            return None;
        }
    }
}

/// The entry with a maximum on each channel where that keeps the same, so that a later mirror of a
/// newer catalog stops there too.
pub fn with_maximums(source: &Package, mut entry: PackageSelection) -> PackageSelection {
    for ChannelSelection { name, bounds, .. } in &mut entry.channels {
        let Some(channel) = source.channels.get(name).filter(|_| bounds.max.is_empty()) else {
            continue;
        };
        let kept = kept_names(source, channel, bounds);
        let highest = kept.iter().flatten().max_by_key(|name| source.version_of(name));
        let capped =
            VersionBounds::new(&bounds.min, highest.map_or("", |name| source.version_text(name)));
        if kept_names(source, channel, &capped) == kept {
            *bounds = capped;
        }
    }
    entry
}

/// Bounds that keep the bundles and leave a valid channel: the prior ones, or those that keep fewest.
fn bounds(
    source: &Package,
    channel: &Channel,
    bundles: &BTreeSet<String>,
    prior: Option<&VersionBounds>,
) -> Option<VersionBounds> {
    let by_version = |name: &&String| source.version_of(name);
    let lowest = bundles.iter().min_by_key(by_version).map_or("", |name| source.version_text(name));
    let top = bundles.iter().max_by_key(by_version);
    // Without a maximum, the mirror follows the channel when it is made again.
    let top = top.filter(|name| channel.head().is_none_or(|head| head.name != **name));
    let highest = top.map_or("", |name| source.version_text(name));
    let size = |bounds: &VersionBounds| {
        let names = kept_names(source, channel, bounds).ok()?;
        let mut kept = channel.clone();
        kept.entries.retain(|entry| names.contains(entry.name.as_str()));
        let serves = bundles.iter().all(|name| names.contains(name.as_str()));
        (serves && rules::is_valid_channel(source, &kept)).then_some(names.len())
    };
    if let Some(prior) = prior.filter(|prior| size(prior).is_some()) {
        return Some(prior.clone());
    }
    // A minimum comes first even for the head alone: the next mirror then holds the path from it.
    let candidates =
        [(lowest, highest), ("", ""), (lowest, ""), ("0.0.0-0", highest), ("0.0.0-0", "")];
    let candidates = candidates.into_iter().map(|(min, max)| VersionBounds::new(min, max));
    let sized = candidates.filter_map(|bounds| Some((size(&bounds)?, bounds)));
    sized.min_by_key(|(size, _)| *size).map(|(_, bounds)| bounds)
}
