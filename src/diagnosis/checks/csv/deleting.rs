//! A CSV that is being deleted.

use serde_json::json;

use crate::diagnosis::controller_log::LoggedFailure;
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix, Subject};
use crate::model::text::list;
use crate::model::{Action, Csv, Kind, Object, Subscription};

static STUCK: Explanation = Explanation {
    code: Code::CsvStuckDeleting,
    on: "ClusterServiceVersion",
    title: "A deleted CSV is held by a finalizer",
    meaning: "The CSV was deleted over five minutes ago and still exists. Until it is gone the \
        resolver counts it as installed, so the operator cannot be installed again. OLM's own \
        finalizer waits for the CSV's ClusterRoles, bindings and webhooks to be deleted. Any \
        other belongs to another controller, such as a backup tool.",
    remedy: "Let the controller that owns the finalizer finish. Remove the finalizer by hand only \
        if that controller is gone, because its clean-up is then skipped.",
};

pub const CHECK: Check = Check {
    explanations: &[&STUCK],
    run: |cx| cx.csvs().filter(|csv| csv.is_being_deleted()).map(|csv| check(cx, csv)).collect(),
};

/// OLM's `processFinalizer` adds and removes it.
const OLM_FINALIZER: &str = "operators.coreos.com/csv-cleanup";

/// Why OLM has not removed its own finalizer in time. It says so only in its log.
pub fn cleanup_error<'c, 'a>(cx: &'c Context<'a>, csv: &Csv) -> Option<&'c LoggedFailure<'a>> {
    let deleted = csv.metadata.deletion_timestamp;
    let is_held = csv.metadata.finalizers.iter().any(|name| name == OLM_FINALIZER);
    (csv.is_being_deleted() && is_held && !cx.is_young(deleted))
        .then(|| cx.olm_operator_log().failure_since(&csv.key(), deleted))?
}

fn check<'a>(cx: &Context<'a>, csv: &'a Csv) -> Finding {
    let (namespace, since) = (csv.namespace(), csv.metadata.deletion_timestamp);
    let finalizers = &csv.metadata.finalizers;
    let finding = if cx.is_young(since) {
        Finding::in_progress(csv.reference(), format!("Operator {} is being removed", csv.key()))
    } else {
        let summary = format!("CSV {} was deleted, but a finalizer holds it", csv.key());
        let foreign = finalizers.iter().enumerate().filter(|(_, name)| *name != OLM_FINALIZER);
        let is_held_by_olm = finalizers.iter().any(|name| name == OLM_FINALIZER);
        Finding::new(Code::CsvStuckDeleting, csv.reference(), summary)
            .note("Because", format!("its finalizers are {}", list(finalizers)))
            .evidence(cleanup_error(cx, csv).map(LoggedFailure::evidence))
            .fixes(foreign.map(|(index, name)| remove_finalizer(csv, index, name)))
            .fixes(
                (is_held_by_olm || finalizers.is_empty()).then(|| cx.read_olm_log("olm-operator")),
            )
            .depends_on(is_held_by_olm.then_some(Subject::OlmOperator))
    };
    let package = csv.package();
    let wants_it = |s: &&Subscription| {
        s.names_csv(csv.name()) || (package.as_ref() == Some(&s.spec.package) && !cx.is_settled(s))
    };
    let waiting: Vec<_> = cx.subscriptions_in(namespace).filter(wants_it).collect();
    let finding = finding
        .note("State", format!("being deleted{}", cx.lasting(since)))
        .explains(waiting.iter().map(|subscription| Subject::of(*subscription)))
        .explains([Subject::Ownership(csv.reference())])
        .affects(waiting)
        .claims_object();
    match cx.resolution_failure(namespace).filter(|f| f.installed_csvs.contains(csv.name())) {
        Some(failure) => finding
            .evidence([failure.evidence()])
            .explains([Subject::Conflict(namespace.into())])
            .stops_resolution(cx, namespace),
        None => finding,
    }
}

fn remove_finalizer(csv: &Csv, index: usize, name: &str) -> Fix {
    if name == "foregroundDeletion" {
        return Fix::new(
            "Kubernetes waits for the objects that the CSV owns. To see the pods that are left:",
            [Action::list(Kind::Pod, csv.namespace())],
        );
    }
    // The test makes the patch fail if the list has changed.
    let path = format!("/metadata/finalizers/{index}");
    let patch =
        json!([{ "op": "test", "path": path, "value": name }, { "op": "remove", "path": path }]);
    let description = format!(
        "Let the controller that owns {name} finish. If that controller is gone, remove the \
         finalizer, which skips its clean-up."
    );
    Fix::new(description, [Action::patch(&csv.reference(), patch)])
        .after("Check that the controller which owns the finalizer is gone.")
}
