//! An extension whose package, channels or version range match nothing.

use serde_json::json;

use super::{Case, Fault};
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix};
use crate::model::text::{list, nearest};
use crate::model::{Action, ClusterCatalog, Object};
use crate::resolver::extension::{Filter, Miss, Stock, channels};

static NO_BUNDLE: Explanation = Explanation {
    code: Code::ExtensionNoBundle,
    on: "ClusterExtension",
    title: "No bundle matches an extension's package, channels and version",
    meaning: "OLM v1 gives one message for a wrong package, channel, version range or selector. \
        The finding says which of them left nothing, and what the catalogs do have. A range \
        leaves out pre-releases unless it names one, and the default channel plays no part.",
    remedy: "Correct the field that the finding names. packageName cannot be changed, so a wrong \
        one takes a new ClusterExtension.",
};

pub const CHECK: Check =
    Check { explanations: &[&NO_BUNDLE], run: |cx| super::each(cx, Fault::NoBundle, check) };

fn check<'a>(cx: &Context<'a>, case: &Case<'a>) -> Finding {
    let finding = |what: &str| case.finding(Code::ExtensionNoBundle, what);
    match &case.miss {
        Some(Miss::NoBundle(Filter::Channels, stock)) => {
            other_channel(cx, case, stock, finding("names a channel that does not exist"))
        }
        Some(Miss::NoBundle(Filter::Version, stock)) => {
            other_version(cx, case, stock, finding("asks for a version that is not on offer"))
        }
        Some(_) => other_catalog(cx, case, finding("finds its package in none of its catalogs")),
        None => finding("matches no bundle").fix(case.browse(
            "Compare its package, channels, version and selector with what the catalogs offer.",
        )),
    }
}

fn switch<'a>(cx: &Context<'a>, case: &Case<'a>, channels: Vec<String>) -> Option<Fix> {
    let (what, command) =
        (format!("Follow {}.", list(&channels)), case.patch(json!({ "channels": channels })));
    case.proven(
        cx,
        &case.problem.with(|changed| changed.filter.channels = channels),
        &what,
        command,
    )
}

fn other_channel<'a>(
    cx: &Context<'a>,
    case: &Case<'a>,
    stock: &[Stock<'a>],
    finding: Finding,
) -> Finding {
    let offered = channels(stock);
    let meant = case.problem.filter.channels.iter().map(|written| {
        match nearest(written, offered.iter().copied())[..] {
            [only] => Some(only.to_owned()),
            _ => None,
        }
    });
    let guess = meant.collect::<Option<Vec<String>>>().and_then(|meant| switch(cx, case, meant));
    let default = || match stock {
        [only] => switch(cx, case, vec![only.package.default_channel.clone()]),
        _ => None,
    };
    let open = || {
        let patch = case.patch(json!({ "channels": ["<channel>"] }));
        Fix::new("Follow one of its channels.", [patch]).needs_input()
    };
    finding.fix(guess.or_else(default).unwrap_or_else(open))
}

fn other_version<'a>(
    cx: &Context<'a>,
    case: &Case<'a>,
    stock: &[Stock<'a>],
    mut finding: Finding,
) -> Finding {
    let has_it = |channel: &&str| {
        let there = case.problem.with(|there| {
            (there.filter.channels, there.installed) = (vec![channel.to_string()], None);
        });
        there.solve(cx).is_ok()
    };
    let elsewhere: Vec<&str> = channels(stock).into_iter().filter(has_it).collect();
    if !elsewhere.is_empty() {
        finding =
            finding.note("Elsewhere", format!("a matching version is in {}", list(&elsewhere)));
    }
    let moved = match elsewhere[..] {
        [only] => switch(cx, case, vec![only.into()]),
        _ => None,
    };
    let patch = case.patch(json!({ "version": "<version>" }));
    let open = Fix::new("Name a version that is on offer.", [patch]).needs_input();
    finding.fixes(case.hold(cx)).fixes(moved).fix(open)
}

fn other_catalog<'a>(cx: &Context<'a>, case: &Case<'a>, mut finding: Finding) -> Finding {
    let (extension, package) = (case.extension, &case.problem.filter.package);
    let left_out = cx.objects.cluster_catalogs.seen().filter(|catalog| !extension.reads(catalog));
    let (disabled, others): (Vec<_>, Vec<_>) = left_out.partition(|catalog| catalog.is_disabled());
    let has_it = |catalog: &&ClusterCatalog| {
        catalog.is_serving()
            && cx.content(&catalog.key()).is_some_and(|c| c.packages.contains_key(package))
    };
    let holders: Vec<&ClusterCatalog> = others.into_iter().filter(has_it).collect();
    for holder in &holders {
        let text = format!("catalog {} has it, but the selector leaves that out", holder.name());
        let only = case.problem.with(|only| only.catalogs = vec![holder]);
        let what = format!("Select catalog {}.", holder.name());
        let fix = case.proven(cx, &only, &what, case.select(holder.name()));
        finding =
            finding.cite("Elsewhere", *holder, text).fixes(fix.filter(|_| holders.len() == 1));
    }
    if holders.len() > 1 {
        let fix = Fix::new("Select one of those catalogs.", [case.select("<catalog>")]);
        finding = finding.fix(fix.needs_input());
    }
    let names = case.problem.catalogs.iter().filter_map(|catalog| cx.package_names(&catalog.key()));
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
    let selector = &case.problem.filter.selector;
    for catalog in disabled.into_iter().filter(|catalog| selector.matches(&catalog.metadata.labels))
    {
        let patch =
            Action::patch_spec(&catalog.reference(), json!({ "availabilityMode": "Available" }));
        let what = format!(
            "If the package is in catalog {}, switch that on again. Extensions that select it may then upgrade from it.",
            catalog.name()
        );
        finding = finding
            .cite("Off", catalog, format!("catalog {} is set to Unavailable", catalog.name()))
            .fix(Fix::new(what, [patch]));
    }
    match finding.fixes.is_empty() {
        true => finding.fix(Fix::advice(
            "Add a ClusterCatalog that has the package. OLM v1 does not read CatalogSources.",
        )),
        false => finding,
    }
}
