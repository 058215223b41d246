//! What applying manifests would do. The checks are those of any diagnosis, run on the outcome of
//! the simulation.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::located::{located, without_commands_for_simulated};
use crate::catalog::Location;
use crate::diagnosis::{Code, Finding, Fix, Options, Report, Severity, Verdict, diagnose};
use crate::model::{
    AnyObject, CatalogSource, ClusterExtension, Coverage, Csv, InstallPlan, Key, Kind, Manifest,
    Namespace, Object, ObjectRef, OperatorGroup, Reader, Subscription,
};
use crate::resolver::extension::ExtensionResolution;
use crate::resolver::{self, Fetch, Resolution, ResolutionVerdict};
use crate::simulation::{ClusterChange, Simulation, Unknown, simulate_apply};

#[derive(Debug, Clone, Serialize)]
pub struct Preview {
    #[serde(flatten)]
    pub report: Report,
    /// The first round in each namespace that the manifests put something into.
    pub resolutions: Vec<Resolution>,
    /// What each ClusterExtension of the manifests would get.
    pub extensions: Vec<ExtensionResolution>,
    /// The operators that do not stay at what the first round gives them.
    pub destinations: Vec<Destination>,
}

/// Where OLM's upgrades of one operator end.
#[derive(Debug, Clone, Serialize)]
pub struct Destination {
    pub namespace: String,
    pub package: String,
    /// The CSVs that are installed one after another. The last one stays.
    pub path: Vec<String>,
}

/// The one namespace that the manifests act on. `None` if they act on more, as a global catalog does.
pub fn scope<'m>(manifests: &'m [Manifest], global_namespace: &str) -> Option<&'m str> {
    let namespaces = namespaces(manifests);
    let is_wide = manifests.iter().any(|manifest| manifest.reference.kind == Kind::ClusterCatalog);
    namespaces
        .first()
        .copied()
        .filter(|only| namespaces.len() == 1 && *only != global_namespace && !is_wide)
}

/// Asks for every object that a manifest could replace or disturb, so that one fetch brings them all.
fn ask_for_surroundings(reader: &Reader, manifests: &[Manifest]) {
    for namespace in namespaces(manifests).into_iter().chain([&*reader.layout.global_namespace]) {
        reader.want_list::<CatalogSource>(namespace);
        reader.want_list::<Subscription>(namespace);
        reader.want_list::<OperatorGroup>(namespace);
        reader.want_list::<InstallPlan>(namespace);
        reader.want_list::<Csv>(namespace);
        reader.get::<Namespace>("", namespace);
    }
    let selects = |m: &Manifest| matches!(&m.object, Some(AnyObject::OperatorGroup(group)) if !group.spec.selector.is_empty());
    if manifests.iter().any(selects) {
        reader.want_list::<Namespace>(Coverage::EVERYWHERE);
    }
}

pub fn preview(reader: &Reader, options: &Options, manifests: &[Manifest]) -> Preview {
    ask_for_surroundings(reader, manifests);
    let before = crate::views::diagnose_aside(reader, options).findings;
    let objects: Vec<AnyObject> =
        manifests.iter().filter_map(|manifest| manifest.object.clone()).collect();
    let (applied, simulation) = simulate_apply(reader, &objects);
    let (resolutions, extensions) = reader.with_copy(&applied, |copy| {
        let first_round = first_round(copy, manifests);
        let gaps = copy.skipped().into_iter().chain(applied.skipped.clone());
        gaps.for_each(|gap| reader.skip(gap.what, gap.why));
        first_round
    });
    let mut report = reader.with_copy(&simulation.snapshot, |copy| {
        let mut report = diagnose(copy, options);
        report.findings.append(&mut report.ignored);
        report.findings.retain(|finding| is_of_manifests(finding, manifests, &before));
        crate::repair::rehearse(copy, options, &mut report);
        report
    });

    let is_simulated = |object: &ObjectRef| {
        applied.objects.meta(object).is_none() && simulation.snapshot.objects.meta(object).is_some()
    };
    let foreseen = report
        .findings
        .drain(..)
        .map(|finding| without_commands_for_simulated(finding, is_simulated));
    let mut findings = mistakes(reader, manifests, &simulation);
    findings.extend(foreseen.map(|finding| located(finding, manifests)));
    findings.sort_by_key(|finding| finding.severity);
    (report.ignored, report.findings) = findings
        .into_iter()
        .partition(|finding| options.ignore.iter().any(|rule| rule.covers(finding)));
    report.operators.retain(|operator| is_declared(manifests, &operator.subscription));

    let mut verdicts =
        resolutions.iter().map(|r| r.verdict).chain(extensions.iter().map(|r| r.verdict));
    let is_unknown = verdicts.any(|verdict| verdict == ResolutionVerdict::Unknown);
    for unknown in &simulation.unknowns {
        if !is_unknown
            || !matches!(unknown, Unknown::Resolution { .. } | Unknown::ExtensionResolution { .. })
        {
            reader.skip("part of the outcome", unknown.to_string());
        }
    }
    report.skipped = reader.skipped();
    let is_manual =
        |namespace| applied.objects.subscriptions.seen_in(namespace).any(Subscription::is_manual);
    let waits = resolutions.iter().any(|r| !r.install.is_empty() && is_manual(&r.namespace));
    report.verdict = match () {
        () if report.has(Severity::Error) => Verdict::Broken,
        () if is_unknown => Verdict::Unknown,
        () if waits => Verdict::Waiting,
        () => Verdict::Healthy,
    };
    let destinations = destinations(&simulation, &resolutions);
    Preview { report, resolutions, extensions, destinations }
}

fn first_round(
    applied: &Reader,
    manifests: &[Manifest],
) -> (Vec<Resolution>, Vec<ExtensionResolution>) {
    let objects = &applied.snapshot.objects;
    let mut resolutions = Vec::new();
    for namespace in namespaces(manifests) {
        if objects.subscriptions.seen_in(namespace).next().is_none() {
            continue;
        }
        resolutions.push(resolver::resolve(applied, namespace, Fetch::WhenNeeded));
        for group in objects.groups.seen_in(namespace) {
            skip_account(applied, namespace, &group.spec.service_account_name);
        }
    }
    let ours = objects.extensions.seen().filter(|one| is_declared(manifests, &one.reference()));
    let resolve = |extension: &ClusterExtension| {
        skip_account(applied, &extension.spec.namespace, &extension.spec.service_account.name);
        ExtensionResolution::of(applied, extension)
    };
    (resolutions, ours.map(resolve).collect())
}

fn skip_account(reader: &Reader, namespace: &str, name: &str) {
    if !name.is_empty() {
        let account = format!("ServiceAccount {namespace}/{name}");
        reader.skip(account, "whether it exists and has the rights to install is not checked");
    }
}

fn destinations(simulation: &Simulation, first_round: &[Resolution]) -> Vec<Destination> {
    let mut paths: BTreeMap<Key, Vec<String>> = BTreeMap::new();
    for change in &simulation.changes {
        if let ClusterChange::CsvCreated { csv, package, .. } = change {
            paths.entry(Key::new(&csv.namespace, package)).or_default().push(csv.name.clone());
        }
    }
    let is_in_first_round = |namespace: &str, csv: &String| {
        let here = first_round.iter().filter(|resolution| resolution.namespace == namespace);
        here.flat_map(|resolution| &resolution.install).any(|install| install.csv == *csv)
    };
    paths.retain(|key, path| !path.iter().all(|csv| is_in_first_round(&key.namespace, csv)));
    let destination =
        |(key, path): (Key, _)| Destination { namespace: key.namespace, package: key.name, path };
    paths.into_iter().map(destination).collect()
}

fn is_declared(manifests: &[Manifest], object: &ObjectRef) -> bool {
    manifests.iter().any(|manifest| manifest.reference == *object)
}

/// A finding that was there `before` counts only if it touches a manifest.
fn is_of_manifests(finding: &Finding, manifests: &[Manifest], before: &[Finding]) -> bool {
    let is_old = before.iter().any(|old| old.code == finding.code && old.object == finding.object);
    let touches = manifests.iter().any(|manifest| {
        finding.object == manifest.reference || finding.affects.contains(&manifest.reference)
    });
    finding.severity != Severity::Info
        && (!is_old || touches)
        && !follows_from_a_mistake(finding, manifests)
}

fn namespaces(manifests: &[Manifest]) -> BTreeSet<&str> {
    manifests.iter().map(|manifest| manifest.home()).filter(|name| !name.is_empty()).collect()
}

/// A manifest with a mistake is not applied, so the checks miss its object.
fn follows_from_a_mistake(finding: &Finding, manifests: &[Manifest]) -> bool {
    refused(manifests).any(|object| match object.kind {
        Kind::OperatorGroup => {
            finding.code == Code::OperatorGroupMissing && finding.object.name == object.namespace
        }
        Kind::CatalogSource => finding.code == Code::SubscriptionCatalogMissing,
        Kind::ClusterCatalog => finding.code == Code::ExtensionNoBundle,
        _ => false,
    })
}

fn refused(manifests: &[Manifest]) -> impl Iterator<Item = &ObjectRef> {
    manifests
        .iter()
        .filter(|manifest| manifest.object.is_none())
        .map(|manifest| &manifest.reference)
}

fn mistakes(reader: &Reader, manifests: &[Manifest], simulation: &Simulation) -> Vec<Finding> {
    let invalid = |manifest: &Manifest, location: &Location, what: &str, remedy: &str| {
        let object = &manifest.reference;
        Finding::new(Code::ManifestInvalid, object.clone(), format!("{object}: {what}"))
            .note("File", location)
            .fix(Fix::advice(remedy))
    };
    let mut findings = Vec::new();
    let mut told = BTreeSet::new();
    for manifest in manifests {
        findings.extend(
            manifest.mistakes.iter().map(|m| invalid(manifest, &m.location, &m.what, &m.remedy)),
        );
        if let Some(reverted) =
            simulation.reverted.iter().find(|one| one.object == manifest.reference)
        {
            let what = format!("{} would undo this change", reverted.by);
            findings.push(invalid(
                manifest,
                &manifest.location,
                &what,
                "Leave it as it is, and create one of your own.",
            ));
        }
        let namespace = manifest.home();

        if !namespace.is_empty()
            && !is_declared(manifests, &ObjectRef::of_namespace(namespace))
            && reader.snapshot.objects.namespaces.get("", namespace).is_absent()
            && told.insert(namespace)
        {
            let what = format!("there is no namespace {namespace}");
            findings.push(invalid(
                manifest,
                &manifest.location,
                &what,
                "Add a Namespace to the manifests, or correct the name.",
            ));
        }
    }
    findings
}
