//! Ties a finding to the manifests that it is about.

use crate::diagnosis::{Code, Evidence, Finding};
use crate::model::{Kind, Manifest, ObjectRef};

/// Names the lines that a finding is about, and leaves it to them to carry its fixes.
pub fn located(mut finding: Finding, manifests: &[Manifest]) -> Finding {
    let written =
        |object: &ObjectRef| manifests.iter().rfind(|manifest| manifest.reference == *object);
    let cited = finding.evidence.iter().map(|evidence| &evidence.object);
    let mut suspects: Vec<&ObjectRef> =
        [&finding.object].into_iter().chain(cited).chain(&finding.affects).collect();
    // A finding on a Namespace is about what is in it.
    suspects.sort_by_key(|object| object.kind == Kind::Namespace);
    let is_of_groups = finding.code.name == "operatorgroup-multiple";
    let found = suspects.into_iter().filter_map(written);
    let chosen: Vec<&Manifest> = match is_of_groups {
        true => found.filter(|manifest| manifest.reference.kind == Kind::OperatorGroup).collect(),
        false => found.take(1).collect(),
    };
    let places = chosen.iter().map(|manifest| {
        let place = match field(finding.code).filter(|_| manifest.reference == finding.object) {
            Some(field) => manifest.place_of(field),
            None => manifest.place.clone(),
        };
        Evidence::new("File", manifest.reference.clone(), place)
    });
    finding.evidence.splice(0..0, places.collect::<Vec<_>>());
    for fix in &mut finding.fixes {
        let changed = || fix.commands.iter().filter_map(|command| command.changes.as_ref());
        let edits_only_manifests =
            changed().count() > 0 && changed().all(|object| written(object).is_some());
        if edits_only_manifests || finding.code.name == "operatorgroup-missing" {
            (fix.commands, fix.needs_input) = Default::default();
            fix.description += " Make that change in the manifests.";
        } else if finding.code.name == "csv-orphaned" && !fix.commands.is_empty() {
            fix.description += " Apply the manifests first.";
        }
    }
    finding
}

/// The field of the `spec` that a code is about, if it is about one.
fn field(code: &Code) -> Option<&'static str> {
    Some(match code.name {
        "subscription-catalog-missing" => "source",
        "subscription-catalog-not-visible" => "sourceNamespace",
        "subscription-package-missing"
        | "subscription-duplicate"
        | "api-conflict"
        | "dependency-missing" => "name",
        "subscription-channel-missing" | "upgrade-no-path" | "upgrade-held-back" => "channel",
        "subscription-starting-csv-missing" => "startingCSV",
        "subscription-approval-invalid" => "installPlanApproval",
        "operatorgroup-install-mode" | "operatorgroup-overlap" => "targetNamespaces",
        "operatorgroup-no-targets" => "selector",
        "extension-no-bundle" | "extension-spec-invalid" | "extension-catalog-tie" => {
            "source.catalog"
        }
        "extension-no-upgrade-path" => "source.catalog.version",
        "catalog-spec-invalid" => "sourceType",
        "catalog-address-invalid" => "address",
        "catalog-poll-interval-invalid" => "updateStrategy.registryPoll.interval",
        _ => return None,
    })
}
