//! A package has a default channel, and each of its bundles is in some channel.

use std::collections::HashSet;

use super::{Problem, Rule, some_of};
use crate::catalog::Package;

pub fn check(package: &Package, problems: &mut Vec<Problem>) {
    let Package { name, default_channel, .. } = package;
    let channels: Vec<&str> = package.channels.keys().map(String::as_str).collect();
    if channels.is_empty() {
        let fix = "Add an olm.channel blob that lists its bundles.";
        let message = format!("package {name} has no channel");
        return problems.push(Problem::new(Rule::ChannelMissing, message, fix));
    }
    let fix = || format!("Set defaultChannel to one of its channels: {}.", some_of(&channels));
    if default_channel.is_empty() {
        let message = format!("package {name} has no default channel");
        problems.push(Problem::new(Rule::DefaultChannelUnset, message, fix()));
    } else if !package.channels.contains_key(default_channel) {
        let message = format!("the default channel {default_channel} of {name} does not exist");
        problems.push(Problem::new(Rule::ChannelMissing, message, fix()));
    }

    let entries = package.channels.values().flat_map(|channel| &channel.entries);
    let listed: HashSet<&String> = entries.map(|entry| &entry.name).collect();
    for bundle in package.bundles.keys().filter(|name| !name.is_empty() && !listed.contains(name)) {
        let message = format!("no channel of package {name} lists bundle {bundle}");
        let fix = "Add an entry for it to a channel, or remove the bundle.";
        problems.push(Problem::new(Rule::BundleInNoChannel, message, fix).bundle(bundle));
    }
}
