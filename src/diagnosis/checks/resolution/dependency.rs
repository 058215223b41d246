//! A requirement that nothing satisfies.

use super::conflict::{reported_on, with_conflict};
use crate::catalog::requirement::Requirement;
use crate::diagnosis::{Code, Context, Explanation, Finding, Fix, ResolutionFailure, Subject};
use crate::messages::resolution::BundleRequirement;
use crate::model::{Object, Subscription};
use crate::resolver::{Conflict, ConflictCause, Fact};

pub static MISSING: Explanation = Explanation {
    code: Code::DependencyMissing,
    on: "Subscription",
    title: "An operator needs something that no visible catalog offers",
    meaning: "A bundle, or one that it depends on, requires a package, an API or a constraint, and \
        no catalog that the namespace sees has a usable bundle that meets it. A filtered mirror \
        is the usual reason; another is a neighbour that needs another version of the same \
        package. Operators in other namespaces and CRDs that are already on the cluster do not \
        count.",
    remedy: "Add the dependency to the mirror, or add a catalog that has it. `kubectl olm resolve` \
        shows the whole chain.",
};

/// What one operator lacks is one cause, and so is one thing that several lack.
pub fn from_conflicts(cx: &Context, namespace: &str, conflicts: &[&Conflict]) -> Vec<Finding> {
    let mut causes: Vec<Vec<(&Subscription, &Conflict)>> = Vec::new();
    for conflict in conflicts.iter().filter(|conflict| is_about_a_dependency(conflict)) {
        let Some(subscription) = reported_on(cx, namespace, conflict) else { continue };
        let is_same = |(other, known): &(&Subscription, &Conflict)| {
            other.name() == subscription.name()
                || lacked(known).is_some_and(|what| lacked(conflict) == Some(what))
        };
        match causes.iter_mut().find(|cause| cause.iter().any(is_same)) {
            Some(cause) => cause.push((subscription, conflict)),
            None => causes.push(vec![(subscription, conflict)]),
        }
    }
    let finding = |cause: Vec<(&Subscription, &Conflict)>| {
        let ((subscription, first), others) = cause.split_first()?;
        let summary = match first.root() {
            Some((dependent, requirement)) if dependent.package == subscription.spec.package => {
                format!(
                    "Subscription {} needs {requirement}, which no visible catalog offers",
                    subscription.key()
                )
            }
            _ => {
                format!("Subscription {} cannot be resolved: {}", subscription.key(), first.summary)
            }
        };
        let finding = with_conflict(
            cx,
            namespace,
            Finding::new(Code::DependencyMissing, subscription.reference(), summary),
            first,
        );
        let finding = others.iter().fold(finding, |finding, (other, conflict)| {
            finding.cite("Also", *other, &conflict.summary)
        });
        Some(completed(
            cx,
            namespace,
            finding.evidence(
                cx.resolution_failure(namespace)
                    .filter(|f| !f.requirements.is_empty())
                    .map(|f| f.evidence()),
            ),
        ))
    };
    causes.into_iter().filter_map(finding).collect()
}

fn is_about_a_dependency(conflict: &Conflict) -> bool {
    matches!(
        conflict.cause,
        ConflictCause::DependencyMissing
            | ConflictCause::VersionConflict
            | ConflictCause::BundleBarred
    ) && conflict.facts.iter().any(|fact| matches!(fact, Fact::Needs { .. }))
}

fn lacked(conflict: &Conflict) -> Option<String> {
    conflict.root().map(|(_, requirement)| match requirement {
        Requirement::Package { name, .. } => name.clone(),
        other => other.to_string(),
    })
}

pub fn from_message(cx: &Context, namespace: &str, failure: &ResolutionFailure) -> Option<Finding> {
    let mut requirements = failure.requirements.clone();
    if failure.shared_api().is_some() {
        return None;
    }
    // A package that has requirements of its own in the message exists, so it is not the root.
    let dependent: Vec<&str> = requirements.iter().map(|requirement| requirement.csv).collect();
    requirements.sort_by_key(|requirement| {
        let is_dependent =
            |package| dependent.iter().any(|csv| csv.starts_with(&format!("{package}.")));
        requirement.package().is_some_and(is_dependent)
    });
    let BundleRequirement { csv: root, text: what } = requirements.first()?;
    let subscription = cx.subscriptions_in(namespace).max_by_key(|s| {
        let mut candidates = failure.candidates.get(s.name()).into_iter().flatten();
        let has_dependent_candidate = candidates.any(|id| dependent.contains(&id.csv));
        (has_dependent_candidate, failure.subscriptions.contains(s.name()), !cx.is_settled(s))
    })?;
    let unnamed = "that this release of OLM does not name";
    let summary = match failure.exclusive.is_empty() {
        true => format!(
            "Subscription {} cannot be resolved: no visible catalog offers {root} an operator {}",
            subscription.key(),
            what.unwrap_or(unnamed)
        ),
        false => format!(
            "Subscription {} needs a version of an operator that the namespace cannot have",
            subscription.key()
        ),
    };
    let finding = requirements.iter().fold(
        Finding::new(Code::DependencyMissing, subscription.reference(), summary),
        |finding, BundleRequirement { csv, text: what }| {
            finding.note("Needs", format!("{csv} requires an operator {}", what.unwrap_or(unnamed)))
        },
    );
    // A duplicate Subscription or an orphaned CSV also leaves bundles that exclude each other.
    let exclusion = (!failure.exclusive.is_empty()).then(|| Subject::Conflict(namespace.into()));
    Some(completed(cx, namespace, finding.evidence([failure.evidence()]).depends_on(exclusion)))
}

fn completed(cx: &Context, namespace: &str, finding: Finding) -> Finding {
    let advice = "Add the dependency to the catalog, or add a catalog that has it to this or the global namespace.";
    let fallback = finding.fixes.is_empty().then(|| Fix::advice(advice));
    finding.fixes(fallback).stops_resolution(cx, namespace)
}
