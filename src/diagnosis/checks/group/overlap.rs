//! Two groups that watch one namespace with the same API.

use serde_json::json;

use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix, Subject};
use crate::model::text::list;
use crate::model::{Action, Csv, Object, OperatorGroup, Subscription};

static OVERLAP: Explanation = Explanation {
    code: Code::OperatorGroupOverlap,
    on: "OperatorGroup",
    title: "Two OperatorGroups watch one namespace with the same API",
    meaning: "Only one operator may provide an API to a namespace, and a group's own namespace \
        counts as watched. OLM fails the CSV that came second and deletes its Deployments. \
        If both are the same version nothing fails: the second Subscription reports the \
        first one's copied CSV as installed, and no second operator runs. A group with \
        staticProvidedAPIs refuses new APIs in the same way.",
    remedy: "Keep one install, or give the two groups targets that do not meet.",
};

pub const CHECK: Check = Check { explanations: &[&OVERLAP], run };

fn run(cx: &Context) -> Vec<Finding> {
    let failed = cx.csvs().filter_map(|csv| conflict(cx, csv));
    let shadowed = cx.subscriptions().filter_map(|subscription| shadowed(cx, subscription));
    failed.chain(shadowed).collect()
}

fn conflict<'a>(cx: &Context<'a>, csv: &'a Csv) -> Option<Finding> {
    let is_static = csv.status.reason == "CannotModifyStaticOperatorGroupProvidedAPIs";
    if csv.status.reason != "InterOperatorGroupOwnerConflict" && !is_static {
        return None;
    }
    let group = cx.group(csv.namespace())?;
    let apis = csv.owned_apis();
    let shared = |other: &'a OperatorGroup| -> Vec<&'a str> {
        other.provided_apis().filter(|api| apis.contains(*api)).collect()
    };
    let others = cx.objects.groups.seen().filter(|other| other.namespace() != group.namespace());
    let rivals: Vec<&OperatorGroup> =
        others.filter(|other| !shared(other).is_empty() && group.overlaps(other)).collect();
    let summary = match rivals.first() {
        Some(rival) => format!(
            "OperatorGroup {} overlaps {}, which provides the same API",
            group.key(),
            rival.key()
        ),
        None if is_static => {
            format!("OperatorGroup {} is closed to the APIs of {}", group.key(), csv.name())
        }
        None => format!(
            "OperatorGroup {} overlaps another group that provides the same API",
            group.key()
        ),
    };
    let finding = Finding::new(Code::OperatorGroupOverlap, group.reference(), summary)
        .note("Group", format!("{} watches {}", group.key(), group.targets()))
        .cite("OLM says", csv, format!("{} has Failed: {}", csv.name(), csv.status.message));
    let finding = rivals.iter().fold(finding, |finding, rival| {
        finding.cite(
            "Rival",
            *rival,
            format!(
                "{} watches {} and provides {}",
                rival.key(),
                rival.targets(),
                list(shared(rival))
            ),
        )
    });
    let subscriptions = cx.subscriptions_of_csv(csv);
    let fixes = if is_static && rivals.is_empty() {
        let patch = Action::patch_spec(&group.reference(), json!({ "staticProvidedAPIs": false }));
        vec![Fix::new("Let the group take on new APIs.", [patch])]
    } else {
        let removal = subscriptions.iter().map(|s| s.reference()).chain([csv.reference()]);
        vec![
            separate(rivals.first().copied().unwrap_or(group)),
            Fix::new(
                "Or keep the other install only, and remove this one, which does not run.",
                removal.flat_map(|o| Action::save_and_delete(&o)),
            ),
        ]
    };
    Some(finding.fixes(fixes).affects(subscriptions).explains([Subject::of(csv)]))
}

fn separate(group: &OperatorGroup) -> Fix {
    let patch =
        Action::patch_spec(&group.reference(), json!({ "targetNamespaces": ["<namespace>"] }));
    Fix::new("Give the groups targets that do not meet. The operators of the group that changes restart, and stop watching what is taken away.", [patch]).needs_input()
}

/// The Subscription's CSV is only a copy of one that runs in another namespace.
fn shadowed(cx: &Context, subscription: &Subscription) -> Option<Finding> {
    let namespace = subscription.namespace();
    let name =
        subscription.installed_csv().filter(|_| subscription.status.state == "AtLatestKnown")?;
    if !cx.objects.csvs.get(namespace, name).is_absent() {
        return None;
    }
    let group = cx.group(namespace)?;
    let mut owners =
        cx.csvs_named(name).iter().filter_map(|original| cx.group(original.namespace()));
    let rival = owners.find(|rival| rival.targets().contains(namespace))?;
    let summary = format!(
        "OperatorGroup {} overlaps {}, which runs the same operator",
        group.key(),
        rival.key()
    );
    let finding = Finding::new(Code::OperatorGroupOverlap, group.reference(), summary)
        .cite("Because", subscription, format!("Subscription {} reports {name} as installed, but that is a copy from {}: no operator runs here", subscription.name(), rival.namespace()))
        .cite("Rival", rival, format!("{} watches {}", rival.key(), rival.targets()))
        .fix(Fix::new("The other install already serves this namespace, so this Subscription can go.", Action::save_and_delete(&subscription.reference())))
        .fix(separate(rival))
        .affects([subscription])
        .explains([Subject::of(subscription)]);
    Some(finding)
}
