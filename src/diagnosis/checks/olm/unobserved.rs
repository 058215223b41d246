//! A controller whose Deployment cannot be read, judged by the objects that it leaves without status.

use jiff::SignedDuration;

use crate::diagnosis::{Check, Code, Context, Finding, Fix, Subject};
use crate::model::{Kind, Layout, Object, ObjectRef, Subscription};

pub const CHECK: Check =
    Check { explanations: &[], run: |cx| catalog_operator(cx).into_iter().collect() };

/// OLM's `catalogHealthReconciler` writes the status of a new Subscription within seconds, before
/// and whatever the resolution.
const FIRST_STATUS: SignedDuration = SignedDuration::from_mins(1);

fn catalog_operator(cx: &Context) -> Option<Finding> {
    let name = "catalog-operator";
    let home = match &cx.layout.home {
        Some(home) if !cx.objects.deployments.get(home, name).is_unknown() => return None,
        Some(home) => home,
        None if cx.layout.is_openshift => Layout::OPENSHIFT_HOME,
        None => &cx.layout.global_namespace,
    };
    // A manifest has no status either, but no resourceVersion and no creation time.
    let is_ignored = |subscription: &&Subscription| {
        let status = &subscription.status;
        status.last_updated.is_none()
            && status.conditions.0.is_empty()
            && status.catalog_health.is_empty()
            && status.state.is_empty()
            && !subscription.metadata.resource_version.is_empty()
            && subscription.created().is_some()
            && cx.age(subscription.created()) >= FIRST_STATUS
    };
    let ignored = cx.subscriptions().filter(is_ignored).max_by_key(|s| s.created())?;
    let last_write = cx.subscriptions().filter_map(|s| s.status.last_updated).max();
    if last_write > ignored.created() {
        return None;
    }
    let because = format!(
        "Subscription {} has had no status{}; catalog-operator writes one within seconds",
        ignored.key(),
        cx.lasting(ignored.created())
    );
    let advice = match cx.snapshot.is_hosted() {
        true => "Ask the owner of the management cluster to check catalog-operator in the hosted control plane.".into(),
        false => format!("Ask a cluster administrator to check Deployment {name}, which is usually in namespace {home}."),
    };
    let object = ObjectRef::new(Kind::Deployment, home, name);
    let finding =
        Finding::new(Code::OlmControllerDown, object, "OLM's catalog-operator appears to be down");
    let finding = finding.cite("Because", ignored, because).fix(Fix::advice(advice));
    Some(finding.affects(cx.subscriptions()).explains([Subject::CatalogOperator]).likely())
}
