//! The chain of a Subscription: catalog, package, channel, OperatorGroup, plan, CSV, pods.

use super::{ChainLink, History, LinkKind, LinkState, availability, join};
use crate::diagnosis::{Context, Finding, Report, checks};
use crate::model::text::count;
use crate::model::{Csv, Kind, Lookup, Object, ObjectRef, Phase, Subscription};
use crate::views::{Status, TimelineEntry, timeline};

/// The link that a finding breaks in this Subscription's chain.
fn link_of(finding: &Finding, subscription: &ObjectRef) -> LinkKind {
    use crate::diagnosis::Code::*;
    match (finding.code, finding.object.kind) {
        (OperatorGroupMissing | OperatorGroupMultiple, _) | (_, Kind::OperatorGroup) => {
            LinkKind::OperatorGroup
        }
        (code, _) if code.is_about_operator_pods() => LinkKind::Pods,
        // A neighbour's fault keeps OLM from making this one's plan.
        (_, Kind::Subscription) if finding.object != *subscription => LinkKind::Plan,
        (SubscriptionCatalogMissing | SubscriptionCatalogNotVisible, _)
        | (_, Kind::CatalogSource) => LinkKind::Catalog,
        (SubscriptionPackageMissing, _) => LinkKind::Package,
        (
            SubscriptionChannelMissing | SubscriptionStartingCsvMissing | SubscriptionDeprecated,
            _,
        )
        | (UpgradeNoPath | UpgradeHeldBack, _) => LinkKind::Channel,
        (SubscriptionDuplicate | SubscriptionApprovalInvalid, _) => LinkKind::Subscription,
        (CsvOrphaned, _) => LinkKind::Plan,
        (SubscriptionCsvDeleted, _) | (_, Kind::Csv) => LinkKind::Csv,
        (_, Kind::Subscription | Kind::InstallPlan) => LinkKind::Plan,
        _ => LinkKind::Subscription,
    }
}

pub fn links(cx: &Context, subscription: &Subscription, report: &Report) -> Vec<ChainLink> {
    let reference = subscription.reference();
    let approval = if subscription.is_manual() { "Manual" } else { "Automatic" };
    let (package, channel) = content(cx, subscription);
    let csv = cx.csv_of(subscription);
    let (status, mut detail) = catalog(cx, subscription);
    let is_elsewhere = |finding: &Finding| {
        finding.object.kind == Kind::CatalogSource
            && finding.object.key() != subscription.catalog()
            && finding.concerns(&reference)
    };
    if report.findings.iter().any(is_elsewhere) {
        detail += "; OLM needs the other catalogs too";
    }
    let states = [
        (
            LinkKind::Subscription,
            (Status::Sound, format!("{}, {approval} approval", subscription.key())),
        ),
        (LinkKind::Catalog, (status, detail)),
        (LinkKind::Package, package),
        (LinkKind::Channel, channel),
        (LinkKind::OperatorGroup, group(cx, subscription.namespace())),
        (LinkKind::Plan, plan(cx, subscription)),
        (LinkKind::Csv, version(subscription, csv)),
        (
            LinkKind::Pods,
            csv.found().map_or(
                (
                    if csv.is_unknown() { Status::NotVisible } else { Status::NotReached },
                    String::new(),
                ),
                |csv| pods(cx, csv),
            ),
        ),
    ];
    join(&reference, report, states, |finding| link_of(finding, &reference))
}

fn catalog(cx: &Context, subscription: &Subscription) -> LinkState {
    let key = subscription.catalog();
    match cx.objects.catalogs.at(&key).found() {
        Some(catalog) if !catalog.state().is_empty() => {
            (Status::Sound, format!("{key}, {}", catalog.state()))
        }
        Some(_) => (Status::Sound, key.to_string()),
        None => (Status::NotVisible, key.to_string()),
    }
}

fn content(cx: &Context, subscription: &Subscription) -> (LinkState, LinkState) {
    let spec = &subscription.spec;
    let outline = cx
        .catalog_of(subscription)
        .and_then(|catalog| cx.outline(&catalog.key(), &spec.package).found());
    let Some(outline) = outline else {
        let channel = if spec.channel.is_empty() { "the default one" } else { &spec.channel };
        return ((Status::NotVisible, spec.package.clone()), (Status::NotVisible, channel.into()));
    };
    let name = if spec.channel.is_empty() { &outline.default_channel } else { &spec.channel };
    let head = outline.channels.get(name).and_then(|channel| channel.head.as_ref());
    let channel = head.map_or(name.clone(), |head| format!("{name}, head {head}"));
    ((Status::Sound, spec.package.clone()), (Status::Sound, channel))
}

fn group(cx: &Context, namespace: &str) -> LinkState {
    match (cx.group(namespace), cx.objects.groups.all_in(namespace)) {
        (Some(group), _) => {
            (Status::Sound, format!("{}, watches {}", group.name(), group.targets()))
        }
        (None, Some(groups)) => (Status::Sound, count(groups.len(), "OperatorGroup")),
        (None, None) => (Status::NotVisible, String::new()),
    }
}

fn plan(cx: &Context, subscription: &Subscription) -> LinkState {
    match cx.plan_of(subscription) {
        Lookup::Found(plan) => {
            let is_pinned = plan.awaits_approval() && cx.is_installed(subscription);
            let status =
                if plan.is_complete() || is_pinned { Status::Sound } else { Status::Waiting };
            (status, format!("{}, {}", plan.name(), plan.status.phase))
        }
        Lookup::Absent if cx.csv_of(subscription).found().is_some() => {
            (Status::Sound, "done and since removed".into())
        }
        Lookup::Absent => (Status::Waiting, "none yet".into()),
        Lookup::Unknown => {
            (Status::NotVisible, subscription.plan_name().unwrap_or_default().into())
        }
    }
}

fn version(subscription: &Subscription, csv: Lookup<&Csv>) -> LinkState {
    let name = subscription.current_csv().unwrap_or_default();
    match csv {
        Lookup::Found(csv) => {
            let status = if csv.has_succeeded() { Status::Sound } else { Status::Waiting };
            (status, format!("{}, {}", csv.name(), csv.status.phase))
        }
        Lookup::Absent => (Status::NotReached, name.into()),
        Lookup::Unknown => (Status::NotVisible, name.into()),
    }
}

fn pods(cx: &Context, csv: &Csv) -> LinkState {
    let wanted = csv.spec.install.spec.deployments.iter();
    let deployments: Vec<_> =
        wanted.map(|wanted| cx.objects.deployments.get(csv.namespace(), &wanted.name)).collect();
    let found: Vec<_> = deployments.iter().filter_map(|deployment| deployment.found()).collect();
    let (status, detail) = availability(&found);
    match found.len() {
        0 if csv.status.phase == Phase::Pending || deployments.iter().any(Lookup::is_absent) => {
            (Status::NotReached, detail)
        }
        seen if seen < deployments.len() => (Status::NotVisible, detail),
        _ => (status, detail),
    }
}

pub fn history(cx: &Context, subscription: &Subscription, report: &Report) -> History {
    let is_held_up = report
        .findings
        .iter()
        .any(|f| (f.is_error() || f.is_waiting()) && f.concerns(&subscription.reference()));
    let namespace = subscription.namespace();
    let conditions = &subscription.status.conditions;
    let is_outdated = |kind: &str| match kind {
        "ResolutionFailed" => {
            !is_held_up
                && cx
                    .resolution_failure(namespace)
                    .is_some_and(|failure| checks::is_stale(cx, namespace, &failure))
        }
        "BundleUnpacking" => {
            cx.csv_of(subscription).found().is_some()
                && checks::unfinished_unpacking(cx, namespace).is_empty()
        }
        "InstallPlanPending" | "InstallPlanMissing" => cx.is_settled(subscription),
        _ => false,
    };
    let standing = conditions.0.iter().filter(|condition| condition.status == "True");
    let described = standing.map(|c| {
        if is_outdated(&c.kind) {
            format!("{c} (left over; it no longer holds)")
        } else {
            c.to_string()
        }
    });

    let mut entries = timeline::of(cx, subscription, conditions);
    if let Some(plan) = cx.plan_of(subscription).found() {
        entries.extend(timeline::of(cx, plan, &plan.status.conditions));
    }
    if let Some(csv) = cx.csv_of(subscription).found() {
        let steps = csv.status.history.iter();
        entries.extend(steps.filter_map(|step| {
            TimelineEntry::at(
                step.last_transition_time,
                format!("CSV {}: {}", step.phase, step.message),
            )
        }));
    }
    History { conditions: described.collect(), timeline: timeline::in_order(entries) }
}
