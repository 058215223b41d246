//! Two groups that watch one namespace with the same API.

use serde_json::json;

use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix, Subject};
use crate::messages::Message;
use crate::messages::olm_operator::CsvReason;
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
    remedy: "Keep one install, or give the two groups targets that do not overlap.",
};

pub const CHECK: Check = Check { explanations: &[&OVERLAP], run };

fn run(cx: &Context) -> Vec<Finding> {
    let failed = cx.csvs().filter_map(|csv| conflict(cx, csv));
    let copied = cx.subscriptions().filter_map(|subscription| copied(cx, subscription));
    failed.chain(copied).collect()
}

/// OLM's `ReconcileAPIIntersection` fails the CSV, and retries it in between.
fn failure(csv: &Csv) -> Option<(CsvReason, &str)> {
    let (reason, message) = csv.failure()?;
    let reason = CsvReason::of(reason)?;
    matches!(reason, CsvReason::OperatorGroupsOverlap | CsvReason::StaticProvidedApis)
        .then_some((reason, message))
}

fn conflict<'a>(cx: &Context<'a>, csv: &'a Csv) -> Option<Finding> {
    let (reason, message) = failure(csv)?;
    let is_static = reason == CsvReason::StaticProvidedApis;
    let group = cx.group(csv.namespace())?;
    let apis = csv.owned_apis();
    // When both CSVs have failed, neither group may list the API any more.
    let failed_in = |other: &OperatorGroup| {
        let mut csvs = cx.objects.csvs.seen_in(other.namespace());
        csvs.find(|csv| failure(csv).is_some() && !csv.owned_apis().is_disjoint(&apis))
    };
    let shared = |other: &OperatorGroup| -> Vec<&String> {
        let of_failed = failed_in(other).map(Csv::owned_apis).unwrap_or_default();
        let is_shared = |api: &&String| {
            of_failed.contains(*api) || other.provided_apis().any(|provided| provided == *api)
        };
        apis.iter().filter(is_shared).collect()
    };
    let others = cx.objects.groups.seen().filter(|other| other.namespace() != group.namespace());
    let overlapping: Vec<&OperatorGroup> =
        others.filter(|other| group.overlaps(other) && !shared(other).is_empty()).collect();
    // One conflict is one finding, on the operator that came last.
    let later = overlapping.iter().filter_map(|other| failed_in(other));
    let later = later.filter(|other| other.created() >= csv.created()).map(Subject::of);
    let later: Vec<Subject> = later.collect();
    let summary = match overlapping.first() {
        Some(other) => format!(
            "OperatorGroup {} overlaps {}, which provides the same API",
            group.key(),
            other.key()
        ),
        None if is_static => {
            format!("OperatorGroup {} does not accept the APIs of {}", group.key(), csv.name())
        }
        None => format!(
            "OperatorGroup {} overlaps another group that provides the same API",
            group.key()
        ),
    };
    let finding = Finding::new(Code::OperatorGroupOverlap, group.reference(), summary)
        .note("Group", format!("{} watches {}", group.key(), group.targets()))
        .cite("OLM says", csv, format!("{} has Failed: {message}", csv.name()));
    let finding = overlapping.iter().fold(finding, |finding, other| {
        finding.cite(
            "Overlaps",
            *other,
            format!(
                "{} watches {} and provides {}",
                other.key(),
                other.targets(),
                list(shared(other))
            ),
        )
    });
    let subscriptions = cx.subscriptions_of_csv(csv);
    let fixes = if is_static && overlapping.is_empty() {
        let patch = Action::patch_spec(&group.reference(), json!({ "staticProvidedAPIs": false }));
        vec![Fix::new("Let the group accept new APIs.", [patch])]
    } else {
        let removal = subscriptions.iter().map(|s| s.reference()).chain([csv.reference()]);
        vec![
            separate(overlapping.first().copied().unwrap_or(group)),
            Fix::new(
                "Or keep the other install only, and remove this one, which does not run.",
                removal.flat_map(|o| Action::save_and_delete(&o)),
            ),
        ]
    };
    Some(finding.fixes(fixes).affects(subscriptions).explains([Subject::of(csv)]).depends_on(later))
}

fn separate(group: &OperatorGroup) -> Fix {
    let patch =
        Action::patch_spec(&group.reference(), json!({ "targetNamespaces": ["<namespace>"] }));
    Fix::new("Give the groups targets that do not overlap. The operators of the group that changes restart, and stop watching what is taken away.", [patch]).needs_input()
}

/// The Subscription's CSV is only a copy of one that runs in another namespace.
fn copied(cx: &Context, subscription: &Subscription) -> Option<Finding> {
    let namespace = subscription.namespace();
    let name =
        subscription.installed_csv().filter(|_| subscription.status.state == "AtLatestKnown")?;
    if !cx.objects.csvs.get(namespace, name).is_absent() {
        return None;
    }
    let group = cx.group(namespace)?;
    let mut owners =
        cx.csvs_named(name).iter().filter_map(|original| cx.group(original.namespace()));
    let other = owners.find(|other| other.targets().contains(namespace))?;
    let summary = format!(
        "OperatorGroup {} overlaps {}, which runs the same operator",
        group.key(),
        other.key()
    );
    let because = format!(
        "Subscription {} reports {name} as installed, but that is a copy from {}: no operator runs here",
        subscription.name(),
        other.namespace()
    );
    let finding = Finding::new(Code::OperatorGroupOverlap, group.reference(), summary)
        .cite("Because", subscription, because)
        .cite("Overlaps", other, format!("{} watches {}", other.key(), other.targets()))
        .fix(Fix::new(
            "The other install already serves this namespace, so this Subscription can go.",
            Action::save_and_delete(&subscription.reference()),
        ))
        .fix(separate(other))
        .affects([subscription])
        .explains([Subject::of(subscription)]);
    Some(finding)
}
