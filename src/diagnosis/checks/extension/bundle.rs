//! The bundle that was chosen cannot be used: it is not supported, or its image cannot be pulled.

use serde_json::json;

use super::fault::after_resolution;
use super::{Case, Fault};
use crate::diagnosis::pod::{Cause, PullError, Trouble};
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix};
use crate::model::Object;
use crate::resolver::extension::Miss;

static UNSUPPORTED: Explanation = Explanation {
    code: Code::ExtensionBundleUnsupported,
    on: "ClusterExtension",
    title: "OLM v1 cannot install an extension's bundle",
    meaning: "OLM v1 refuses a bundle that declares a dependency, even one that is met, or serves \
        an APIService. Depending on its feature gates it also refuses webhooks, and \
        operators that cannot watch all namespaces. It does not fall back to an older \
        bundle.",
    remedy: "Pin a version that is supported, or install the operator with a Subscription of OLM \
        v0.",
};

pub const CHECK: Check = Check { explanations: &[&UNSUPPORTED], run };

fn run(cx: &Context) -> Vec<Finding> {
    let mut findings = super::each(cx, Fault::Unsupported, unsupported);
    findings.extend(super::each(cx, Fault::Unpack, unpack));
    findings
}

fn unsupported<'a>(cx: &Context<'a>, case: &Case<'a>) -> Finding {
    let finding = case.finding(
        Code::ExtensionBundleUnsupported,
        "resolves to a bundle that OLM v1 cannot install",
    );
    let package = &case.problem.filter.package;
    if case.extension.installed().is_some() {
        let ask = Fix::advice("Ask the publisher for a version that OLM v1 supports.");
        return finding.fixes(case.hold(cx)).fix(ask);
    }
    let by_v0 = Fix::advice(format!("Install {package} with a Subscription of OLM v0."));
    finding.fixes(older_version(cx, case)).fix(by_v0)
}

/// The best bundle inside the extension's own range that is supported.
fn older_version<'a>(cx: &Context<'a>, case: &Case<'a>) -> Option<Fix> {
    let Some(Miss::Unsupported(pick, _)) = &case.miss else { return None };
    let candidates = case.problem.wish().ok()?.candidates(pick.package).ok()?;
    candidates.into_iter().find_map(|bundle| {
        let pinned = case.problem.with(|pinned| pinned.filter.version.clone_from(&bundle.version));
        let patch = case.patch(json!({ "version": bundle.version }));
        case.proven(cx, &pinned, "Pin the newest version that is supported.", patch)
    })
}

fn unpack<'a>(cx: &Context<'a>, case: &Case<'a>) -> Finding {
    let (extension, message) = (case.extension, case.message());
    let [name, _, cause] = after_resolution(message).unwrap_or(["its bundle", "", message]);
    let image = match case.problem.solve(cx) {
        Ok(pick) if pick.bundle.name == name => &pick.bundle.image,
        _ => "",
    };
    let trouble =
        Trouble::of_pull_by("operator-controller", cx, &extension.reference(), image, cause);
    let summary = format!("Extension {} cannot pull the image of {name}", extension.name());
    // An image that does not exist is not waited for; any other failure may pass.
    let is_gone = matches!(&trouble.cause, Cause::Pull(pull) if pull.error == PullError::NotFound);
    let mut fixes = trouble.advice();
    let place = if is_gone { 0 } else { fixes.len() };
    fixes.splice(place..place, case.hold(cx));
    Finding::new(Code::BundleUnpackFailed, extension.reference(), summary)
        .fixes(fixes)
        .evidence(trouble.evidence)
}
