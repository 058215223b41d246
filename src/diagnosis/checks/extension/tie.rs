//! Several catalogs of one priority provide an extension's package.

use serde_json::json;

use super::state::ExtensionState;
use crate::diagnosis::{Code, Context, Explanation, Finding, Fix};
use crate::model::{ClusterCatalog, Object};
use crate::resolver::extension::{ExtensionError, ResolvedBundle};

pub static TIE: Explanation = Explanation {
    code: Code::ExtensionCatalogTie,
    on: "ClusterExtension",
    title: "Catalogs of the same priority provide an extension's package",
    meaning: "Among catalogs only the priority counts, not the version, and a tie at the top is an \
        error even when the bundles are the same. So adding a catalog can stop extensions \
        that have long been installed.",
    remedy: "Give the extension a selector for one catalog. Changing a priority works too, but \
        moves every other extension that reads the catalog.",
};

pub fn check<'a>(cx: &Context<'a>, state: &ExtensionState<'a>) -> Finding {
    let narrow = |name: &str| {
        state.patch(json!({ "selector": { "matchLabels": { ClusterCatalog::NAME_LABEL: name } } }))
    };
    let tied = match &state.miss {
        Some(ExtensionError::Tie(tied)) => &tied[..],
        _ => &[],
    };
    // With one bundle on all sides the choice changes nothing today. The oldest was there first.
    let is_same = |resolved: &ResolvedBundle| {
        tied.iter().all(|other| other.bundle.name == resolved.bundle.name)
    };
    let oldest = tied
        .iter()
        .filter(|resolved| is_same(resolved))
        .min_by_key(|resolved| resolved.catalog.created());
    let clear = oldest.and_then(|resolved| {
        let name = resolved.catalog.name();
        let only = state.problem.with(|only| only.catalogs = vec![resolved.catalog]);
        state.if_resolves(
            cx,
            &only,
            &format!("All provide the same version. Select {name}, the oldest."),
            narrow(name),
        )
    });
    let open = || Fix::new("Select one of them.", [narrow("<catalog>")]).needs_input();
    state
        .finding(Code::ExtensionCatalogTie, "is provided by catalogs of equal priority")
        .fix(clear.unwrap_or_else(open))
}
