//! A channel's entries have bundles and well-formed edges, and lead to one head.

use std::collections::HashSet;

use super::{Problem, Rule, some_of};
use crate::catalog::range::Range;
use crate::catalog::{Channel, Entry, Package};

pub fn check(package: &Package, channel: &Channel, problems: &mut Vec<Problem>) {
    let title = format!("channel {} of {}", channel.name, package.name);
    for entry in &channel.entries {
        check_entry(entry, &title, problems);
    }
    let names = channel.entries.iter().map(|entry| entry.name.as_str());
    let missing: Vec<&str> =
        names.filter(|name| !name.is_empty() && !package.bundles.contains_key(*name)).collect();
    if !missing.is_empty() {
        let message = format!("{title} lists {}, without an olm.bundle blob", some_of(&missing));
        let fix = "Add the blob that `opm render IMAGE` prints, or remove the entry.";
        problems.push(Problem::new(Rule::BundleMissing, message, fix).bundles(&missing));
    }
    problems.extend(check_graph(package, channel, &title));
}

fn check_entry(entry: &Entry, title: &str, problems: &mut Vec<Problem>) {
    let name = &entry.name;
    let mut report = |rule, message: String, fix: &str| {
        problems.push(Problem::new(rule, message, fix).bundle(name));
    };
    if name.is_empty() {
        report(Rule::NameInvalid, format!("an entry in {title} has no name"), "Name its bundle.");
    }
    if entry.skips.iter().any(String::is_empty) {
        report(Rule::EdgeInvalid, format!("{name} in {title} skips an empty name"), "Remove it.");
    }
    if let Some(Err(error)) = entry.skip_range.as_deref().map(Range::parse) {
        let message = format!("in the skipRange of {name} in {title}, {error}");
        report(Rule::EdgeInvalid, message, "Write whole versions and no commas: >=1.0.0 <1.2.0.");
    }
}

fn check_graph(package: &Package, channel: &Channel, title: &str) -> Option<Problem> {
    let mut heads = channel.heads();
    heads.sort_by_cached_key(|head| package.version_of(&head.name));
    match heads[..] {
        _ if channel.entries.is_empty() => {
            let fix = "List a bundle under entries, or remove the channel.";
            Some(Problem::new(Rule::ChannelEmpty, format!("{title} has no entry"), fix))
        }
        [] => Some(Problem::new(
            Rule::ChannelHeads,
            format!("{title} has no head: every entry is replaced or skipped"),
            "Remove the replaces or skips that names the newest entry.",
        )),
        [head] => check_chain(channel, head, title),
        [.., second, newest] => {
            let names: Vec<&str> = heads.iter().map(|head| head.name.as_str()).collect();
            let message = format!("{title} has {} heads: {}", names.len(), some_of(&names));
            let fix = format!(
                "Name all but one in a replaces or skips, such as {} in those of {}. \
                 A skipRange does not count.",
                second.name, newest.name
            );
            Some(Problem::new(Rule::ChannelHeads, message, fix).bundles(&names))
        }
    }
}

/// Unlike OLM's walk along `replaces`, opm's stops at the first skipped entry.
fn check_chain(channel: &Channel, head: &Entry, title: &str) -> Option<Problem> {
    let skipped: HashSet<&String> = channel.entries.iter().flat_map(|entry| &entry.skips).collect();
    let mut reached = HashSet::from([&head.name]);
    let mut last = head;
    while let Some(next) = last.replaces.as_ref().filter(|name| !skipped.contains(name)) {
        if !reached.insert(next) {
            let message =
                format!("in {title}, {} replaces {next}, which closes a cycle", last.name);
            let fix = "Make it replace an older entry, or none.";
            return Some(Problem::new(Rule::ReplacesCycle, message, fix).bundle(&last.name));
        }
        let Some(entry) = channel.entry(next) else { break };
        last = entry;
    }

    let names = channel.entries.iter().map(|entry| &entry.name);
    let stranded = names.filter(|name| !reached.contains(name) && !skipped.contains(name));
    let stranded: Vec<&str> = stranded.map(String::as_str).collect();
    if stranded.is_empty() {
        return None;
    }
    let cause = match &last.replaces {
        Some(next) if skipped.contains(next) => format!(", because {next} is skipped"),
        _ => String::new(),
    };
    let message = format!(
        "in {title}, the replaces chain from the head ends at {}{cause}, and nothing skips {}",
        last.name,
        some_of(&stranded)
    );
    let fix = format!("Make {} replace or skip what is stranded.", last.name);
    Some(Problem::new(Rule::BundleStranded, message, fix).bundles(&stranded))
}
