//! Ties a finding to the manifests that it is about.

use super::written;
use crate::diagnosis::{Code, Evidence, Finding};
use crate::model::{Kind, Manifest, ObjectRef};

/// Names the lines that a finding is about.
pub fn located(mut finding: Finding, manifests: &[Manifest]) -> Finding {
    let cited = finding.evidence.iter().map(|evidence| &evidence.object);
    let mut suspects: Vec<&ObjectRef> =
        [&finding.object].into_iter().chain(cited).chain(&finding.affects).collect();
    // A finding on a Namespace is about what is in it.
    suspects.sort_by_key(|object| object.kind == Kind::Namespace);
    let is_of_groups = finding.code == Code::OperatorGroupMultiple;
    let found = suspects.into_iter().filter_map(|object| written(manifests, object));
    let chosen: Vec<&Manifest> = match is_of_groups {
        true => found.filter(|manifest| manifest.reference.kind == Kind::OperatorGroup).collect(),
        false => found.take(1).collect(),
    };
    let mut places = Vec::new();
    for manifest in chosen {
        let location = match field(finding.code).filter(|_| manifest.reference == finding.object) {
            Some(field) => manifest.location_of(field),
            None => manifest.location.clone(),
        };
        places.push(Evidence::new("File", manifest.reference.clone(), &location));
        // Of several groups, the last is the one too many.
        finding.location = Some(location);
    }
    finding.evidence.splice(0..0, places);
    finding
}

/// The field of the `spec` that a code is about, if it is about one.
fn field(code: Code) -> Option<&'static str> {
    Some(match code {
        Code::SubscriptionCatalogMissing => "source",
        Code::SubscriptionCatalogNotVisible => "sourceNamespace",
        Code::SubscriptionPackageMissing
        | Code::SubscriptionDuplicate
        | Code::ApiConflict
        | Code::DependencyMissing => "name",
        Code::SubscriptionChannelMissing | Code::UpgradeNoPath | Code::UpgradeHeldBack => "channel",
        Code::SubscriptionStartingCsvMissing => "startingCSV",
        Code::SubscriptionApprovalInvalid => "installPlanApproval",
        Code::OperatorGroupInstallMode | Code::OperatorGroupOverlap => "targetNamespaces",
        Code::OperatorGroupNoTargets => "selector",
        Code::ExtensionNoBundle | Code::ExtensionSpecInvalid | Code::ExtensionCatalogTie => {
            "source.catalog"
        }
        Code::ExtensionNoUpgradePath => "source.catalog.version",
        Code::CatalogSpecInvalid => "sourceType",
        Code::CatalogAddressInvalid => "address",
        Code::CatalogPollIntervalInvalid => "updateStrategy.registryPoll.interval",
        _ => return None,
    })
}
