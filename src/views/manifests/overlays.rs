//! Previews each overlay by itself, with what it shares with the others, and joins the answers.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::preview::{Preview, preview_together};
use crate::diagnosis::{Finding, Options, Verdict};
use crate::model::{Kind, Manifest, ManifestFiles, Reader};

/// With `is_strict`, anything that was not checked makes the verdict `unknown`.
pub fn preview(
    reader: &Reader,
    options: &Options,
    files: &ManifestFiles,
    is_strict: bool,
) -> Preview {
    let sets = sets(&files.manifests);
    let previews = sets.iter().map(|(overlay, manifests)| {
        let mut preview = preview_together(reader, options, files, manifests);
        if sets.len() > 1 && !overlay.as_os_str().is_empty() {
            let note = format!("With {}, apart from its alternatives.", overlay.display());
            preview.resolutions.iter_mut().for_each(|one| one.notes.push(note.clone()));
            preview.overlays.push(overlay.display().to_string());
        }
        preview
    });
    let mut all =
        previews.reduce(join).unwrap_or_else(|| preview_together(reader, options, files, &[]));
    let report = &mut all.report;
    report.findings.sort_by_key(|finding| finding.severity);
    report.skipped.extend(files.unrendered.iter().cloned());
    report.skipped.sort_by_cached_key(ToString::to_string);
    report.skipped.dedup();
    all.is_partial |= !files.unrendered.is_empty();
    if is_strict && !report.skipped.is_empty() {
        report.verdict = report.verdict.min(Verdict::Unknown);
    }
    all
}

/// What is applied together. An overlay takes from the folders around it their catalogs, and what
/// they have for its namespaces.
fn sets(manifests: &[Manifest]) -> Vec<(&Path, Vec<Manifest>)> {
    let is_placed = |manifest: &&Manifest| !manifest.is_catalog() && !manifest.home().is_empty();
    // By overlay, the namespaces that are left to the overlays within it.
    let mut left: BTreeMap<&Path, BTreeSet<&str>> = BTreeMap::new();
    for manifest in manifests.iter().filter(is_placed) {
        for outer in around(&manifest.overlay).filter(|outer| *outer != manifest.overlay) {
            left.entry(outer).or_default().insert(manifest.home());
        }
    }
    let mut homes: BTreeMap<&Path, BTreeSet<&str>> = BTreeMap::new();
    for manifest in manifests {
        let is_left = left.get(&*manifest.overlay).is_some_and(|all| all.contains(manifest.home()));
        if !is_left || manifest.is_catalog() {
            homes.entry(&manifest.overlay).or_default().insert(manifest.home());
        }
    }
    let set = |(overlay, homes): (_, BTreeSet<&str>)| {
        let is_in = |manifest: &&Manifest| {
            let is_left =
                left.get(overlay).is_some_and(|all: &BTreeSet<_>| all.contains(manifest.home()));
            Path::starts_with(overlay, &manifest.overlay)
                && (manifest.is_catalog()
                    || manifest.reference.kind == Kind::Namespace
                    || (homes.contains(manifest.home()) && !is_left))
        };
        (overlay, manifests.iter().filter(is_in).cloned().collect())
    };
    homes.into_iter().map(set).collect()
}

fn around(overlay: &Path) -> impl Iterator<Item = &Path> {
    overlay.ancestors().chain([Path::new("")])
}

fn join(mut all: Preview, next: Preview) -> Preview {
    let add = |known: &mut Vec<Finding>, more: Vec<Finding>| {
        for new in more {
            let is_same =
                |old: &Finding| old.location == new.location && old.summary == new.summary;
            if !known.iter().any(is_same) {
                known.push(new);
            }
        }
    };
    let report = &mut all.report;
    add(&mut report.findings, next.report.findings);
    add(&mut report.ignored, next.report.ignored);
    report.verdict = report.verdict.min(next.report.verdict);
    report.namespace.take_if(|own| Some(&*own) != next.report.namespace.as_ref());
    report.catalogs_checked = report.catalogs_checked.max(next.report.catalogs_checked);
    report.skipped.extend(next.report.skipped);
    report.operators.extend(next.report.operators);
    all.resolutions.extend(next.resolutions);
    all.extensions.extend(next.extensions);
    all.destinations.extend(next.destinations);
    all.overlays.extend(next.overlays);
    all.is_partial |= next.is_partial;
    all
}
