//! Extensions that are not where they should be, for no reason that a check knows.

use super::fault::ExtensionFault;
use super::state::ExtensionState;
use crate::diagnosis::checks::operator::CODES;
use crate::diagnosis::{Context, Finding, Subject};
use crate::messages::operator_controller::unreadable_catalog;
use crate::model::{Controller, Kind, Object, ObjectRef};
use crate::resolver::extension::ExtensionError;

pub fn check<'a>(cx: &Context<'a>, state: &ExtensionState<'a>) -> Option<Finding> {
    let extension = state.extension;
    let (object, name, progress) = (extension.reference(), extension.name(), extension.progress());
    let is_deleted = extension.is_being_deleted();
    let is_outdated = state.fault.is_none() && progress.is_some_and(|c| c.reason == "Retrying");
    if !is_deleted && (extension.is_settled() && state.fault.is_none() || is_outdated) {
        return None;
    }
    // Progressing stays True through every change, so its own time says little.
    let published = state.problem.catalogs.iter().filter_map(|c| c.status.last_unpacked).max();
    let since =
        extension.metadata.deletion_timestamp.or(extension.metadata.last_edited().max(published));
    let has_given_up = progress.is_some_and(|c| c.status == "False");
    let finding = match (cx.is_young(since) && !has_given_up, is_deleted) {
        (true, true) => {
            Finding::in_progress(object.clone(), format!("Extension {name} is being removed"))
        }
        (true, false) => {
            Finding::in_progress(object.clone(), format!("Extension {name} is being installed"))
        }
        (false, _) => {
            let text = if is_deleted { "is stuck in deletion" } else { "makes no progress" };
            Finding::unexplained(object.clone(), format!("Extension {name} {text}"))
                .fix(cx.read_controller_log(Controller::Extensions))
        }
    };
    let text = match state.condition.or(progress) {
        Some(progress) => progress.to_string(),
        None => format!("operator-controller has not acted on its spec{}", cx.lasting(since)),
    };
    let unreadable = match &state.miss {
        Some(ExtensionError::CatalogDown(catalog)) => Some(catalog.name()),
        _ => unreadable_catalog(state.message()).map(|(catalog, _)| catalog),
    };
    let unreadable = unreadable
        .map(|catalog| Subject::Object(ObjectRef::new(Kind::ClusterCatalog, "", catalog)));
    // With some runtimes the rollout waits for the pods.
    let pods = CODES.all().map(|code| Subject::Pods(object.clone(), code));
    let finding = finding
        .note("State", text)
        .affects([extension])
        .depends_on([Subject::of(extension), Subject::OperatorController])
        .depends_on([Subject::Namespace(extension.spec.namespace.clone())])
        .depends_on(unreadable)
        .depends_on((state.fault == Some(ExtensionFault::Catalog)).then_some(Subject::Catalogd));
    Some(finding.depends_on(pods.into_iter().filter(|_| state.condition.is_none() || has_given_up)))
}
