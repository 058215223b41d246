//! What a new catalog removes for users of the old one.

use super::{Problem, Rule, some_of};
use crate::catalog::edges::EdgeIndex;
use crate::catalog::{Catalog, Channel, Entry, Package};

pub fn check(old: &Catalog, new: &Catalog, problems: &mut Vec<Problem>) {
    for (name, before) in &old.packages {
        let found = match new.packages.get(name) {
            Some(after) => compare(before, after),
            None => vec![Problem::new(
                Rule::PackageRemoved,
                format!(
                    "package {name} was removed; a Subscription to it would fail its namespace"
                ),
                "Keep the package, or first remove its Subscriptions or move them to another catalog.",
            )],
        };
        problems.extend(found.into_iter().map(|problem| problem.package(name)));
    }
}

fn compare(old: &Package, new: &Package) -> Vec<Problem> {
    let package = &old.name;
    let mut problems = Vec::new();
    if old.default_channel != new.default_channel {
        let (from, to) = (&old.default_channel, &new.default_channel);
        problems.push(Problem::new(
            Rule::DefaultChannelChanged,
            format!("the default channel of {package} changes from {from} to {to}"),
            "Subscriptions that name no channel will prefer the new one. Name one to stay.",
        ));
    }
    for (name, before) in &old.channels {
        let problem = match new.channels.get(name) {
            Some(after) => lost_paths((old, before), (new, after)),
            None => Some(Problem::new(
                Rule::ChannelRemoved,
                format!(
                    "channel {name} of {package} was removed; a Subscription to it would fail its namespace"
                ),
                "Keep the channel and deprecate it, or first move its Subscriptions to another.",
            )),
        };
        problems.extend(problem.map(|problem| problem.channel(name)));
    }
    problems
}

fn lost_paths(old: (&Package, &Channel), new: (&Package, &Channel)) -> Option<Problem> {
    // A new channel that cannot be ordered is an error of its own.
    let after = Reachability::new(new.0, new.1)?;
    let before = Reachability::new(old.0, old.1);
    let is_lost = |name: &&str| {
        let version = old.0.version_text(name);
        !after.reaches_head(name, version)
            && before.as_ref().is_none_or(|before| before.reaches_head(name, version))
    };
    let names = old.1.entries.iter().map(|entry| entry.name.as_str());
    let mut lost: Vec<&str> = names.filter(is_lost).collect();
    lost.sort_by_cached_key(|name| old.0.version_of(name));
    let head = &after.order.first()?.name;
    let (channel, package) = (&new.1.name, &new.0.name);
    let (lowest, highest) = (old.0.version_of(lost.first()?), old.0.version_of(lost.last()?));
    let fix = match (lowest, highest, new.0.version_of(head)) {
        (_, Some(highest), Some(top)) if highest > top => {
            format!("Keep the newer entries: the head falls back from {highest} to {top}.")
        }
        (Some(lowest), _, Some(top)) if lost.len() > 1 && lowest < top => {
            format!("Keep the entries in between, or give {head} the skipRange >={lowest} <{top}.")
        }
        _ => format!("Keep the entries in between, or make {head} skip {}.", some_of(&lost)),
    };
    let message = format!(
        "in channel {channel} of {package}, the head {head} can no longer be reached from {}",
        lost.join(", ")
    );
    Some(Problem::new(Rule::UpgradePathLost, message, fix).bundles(&lost))
}

/// From which bundles the upgrades of a channel reach its head, worked out once for all entries.
struct Reachability<'a> {
    order: Vec<&'a Entry>,
    edges: EdgeIndex,
    /// For each entry of `order`.
    reaches: Vec<bool>,
}

impl<'a> Reachability<'a> {
    fn new(package: &Package, channel: &'a Channel) -> Option<Self> {
        let order = channel.order().ok()?;
        let edges = EdgeIndex::new(order.iter().copied().enumerate());
        let mut known = Self { order, edges, reaches: Vec::new() };
        for entry in known.order.clone() {
            let reaches = known.reaches_head(&entry.name, package.version_text(&entry.name));
            known.reaches.push(reaches);
        }
        Some(known)
    }

    fn reaches_head(&self, name: &str, version: &str) -> bool {
        self.order.first().is_some_and(|head| head.name == name)
            || self
                .edges
                .first(name, version)
                .is_some_and(|next| self.reaches.get(next) == Some(&true))
    }
}
