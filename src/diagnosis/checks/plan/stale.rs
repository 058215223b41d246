//! A plan that waits for approval, and would fail or do harm if it got it.

use super::stopped::blocks_plan;
use crate::diagnosis::checks::csv_name;
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix, Subject, Verdict};
use crate::model::{InstallPlan, Object};
use crate::resolver::upgrades::{BundleVersion, UpgradePath};

static STALE: Explanation = Explanation {
    code: Code::InstallPlanStale,
    on: "InstallPlan",
    title: "A plan that waits for approval is out of date",
    meaning: "OLM never withdraws a plan, and runs it as it was made. One for a version older than \
        the running one creates a second CSV of the package, which blocks the namespace. One \
        from a deleted catalog fails, because the unpacked bundle was deleted with the catalog. \
        One for a withdrawn version installs what the channel no longer supports.",
    remedy: "Delete the plan. If an upgrade is available, OLM makes a new one.",
};

pub const CHECK: Check = Check { explanations: &[&STALE], run };

fn run(cx: &Context) -> Vec<Finding> {
    let plans = cx.namespaces().flat_map(|namespace| cx.objects.plans.seen_in(namespace));
    plans.filter(|plan| plan.awaits_approval()).filter_map(|plan| check(cx, plan)).collect()
}

fn check(cx: &Context, plan: &InstallPlan) -> Option<Finding> {
    let because = older_version(cx, plan)
        .or_else(|| deleted_catalog(cx, plan))
        .or_else(|| withdrawn_version(cx, plan))?;
    let subscriptions = cx.subscriptions_of_plan(plan);
    let summary = format!("Plan {} is out of date and should not be approved", plan.key());
    let mut finding = Finding::new(Code::InstallPlanStale, plan.reference(), summary)
        .note("Because", because)
        .note("Plan", format!("it has waited for approval{}", cx.lasting(plan.created())))
        .fix(Fix::new("Delete the plan.", cx.delete_plan(plan)))
        .depends_on(subscriptions.iter().map(|s| Subject::Request(s.reference())))
        .claims_object();
    if subscriptions.iter().any(|subscription| !cx.is_installed(subscription)) {
        finding = finding.calls_for(Verdict::Waiting);
    }
    Some(if subscriptions.is_empty() { finding } else { blocks_plan(cx, plan, finding) })
}

fn older_version(cx: &Context, plan: &InstallPlan) -> Option<String> {
    let (csvs, namespace) = (&cx.objects.csvs, plan.namespace());
    let mut planned = plan.csv_names().into_iter().filter(|n| csvs.get(namespace, n).is_absent());
    planned.find_map(|name| {
        let (package, version) = csv_name::split(name)?;
        let newer = csvs.seen_in(namespace).find(|csv| {
            csv_name::split(csv.name()).is_some_and(|(of, at)| of == package && at > version)
        })?;
        // OLM follows an edge to a lower version like any other.
        let mut lookups = plan.status.bundle_lookups.iter();
        let is_edge = lookups.any(|one| one.identifier == name && one.replaces == newer.name());
        (!is_edge).then(|| {
            let newer = newer.name();
            format!("it would create {name} beside the newer {newer}, which blocks the namespace")
        })
    })
}

/// The CatalogSource owns the ConfigMap that `ensureConfigmap` unpacks the bundle into.
fn deleted_catalog(cx: &Context, plan: &InstallPlan) -> Option<String> {
    let mut catalogs = plan.status.bundle_lookups.iter().map(|lookup| &lookup.catalog_source_ref);
    let gone =
        catalogs.find(|key| !key.name.is_empty() && cx.objects.catalogs.at(key).is_absent())?;
    Some(format!("catalog {gone} was deleted, and the plan's unpacked bundle with it"))
}

/// If the channel has another upgrade, one is still on offer and only the plan has to be replaced.
fn withdrawn_version(cx: &Context, plan: &InstallPlan) -> Option<String> {
    cx.subscriptions_of_plan(plan).into_iter().find_map(|subscription| {
        let planned = subscription.current_csv().filter(|_| cx.csv_of(subscription).is_absent())?;
        let installed = BundleVersion::installed(cx.installed_csv(subscription)?);
        if !cx.offered(subscription, Some(planned)).is_absent() {
            return None;
        }
        let catalog = subscription.catalog();
        let package = cx.content(&catalog)?.packages.get(&subscription.spec.package)?;
        let paths = UpgradePath::all(package, subscription, &installed);
        UpgradePath::taken(&paths, subscription)?.hops.is_empty().then(|| {
            format!("it installs {planned}, which the channel in catalog {catalog} no longer has")
        })
    })
}
