//! Subscriptions that OLM has not resolved, for no reason that another check knows.

use jiff::Timestamp;

use crate::diagnosis::checks::catalog;
use crate::diagnosis::checks::plan::sync::sync_error;
use crate::diagnosis::checks::resolution::stale::is_stale;
use crate::diagnosis::checks::unexplained::{IN_PROGRESS, UNEXPLAINED};
use crate::diagnosis::checks::unpack::jobs;
use crate::diagnosis::{Check, Context, Evidence, Finding, Fix, ResolutionFailure, Subject};
use crate::messages::resolver::ResolverError;
use crate::model::{Action, Job, Kind, Object, ObjectRef, Subscription};

pub const CHECK: Check = Check { explanations: &[&IN_PROGRESS, &UNEXPLAINED], run };

fn run(cx: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    for namespace in cx.namespaces() {
        let failure = cx.resolution_failure(namespace).filter(|f| !is_stale(cx, namespace, f));
        findings.extend(failure.and_then(|failure| unresolved(cx, namespace, &failure)));
        let unfinished = jobs::unfinished(cx, namespace);
        for subscription in cx.subscriptions_in(namespace) {
            let job = unfinished.iter().find(|(_, owner)| owner.name() == subscription.name());
            findings.extend(waiting(cx, subscription, job.map(|(job, _)| *job)));
        }
    }
    findings
}

fn unresolved(cx: &Context, namespace: &str, failure: &ResolutionFailure) -> Option<Finding> {
    let subscription = cx
        .subscriptions_in(namespace)
        .min_by_key(|s| (!failure.subscriptions.contains(s.name()), cx.is_settled(s)))?;
    // While an upgrade is unfinished its old CSV is unreferenced, and OLM reports that.
    let named = failure.error.as_ref().and_then(|error| error.get("csv"));
    let upgrades = failure.installed_csvs.iter().copied().chain(named).filter_map(|name| {
        let old = cx.objects.csvs.get(namespace, name).found()?;
        Some([Subject::of(old), Subject::of(cx.successor(old)?)])
    });
    let installed =
        failure.installed_csvs.iter().map(|name| ObjectRef::new(Kind::Csv, namespace, name));
    let unread = installed.filter(|csv| cx.objects.csvs.at(&csv.key()).is_unknown());
    let fix = match (failure.catalog_errors.first(), failure.deprecated.first(), named) {
        (Some((catalog, _)), ..) => {
            let catalog = ObjectRef::new(Kind::CatalogSource, &catalog.namespace, &catalog.name);
            Fix::new(
                "That catalog could not be read. Ask someone who may read it to look at it.",
                [Action::describe(&catalog)],
            )
        }
        (_, Some(bundle), _) => Fix::advice(format!(
            "{} has the property olm.deprecated, so OLM does not install it. Choose another \
             version or channel.",
            bundle.csv
        )),
        (.., Some(csv)) => Fix::new(
            format!("Correct or remove CSV {csv}. To see it:"),
            [Action::show(&ObjectRef::new(Kind::Csv, namespace, csv))],
        ),
        _ => Fix::new(
            "See how the namespace resolves.",
            [Action::plugin(&["resolve", "-n", namespace])],
        ),
    };
    let cause = failure.error.as_ref().filter(|_| !failure.is(ResolverError::NotSatisfiable));
    let cause = cause.map(|error| format!(": {}", error.meaning)).unwrap_or_default();
    let summary = format!("OLM cannot resolve namespace {namespace}{cause}");
    let finding = Finding::unexplained(subscription.reference(), summary)
        .evidence([failure.evidence()])
        .fix(fix)
        .claims(Subject::resolution(namespace))
        .depends_on([Subject::CatalogOperator])
        .depends_on(upgrades.flatten())
        .depends_on(unread.map(Subject::Requirements));
    Some(finding.stops_resolution(cx, namespace))
}

/// When something last changed that OLM needs time to act on.
fn clock(cx: &Context, subscription: &Subscription) -> Option<Timestamp> {
    let namespace = subscription.namespace();
    let in_namespace = cx.memos.last_changes.get(namespace, || {
        // A poll replaces the pod again and again, which is no progress for a Subscription.
        let catalogs = cx.visible_catalogs(namespace).into_iter().map(|catalog| {
            match catalog.spec.update_strategy.registry_poll {
                Some(_) => catalog.metadata.last_edited(),
                None => catalog::clock(cx, catalog),
            }
        });
        let subscriptions = cx.subscriptions_in(namespace).map(|one| one.metadata.last_edited());
        let group = cx.group(namespace).map(|group| group.metadata.last_edited());
        catalogs.chain(subscriptions).chain(group).max().flatten()
    });
    let plan = cx.plan_of(subscription).found().and_then(|plan| plan.last_transition());
    let lost_plan = subscription.status.conditions.if_true("InstallPlanMissing");
    in_namespace.max(plan).max(lost_plan.and_then(|condition| condition.last_transition_time))
}

fn waiting<'a>(
    cx: &Context<'a>,
    subscription: &'a Subscription,
    job: Option<&Job>,
) -> Option<Finding> {
    let (key, object) = (subscription.key(), subscription.reference());
    let (namespace, plan) = (subscription.namespace(), cx.plan_of(subscription));
    let has_open_plan = plan.found().is_some_and(|plan| !plan.is_complete());
    let error = sync_error(cx, namespace).filter(|error| error.subscription.key() == key);
    // From here on the plan or the CSV has the finding, if it could be read.
    let csv = cx.csv_of(subscription);
    let is_further = csv.found().is_some()
        || (csv.is_unknown() && subscription.status.state != "UpgradePending")
        || plan.is_unknown();
    let has_lasting_error = error.as_ref().is_some_and(|e| !e.innermost().is_transient());
    if subscription.is_being_deleted()
        || has_open_plan
        || (is_further && job.is_none() && !has_lasting_error)
    {
        return None;
    }
    let has_unpacked =
        || jobs::condition(cx, subscription).and_then(|_| jobs::completed(cx, subscription));
    let since = match job {
        Some(job) => job.created(),
        None => clock(cx, subscription).max(has_unpacked().and_then(Object::created)),
    };
    let state = match (job, subscription.current_csv()) {
        (Some(job), _) => {
            let image = job.bundle_image().unwrap_or_default();
            format!("Job {} has been unpacking {image}", job.key())
        }
        (None, Some(csv)) if !is_further => format!("it has waited for {csv}"),
        (None, None) if subscription.status.last_updated.is_none() => "it has had no status".into(),
        (None, _) => "it has had no plan".into(),
    };
    let finding = if cx.is_young(since) {
        let doing = if job.is_some() { "is unpacking its bundle" } else { "is waiting for OLM" };
        Finding::in_progress(object, format!("Subscription {key} {doing}"))
    } else {
        let outdated = cx.resolution_failure(namespace).map(|failure| failure.evidence());
        let fix = match job {
            Some(job) => Some(Fix::new("Look at the Job.", [Action::describe(&job.reference())])),
            None if has_lasting_error => None,
            None => Some(Fix::new(
                "Have OLM try again; after a few failures it waits a quarter of an hour.",
                [cx.nudge(subscription)],
            )),
        };
        Finding::unexplained(object, format!("Subscription {key} makes no progress"))
            .evidence(outdated.map(|evidence| Evidence { label: "Outdated", ..evidence }))
            .fixes(fix)
            .fix(cx.read_olm_log("catalog-operator"))
    };
    let finding = finding
        .evidence(error.map(|error| error.evidence.clone()))
        .note("State", format!("{state}{}", cx.lasting(since)))
        .affects([subscription]);
    let causes =
        [Subject::of(subscription), Subject::resolution(namespace), Subject::CatalogOperator];
    Some(finding.depends_on(causes))
}
