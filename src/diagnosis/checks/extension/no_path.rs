//! An installed extension from which no edge leads to what it asks for.

use serde_json::json;

use super::state::ExtensionState;
use crate::diagnosis::{Code, Context, Explanation, Finding, Fix};
use crate::model::text::list;
use crate::model::{Action, ClusterExtension, Kind, Object, Target, Until};
use crate::resolver::extension::ResolvedBundle;

pub static NO_PATH: Explanation = Explanation {
    code: Code::ExtensionNoUpgradePath,
    on: "ClusterExtension",
    title: "No upgrade edge leads from an extension's version to the one it asks for",
    meaning: "OLM v1 makes one step at a time, and only to a bundle that is inside the version \
        range and replaces or skips the installed one. It does not go through versions \
        outside the range, and never down. The installed version keeps running.",
    remedy: "Pin each version in between, one after another. upgradeConstraintPolicy \
        SelfCertified ignores the edges, and with them the migrations that the publisher \
        relies on.",
};

pub fn check<'a>(cx: &Context<'a>, state: &ExtensionState<'a>) -> Finding {
    let finding = state
        .finding(Code::ExtensionNoUpgradePath, "has no upgrade to the version that it asks for");
    // For an installed extension, a wrong package, channel or version has the same message.
    let finding = finding.certain_if(state.miss.is_some());
    let detour = state.problem.detour(cx).filter(|steps| !steps.is_empty());
    let force = Fix::new(
        "Ignore the edges. That skips migrations and allows a downgrade, so ask the publisher first.",
        [state.patch(json!({ "upgradeConstraintPolicy": "SelfCertified" }))],
    );
    match detour {
        Some(steps) => {
            let versions = list(steps.iter().map(|step| &step.bundle.version));
            let what = format!(
                "Upgrade through {versions}, waiting for each to run, and then ask for {} again.",
                asked(state)
            );
            finding
                .note("Path", format!("it has to go through {versions}"))
                .fix(Fix::new(what, through(state, &steps)))
                .fixes(state.pin_installed(cx))
        }
        None => {
            let look = match state.miss {
                Some(_) => Fix::advice(
                    "Add the versions in between to the catalog, or follow a channel that has them.",
                ),
                None => state.browse("Check that the version exists, and which lie in between."),
            };
            finding.fixes(state.pin_installed(cx)).fix(look).fix(force)
        }
    }
}

fn asked<'c>(state: &'c ExtensionState) -> &'c str {
    Some(&*state.problem.filter.version).filter(|range| !range.is_empty()).unwrap_or("any version")
}

/// No step starts before the one ahead of it runs.
fn through(state: &ExtensionState, steps: &[ResolvedBundle]) -> Vec<Action> {
    let extension = state.extension;
    let (namespace, owner) = (&extension.spec.namespace, ClusterExtension::OWNER_LABEL);
    let deployments = Target::labelled(Kind::Deployment, namespace, owner, extension.name());
    let actions = steps.iter().flat_map(|step| {
        [
            state.patch(json!({ "version": step.bundle.version })),
            Action::wait_for(
                &extension.reference(),
                ".status.install.bundle.name",
                &step.bundle.name,
            ),
            Action::Wait { target: deployments.clone(), until: Until::RolledOut },
        ]
    });
    let range = Some(&state.problem.filter.version).filter(|range| !range.is_empty());
    actions.chain([state.patch(json!({ "version": range }))]).collect()
}

/// With no catalog left, the controller keeps the installed bundle and reports success.
pub fn without_catalog(cx: &Context, extension: &ClusterExtension) -> Option<Finding> {
    let selector = &extension.filter().selector;
    let because = match selector.is_empty() {
        true => "there is no ClusterCatalog".into(),
        false => format!("no ClusterCatalog matches its selector {selector}"),
    };
    let summary =
        format!("Extension {} runs, but has no catalog to upgrade from", extension.name());
    extension.outlives_its_catalogs(cx.objects).then(|| {
        Finding::new(Code::UpgradeNoPath, extension.reference(), summary)
            .note("Because", because)
            .fix(Fix::advice("Create the catalog again, or select another that has the package."))
            .affects([extension])
    })
}
