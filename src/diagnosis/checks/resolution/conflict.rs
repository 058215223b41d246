//! The resolver's conflicts and changes, as the evidence and the fixes of a finding.

use serde_json::json;

use crate::catalog::requirement::Requirement;
use crate::diagnosis::{Context, Finding, Fix, Subject};
use crate::model::{Action, Object, Subscription};
use crate::resolver::{Change, Conflict, Fact};

/// The Subscription that a conflict is reported on: that of the operator whose requirement is
/// unmet, else the likeliest to be at fault, else one that an unowned CSV blocks.
pub fn reported_on<'a>(
    cx: &Context<'a>,
    namespace: &str,
    conflict: &Conflict,
) -> Option<&'a Subscription> {
    let needy = conflict.root().map(|(bundle, _)| &bundle.package);
    cx.subscriptions_in(namespace).min_by_key(|s| {
        let rank = conflict.subscriptions.iter().position(|name| name == s.name());
        (needy != Some(&s.spec.package), rank.unwrap_or(usize::MAX), cx.is_settled(s))
    })
}

/// Adds the chain and the changes. The finding is only a symptom if another has explained a
/// Subscription or an unowned CSV that takes part, or a Subscription to the package that is wanted.
pub fn with_conflict(
    cx: &Context,
    namespace: &str,
    finding: Finding,
    conflict: &Conflict,
) -> Finding {
    let is_wanted = |subscription: &Subscription| {
        conflict.facts.iter().any(|fact| {
            matches!(fact, Fact::Needs { requirement: Requirement::Package { name, .. }, lack: Some(_), .. } if *name == subscription.spec.package)
        })
    };
    let takes_part = |s: &&Subscription| {
        conflict.subscriptions.iter().any(|name| name == s.name()) || is_wanted(s)
    };
    let parties = cx.subscriptions_in(namespace).filter(takes_part);
    let has_unowned_party = conflict.facts.iter().any(|fact| matches!(fact, Fact::Stays(_)));
    let mut changes: Vec<&Change> = conflict.changes.iter().collect();
    // Adding to a catalog gives the user what they asked for; an edit gives them something else.
    changes.sort_by_key(|change| !matches!(change, Change::Provide { .. }));
    (conflict.chain().into_iter().fold(finding, |finding, fact| finding.note("Because", fact)))
        .fixes(changes.into_iter().map(|change| fix(cx, namespace, change)))
        .depends_on(parties.map(|party| Subject::Request(party.reference())))
        .depends_on(has_unowned_party.then(|| Subject::Conflict(namespace.into())))
}

fn fix(cx: &Context, namespace: &str, change: &Change) -> Fix {
    let description = format!("{change}.");
    let subscription =
        cx.subscriptions_in(namespace).find(|s| change.subscription() == Some(s.name()));
    let spec = match change {
        Change::DropStartingCsv { .. } => json!({ "startingCSV": null }),
        Change::SetChannel { channel, .. } => json!({ "channel": channel }),
        Change::SetPackage { package, .. } => json!({ "name": package }),
        Change::SetCatalog { catalog, .. } => {
            json!({ "source": catalog.name, "sourceNamespace": catalog.namespace })
        }
        Change::Provide { .. } | Change::Restore { .. } => {
            return Fix::advice(description)
                .adding("With a filtered mirror, add it to the filter and mirror again.");
        }
        Change::Unsubscribe { csv: None, .. } => {
            return Fix::new(
                description,
                subscription.into_iter().flat_map(|s| Action::save_and_delete(&s.reference())),
            );
        }
        Change::Unsubscribe { .. } | Change::DeleteCsv { .. } => {
            return Fix::advice(description).adding("This removes the operator; keep its CRDs.");
        }
    };
    Fix::new(description, subscription.map(|s| Action::patch_spec(&s.reference(), spec)))
}
