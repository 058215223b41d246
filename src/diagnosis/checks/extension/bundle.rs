//! The bundle that was chosen cannot be used: it is not supported, or its image cannot be pulled.

use serde_json::json;

use super::state::ExtensionState;
use crate::diagnosis::pod::{PodCause, PodProblem};
use crate::diagnosis::{Code, Context, Explanation, Finding, Fix};
use crate::messages::operator_controller::{ReconcileError, after_resolution};
use crate::messages::runtime::{PullError, PullReason};
use crate::model::Object;
use crate::resolver::extension::ExtensionError;

pub static UNSUPPORTED: Explanation = Explanation {
    code: Code::ExtensionBundleUnsupported,
    on: "ClusterExtension",
    title: "OLM v1 cannot install an extension's bundle",
    meaning: "OLM v1 refuses a bundle that declares a dependency, even one that is met, or serves \
        an APIService. Depending on its feature gates it also refuses webhooks, and \
        operators that cannot watch all namespaces. It does not fall back to an older \
        bundle, nor when the bundle is malformed.",
    remedy: "Pin a version that is supported, or install the operator with a Subscription of OLM \
        v0.",
};

pub fn unsupported<'a>(cx: &Context<'a>, state: &ExtensionState<'a>) -> Finding {
    let finding = state.finding(
        Code::ExtensionBundleUnsupported,
        "resolves to a bundle that OLM v1 cannot install",
    );
    let package = &state.problem.filter.package;
    if state.reported == Some(ReconcileError::InvalidBundle) {
        let advice = Fix::advice(
            "The bundle is malformed: ask its publisher for a corrected version, or pin another one.",
        );
        return finding.fixes(state.pin_installed(cx)).fix(advice);
    }
    if state.extension.installed().is_some() {
        let ask = Fix::advice("Ask the publisher for a version that OLM v1 supports.");
        return finding.fixes(state.pin_installed(cx)).fix(ask);
    }
    let by_v0 = Fix::advice(format!("Install {package} with a Subscription of OLM v0."));
    finding.fixes(older_version(cx, state)).fix(by_v0)
}

/// The best bundle inside the extension's own range that is supported.
fn older_version<'a>(cx: &Context<'a>, state: &ExtensionState<'a>) -> Option<Fix> {
    let Some(ExtensionError::Unsupported(resolved, _)) = &state.miss else { return None };
    let candidates = state.problem.candidates(resolved.package).ok()?;
    candidates.into_iter().find_map(|bundle| {
        let pinned = state.problem.with(|pinned| pinned.filter.version.clone_from(&bundle.version));
        let patch = state.patch(json!({ "version": bundle.version }));
        state.if_resolves(cx, &pinned, "Pin the newest version that is supported.", patch)
    })
}

pub fn unpack<'a>(cx: &Context<'a>, state: &ExtensionState<'a>) -> Finding {
    let (extension, message) = (state.extension, state.message());
    let (name, cause) = after_resolution(message).unwrap_or(("its bundle", message));
    let image = match state.problem.solve(cx) {
        Ok(resolved) if resolved.bundle.name == name => &resolved.bundle.image,
        _ => "",
    };
    let problem =
        PodProblem::of_pull_by("operator-controller", cx, &extension.reference(), image, cause);
    let summary = format!("Extension {} cannot pull the image of {name}", extension.name());
    // An image that does not exist is not waited for; any other failure may pass.
    let is_gone = matches!(&problem.cause, PodCause::Pull(pull) if pull.reason == Some(PullReason::Pull(PullError::NotFound)));
    let mut fixes = problem.advice();
    let place = if is_gone { 0 } else { fixes.len() };
    fixes.splice(place..place, state.pin_installed(cx));
    Finding::new(Code::BundleUnpackFailed, extension.reference(), summary)
        .fixes(fixes)
        .evidence(problem.evidence)
}
