//! The next round of resolution in both OLMs, with what the diagnosis adds to it.

use serde::Serialize;

use super::diagnose_aside;
use crate::diagnosis::{Finding, Options};
use crate::model::{Coverage, Kind, Reader, Subscription};
use crate::resolver::extension::ExtensionResolution;
use crate::resolver::{self, Conflict, ConflictCause, Fetch, Resolution, ResolutionVerdict};

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Resolutions {
    /// The worst of all.
    pub verdict: ResolutionVerdict,
    pub namespaces: Vec<Resolution>,
    pub extensions: Vec<ExtensionResolution>,
    /// The errors that affect operators although their resolution does not fail.
    pub other_errors: Vec<String>,
}

/// [`Resolutions`] of one namespace, with that one's fields at the top.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NamespaceResolution<'a> {
    #[serde(flatten)]
    resolution: Resolution,
    extensions: &'a [ExtensionResolution],
    other_errors: &'a [String],
}

impl Resolutions {
    pub fn of_namespace(&self, namespace: &str) -> NamespaceResolution<'_> {
        let own = self.namespaces.first().cloned().unwrap_or_default();
        NamespaceResolution {
            resolution: Resolution { namespace: namespace.into(), verdict: self.verdict, ..own },
            extensions: &self.extensions,
            other_errors: &self.other_errors,
        }
    }
}

/// In one namespace, or in every one that has a Subscription or an extension.
pub fn resolve(reader: &Reader, options: &Options) -> Resolutions {
    let (objects, scope) = (&reader.snapshot.objects, options.namespace.as_deref());
    let extensions: Vec<_> =
        objects.extensions_in(scope).map(|one| ExtensionResolution::of(reader, one)).collect();
    let subscribed = objects.subscriptions.namespaces();
    let mut places: Vec<&str> = subscribed.filter(|n| scope.is_none_or(|one| one == *n)).collect();
    if places.is_empty() && extensions.is_empty() {
        places.extend(scope);
    }
    let mut namespaces: Vec<Resolution> =
        places.iter().map(|place| resolver::resolve(reader, place, Fetch::Everything)).collect();
    let is_unreadable = namespaces.is_empty()
        && extensions.is_empty()
        && (objects.extensions.coverage.failure(Coverage::EVERYWHERE).is_some()
            || !objects.subscriptions.coverage.is_listed_anywhere()
                && reader.list::<Subscription>(Coverage::EVERYWHERE).is_none());

    let has_failed = |resolution: &Resolution| resolution.verdict == ResolutionVerdict::Failed;
    let report = diagnose_aside(reader, options);
    let errors = || report.findings.iter().filter(|finding| finding.is_error());
    for resolution in &mut namespaces {
        match has_failed(resolution) {
            true => note_waiting(resolution, &report.findings),
            false => errors().for_each(|error| add_broken_catalog(resolution, error)),
        }
    }
    let is_explained = |kind, namespace: &str, name: &str| match kind {
        Kind::Subscription => {
            namespaces.iter().any(|one| one.namespace == namespace && has_failed(one))
        }
        Kind::ClusterExtension => (extensions.iter())
            .any(|one| one.extension == name && one.verdict == ResolutionVerdict::Failed),
        _ => true,
    };
    let others = errors().filter(|error| {
        error.affects.iter().any(|one| !is_explained(one.kind, &one.namespace, &one.name))
    });
    let other_errors = others.map(super::headline).collect();
    let verdict = (namespaces.iter().map(|resolution| resolution.verdict))
        .chain(extensions.iter().map(|resolution| resolution.verdict))
        .chain(is_unreadable.then_some(ResolutionVerdict::Unknown))
        .max()
        .unwrap_or_default();
    Resolutions { verdict, namespaces, extensions, other_errors }
}

/// Says why `doctor` reports no error, although nothing resolves for now.
fn note_waiting(resolution: &mut Resolution, findings: &[Finding]) {
    let affects = |f: &&Finding| f.affects.iter().any(|one| one.namespace == resolution.namespace);
    let findings = Vec::from_iter(findings.iter().filter(affects));
    if !findings.iter().any(|finding| finding.is_error()) {
        let waiting = findings.iter().filter(|finding| finding.is_waiting());
        resolution
            .notes
            .extend(waiting.map(|f| format!("doctor sees no error yet: {}", super::headline(f))));
    }
}

/// The resolver goes by a catalog's status, which can still say READY when its pod is gone.
fn add_broken_catalog(resolution: &mut Resolution, error: &Finding) {
    let is_affected = || error.affects.iter().any(|one| one.namespace == resolution.namespace);
    if error.object.kind == Kind::CatalogSource && is_affected() {
        let down = Conflict::plain(ConflictCause::CatalogDown, super::headline(error));
        resolution.conflicts.push(Conflict { catalog: Some(error.object.key()), ..down });
        resolution.conclude();
    }
}
