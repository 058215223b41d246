//! A CSV that no Subscription claims, in the way of one that wants its package or API.

use jiff::SignedDuration;
use serde_json::json;

use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix, Subject};
use crate::model::{Action, Csv, Object, Subscription};

static ORPHANED: Explanation = Explanation {
    code: Code::CsvOrphaned,
    on: "ClusterServiceVersion",
    title: "A CSV has lost its Subscription and blocks a new one",
    meaning: "OLM never adopts a CSV. When a Subscription is deleted and created again, or \
        restored without its status, the old CSV must stay and a new one cannot join it. The \
        operator runs, but nothing in the namespace installs or upgrades. A CSV without a \
        Subscription that conflicts with nothing is no fault.",
    remedy: "Write the CSV's name into the Subscription's status, which keeps the operator \
        running. Or delete the CSV, and OLM installs it again; pin startingCSV first, or it \
        jumps to the channel's head. Never delete the CRDs.",
};

pub const CHECK: Check = Check {
    explanations: &[&ORPHANED],
    run: |cx| cx.csvs().filter_map(|csv| check(cx, csv)).collect(),
};

fn check<'a>(cx: &Context<'a>, csv: &'a Csv) -> Option<Finding> {
    let namespace = csv.namespace();
    if !cx.subscriptions_of_csv(csv).is_empty()
        || csv.is_being_deleted()
        || cx.successor(csv).is_some()
    {
        return None;
    }
    let failure = cx.failure(namespace).filter(|failure| {
        failure
            .rivals()
            .iter()
            .flat_map(|rivals| &rivals.bundles)
            .any(|id| id.is_installed && id.csv == csv.name())
    });
    let package = csv.package();
    let wants_it = |s: &&Subscription| match &package {
        Some(package) => s.spec.package == *package,
        None => csv.name().split_once('.').is_some_and(|(stem, _)| stem == s.spec.package),
    };
    let heir = cx.subscriptions_in(namespace).filter(wants_it).min_by_key(|s| cx.is_installed(s));
    let is_listed = cx.objects.subscriptions.coverage.is_complete(namespace);
    if failure.is_none() && (heir.is_none() || !is_listed) {
        return None;
    }
    // A plan creates the CSV a moment before the Subscription's status names it.
    let is_expected = |s: &Subscription| {
        s.created() < csv.created() || s.annotation(Subscription::GENERATED_BY).is_some()
    };
    if cx.age(csv.created()) < SignedDuration::from_mins(1) && heir.is_some_and(is_expected) {
        return None;
    }

    let blocked =
        heir.map_or("another operator".into(), |heir| format!("Subscription {}", heir.name()));
    let finding = Finding::new(
        Code::CsvOrphaned,
        csv.reference(),
        format!("CSV {} has no Subscription, and blocks {blocked}", csv.key()),
    )
    .note(
        "Because",
        format!(
            "no Subscription's status names it, and OLM never adopts a CSV (its phase is {})",
            csv.status.phase
        ),
    )
    .evidence(failure.map(|failure| failure.evidence()));
    let finding = match heir.filter(|heir| !cx.is_installed(heir)) {
        Some(heir) => finding.fixes([adopt(cx, heir, csv), replace(cx, heir, csv)]).explains([Subject::of(heir)]),
        None => finding.fix(Fix::advice(format!(
            "Decide which operator stays. Delete the Subscription that conflicts with {0}, or save and delete {0}, which stops that operator for good.",
            csv.name()
        ))),
    };
    Some(
        finding
            .depends_on([Subject::Orphan(csv.reference())])
            .stops_resolution(cx, namespace)
            .explains([Subject::Conflict(namespace.into())]),
    )
}

fn adopt(cx: &Context, heir: &Subscription, csv: &Csv) -> Fix {
    let name = csv.name();
    let status = json!({ "status": { "installedCSV": name, "currentCSV": name, "lastUpdated": cx.snapshot.now.strftime("%FT%TZ").to_string() } });
    Fix::new(
        "Tell the Subscription that this CSV is its own.",
        [Action::patch_status(&heir.reference(), status)],
    )
}

fn replace(cx: &Context, heir: &Subscription, csv: &Csv) -> Fix {
    let pin = Action::patch_spec(&heir.reference(), json!({ "startingCSV": csv.name() }));
    let commands = [pin].into_iter().chain(Action::save_and_delete(&csv.reference())).collect();
    cx.with_downtime(
        heir,
        csv.name(),
        "Or pin the version, then save and delete the CSV; OLM installs it again.",
        commands,
    )
}
