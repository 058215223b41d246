//! A bundle blob says which version of which package it is, and where its manifests are.

use super::declarations::repeats;
use super::{Problem, Rule, image};
use crate::catalog::blobs::{BundleBlob, Identity};
use crate::catalog::version::Version;

pub fn check(blobs: &[BundleBlob], problems: &mut Vec<Problem>) {
    for blob in blobs {
        let mut report = |line, rule, message: String, fix: &str| {
            problems.push(about(blob, line, Problem::new(rule, message, fix)));
        };
        check_identity(blob, &mut report);
        check_manifests(blob, &mut report);
    }
    check_versions_differ(blobs, problems);
}

type AddProblem<'a> = dyn FnMut(u32, Rule, String, &str) + 'a;

fn about(blob: &BundleBlob, line: u32, problem: Problem) -> Problem {
    problem.package(&blob.package).bundle(&blob.bundle.name).at(blob.location.at(line))
}

fn check_identity(blob: &BundleBlob, report: &mut AddProblem) {
    let name = &blob.bundle.name;
    let [identity] = &blob.identities[..] else {
        let line = blob.identities.get(1).map_or(blob.location.line, |second| second.line);
        let message = format!("bundle {name} has {} olm.package properties", blob.identities.len());
        let fix = "Give it exactly one, with its packageName and version.";
        return report(line, Rule::PackagePropertyInvalid, message, fix);
    };
    let Identity { line, package, version, release } = identity;
    if *package != blob.package && !blob.package.is_empty() {
        let message = format!(
            "bundle {name} is of package {}, but its property says {package:?}",
            blob.package
        );
        report(*line, Rule::PackagePropertyInvalid, message, "Make packageName and package equal.");
    }
    let mut invalid = |what: String, fix: &str| {
        report(*line, Rule::VersionInvalid, format!("in bundle {name}, {what}"), fix);
    };
    let full_name = format!("{}-v{}", blob.package, full_version(identity));
    match Version::parse(version) {
        Err(error) => invalid(error.to_string(), "Write three numbers, without a v: 1.2.0."),
        Ok(_) if release.is_empty() => {}
        Ok(_) if !is_release(release) => invalid(
            format!("the release {release:?} is malformed"),
            "Use at most 20 letters, digits, '-' and '.', and no number with a leading zero.",
        ),
        Ok(version) if !version.build().is_empty() => invalid(
            "the version has build metadata as well as a release".into(),
            "Drop the part after + or the release.",
        ),
        Ok(_) if *name != full_name => report(
            blob.location.line,
            Rule::NameInvalid,
            format!("bundle {name} has a release, so it must be named {full_name}"),
            "Rename it here and in its channels, or drop the release.",
        ),
        Ok(_) => {}
    }
}

/// A release is written like a pre-release.
fn is_release(text: &str) -> bool {
    text.len() <= 20 && !text.contains('+') && Version::parse(&format!("0.0.0-{text}")).is_ok()
}

fn full_version(identity: &Identity) -> String {
    match identity.release.as_str() {
        "" => identity.version.clone(),
        release => format!("{}-{release}", identity.version),
    }
}

fn check_manifests(blob: &BundleBlob, report: &mut AddProblem) {
    let name = &blob.bundle.name;
    if blob.bundle.image.is_empty() && !blob.has_inline_objects {
        let fix = "Set image, or embed its manifests as olm.bundle.object properties.";
        report(blob.location.line, Rule::ImageInvalid, format!("bundle {name} has no image"), fix);
    }
    for (line, reference) in &blob.images {
        if let Some(error) = image::error(reference) {
            let message = format!("in bundle {name}, the image {reference:?} {error}");
            let fix = "Write it as host/path:tag or host/path@sha256:digest.";
            report(*line, Rule::ImageInvalid, message, fix);
        }
    }
    if let [first, second, ..] = blob.csv_metadata_lines[..] {
        let message = format!("opm serve will not start: {name} has a second olm.csv.metadata");
        report(
            second,
            Rule::Unservable,
            message,
            &format!("Keep this one or that on line {first}."),
        );
    }
}

/// opm compares the text, so versions that differ only in build metadata pass.
fn check_versions_differ(blobs: &[BundleBlob], problems: &mut Vec<Problem>) {
    let versions = blobs.iter().filter_map(|blob| {
        let identity = blob.identities.first().filter(|identity| !identity.version.is_empty())?;
        Some(((&blob.package, full_version(identity)), (blob, identity.line)))
    });
    for ((_, version), (blob, line), (first, _)) in repeats(versions) {
        let (name, other) = (&blob.bundle.name, &first.bundle.name);
        if name != other {
            let message =
                format!("{name} has version {version}, as has {other} at {}", first.location);
            let fix = "Give each bundle of a package its own version.";
            problems.push(about(blob, line, Problem::new(Rule::VersionDuplicate, message, fix)));
        }
    }
}
