//! `manifest-invalid`: what the API server would refuse, or a controller undo.

use std::collections::BTreeSet;

use super::written;
use crate::catalog::Location;
use crate::diagnosis::{Code, Finding, Fix};
use crate::model::{Kind, Manifest, ManifestFiles, Mistake, ObjectRef, Reader};
use crate::simulation::Simulation;

pub fn findings(
    reader: &Reader,
    files: &ManifestFiles,
    manifests: &[Manifest],
    simulation: &Simulation,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (object, Mistake { location, what, remedy }) in &files.mistakes {
        findings.push(invalid(object, location, format!("{}: {what}", location.file), remedy));
    }
    let mut reported = BTreeSet::new();
    for manifest in manifests {
        let object = &manifest.reference;
        let named =
            if object.name.is_empty() { object.kind.to_string() } else { object.to_string() };
        let mut add = |location: &Location, what: &str, remedy: &str| {
            findings.push(invalid(object, location, format!("{named}: {what}"), remedy));
        };
        manifest.mistakes.iter().for_each(|one| add(&one.location, &one.what, &one.remedy));
        if let Some(reverted) = simulation.reverted.iter().find(|one| one.object == *object) {
            let what = format!("{} would undo this change", reverted.by);
            add(&manifest.location, &what, "Leave it as it is, and create one of your own.");
        }
        let namespace = manifest.home();
        if manifest.object.is_some()
            && !namespace.is_empty()
            && written(manifests, &ObjectRef::of_namespace(namespace)).is_none()
            && reader.snapshot.objects.namespaces.get("", namespace).is_absent()
            && reported.insert(namespace)
        {
            let what = format!("there is no namespace {namespace}");
            add(
                &manifest.location,
                &what,
                "Add a Namespace to the manifests, or correct the name.",
            );
        }
    }
    findings
}

fn invalid(object: &ObjectRef, location: &Location, summary: String, remedy: &str) -> Finding {
    let mut finding = Finding::new(Code::ManifestInvalid, object.clone(), summary);
    finding.location = Some(location.clone());
    finding.note("File", location).fix(Fix::advice(remedy))
}

/// A manifest that is refused or unknown is not applied, so the checks miss its object.
pub fn is_consequence(finding: &Finding, manifests: &[Manifest]) -> bool {
    let mut left_out = manifests.iter().filter(|manifest| manifest.object.is_none());
    left_out.any(|manifest| match manifest.reference.kind {
        Kind::OperatorGroup => {
            finding.code == Code::OperatorGroupMissing
                && (manifest.unknown.is_some() || finding.object.name == manifest.home())
        }
        Kind::CatalogSource => finding.code == Code::SubscriptionCatalogMissing,
        Kind::ClusterCatalog => finding.code == Code::ExtensionNoBundle,
        _ => false,
    })
}
