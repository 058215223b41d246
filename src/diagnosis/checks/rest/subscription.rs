//! Subscriptions that OLM has not resolved, for no reason that a check knows.

use jiff::Timestamp;

use super::{in_progress, unexplained};
use crate::diagnosis::checks::catalog;
use crate::diagnosis::checks::plan::unpack;
use crate::diagnosis::checks::resolution::is_stale;
use crate::diagnosis::messages::Failure;
use crate::diagnosis::{Context, Finding, Fix, Subject};
use crate::model::{Action, Kind, Object, ObjectRef, Subscription};

pub fn run(cx: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    for namespace in cx.namespaces() {
        let failure = cx.failure(namespace);
        let standing = failure.as_ref().filter(|failure| !is_stale(cx, namespace, failure));
        findings.extend(standing.and_then(|failure| unresolved(cx, namespace, failure)));
        let jobs = unpack::unfinished(cx, namespace);
        for subscription in cx.subscriptions_in(namespace) {
            let job =
                jobs.iter().find(|unpacking| unpacking.subscription.name() == subscription.name());
            findings.extend(waiting(cx, subscription, job, failure.as_ref()));
        }
    }
    findings
}

fn unresolved(cx: &Context, namespace: &str, failure: &Failure) -> Option<Finding> {
    let named = failure.subscriptions();
    let subscription = cx
        .subscriptions_in(namespace)
        .min_by_key(|s| (!named.contains(&s.name()), cx.is_settled(s)))?;
    // While an upgrade is unfinished its old CSV is unreferenced, and OLM complains of that.
    let upgrades = failure.installed_csvs().into_iter().filter_map(|name| {
        let old = cx.objects.csvs.get(namespace, name).found()?;
        Some([Subject::of(old), Subject::of(cx.successor(old)?)])
    });
    let catalogs = failure
        .catalog_errors()
        .into_iter()
        .map(|(key, _)| ObjectRef::new(Kind::CatalogSource, &key.namespace, &key.name));
    let first_look = match (catalogs.clone().next(), failure.barred().first()) {
        (Some(catalog), _) => Fix::new(
            "That catalog is out of sight here. Have someone who may read it look at it.",
            [Action::describe(&catalog)],
        ),
        (_, Some(barred)) => Fix::advice(format!(
            "Its publisher has barred {} with olm.deprecated. Choose another version or channel.",
            barred.csv
        )),
        _ => Fix::new(
            "See what the resolver makes of the namespace.",
            [Action::plugin(&["resolve", "-n", namespace])],
        ),
    };
    let finding =
        unexplained(subscription.reference(), format!("OLM cannot resolve namespace {namespace}"))
            .evidence([failure.evidence()])
            .fix(first_look)
            .claims(Subject::resolution(namespace))
            .depends_on([Subject::CatalogOperator])
            .depends_on(upgrades.flatten());
    Some(finding.stops_resolution(cx, namespace))
}

/// When something last changed that OLM needs time to act on.
fn clock(cx: &Context, subscription: &Subscription) -> Option<Timestamp> {
    let namespace = subscription.namespace();
    // A poll replaces the pod again and again, which is no progress for a Subscription.
    let catalogs = cx.visible_catalogs(namespace).into_iter().map(|catalog| {
        match catalog.spec.update_strategy.registry_poll {
            Some(_) => catalog.metadata.last_edited(),
            None => catalog::clock(cx, catalog),
        }
    });
    let neighbours =
        cx.subscriptions_in(namespace).map(|neighbour| neighbour.metadata.last_edited());
    let plan = cx.plan_of(subscription).found().and_then(|plan| plan.last_transition());
    let lost_plan = subscription
        .status
        .conditions
        .if_true("InstallPlanMissing")
        .and_then(|c| c.last_transition_time);
    catalogs
        .chain(neighbours)
        .chain([
            plan,
            lost_plan,
            cx.group(namespace).and_then(|group| group.metadata.last_edited()),
        ])
        .max()
        .flatten()
}

fn waiting(
    cx: &Context,
    subscription: &Subscription,
    job: Option<&unpack::Unpacking>,
    failure: Option<&Failure>,
) -> Option<Finding> {
    let (key, object) = (subscription.key(), subscription.reference());
    let plan = cx.plan_of(subscription);
    let has_open_plan = plan.found().is_some_and(|plan| !plan.is_complete());
    // From here on the plan or the CSV speaks for it, if it can be seen at all.
    let csv = cx.csv_of(subscription);
    let is_further = has_open_plan
        || csv.found().is_some()
        || (csv.is_unknown() && subscription.status.state != "UpgradePending")
        || plan.is_unknown();
    if subscription.is_being_deleted() || (is_further && (job.is_none() || has_open_plan)) {
        return None;
    }
    let since = job.map_or_else(|| clock(cx, subscription), |unpacking| unpacking.job.created());
    let state = match (job, subscription.current_csv()) {
        (Some(unpacking), _) => format!(
            "Job {} has been unpacking {}",
            unpacking.job.key(),
            unpacking.job.bundle_image().unwrap_or_default()
        ),
        (None, Some(csv)) => format!("it has waited for {csv}"),
        (None, None) if subscription.status.last_updated.is_none() => "it has had no status".into(),
        (None, None) => "it has had no plan".into(),
    };
    let finding = if cx.is_young(since) {
        in_progress(
            object,
            format!(
                "Subscription {key} {}",
                if job.is_some() { "is unpacking its bundle" } else { "is waiting for OLM" }
            ),
        )
    } else {
        let stale = failure.map(|failure| {
            let mut evidence = failure.evidence();
            evidence.label = "Outdated";
            evidence
        });
        let look = match job {
            Some(unpacking) => Fix::new(
                "Look at the Job; a NetworkPolicy may keep it from the API server.",
                [Action::describe(&unpacking.job.reference())],
            ),
            None => Fix::new(
                "Have OLM try again; after a few failures it waits a quarter of an hour.",
                [cx.nudge(subscription)],
            ),
        };
        unexplained(object, format!("Subscription {key} makes no progress"))
            .evidence(stale)
            .fix(look)
            .fix(cx.read_olm_log("catalog-operator"))
    };
    let namespace = subscription.namespace();
    let finding =
        finding.note("State", format!("{state}{}", cx.lasting(since))).affects([subscription]);
    Some(finding.depends_on([
        Subject::of(subscription),
        Subject::resolution(namespace),
        Subject::CatalogOperator,
    ]))
}
