//! Several catalogs of one priority offer an extension's package.

use serde_json::json;

use super::{Case, Fault};
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix};
use crate::model::{ClusterCatalog, Object};
use crate::resolver::extension::{Miss, Pick};

static TIE: Explanation = Explanation {
    code: Code::ExtensionCatalogTie,
    on: "ClusterExtension",
    title: "Catalogs of the same priority offer an extension's package",
    meaning: "Among catalogs only the priority counts, not the version, and a tie at the top is an \
        error even when the bundles are the same. So adding a catalog can stop extensions \
        that have long been installed.",
    remedy: "Give the extension a selector for one catalog. Changing a priority works too, but \
        moves every other extension that reads the catalog.",
};

pub const CHECK: Check =
    Check { explanations: &[&TIE], run: |cx| super::each(cx, Fault::Tie, check) };

fn check<'a>(cx: &Context<'a>, case: &Case<'a>) -> Finding {
    let narrow = |name: &str| {
        case.patch(json!({ "selector": { "matchLabels": { ClusterCatalog::NAME_LABEL: name } } }))
    };
    let picks = match &case.miss {
        Some(Miss::Tie(picks)) => &picks[..],
        _ => &[],
    };
    // With one bundle on all sides the choice changes nothing today. The oldest was there first.
    let is_same = |pick: &Pick| picks.iter().all(|other| other.bundle.name == pick.bundle.name);
    let oldest =
        picks.iter().filter(|pick| is_same(pick)).min_by_key(|pick| pick.catalog.created());
    let clear = oldest.and_then(|pick| {
        let name = pick.catalog.name();
        let only = case.problem.with(|only| only.catalogs = vec![pick.catalog]);
        case.proven(
            cx,
            &only,
            &format!("All offer the same version. Select {name}, the oldest."),
            narrow(name),
        )
    });
    let open = || Fix::new("Select one of them.", [narrow("<catalog>")]).needs_input();
    case.finding(Code::ExtensionCatalogTie, "is offered by catalogs of equal priority")
        .fix(clear.unwrap_or_else(open))
}
