//! What oc-mirror would refuse in an ImageSetConfiguration, and what its result would break.

use std::collections::HashSet;
use std::sync::Arc;

use serde::Serialize;

use super::filtered::{Mirror, MirrorSolver, MirroredCatalog, Place};
use super::findings::{Findings, MirrorFinding};
use super::installed;
use crate::catalog::mirror::{ImageSet, PackageSelection};
use crate::catalog::requirement::Requirement;
use crate::catalog::{Catalog, Channel, Package};
use crate::diagnosis::{Code, Severity, Verdict};
use crate::model::Skipped;
use crate::model::text::{list, nearest};
use crate::views::operators::ClusterOperators;
use crate::views::{Envelope, Observation};

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MirrorCheck {
    pub file: String,
    pub verdict: Verdict,
    pub findings: Vec<MirrorFinding>,
    /// What is kept of each catalog that was read.
    pub catalogs: Vec<KeptCatalog>,
    pub clusters: Vec<Observation>,
    /// How many of their operators come from these catalogs.
    pub operators_checked: usize,
}

#[derive(Debug, Clone, Serialize)]
pub struct KeptCatalog {
    pub catalog: String,
    pub packages: Vec<KeptPackage>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct KeptPackage {
    pub name: String,
    pub default_channel: String,
    pub channels: Vec<KeptChannel>,
}

#[derive(Debug, Clone, Serialize)]
pub struct KeptChannel {
    pub name: String,
    /// From the lowest version up.
    pub bundles: Vec<String>,
    pub versions: Vec<String>,
}

/// `contents` has an item for each catalog of `set`, or none if oc-mirror refuses the file.
pub fn check(
    file: &str,
    set: &ImageSet,
    contents: &[Result<Arc<Catalog>, String>],
    clusters: &[ClusterOperators],
) -> Envelope<MirrorCheck> {
    let mut skipped: Vec<Skipped> = clusters.iter().flat_map(|one| one.skipped.clone()).collect();
    let mut mirror = Mirror::default();
    for (selection, content) in set.catalogs.iter().zip(contents) {
        match content {
            Ok(content) => mirror.add(selection.clone(), content).filter(),
            Err(why) => {
                skipped.push(Skipped::new(format!("line {}", selection.lines.first), &**why))
            }
        }
    }
    let is_complete =
        mirror.catalogs.len() == set.catalogs.len() && clusters.iter().all(|one| one.is_complete);
    let (findings, operators_checked) = match set.refusals.is_empty() {
        true => judge(&mirror, clusters, &mut skipped),
        false => {
            skipped.push(Skipped::new("the catalogs", "oc-mirror stops before it reads them"));
            (set.refusals.iter().map(MirrorFinding::refusal).collect(), 0)
        }
    };
    let verdict = match findings.iter().any(|finding| finding.severity == Severity::Error) {
        true => Verdict::Broken,
        false if is_complete => Verdict::Healthy,
        false => Verdict::Unknown,
    };
    let kept = |one: &MirroredCatalog| KeptCatalog {
        catalog: one.selection.catalog.clone(),
        packages: one.filtered.kept.packages.values().map(KeptPackage::of).collect(),
    };
    let mut envelope = Envelope::local(MirrorCheck {
        file: file.to_owned(),
        verdict,
        findings,
        catalogs: mirror.catalogs.iter().map(kept).collect(),
        clusters: clusters.iter().filter_map(|cluster| cluster.observed.clone()).collect(),
        operators_checked,
    });
    skipped.sort();
    skipped.dedup();
    envelope.skipped = skipped;
    envelope
}

/// The findings, and the number of operators that the mirror serves.
pub(super) fn judge(
    mirror: &Mirror,
    clusters: &[ClusterOperators],
    skipped: &mut Vec<Skipped>,
) -> (Vec<MirrorFinding>, usize) {
    let (solver, mut findings) = (MirrorSolver::new(mirror), Findings::new(mirror));
    for (index, catalog) in mirror.catalogs.iter().enumerate() {
        check_filter(index, catalog, &mut findings);
        catalog
            .selection
            .packages
            .iter()
            .for_each(|entry| check_names(catalog, entry, &mut findings));
    }
    // What a refused package would provide is unknown.
    if mirror.catalogs.iter().any(|catalog| !catalog.filtered.refusals.is_empty()) {
        skipped.push(Skipped::new(
            "dependencies and installed operators",
            "oc-mirror refuses the filter",
        ));
        return (findings.finish(), 0);
    }
    let mut followed = HashSet::new();
    let served = clusters
        .iter()
        .map(|one| installed::check(&solver, one, &mut findings, &mut followed, skipped));
    let served = served.sum();
    for (index, catalog) in mirror.catalogs.iter().enumerate() {
        for package in catalog.filtered.kept.packages.values() {
            let is_followed = followed.contains(&(index, package.name.clone()));
            check_dependencies(&solver, index, package, is_followed, &mut findings);
        }
    }
    (findings.finish(), served)
}

fn check_filter(index: usize, catalog: &MirroredCatalog, findings: &mut Findings) {
    let filtered = &catalog.filtered;
    for (package, refusal) in &filtered.refusals {
        findings.add_rewrite(MirrorFinding::refusal(refusal), index, package);
    }
    for problem in filtered.problems.iter().filter(|_| filtered.refusals.is_empty()) {
        let package = problem.package.as_deref().unwrap_or_default();
        let summary = format!("opm refuses what is kept: {}", problem.message);
        let fix = "Change the channels or the versions that are kept of the package.";
        let finding =
            MirrorFinding::new(Code::MirrorCatalogInvalid, catalog.line_of(package), summary, fix);
        findings.add_rewrite(finding, index, package);
    }
}

/// oc-mirror passes over a name that matches nothing.
fn check_names(catalog: &MirroredCatalog, entry: &PackageSelection, findings: &mut Findings) {
    let (name, packages) = (&entry.name, &catalog.source.packages);
    let Some(source) = packages.get(name) else {
        let fix = match nearest(name, packages.keys().map(String::as_str)).first() {
            Some(meant) => format!("Write {meant}."),
            None => "Remove it, or move it to the catalog that has it.".to_owned(),
        };
        let summary = format!("the catalog has no package {name}, so nothing of it is mirrored");
        return findings.add(
            MirrorFinding::new(Code::SubscriptionPackageMissing, entry.lines.first, summary, fix),
            [],
        );
    };
    for listed in &entry.channels {
        let channel = &listed.name;
        let (summary, fix) = match (source.channels.get(channel), catalog.kept(name)) {
            (None, _) => (
                format!("package {name} has no channel {channel}, so nothing of it is mirrored"),
                format!("Its channels are {}.", list(source.channels.keys())),
            ),
            (Some(whole), Some(kept)) if !kept.channels.contains_key(channel) => {
                let versions = KeptChannel::of(source, whole).versions;
                let (lowest, highest) = (versions.first(), versions.last());
                let range = entry.bounds_of(channel).range();
                (
                    format!(
                        "no version in channel {channel} of {name} is {range}, so it is left out"
                    ),
                    format!("Its versions go from {} to {}.", list(lowest), list(highest)),
                )
            }
            _ => continue,
        };
        findings.add(
            MirrorFinding::new(Code::SubscriptionChannelMissing, listed.line, summary, fix),
            [],
        );
    }
}

/// A head must be installable. An older bundle should be, unless a cluster shows which are used.
fn check_dependencies(
    solver: &MirrorSolver,
    catalog: usize,
    package: &Package,
    is_followed: bool,
    findings: &mut Findings,
) {
    let mut bundles = Vec::new();
    for channel in package.channels_for("") {
        let order = channel.order().unwrap_or_default().into_iter().enumerate();
        bundles.extend(order.map(|(rank, entry)| (rank > 0, &channel.name, &entry.name)));
    }
    bundles.sort_by_key(|(is_older, ..)| *is_older);
    let mut seen = HashSet::new();
    for (is_older, channel, csv) in bundles {
        let properties = package.bundles.get(csv).into_iter().flat_map(|bundle| &bundle.properties);
        let requirements = properties.filter(|property| Requirement::is_stated_by(property));
        if (is_older && is_followed)
            || !seen.insert(Vec::from_iter(requirements.map(|one| &one.value)))
        {
            continue;
        }
        let place = Place {
            catalog,
            package: package.name.clone(),
            channel: channel.clone(),
            csv: csv.clone(),
        };
        for lack in solver.lacks(&place) {
            let is_left_out = !lack.providers.is_empty();
            if is_left_out || !is_older {
                findings.add_lack(&place, lack, is_left_out && !is_older, None);
            }
        }
    }
}

impl KeptPackage {
    fn of(package: &Package) -> Self {
        let channels = package.channels.values().map(|channel| KeptChannel::of(package, channel));
        Self {
            name: package.name.clone(),
            default_channel: package.default_channel.clone(),
            channels: channels.collect(),
        }
    }
}

impl KeptChannel {
    fn of(package: &Package, channel: &Channel) -> Self {
        let mut bundles: Vec<String> =
            channel.entries.iter().map(|entry| entry.name.clone()).collect();
        bundles.sort_by_cached_key(|name| package.version_of(name));
        let versions = bundles.iter().map(|name| package.version_text(name).to_owned()).collect();
        Self { name: channel.name.clone(), bundles, versions }
    }
}
