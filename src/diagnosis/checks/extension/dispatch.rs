//! Resolves each extension once, and hands it to the check for its fault.

use super::fault::ExtensionFault;
use super::state::ExtensionState;
use super::{bundle, install, no_bundle, no_path, progress, spec, tie};
use crate::diagnosis::{Check, Context, Finding, Subject};
use crate::model::Object;

pub const CHECK: Check = Check {
    explanations: &[
        &spec::INVALID,
        &no_bundle::NO_BUNDLE,
        &no_path::NO_PATH,
        &tie::TIE,
        &bundle::UNSUPPORTED,
        &install::CRD_UNSAFE,
        &install::FAILED,
    ],
    run,
};

fn run(cx: &Context) -> Vec<Finding> {
    let findings = cx.extensions().flat_map(|extension| {
        let state = ExtensionState::of(cx, extension);
        [
            of_fault(cx, &state),
            no_path::without_catalog(cx, extension),
            install::already_installed(cx, extension),
            progress::check(cx, &state),
        ]
    });
    findings.flatten().collect()
}

fn of_fault<'a>(cx: &Context<'a>, state: &ExtensionState<'a>) -> Option<Finding> {
    let extension = state.extension;
    let mut finding = match state.fault.filter(|_| !extension.is_being_deleted())? {
        ExtensionFault::Spec => spec::check(state),
        ExtensionFault::NoBundle => no_bundle::check(cx, state),
        ExtensionFault::NoPath => no_path::check(cx, state),
        ExtensionFault::Tie => tie::check(cx, state),
        ExtensionFault::Unsupported => bundle::unsupported(cx, state),
        ExtensionFault::Unpack => bundle::unpack(cx, state),
        ExtensionFault::CrdUnsafe => install::unsafe_crd(cx, state),
        ExtensionFault::Install => install::failed(cx, state),
        ExtensionFault::Catalog | ExtensionFault::Other => return None,
    };
    if state.is_contradicted {
        let doubt = "its catalogs do have a bundle for it, so the controller's copy of them is old or damaged";
        let catalogs = state.problem.catalogs.iter().map(|catalog| Subject::of(*catalog));
        finding = finding.note("But", doubt).likely().depends_on(catalogs);
    }
    if let Some(bundle) = extension.installed() {
        finding = finding.note("Installed", format!("{} stays in place", bundle.name));
    }
    let namespace = Subject::Namespace(extension.spec.namespace.clone());
    Some(finding.affects([extension]).depends_on([namespace]).claims_object())
}
