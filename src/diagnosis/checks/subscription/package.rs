//! A package that the catalog does not have.

use serde_json::json;

use super::request::{
    clause, each_subscription, has_upgrade_path, other_sources, redirect, unsatisfiable, use_source,
};
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix, Subject};
use crate::messages::resolution::NoOperators;
use crate::model::text::{count, list, nearest};
use crate::model::{Action, Key, Kind, Lookup, Object, ObjectRef, Subscription};

static MISSING: Explanation = Explanation {
    code: Code::SubscriptionPackageMissing,
    on: "Subscription",
    title: "A Subscription names a package that its catalog does not have",
    meaning: "spec.name is the package, not the Subscription's or the CSV's name. It may be \
        misspelt, in another catalog, left out of a mirror, or not published for this \
        OpenShift version. OLM sets the failure on every Subscription of the namespace.",
    remedy: "Correct spec.name or spec.source, or add the package to the catalog. Delete the \
        Subscription only if it has installed nothing.",
};

pub const CHECK: Check =
    Check { explanations: &[&MISSING], run: |cx| each_subscription(cx, check) };

fn check(cx: &Context, subscription: &Subscription) -> Option<Finding> {
    let (key, package) = (subscription.catalog(), subscription.spec.package.as_str());
    let said = clause(cx, subscription, |clause| clause == NoOperators::InPackage(package));
    let vague = clause(cx, subscription, |clause| clause == NoOperators::Unspecified);
    let outline = if cx.catalog_of(subscription).is_some() {
        cx.outline(&key, package)
    } else {
        Lookup::Unknown
    };
    let summary = match outline {
        Lookup::Unknown if said.is_none() && vague.is_some() => {
            "finds no such package, channel or startingCSV in catalog".into()
        }
        Lookup::Unknown if said.is_none() => return None,
        Lookup::Found(_) => return None,
        Lookup::Unknown | Lookup::Absent => {
            format!("asks for package {package}, which is not in catalog")
        }
    };
    let catalog = ObjectRef::new(Kind::CatalogSource, &key.namespace, &key.name);
    let mut finding = Finding::new(
        Code::SubscriptionPackageMissing,
        subscription.reference(),
        format!("Subscription {} {summary} {key}", subscription.key()),
    )
    .certain_if(outline.is_absent() || said.is_some())
    // Old releases take a catalog that is down for an empty one.
    .depends_on((outline.is_unknown() && said.is_none()).then_some(Subject::Object(catalog)));

    let names = cx.package_names(&key).unwrap_or_default();
    let near = candidates(package, &names);
    let elsewhere = other_sources(cx, subscription);
    if !names.is_empty() {
        let offered = if names.len() <= 8 { list(&names) } else { count(names.len(), "package") };
        finding = finding.note("Offered", format!("the catalog has {offered}"));
    }
    if !near.is_empty() {
        finding = finding.note("Nearest", list(&near));
    }
    if !elsewhere.is_empty() {
        finding = finding.note("Elsewhere", format!("{package} is in {}", list(&elsewhere)));
    }
    let rename = |name: &str| {
        redirect(subscription, &format!("Ask for package {name}."), json!({ "name": name }))
    };
    let is_taken = |name: &str| {
        cx.subscriptions_in(subscription.namespace()).any(|other| other.spec.package == name)
    };
    let fits = |name: &str| {
        !is_taken(name)
            && (!cx.is_installed(subscription)
                || has_upgrade_path(cx, subscription, &key, name, &subscription.spec.channel)
                    == Some(true))
    };
    let correction = match (&elsewhere[..], &near[..]) {
        ([only], _) => use_source(subscription, only),
        ([], [only]) if fits(only) => rename(only),
        ([], _) if cx.is_installed(subscription) => Fix::advice(format!(
            "Add {package} to the catalog again, or point the Subscription at a catalog that has it."
        )),
        ([], _) => rename("<package>").needs_input(),
        _ => use_source(subscription, &Key::new("<namespace>", "<catalog>")).needs_input(),
    };
    let removal = (!cx.is_installed(subscription)).then(|| {
        Fix::new(
            "If it is not wanted, delete the Subscription; it has installed nothing.",
            Action::save_and_delete(&subscription.reference()),
        )
    });
    Some(unsatisfiable(
        cx,
        subscription,
        finding.evidence(said.or(vague)).fix(correction).fixes(removal),
    ))
}

/// A typing error, a CSV's name in place of the package's, or a suffix too many or too few.
fn candidates<'a>(wanted: &str, names: &[&'a str]) -> Vec<&'a str> {
    let stem = |name: &str| {
        name.split('.').next().unwrap_or(name).trim_end_matches("-operator").to_lowercase()
    };
    let same_stem: Vec<&str> =
        names.iter().copied().filter(|name| stem(name) == stem(wanted)).collect();
    if same_stem.is_empty() { nearest(wanted, names.iter().copied()) } else { same_stem }
}
