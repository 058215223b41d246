//! A package has at most one `olm.deprecations` blob, whose entries each name one thing that exists.

use std::collections::HashSet;

use super::declarations::repeats;
use super::{Problem, Rule};
use crate::catalog::blobs::{BUNDLE_SCHEMA, Blobs, CHANNEL_SCHEMA, Notice, PACKAGE_SCHEMA};

pub fn check(blobs: &Blobs, problems: &mut Vec<Problem>) {
    let locations = blobs.deprecations.iter().map(|blob| (&blob.package, &blob.location));
    for (package, location, first) in repeats(locations) {
        let message = format!("package {package} already has an olm.deprecations blob at {first}");
        let problem = Problem::new(Rule::Duplicate, message, "Move these entries into that blob.");
        problems.push(problem.package(package).at(location.clone()));
    }

    let channels = blobs.channels.iter().map(|blob| (&blob.package, CHANNEL_SCHEMA, &blob.name));
    let bundles = blobs.bundles.iter().map(|b| (&b.package, BUNDLE_SCHEMA, &b.bundle.name));
    let existing: HashSet<_> = channels.chain(bundles).collect();
    let declared: HashSet<_> = blobs.packages.iter().map(|blob| &blob.name).collect();
    for blob in blobs.deprecations.iter().filter(|blob| declared.contains(&blob.package)) {
        let mut report = |line, problem: Problem| {
            problems.push(problem.package(&blob.package).at(blob.location.at(line)));
        };
        for notice in &blob.notices {
            let exists = existing.contains(&(&blob.package, notice.schema.as_str(), &notice.name));
            if let Some(problem) = check_reference(notice, exists) {
                report(notice.line, problem);
            }
            if notice.message.is_empty() {
                report(notice.line, invalid("has no message", "Say what to use instead."));
            }
        }
        let references = blob.notices.iter().map(|n| ((&n.schema, &n.name), n.line));
        for (_, line, first) in repeats(references) {
            let message = format!("the same thing is already deprecated on line {first}");
            report(line, Problem::new(Rule::Duplicate, message, "Merge the two entries into one."));
        }
    }
}

fn invalid(what: &str, fix: &str) -> Problem {
    Problem::new(Rule::DeprecationInvalid, format!("this deprecation {what}"), fix)
}

fn check_reference(Notice { schema, name, .. }: &Notice, exists: bool) -> Option<Problem> {
    match schema.as_str() {
        PACKAGE_SCHEMA => (!name.is_empty())
            .then(|| invalid("of a whole package has a name", "Remove reference.name.")),
        CHANNEL_SCHEMA | BUNDLE_SCHEMA => (!exists).then(|| {
            let message = format!("the package has no {schema} named {name:?} to deprecate");
            Problem::new(
                Rule::DeprecationDangling,
                message,
                "Correct the name, or remove the entry.",
            )
        }),
        _ => Some(invalid(
            &format!("refers to the schema {schema:?}"),
            "Set reference.schema to olm.package, olm.channel or olm.bundle.",
        )),
    }
}
