//! Operators against the versions that their owner declared.

use std::collections::{BTreeMap, BTreeSet};

use crate::catalog::version::Version;
use crate::diagnosis::{
    Check, Code, Context, ExpectedOperator, ExpectedVersion, Explanation, Finding, Fix, Operator,
    Options, UnusedEntry, WhyUnused,
};
use crate::model::text::{list, nearest};
use crate::model::{Action, Kind, Namespace, Object, ObjectRef, Subscription};
use crate::pattern;

static UNEXPECTED: Explanation = Explanation {
    code: Code::VersionUnexpected,
    on: "Subscription, ClusterExtension or Namespace",
    title: "An operator is not on the version that was declared",
    meaning: "The file given with --expect, or --version, names another version or range, and OLM \
        is not installing one that fits. It is reported on the namespace if the operator is \
        not installed there at all.",
    remedy: "Run the finding's `plan` command, which prints the steps to that version, or correct \
        the file. OLM has no downgrade, so an older version means a new install.",
};

/// It needs the user's entries, and removes findings of other checks, so the engine calls [`compare`].
pub const CHECK: Check = Check { explanations: &[&UNEXPECTED], run: |_| Vec::new() };

/// Adds `version-unexpected`, drops the advice to upgrade that the declared versions overrule, and
/// returns the entries that match nothing.
pub fn compare(cx: &Context, options: &Options, findings: &mut Vec<Finding>) -> Vec<UnusedEntry> {
    if options.expected.is_empty() && options.version.is_none() {
        return Vec::new();
    }
    let operators = Operator::all(cx);
    let mut declared = BTreeMap::new();
    for one in &operators {
        let Some((wanted, by)) = declaration(options, one) else { continue };
        if one.version.is_some_and(|version| wanted.allows(version)) {
            findings.retain(|finding| {
                let is_advice = matches!(finding.code, Code::UpgradeNoPath | Code::UpgradeHeldBack);
                !(is_advice && finding.object == one.object)
            });
        } else if let Some(finding) = deviation(cx, wanted, &by, one) {
            findings.push(finding);
        } else {
            continue;
        }
        declared.insert(&one.object, wanted);
    }
    findings.retain_mut(|finding| match finding.code {
        Code::InstallPlanNeedsApproval | Code::InstallPlanApprovalInherited => {
            review_approval(cx, &declared, finding)
        }
        _ => true,
    });

    let (mut unused, mut reported) = (Vec::new(), BTreeSet::new());
    for entry in options.expected.iter().rev() {
        if operators.iter().any(|one| entry.matches(one.namespace, &one.package)) {
            continue;
        }
        let named = entry.namespace.as_ref().and_then(|glob| glob.literal());
        match named {
            // It may match in a namespace that was not looked at.
            _ if cx.scope().is_some() && cx.scope() != named => {}
            Some(namespace) if is_read_whole(cx, namespace) => {
                if reported.insert((namespace, &entry.package)) {
                    findings.push(not_installed(entry, namespace, &operators));
                }
            }
            _ => unused.push(entry.unused(WhyUnused::Unmatched)),
        }
    }
    unused
}

/// The version that the operator should be on, and where that is said.
fn declaration<'a>(options: &'a Options, one: &Operator) -> Option<(&'a ExpectedVersion, String)> {
    let is_named = options.focus.as_ref().is_some_and(|focus| focus.contains(&one.object));
    let by_flag = options.version.as_ref().filter(|_| is_named);
    by_flag.map(|version| (version, "--version".into())).or_else(|| {
        let entry = options.expected.iter().rfind(|e| e.matches(one.namespace, &one.package))?;
        Some((&entry.version, entry.location.to_string()))
    })
}

/// Whether a plan that waits is still worth a finding, which it is if it changes an operator that
/// was not declared. Its approval is not advised if it would take another from its version.
fn review_approval(
    cx: &Context,
    declared: &BTreeMap<&ObjectRef, &ExpectedVersion>,
    finding: &mut Finding,
) -> bool {
    let subscriptions =
        finding.affects.iter().filter_map(|o| cx.objects.subscriptions.at(&o.key()).found());
    // Every Subscription of a namespace refers to its plan, also those that the plan leaves alone.
    let changed: Vec<_> = subscriptions.filter(|one| !cx.is_settled(one)).collect();
    let wanted = |one: &Subscription| declared.get(&one.reference());
    let strays = changed.iter().filter(|one| {
        wanted(one).zip(next_version(cx, one)).is_some_and(|(wanted, next)| !wanted.allows(&next))
    });
    let strays: BTreeSet<&str> = strays.map(|one| one.name()).collect();
    if !strays.is_empty() {
        finding.fixes = vec![Fix::advice(format!(
            "Do not approve it: it takes {} to a version that was not declared. One plan holds all \
             changes of a namespace, so give the operators separate namespaces.",
            list(strays)
        ))];
    }
    changed.is_empty() || changed.iter().any(|one| wanted(one).is_none())
}

/// `None` while OLM installs a version that fits, or has chosen none: other checks report on that.
fn deviation(cx: &Context, wanted: &ExpectedVersion, by: &str, one: &Operator) -> Option<Finding> {
    let next = one.subscription.and_then(|subscription| next_version(cx, subscription));
    let plan = one.subscription.and_then(|subscription| cx.plan_of(subscription).found());
    let upgrade_waits = one.version.is_some() && plan.is_some_and(|plan| plan.awaits_approval());
    if next.as_ref().is_some_and(|next| wanted.allows(next)) && !upgrade_waits {
        return None;
    }
    let state = match one.version {
        Some(version) => format!("is on {version}"),
        None => format!("would install {}", next.as_ref()?),
    };
    let summary = format!("{} {state}, but {wanted} is expected", one.object);
    let mut finding = Finding::new(Code::VersionUnexpected, one.object.clone(), summary)
        .note("Declared", format!("{wanted} by {by}"))
        .note("Next", next.map(|next| format!("OLM has chosen {next}")).unwrap_or_default())
        .fix(way_to(target(cx, wanted, one).as_ref(), one));
    finding.affects.push(one.object.clone());
    Some(finding)
}

fn way_to(target: Option<&Version>, one: &Operator) -> Fix {
    let ObjectRef { kind, name, .. } = &one.object;
    match (kind, one.version) {
        (Kind::ClusterExtension, _) => {
            plan_fix(&["upgrade", &format!("clusterextension/{name}"), "--to"], target)
        }
        (Kind::Subscription, Some(_)) => {
            plan_fix(&["upgrade", name, "-n", one.namespace, "--to"], target)
        }
        _ => install(&one.package, one.namespace, target),
    }
}

/// The version that OLM has chosen and not yet installed.
fn next_version(cx: &Context, subscription: &Subscription) -> Option<String> {
    let name =
        subscription.current_csv().filter(|csv| subscription.installed_csv() != Some(csv))?;
    let created = cx.csv_of(subscription).found().map(|csv| &csv.spec.version);
    let version = created.or_else(|| Some(&cx.offered(subscription, Some(name)).found()?.version));
    // Without the catalog, only the name tells.
    let in_name = || pattern!(r"[.-]v?(\d+\.\d+\.\d+.*)$").groups(name).map(|[found]| found.into());
    version.cloned().or_else(in_name)
}

/// The version that was named, or the newest that the operator's catalogs have in the range.
fn target(cx: &Context, wanted: &ExpectedVersion, one: &Operator) -> Option<Version> {
    wanted.exact().cloned().or_else(|| {
        let selected = cx
            .objects
            .cluster_catalogs
            .seen()
            .filter(|c| one.extension.is_some_and(|e| e.reads(c)));
        let catalogs = selected.map(Object::key).chain(one.subscription.map(Subscription::catalog));
        let packages = catalogs.filter_map(|key| cx.content(&key)?.packages.get(&one.package));
        let versions = packages.flat_map(|package| package.bundles.values()).map(|b| &b.version);
        let allowed = versions.filter(|version| wanted.allows(version));
        allowed.filter_map(|version| Version::parse_tolerant(version).ok()).max()
    })
}

/// Whether the namespace exists, and all of its operators were read.
fn is_read_whole(cx: &Context, namespace: &str) -> bool {
    let objects = cx.objects;
    let exists = objects.groups.seen_in(namespace).next().is_some()
        || cx.get::<Namespace>("", namespace).found().is_some();
    exists
        && objects.subscriptions.coverage.is_complete(namespace)
        && objects.csvs.coverage.is_complete(namespace)
        && (!objects.has_olm_v1() || objects.extensions.coverage.is_complete(""))
}

fn not_installed(entry: &ExpectedOperator, namespace: &str, all: &[Operator]) -> Finding {
    let ExpectedOperator { package, version, location, .. } = entry;
    let summary = format!("{package} is not installed in {namespace}, but {version} is expected");
    let neighbours = all.iter().filter(|one| one.namespace == namespace);
    let similar = nearest(package, neighbours.map(|one| one.package.as_str()));
    let similar = similar.first().map(|name| format!("{name} is installed there"));
    Finding::new(Code::VersionUnexpected, ObjectRef::of_namespace(namespace), summary)
        .note("Declared", format!("{version} by {location}"))
        .note("Similar", similar.unwrap_or_default())
        .fix(install(package, namespace, version.exact()))
}

fn install(package: &str, namespace: &str, target: Option<&Version>) -> Fix {
    plan_fix(&["install", package, "-n", namespace, "--version"], target)
}

fn plan_fix(arguments: &[&str], target: Option<&Version>) -> Fix {
    let version = target.map_or("<version>".into(), ToString::to_string);
    let goal = if target.is_some() { version.as_str() } else { "a version in that range" };
    let command = Action::plugin(&[&["plan"], arguments, &[version.as_str()]].concat());
    Fix::new(format!("Print the steps to {goal}, and run them."), [command])
        .needs_input_if(target.is_none())
}
