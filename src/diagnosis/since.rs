//! When a finding began, as far as the objects record it.

use jiff::Timestamp;

use super::code::Code;
use super::finding::Finding;
use crate::model::{Conditions, Kind, Object, ObjectRef, Objects};

/// The earliest time at which its object, or one in its evidence, left its normal state. Failing
/// that, the earliest among the objects that it affects.
pub fn since(objects: &Objects, finding: &Finding) -> Option<Timestamp> {
    let key = finding.object.key();
    let deprecated = match finding.code {
        Code::SubscriptionDeprecated => {
            objects.subscriptions.at(&key).found().map(|one| &one.status.conditions)
        }
        Code::ExtensionDeprecated => {
            objects.extensions.at(&key).found().map(|one| &one.status.conditions)
        }
        // No object records when the user declared a version.
        Code::VersionUnexpected => return None,
        _ => None,
    };
    if let Some(conditions) = deprecated {
        return earliest(conditions, "True", &["Deprecated"]);
    }
    let cited = finding.evidence.iter().map(|evidence| &evidence.object);
    let own = cited.chain([&finding.object]).filter_map(|object| abnormal_since(objects, object));
    let affected = || finding.affects.iter().filter_map(|one| abnormal_since(objects, one)).min();
    let in_health = || unhealthy_since(objects, finding);
    own.min().into_iter().chain(in_health()).min().or_else(affected)
}

fn abnormal_since(objects: &Objects, object: &ObjectRef) -> Option<Timestamp> {
    let key = object.key();
    let by_status = || match object.kind {
        Kind::Pod => {
            let pod = objects.pods.at(&key).found().filter(|pod| !pod.is_ready())?;
            earliest(&pod.status.conditions, "False", &["Ready"]).or(pod.created())
        }
        Kind::Deployment => earliest(
            &objects.deployments.at(&key).found()?.status.conditions,
            "False",
            &["Available"],
        ),
        Kind::Job => {
            earliest(&objects.jobs.at(&key).found()?.status.conditions, "True", &["Failed"])
        }
        Kind::ApiService => earliest(
            &objects.api_services.at(&key).found()?.status.conditions,
            "False",
            &["Available"],
        ),
        Kind::ClusterOperator => {
            let conditions = &objects.cluster_operators.at(&key).found()?.status.conditions;
            earliest(conditions, "True", &["Degraded"]).or(earliest(
                conditions,
                "False",
                &["Available"],
            ))
        }
        Kind::Subscription => {
            const FAILURES: [&str; 4] = [
                "ResolutionFailed",
                "BundleUnpackFailed",
                "InstallPlanFailed",
                "InstallPlanMissing",
            ];
            let subscription = objects.subscriptions.at(&key).found()?;
            let never_ran = subscription.installed_csv().is_none();
            earliest(&subscription.status.conditions, "True", &FAILURES)
                .or(subscription.metadata.last_edited().filter(|_| never_ran))
        }
        Kind::InstallPlan => {
            let plan = objects.plans.at(&key).found().filter(|plan| !plan.is_complete())?;
            plan.last_transition().filter(|_| plan.has_failed()).or(plan.created())
        }
        Kind::Csv => {
            let csv = objects.csvs.at(&key).found();
            csv.filter(|csv| !csv.has_succeeded() && !csv.is_being_replaced())?.attempt_started()
        }
        Kind::OperatorGroup => {
            let conditions = &objects.groups.at(&key).found()?.status.conditions;
            earliest(conditions, "True", &["MultipleOperatorGroup", "OperatorGroupServiceAccount"])
        }
        // `Progressing` stays True from success to failure, so its time is that of the first install.
        Kind::ClusterExtension => {
            let extension = objects.extensions.at(&key).found()?;
            earliest(&extension.status.conditions, "False", &["Installed", "Progressing"])
        }
        Kind::ClusterCatalog => {
            let catalog = objects.cluster_catalogs.at(&key).found()?;
            earliest(&catalog.status.conditions, "False", &["Serving", "Progressing"])
        }
        _ => None,
    };
    objects.meta(object)?.deletion_timestamp.or_else(by_status)
}

/// OLM replaces a failing catalog's pod, so the Subscriptions remember longer than the pod does.
fn unhealthy_since(objects: &Objects, finding: &Finding) -> Option<Timestamp> {
    let catalog = (finding.object.kind == Kind::CatalogSource).then(|| finding.object.key())?;
    let affected =
        finding.affects.iter().filter_map(|one| objects.subscriptions.at(&one.key()).found());
    (affected.flat_map(|subscription| &subscription.status.catalog_health))
        .filter(|health| health.catalog_source_ref == catalog && health.healthy == Some(false))
        .filter_map(|health| health.last_updated)
        .min()
}

fn earliest(conditions: &Conditions, status: &str, kinds: &[&str]) -> Option<Timestamp> {
    let found = kinds.iter().filter_map(|kind| conditions.get(kind));
    found.filter(|one| one.status == status).filter_map(|one| one.last_transition_time).min()
}
