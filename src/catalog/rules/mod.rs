//! The rules that a catalog's content must follow.
//!
//! Some need the blobs as they are written. The others need only a [`Catalog`], so they also apply
//! to what a registry serves.

mod bundles;
mod channels;
mod declarations;
mod dependencies;
mod deprecations;
mod image;
mod locations;
mod losses;
mod packages;
mod problem;
mod report;
mod upgrades;

pub use image::error as image_name_error;
pub use problem::{LintSeverity, Problem, Rule, some_of};
pub use report::{Counts, LintReport, LintVerdict};

use super::blobs::Blobs;
use super::{Catalog, Channel, Package};
use locations::Locations;

/// Judges a file-based catalog, given the `problems` that came up in reading it. With `old`, it also
/// reports what the catalog removes.
pub fn lint(blobs: Blobs, mut problems: Vec<Problem>, old: Option<&Catalog>) -> LintReport {
    declarations::check(&blobs, &mut problems);
    bundles::check(&blobs.bundles, &mut problems);
    deprecations::check(&blobs, &mut problems);

    let locations = Locations::of(&blobs);
    let catalog = blobs.into_catalog();
    let mut unplaced = check_content(&catalog);
    if let Some(old) = old {
        losses::check(old, &catalog, &mut unplaced);
    }
    problems.extend(unplaced.into_iter().map(|problem| locations.locate(problem)));
    LintReport::new(&catalog, problems)
}

/// Judges what a registry serves. opm's verdict no longer matters then: an error is what makes OLM's
/// resolver fail.
pub fn check_served(catalog: &Catalog) -> LintReport {
    use Rule::{ChannelHeads, ChannelUnresolvable, ReplacesCycle, RequirementMalformed};
    let mut problems = check_content(catalog);
    for problem in &mut problems {
        problem.severity = match problem.rule {
            ChannelHeads | ReplacesCycle | ChannelUnresolvable | RequirementMalformed => {
                LintSeverity::Error
            }
            _ => LintSeverity::Warning,
        };
    }
    LintReport::new(catalog, problems)
}

/// What opm refuses in one package that is put together already.
pub fn check_package(package: &Package) -> Vec<Problem> {
    let mut found = Vec::new();
    packages::check(package, &mut found);
    package.channels.values().for_each(|channel| channels::check(package, channel, &mut found));
    found.into_iter().map(|problem| problem.package(&package.name)).collect()
}

pub fn is_valid_channel(package: &Package, channel: &Channel) -> bool {
    let mut found = Vec::new();
    channels::check(package, channel, &mut found);
    found.is_empty()
}

fn check_content(catalog: &Catalog) -> Vec<Problem> {
    let mut problems = Vec::new();
    for package in catalog.packages.values() {
        let mut found = Vec::new();
        packages::check(package, &mut found);
        for channel in package.channels.values() {
            let mut in_channel = Vec::new();
            channels::check(package, channel, &mut in_channel);
            upgrades::check(package, channel, &mut in_channel);
            found.extend(in_channel.into_iter().map(|problem| problem.channel(&channel.name)));
        }
        problems.extend(found.into_iter().map(|problem| problem.package(&package.name)));
    }
    dependencies::check(catalog, &mut problems);
    if catalog.packages.is_empty() {
        let fix =
            "Check that the path is right, and that .indexignore does not exclude every file.";
        problems.push(Problem::new(Rule::CatalogEmpty, "the catalog contains no package", fix));
    }
    problems
}
