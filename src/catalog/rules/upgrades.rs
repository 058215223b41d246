//! Channels that opm accepts, but in which OLM would not upgrade as their author thinks.

use std::collections::HashSet;

use super::{Problem, Rule, some_of};
use crate::catalog::graph::OrderError;
use crate::catalog::range::Range;
use crate::catalog::version::Version;
use crate::catalog::{Channel, Entry, Package};

pub fn check(package: &Package, channel: &Channel, problems: &mut Vec<Problem>) {
    let title = format!("channel {} of {}", channel.name, package.name);
    let is_broken = problems.iter().any(|problem| {
        matches!(problem.rule, Rule::ChannelHeads | Rule::ReplacesCycle | Rule::BundleStranded)
    });
    let names = channel.entries.iter().map(|entry| &entry.name);
    if let Some(name) = names.chain([&channel.name]).find(|name| name.contains('/')) {
        let message = format!("OLM cannot install from {title}: the name {name} has a slash");
        problems.push(Problem::new(Rule::ChannelUnresolvable, message, "Rename it.").bundle(name));
    }
    check_skip_ranges(package, channel, &title, problems);
    match channel.order() {
        Err(error @ OrderError::Cycle { .. }) if !problems.iter().any(is_cycle) => {
            let message = format!("OLM cannot resolve {title}: {error}");
            let fix = "Break the cycle. OLM follows replaces through skipped entries too.";
            problems.push(Problem::new(Rule::ChannelUnresolvable, message, fix));
        }
        Ok(order) if !is_broken => {
            let Some(head) = order.first() else { return };
            problems.extend(check_head(package, channel, head, &title));
            problems.extend(check_dead_ends(package, channel, &order, &title));
        }
        _ => {}
    }
}

fn is_cycle(problem: &Problem) -> bool {
    problem.rule == Rule::ReplacesCycle
}

fn check_head(package: &Package, channel: &Channel, head: &Entry, title: &str) -> Option<Problem> {
    let versions = channel.entries.iter().map(|entry| (package.version_of(&entry.name), entry));
    let (version, highest) = versions.max_by(|a, b| a.0.cmp(&b.0))?;
    (version? > package.version_of(&head.name)?).then(|| {
        let (head, highest) = (&head.name, &highest.name);
        let message = format!("the head of {title} is {head}, but {highest} has a higher version");
        let fix = "OLM follows edges, not versions. Reverse the edges unless a downgrade is meant.";
        Problem::new(Rule::HeadNotHighest, message, fix).bundle(head)
    })
}

/// OLM never upgrades to a skipped entry, so an edge that only such an entry declares is of no use.
fn check_dead_ends(
    package: &Package,
    channel: &Channel,
    order: &[&Entry],
    title: &str,
) -> Option<Problem> {
    let head = &order.first()?.name;
    let named = order.iter().flat_map(|entry| entry.replaces.iter().chain(&entry.skips));
    let named: HashSet<&String> = named.chain([head]).collect();
    let is_dead_end = |name: &&String| {
        let Some(bundle) = package.bundles.get(*name) else { return false };
        !order
            .iter()
            .any(|entry| entry.name != **name && entry.upgrades_from(name, &bundle.version))
    };
    let names = channel.entries.iter().map(|entry| &entry.name);
    let stuck = names.filter(|name| !named.contains(name)).filter(is_dead_end);
    let stuck: Vec<&str> = stuck.map(String::as_str).collect();
    (!stuck.is_empty()).then(|| {
        let message = format!(
            "{title} has no upgrade from {}: only skipped entries upgrade from it, and OLM installs none of those",
            some_of(&stuck)
        );
        let fix = format!("Add to the skips or the skipRange of {head}.");
        Problem::new(Rule::UpgradeDeadEnd, message, fix).bundles(&stuck)
    })
}

fn check_skip_ranges(package: &Package, channel: &Channel, title: &str, found: &mut Vec<Problem>) {
    let versions: Vec<(&String, Version)> =
        package.bundles.keys().filter_map(|name| Some((name, package.version_of(name)?))).collect();
    let mut unused = Vec::new();
    for entry in &channel.entries {
        let Some(Ok(range)) = entry.skip_range.as_deref().map(Range::parse) else { continue };
        let is_used = versions.iter().any(|(_, version)| range.contains(version));
        if !is_used && !is_for_earlier_releases(package, channel, entry, &range) {
            unused.push((entry.name.as_str(), range));
        }
    }
    if let Some((first, range)) = unused.first() {
        let names: Vec<&str> = unused.iter().map(|(name, _)| *name).collect();
        let others = match &names[1..] {
            [] => String::new(),
            others => format!(", nor does that of {}", some_of(others)),
        };
        let message =
            format!("in {title}, the skipRange {range} of {first} matches no bundle{others}");
        let fix = "Check its bounds. It is fine if it is meant for versions no longer published.";
        found.push(Problem::new(Rule::SkipRangeUnused, message, fix).bundles(&names));
    }
}

/// A channel's first entry usually skips the versions that came before the catalog's own.
fn is_for_earlier_releases(
    package: &Package,
    channel: &Channel,
    entry: &Entry,
    range: &Range,
) -> bool {
    let Some(version) = package.version_of(&entry.name) else { return false };
    let is_first = entry.replaces.as_ref().is_none_or(|older| channel.entry(older).is_none());
    is_first && range.bounds().is_some_and(|bounds| bounds.starts_by(&version))
}
