//! Takes out the findings that the user has declared as known.

use jiff::Timestamp;

use super::expectations::{Ignore, UnusedEntry, WhyUnused};
use super::finding::Finding;
use super::options::Options;

/// Moves them out of `findings`, each with the reason that was given for it.
pub fn take(findings: &mut Vec<Finding>, options: &Options, now: Timestamp) -> Vec<Finding> {
    let is_known = |finding: &mut Finding| {
        let mut current = options.ignore.iter().filter(|entry| !entry.has_expired(now));
        let entry = current.find(|entry| entry.covers(finding));
        finding.reason = entry.and_then(|entry| entry.reason.clone());
        entry.is_some()
    };
    findings.extract_if(.., is_known).collect()
}

pub fn unused(ignored: &[Finding], options: &Options, now: Timestamp) -> Vec<UnusedEntry> {
    // A file is written for whole clusters, and a flag for this run.
    let is_in_scope = |entry: &Ignore| {
        let object = entry.object.as_ref().map(ToString::to_string).unwrap_or_default();
        let is_inside = |namespace: &String| object.starts_with(&format!("{namespace}/"));
        entry.location.is_none()
            || (options.focus.is_none() && options.namespace.as_ref().is_none_or(is_inside))
    };
    let unused = |entry: &Ignore| match entry.has_expired(now) {
        true => Some(entry.unused(WhyUnused::Expired)),
        false if ignored.iter().any(|finding| entry.covers(finding)) => None,
        false => is_in_scope(entry).then(|| entry.unused(WhyUnused::Unmatched)),
    };
    options.ignore.iter().filter_map(unused).collect()
}
