//! An extension whose package, channels or version range match nothing.

use serde_json::json;

use super::state::ExtensionState;
use crate::diagnosis::{Code, Context, Explanation, Finding, Fix};
use crate::model::text::{list, nearest};
use crate::model::{Action, ClusterCatalog, Object};
use crate::resolver::extension::{CatalogPackage, ExtensionError, FilterStage, channels};

pub static NO_BUNDLE: Explanation = Explanation {
    code: Code::ExtensionNoBundle,
    on: "ClusterExtension",
    title: "No bundle matches an extension's package, channels and version",
    meaning: "OLM v1 gives one message for a wrong package, channel, version range or selector. \
        The finding says which of them left nothing, and what the catalogs do have. A range \
        leaves out pre-releases unless it names one, and the default channel plays no part.",
    remedy: "Correct the field that the finding names. packageName cannot be changed, so a wrong \
        one takes a new ClusterExtension.",
};

pub fn check<'a>(cx: &Context<'a>, state: &ExtensionState<'a>) -> Finding {
    let finding = |what: &str| state.finding(Code::ExtensionNoBundle, what);
    match &state.miss {
        Some(ExtensionError::NoBundle(FilterStage::Channels, packages)) => {
            other_channel(cx, state, packages, finding("names a channel that does not exist"))
        }
        Some(ExtensionError::NoBundle(FilterStage::Version, packages)) => other_version(
            cx,
            state,
            packages,
            finding("asks for a version that no catalog provides"),
        ),
        Some(_) => other_catalog(cx, state, finding("finds its package in none of its catalogs")),
        None => finding("matches no bundle").fix(state.browse(
            "Compare its package, channels, version and selector with what the catalogs provide.",
        )),
    }
}

fn switch<'a>(cx: &Context<'a>, state: &ExtensionState<'a>, channels: Vec<String>) -> Option<Fix> {
    let (what, command) =
        (format!("Follow {}.", list(&channels)), state.patch(json!({ "channels": channels })));
    state.if_resolves(
        cx,
        &state.problem.with(|changed| changed.filter.channels = channels),
        &what,
        command,
    )
}

fn other_channel<'a>(
    cx: &Context<'a>,
    state: &ExtensionState<'a>,
    packages: &[CatalogPackage<'a>],
    finding: Finding,
) -> Finding {
    let provided = channels(packages);
    let meant = state.problem.filter.channels.iter().map(|written| {
        match nearest(written, provided.iter().copied())[..] {
            [only] => Some(only.to_owned()),
            _ => None,
        }
    });
    let guess = meant.collect::<Option<Vec<String>>>().and_then(|meant| switch(cx, state, meant));
    let default = || match packages {
        [only] => switch(cx, state, vec![only.package.default_channel.clone()]),
        _ => None,
    };
    let open = || {
        let patch = state.patch(json!({ "channels": ["<channel>"] }));
        Fix::new("Follow one of its channels.", [patch]).needs_input()
    };
    finding.fix(guess.or_else(default).unwrap_or_else(open))
}

fn other_version<'a>(
    cx: &Context<'a>,
    state: &ExtensionState<'a>,
    packages: &[CatalogPackage<'a>],
    mut finding: Finding,
) -> Finding {
    let has_it = |channel: &&str| {
        let there = state.problem.with(|there| {
            (there.filter.channels, there.installed) = (vec![channel.to_string()], None);
        });
        there.solve(cx).is_ok()
    };
    let elsewhere: Vec<&str> = channels(packages).into_iter().filter(has_it).collect();
    if !elsewhere.is_empty() {
        finding =
            finding.note("Elsewhere", format!("a matching version is in {}", list(&elsewhere)));
    }
    let moved = match elsewhere[..] {
        [only] => switch(cx, state, vec![only.into()]),
        _ => None,
    };
    let patch = state.patch(json!({ "version": "<version>" }));
    let open = Fix::new("Name a version that a catalog provides.", [patch]).needs_input();
    finding.fixes(state.pin_installed(cx)).fixes(moved).fix(open)
}

fn other_catalog<'a>(
    cx: &Context<'a>,
    state: &ExtensionState<'a>,
    mut finding: Finding,
) -> Finding {
    let (extension, package) = (state.extension, &state.problem.filter.package);
    let left_out = cx.objects.cluster_catalogs.seen().filter(|catalog| !extension.reads(catalog));
    let (disabled, others): (Vec<_>, Vec<_>) = left_out.partition(|catalog| catalog.is_disabled());
    let has_it = |catalog: &&ClusterCatalog| {
        catalog.is_serving()
            && cx.content(&catalog.key()).is_some_and(|c| c.packages.contains_key(package))
    };
    let holders: Vec<&ClusterCatalog> = others.into_iter().filter(has_it).collect();
    for holder in &holders {
        let text = format!("catalog {} has it, but the selector leaves that out", holder.name());
        let only = state.problem.with(|only| only.catalogs = vec![holder]);
        let what = format!("Select catalog {}.", holder.name());
        let fix = state.if_resolves(cx, &only, &what, state.select(holder.name()));
        finding =
            finding.cite("Elsewhere", *holder, text).fixes(fix.filter(|_| holders.len() == 1));
    }
    if holders.len() > 1 {
        let fix = Fix::new("Select one of those catalogs.", [state.select("<catalog>")]);
        finding = finding.fix(fix.needs_input());
    }
    let names =
        state.problem.catalogs.iter().filter_map(|catalog| cx.package_names(&catalog.key()));
    let near = nearest(package, names.flatten());
    if !near.is_empty() {
        finding = finding.note("Nearest", list(&near)).fixes(extension.installed().is_none().then(
            || {
                Fix::advice(format!(
                    "packageName cannot be changed: create another ClusterExtension for {}.",
                    list(&near).replace(" and ", " or ")
                ))
            },
        ));
    }
    let selector = &state.problem.filter.selector;
    for catalog in disabled.into_iter().filter(|catalog| selector.matches(&catalog.metadata.labels))
    {
        let patch =
            Action::patch_spec(&catalog.reference(), json!({ "availabilityMode": "Available" }));
        let what = format!("If the package is in catalog {}, enable that again.", catalog.name());
        finding = finding
            .cite("Disabled", catalog, format!("catalog {} is set to Unavailable", catalog.name()))
            .fix(Fix::new(what, [patch]));
    }
    match finding.fixes.is_empty() {
        true => finding.fix(Fix::advice(
            "Add a ClusterCatalog that has the package. OLM v1 does not read CatalogSources.",
        )),
        false => finding,
    }
}
