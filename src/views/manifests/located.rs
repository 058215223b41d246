//! Ties a finding to the manifests that it is about.

use crate::diagnosis::{Code, Evidence, Finding, Fix};
use crate::model::{Action, Kind, Manifest, ObjectRef};

/// Names the lines that a finding is about, and leaves it to them to carry its fixes.
pub fn located(mut finding: Finding, manifests: &[Manifest]) -> Finding {
    let written =
        |object: &ObjectRef| manifests.iter().rfind(|manifest| manifest.reference == *object);
    let cited = finding.evidence.iter().map(|evidence| &evidence.object);
    let mut suspects: Vec<&ObjectRef> =
        [&finding.object].into_iter().chain(cited).chain(&finding.affects).collect();
    // A finding on a Namespace is about what is in it.
    suspects.sort_by_key(|object| object.kind == Kind::Namespace);
    let is_of_groups = finding.code == Code::OperatorGroupMultiple;
    let found = suspects.into_iter().filter_map(written);
    let chosen: Vec<&Manifest> = match is_of_groups {
        true => found.filter(|manifest| manifest.reference.kind == Kind::OperatorGroup).collect(),
        false => found.take(1).collect(),
    };
    let places = chosen.iter().map(|manifest| {
        let location = match field(finding.code).filter(|_| manifest.reference == finding.object) {
            Some(field) => manifest.location_of(field),
            None => manifest.location.clone(),
        };
        Evidence::new("File", manifest.reference.clone(), location)
    });
    finding.evidence.splice(0..0, places.collect::<Vec<_>>());
    for fix in &mut finding.fixes {
        let changed = || fix.actions.iter().filter_map(Action::edits_manifest_of);
        let edits_only_manifests =
            changed().count() > 0 && changed().all(|object| written(&object).is_some());
        if edits_only_manifests || finding.code == Code::OperatorGroupMissing {
            *fix = Fix::advice(format!("{} Make that change in the manifests.", fix.description));
        } else if finding.code == Code::CsvOrphaned && !fix.commands.is_empty() {
            fix.description += " Apply the manifests first.";
        }
    }
    finding
}

/// A command about an object that only the simulation has would fail, so its fix becomes advice.
pub fn without_commands_for_simulated(
    mut finding: Finding,
    is_simulated: impl Fn(&ObjectRef) -> bool,
) -> Finding {
    for fix in &mut finding.fixes {
        let mut changed = fix.actions.iter().filter_map(Action::changes);
        if changed.any(|target| target.object().is_some_and(&is_simulated)) {
            *fix = Fix::advice(&fix.description);
        }
    }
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
