//! Extensions that are not where they should be, and are not accounted for.

use super::fault::unreadable_catalog;
use super::{Case, Fault};
use crate::diagnosis::checks::operator::CODES;
use crate::diagnosis::checks::rest::{in_progress, unexplained};
use crate::diagnosis::{Check, Context, Finding, Subject};
use crate::model::{ClusterExtension, Controller, Kind, Object, ObjectRef};
use crate::resolver::extension::Miss;

pub const CHECK: Check = Check {
    explanations: &[],
    run: |cx| cx.extensions().filter_map(|extension| check(cx, extension)).collect(),
};

fn check<'a>(cx: &Context<'a>, extension: &'a ClusterExtension) -> Option<Finding> {
    let case = Case::of(cx, extension);
    let (object, name, progress) = (extension.reference(), extension.name(), extension.progress());
    let is_leaving = extension.is_being_deleted();
    let is_cured = case.fault.is_none() && progress.is_some_and(|c| c.reason == "Retrying");
    if !is_leaving && (extension.is_settled() && case.fault.is_none() || is_cured) {
        return None;
    }
    // Progressing stays True through every change, so its own time says little.
    let published = case.problem.catalogs.iter().filter_map(|c| c.status.last_unpacked).max();
    let since =
        extension.metadata.deletion_timestamp.or(extension.metadata.last_edited().max(published));
    let has_given_up = progress.is_some_and(|c| c.status == "False");
    let finding = match (cx.is_young(since) && !has_given_up, is_leaving) {
        (true, true) => in_progress(object.clone(), format!("Extension {name} is being removed")),
        (true, false) => {
            in_progress(object.clone(), format!("Extension {name} is being installed"))
        }
        (false, _) => {
            let state = if is_leaving { "is stuck in deletion" } else { "makes no progress" };
            unexplained(object.clone(), format!("Extension {name} {state}"))
                .fix(cx.read_controller_log(Controller::Extensions))
        }
    };
    let state = match case.said.or(progress) {
        Some(progress) => progress.to_string(),
        None => format!("operator-controller has not acted on its spec{}", cx.lasting(since)),
    };
    let blamed = match &case.miss {
        Some(Miss::CatalogDown(catalog)) => Some(catalog.name()),
        _ => unreadable_catalog(case.message()).map(|[catalog, _]| catalog),
    };
    let blamed =
        blamed.map(|catalog| Subject::Object(ObjectRef::new(Kind::ClusterCatalog, "", catalog)));
    // With some runtimes the rollout waits for the pods.
    let pods = CODES.all().map(|code| Subject::Pods(object.clone(), code));
    let finding = finding
        .note("State", state)
        .affects([extension])
        .depends_on([Subject::of(extension), Subject::OperatorController])
        .depends_on([Subject::Namespace(extension.spec.namespace.clone())])
        .depends_on(blamed)
        .depends_on((case.fault == Some(Fault::Catalog)).then_some(Subject::Catalogd));
    Some(finding.depends_on(pods.into_iter().filter(|_| case.said.is_none() || has_given_up)))
}
