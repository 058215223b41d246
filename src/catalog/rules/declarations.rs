//! Every blob has a name of its own and belongs to a declared package.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::Hash;

use super::{Problem, Rule};
use crate::catalog::Location;
use crate::catalog::blobs::Blobs;

pub fn check(blobs: &Blobs, problems: &mut Vec<Problem>) {
    check_packages(blobs, problems);
    check_owners(blobs, problems);

    let channels = blobs.channels.iter().map(|blob| ((&blob.package, &blob.name), &blob.location));
    problems.extend(check_names("channel", channels, Problem::channel));
    let bundles = blobs.bundles.iter().map(|b| ((&b.package, &b.bundle.name), &b.location));
    problems.extend(check_names("bundle", bundles, Problem::bundle));

    for blob in &blobs.channels {
        let entries = blob.entries.iter().map(|(line, entry)| (&entry.name, *line));
        for (name, line, first) in repeats(entries) {
            let message = format!("channel {} already lists {name} on line {first}", blob.name);
            let problem = Problem::new(Rule::Duplicate, message, "Merge the two entries into one.");
            let problem = problem.package(&blob.package).channel(&blob.name).bundle(name);
            problems.push(problem.at(blob.location.at(line)));
        }
    }
}

/// Each item whose key came before: the key, the item, and the first item with that key.
pub fn repeats<K: Hash + Eq + Clone, T: Copy>(
    items: impl Iterator<Item = (K, T)>,
) -> impl Iterator<Item = (K, T, T)> {
    let mut seen = HashMap::new();
    items.enumerate().filter_map(move |(index, (key, item))| {
        let (first_index, first) = *seen.entry(key.clone()).or_insert((index, item));
        (first_index != index).then_some((key, item, first))
    })
}

const KEEP_ONE: &str = "Remove one of the two blobs, or list a leftover file in .indexignore.";

fn check_packages(blobs: &Blobs, problems: &mut Vec<Problem>) {
    for blob in blobs.packages.iter().filter(|blob| !is_dns_label(&blob.name)) {
        let message = match blob.name.as_str() {
            "" => "this package has no name".to_owned(),
            name => format!("the package name {name:?} is not a DNS label"),
        };
        let fix = "Use 1 to 63 lower-case letters, digits and '-', with no '-' at either end.";
        let problem = Problem::new(Rule::NameInvalid, message, fix);
        problems.push(problem.package(&blob.name).at(blob.location.clone()));
    }
    for (name, location, first) in repeats(blobs.packages.iter().map(|b| (&b.name, &b.location))) {
        let message = format!("package {name} is already declared at {first}");
        problems.push(
            Problem::new(Rule::Duplicate, message, KEEP_ONE).package(name).at(location.clone()),
        );
    }
}

fn is_dns_label(name: &str) -> bool {
    (1..=63).contains(&name.len())
        && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
        && name.trim_matches('-') == name
}

fn check_owners(blobs: &Blobs, problems: &mut Vec<Problem>) {
    let declared: HashSet<&String> = blobs.packages.iter().map(|blob| &blob.name).collect();
    let members = (blobs.channels.iter().map(|blob| (&blob.package, &blob.location)))
        .chain(blobs.bundles.iter().map(|blob| (&blob.package, &blob.location)))
        .chain(blobs.deprecations.iter().map(|blob| (&blob.package, &blob.location)));
    let mut strays: BTreeMap<&String, Vec<&Location>> = BTreeMap::new();
    for (package, location) in members.filter(|(package, _)| !declared.contains(package)) {
        if package.is_empty() {
            let fix = "Set package to the name of its olm.package blob.";
            let problem = Problem::new(Rule::NameInvalid, "this blob names no package", fix);
            problems.push(problem.at(location.clone()));
        } else {
            strays.entry(package).or_default().push(location);
        }
    }
    for (package, locations) in strays {
        let subject = match locations.len() {
            1 => "this blob belongs".to_owned(),
            count => format!("{count} blobs, from this one on, belong"),
        };
        let message = format!("{subject} to package {package}, which no olm.package blob declares");
        let problem =
            Problem::new(Rule::PackageUnknown, message, "Add that blob, or correct the name.");
        let location = locations.into_iter().min().cloned();
        problems.push(Problem { location, ..problem.package(package) });
    }
}

fn check_names<'a>(
    kind: &str,
    blobs: impl Iterator<Item = ((&'a String, &'a String), &'a Location)> + Clone,
    about: fn(Problem, &str) -> Problem,
) -> Vec<Problem> {
    let nameless = blobs.clone().filter(|((_, name), _)| name.is_empty());
    let nameless = nameless.map(|((package, _), location)| {
        let problem =
            Problem::new(Rule::NameInvalid, format!("this {kind} has no name"), "Name it.");
        problem.package(package).at(location.clone())
    });
    let repeated = repeats(blobs).map(|((package, name), location, first)| {
        let message = format!("{kind} {name} of package {package} is already declared at {first}");
        about(Problem::new(Rule::Duplicate, message, KEEP_ONE), name)
            .package(package)
            .at(location.clone())
    });
    nameless.chain(repeated).collect()
}
