//! A CSV that no Subscription names, and that blocks one which asks for its package or API.

use std::collections::{BTreeMap, BTreeSet};

use jiff::SignedDuration;
use serde_json::json;

use crate::diagnosis::checks::csv_name;
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix, Subject};
use crate::model::text::list;
use crate::model::{Action, Csv, Kind, Object, ObjectRef, Subscription};

static ORPHANED: Explanation = Explanation {
    code: Code::CsvOrphaned,
    on: "ClusterServiceVersion",
    title: "A CSV has lost its Subscription and blocks a new one",
    meaning: "OLM never adopts a CSV. When a Subscription is deleted and created again, or \
        restored without its status, the old CSV must stay and a new one cannot join it. The \
        operator runs, but nothing in the namespace installs or upgrades. A CSV without a \
        Subscription that conflicts with nothing is no fault. Two CSVs of one package are one \
        finding, and so are more than ten orphans in one namespace.",
    remedy: "Write the CSV's name into the Subscription's status, which keeps the operator \
        running. Or delete the CSV, and OLM installs it again; pin startingCSV first, or it \
        jumps to the channel's head. Never delete the CRDs.",
};

pub const CHECK: Check = Check {
    explanations: &[&ORPHANED],
    run: |cx| cx.namespaces().flat_map(|namespace| check(cx, namespace)).collect(),
};

/// More orphans than this have one cause: the Subscriptions were restored without their status.
const MOST_SEPARATE: usize = 10;

/// The unreferenced CSVs of one package.
struct Orphans<'a> {
    /// The one that runs, or else the newest, comes first.
    csvs: Vec<&'a Csv>,
    /// The Subscription to the package.
    subscription: Option<&'a Subscription>,
}

impl<'a> Orphans<'a> {
    /// The one CSV, and the Subscription that has installed nothing and can adopt it.
    fn adoptable(&self, cx: &Context) -> Option<(&'a Csv, &'a Subscription)> {
        let &[csv] = &self.csvs[..] else { return None };
        Some((csv, self.subscription.filter(|subscription| !cx.is_installed(subscription))?))
    }
}

/// Whether so many CSVs are orphaned that solving the namespace would only list them again.
pub fn has_lost_status(cx: &Context, namespace: &str) -> bool {
    orphans(cx, namespace).iter().filter_map(|one| one.adoptable(cx)).count() > MOST_SEPARATE
}

fn orphans<'a>(cx: &Context<'a>, namespace: &str) -> Vec<Orphans<'a>> {
    let mut by_package: BTreeMap<String, Vec<&Csv>> = BTreeMap::new();
    for csv in cx.objects.csvs.seen_in(namespace) {
        let is_leaving = csv.is_being_deleted() || cx.successor(csv).is_some();
        if cx.subscriptions_of_csv(csv).is_empty() && !is_leaving {
            let by_name = || csv.name().split('.').next().unwrap_or_default().to_owned();
            by_package.entry(csv.package().unwrap_or_else(by_name)).or_default().push(csv);
        }
    }
    if by_package.is_empty() {
        return Vec::new();
    }
    let mut subscriptions: Vec<_> = cx.subscriptions_in(namespace).collect();
    subscriptions.sort_by_key(|subscription| !cx.is_installed(subscription));
    let subscriptions: BTreeMap<&str, &Subscription> =
        subscriptions.into_iter().map(|one| (&*one.spec.package, one)).collect();
    let failure = cx.resolution_failure(namespace);
    let bundles = failure.iter().flat_map(|f| &f.exclusive).flat_map(|set| &set.bundles);
    let named: BTreeSet<&str> = bundles.filter(|id| id.is_installed).map(|id| id.csv).collect();
    let is_listed = cx.objects.subscriptions.coverage.is_complete(namespace);

    let blocking = by_package.into_iter().filter_map(|(package, mut csvs)| {
        let subscription = subscriptions.get(&*package).copied();
        csvs.retain(|csv| {
            // A plan creates the CSV a moment before the Subscription's status names it.
            let is_expected = |s: &Subscription| {
                s.created() < csv.created() || s.annotation(Subscription::GENERATED_BY).is_some()
            };
            let is_new = cx.age(csv.created()) < SignedDuration::from_mins(1);
            (named.contains(csv.name()) || (subscription.is_some() && is_listed))
                && !(is_new && subscription.is_some_and(is_expected))
        });
        csvs.sort_by_cached_key(|csv| {
            std::cmp::Reverse((csv.has_succeeded(), csv_name::split(csv.name())))
        });
        (!csvs.is_empty()).then_some(Orphans { csvs, subscription })
    });
    blocking.collect()
}

fn check(cx: &Context, namespace: &str) -> Vec<Finding> {
    let mut orphans = orphans(cx, namespace);
    let adoptable: Vec<_> = orphans.iter().filter_map(|one| one.adoptable(cx)).collect();
    let mut findings = Vec::new();
    if adoptable.len() > MOST_SEPARATE {
        orphans.retain(|one| one.adoptable(cx).is_none());
        findings.extend(of_namespace(cx, &adoptable));
    }
    findings.extend(orphans.iter().filter_map(|orphans| of_package(cx, orphans)));
    findings.extend(unread(cx, namespace));
    let complete = |finding: Finding| {
        let failure = cx.resolution_failure(namespace);
        let failure = failure.filter(|f| f.installed_csvs.contains(&*finding.object.name));
        let orphan = Subject::Orphan(finding.object.clone());
        finding
            .evidence(failure.map(|failure| failure.evidence()))
            .depends_on([orphan])
            .stops_resolution(cx, namespace)
            .explains([Subject::Conflict(namespace.into())])
    };
    findings.into_iter().map(complete).collect()
}

fn of_namespace(cx: &Context, adoptable: &[(&Csv, &Subscription)]) -> Option<Finding> {
    let (first, _) = adoptable.first()?;
    let summary = format!(
        "{} CSVs in namespace {} have lost their Subscriptions, and block the new ones",
        adoptable.len(),
        first.namespace()
    );
    let patches = adoptable.iter().map(|(csv, subscription)| adoption(cx, subscription, csv));
    let finding = Finding::new(Code::CsvOrphaned, first.reference(), summary)
        .note("Because", "no Subscription's status names them, as after a restore without status")
        .note("CSVs", list(adoptable.iter().map(|(csv, _)| csv.name())))
        .fix(Fix::new("Write each CSV's name into the status of its Subscription.", patches));
    Some(finding.explains(adoptable.iter().flat_map(|(_, subscription)| waiting(subscription))))
}

/// A CSV that could not be read. Beside a second installed CSV it is an upgrade under way instead.
fn unread(cx: &Context, namespace: &str) -> Option<Finding> {
    let failure = cx.resolution_failure(namespace)?;
    let name = failure.exclusive.iter().find_map(|set| {
        let mut installed = set.bundles.iter().filter(|id| id.is_installed);
        let name = installed.next().filter(|_| installed.next().is_none())?.csv;
        (failure.unreferenced.contains(name)
            && cx.objects.csvs.get(namespace, name).is_unknown()
            && !cx.subscriptions_in(namespace).any(|subscription| subscription.names_csv(name)))
        .then_some(name)
    })?;
    let csv = ObjectRef::new(Kind::Csv, namespace, name);
    let summary = format!("CSV {} has no Subscription, and blocks the namespace", csv.key());
    let description = "If a Subscription asks for its package, write the CSV's name into that \
        Subscription's status. Do not delete the CSV before you know that it can come back. To see it:";
    let fix = Fix::new(description, [Action::show(&csv)]);
    Some(Finding::new(Code::CsvOrphaned, csv, summary).fix(fix).likely())
}

fn waiting(subscription: &Subscription) -> [Subject; 2] {
    [Subject::of(subscription), Subject::Orphan(subscription.reference())]
}

fn of_package(cx: &Context, orphans: &Orphans) -> Option<Finding> {
    let (&csv, others) = orphans.csvs.split_first()?;
    if let Some(subscription) = orphans.subscription {
        match cx.installed_csv(subscription) {
            Some(installed) => return two_versions(cx, subscription, installed, &orphans.csvs),
            None if !others.is_empty() => return two_versions(cx, subscription, csv, others),
            None => {}
        }
    }
    let blocked = orphans.subscription.map(|blocked| format!("Subscription {}", blocked.name()));
    let blocked = blocked.as_deref().unwrap_or("another operator");
    let summary = format!("CSV {} has no Subscription, and blocks {blocked}", csv.key());
    let because = format!(
        "no Subscription's status names it, and OLM never adopts a CSV (its phase is {})",
        csv.status.phase
    );
    let finding = Finding::new(Code::CsvOrphaned, csv.reference(), summary)
        .note("Because", because)
        .explains(orphans.csvs.iter().map(|csv| Subject::Ownership(csv.reference())));
    Some(match orphans.adoptable(cx) {
        Some((csv, subscription)) => finding
            .fixes([adopt(cx, subscription, csv), replace(cx, subscription, csv)])
            .explains(waiting(subscription)),
        None => finding.fix(Fix::advice(format!(
            "Decide which operator stays. Delete the Subscription that conflicts with {0}, or \
             save and delete {0}, which removes that operator.",
            csv.name()
        ))),
    })
}

/// The CSVs own the same CRDs and accounts, so olm-operator also fails one of them, or both.
fn two_versions(
    cx: &Context,
    subscription: &Subscription,
    kept: &Csv,
    surplus: &[&Csv],
) -> Option<Finding> {
    let (first, names) = (surplus.first()?, list(surplus.iter().map(|csv| csv.name())));
    let summary = format!(
        "CSV {} has no Subscription, and conflicts with {} of the same package",
        first.key(),
        kept.name()
    );
    let deletions = surplus.iter().flat_map(|csv| Action::save_and_delete(&csv.reference()));
    let mut fix = Fix::new(format!("Keep {}; save and delete {names}.", kept.name()), deletions);
    if !cx.is_installed(subscription) {
        fix = fix.followed_by(adopt(cx, subscription, kept));
    }
    let finding = Finding::new(Code::CsvOrphaned, first.reference(), summary)
        .note(
            "Because",
            "a namespace may have one version of a package, and neither CSV replaces the other",
        )
        .fix(fix)
        .explains(waiting(subscription));
    Some(surplus.iter().copied().chain([kept]).fold(finding, |finding, csv| {
        finding
            .cite("CSV", csv, format!("{} is {}", csv.name(), csv.status.phase.described()))
            .explains([Subject::of(csv), Subject::Ownership(csv.reference())])
    }))
}

fn adoption(cx: &Context, subscription: &Subscription, csv: &Csv) -> Action {
    let (name, now) = (csv.name(), cx.snapshot.now.strftime("%FT%TZ").to_string());
    let status = json!({ "installedCSV": name, "currentCSV": name, "lastUpdated": now });
    Action::patch_status(&subscription.reference(), json!({ "status": status }))
}

fn adopt(cx: &Context, subscription: &Subscription, csv: &Csv) -> Fix {
    let description = format!("Write {} into the Subscription's status.", csv.name());
    Fix::new(description, [adoption(cx, subscription, csv)])
}

fn replace(cx: &Context, subscription: &Subscription, csv: &Csv) -> Fix {
    let pin = Action::patch_spec(&subscription.reference(), json!({ "startingCSV": csv.name() }));
    let actions = [pin].into_iter().chain(Action::save_and_delete(&csv.reference())).collect();
    let what = "Or pin the version, then save and delete the CSV; OLM installs it again.";
    cx.with_downtime(subscription, csv.name(), what, actions)
}
