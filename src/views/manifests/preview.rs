//! What applying manifests would do. The checks are those of any diagnosis, run on the outcome of
//! the simulation.

use std::collections::{BTreeMap, BTreeSet};

use jiff::SignedDuration;
use serde::Serialize;

use super::edits::{as_edits, without_commands_for_simulated};
use super::located::located;
use super::stock::StockCluster;
use super::{accounts, mistakes, written};
use crate::diagnosis::{Code, Finding, Options, Report, Severity, Verdict, diagnose};
use crate::model::{
    AnyObject, CatalogSource, Coverage, Creation, Csv, InstallPlan, Key, Kind, Manifest,
    ManifestFiles, Namespace, Object, ObjectRef, OperatorGroup, Origin, Reader, Snapshot,
    Subscription, Unchecked,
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
    /// The alternatives that were tried one by one.
    pub overlays: Vec<String>,
    /// Whether the verdict leaves part of the files unjudged.
    #[serde(skip)]
    pub is_partial: bool,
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
fn scope<'m>(manifests: &'m [Manifest], global_namespace: &str) -> Option<&'m str> {
    let namespaces = namespaces(manifests);
    let is_wide = manifests.iter().any(|manifest| manifest.reference.kind == Kind::ClusterCatalog);
    namespaces
        .first()
        .copied()
        .filter(|only| namespaces.len() == 1 && *only != global_namespace && !is_wide)
}

/// Asks for every object that a manifest could replace or disturb, so that one fetch brings them all.
fn ask_for_surroundings(reader: &Reader, manifests: &[Manifest]) {
    let is_of_v0 = |manifest: &Manifest| Kind::OLM.contains(&manifest.reference.kind);
    let global = Some(&*reader.layout.global_namespace);
    let all = namespaces(manifests).into_iter().chain(global);
    for namespace in all.filter(|_| manifests.iter().any(is_of_v0)) {
        reader.want_list::<CatalogSource>(namespace);
        reader.want_list::<Subscription>(namespace);
        reader.want_list::<OperatorGroup>(namespace);
        reader.want_list::<InstallPlan>(namespace);
        reader.want_list::<Csv>(namespace);
    }
    for namespace in namespaces(manifests) {
        reader.get::<Namespace>("", namespace);
    }
    let selects = |m: &Manifest| matches!(&m.object, Some(AnyObject::OperatorGroup(group)) if !group.spec.selector.is_empty());
    if manifests.iter().any(selects) {
        reader.want_list::<Namespace>(Coverage::EVERYWHERE);
    }
}

/// Of manifests that go to one cluster.
pub fn preview_together(
    reader: &Reader,
    options: &Options,
    files: &ManifestFiles,
    manifests: &[Manifest],
) -> Preview {
    if reader.snapshot.origin != Origin::Files {
        return predict(reader, options, files, manifests, None);
    }
    let stock = StockCluster::new(reader.snapshot, files, manifests);
    predict(&Reader::new(&stock.snapshot), options, files, manifests, Some(&stock))
}

fn predict(
    reader: &Reader,
    options: &Options,
    files: &ManifestFiles,
    manifests: &[Manifest],
    stock: Option<&StockCluster>,
) -> Preview {
    let namespace = scope(manifests, &reader.layout.global_namespace).map(str::to_owned);
    let options = &Options { namespace, ..options.clone() };
    ask_for_surroundings(reader, manifests);
    let before = crate::views::diagnose_aside(reader, options).findings;
    let (applied, mut simulation) = simulate_apply(reader, &objects(reader, manifests));
    date_new_objects(reader, manifests, &mut simulation);
    let (resolutions, extensions) = reader.with_copy(&applied, |copy| {
        let first_round = first_round(copy, manifests);
        let gaps = copy.skipped().into_iter().chain(applied.skipped.clone());
        gaps.for_each(|gap| reader.skip(gap.what, gap.why));
        first_round
    });
    let takeovers = takeovers(reader, options, manifests, &applied, &before);
    let is_simulated = |object: &ObjectRef| {
        applied.objects.meta(object).is_none() && simulation.snapshot.objects.meta(object).is_some()
    };
    let mut report = reader.with_copy(&simulation.snapshot, |copy| {
        let mut report = diagnose(copy, options);
        let all = report.findings.drain(..).chain(report.ignored.drain(..));
        let mut all: Vec<Finding> = all.collect();
        all.extend(takeovers.into_iter().filter(|one| !is_among(&all, one)).collect::<Vec<_>>());
        report.findings = (all.into_iter())
            .filter(|finding| is_of_manifests(finding, manifests, &before))
            .filter_map(|finding| match stock {
                Some(stock) => stock.qualify(finding, manifests),
                None => Some(finding),
            })
            .map(|finding| {
                let is_in_cluster = stock.is_none() && is_among(&before, &finding);
                let finding = if is_in_cluster { finding } else { as_foreseen(finding) };
                as_edits(located(finding, manifests), manifests, is_in_cluster)
            })
            .map(|finding| without_commands_for_simulated(finding, is_simulated))
            .collect();
        crate::repair::rehearse(copy, options, &mut report);
        report
    });
    // It would mend the copy, to which the manifests have been applied.
    report.repair.clear();
    // An `--ignore` may well match a finding that is added below.
    report.unused.clear();

    let mut findings = mistakes::findings(reader, files, manifests, &simulation);
    findings.extend(accounts::findings(reader, files, manifests));
    findings.extend(stock.iter().flat_map(|stock| stock.doubts(manifests)));
    findings.append(&mut report.findings);
    (report.ignored, report.findings) = findings
        .into_iter()
        .partition(|finding| options.ignore.iter().any(|rule| rule.covers(finding)));
    report.operators.retain(|operator| written(manifests, &operator.subscription).is_some());

    let mut verdicts =
        resolutions.iter().map(|r| r.verdict).chain(extensions.iter().map(|r| r.verdict));
    let is_unresolved = verdicts.any(|verdict| verdict == ResolutionVerdict::Unknown);
    note_gaps(reader, manifests, &simulation, is_unresolved);
    report.skipped = reader.skipped();
    let is_used = |catalog: &Key| {
        manifests.iter().filter_map(Manifest::subscription).any(|one| one.catalog() == *catalog)
    };
    // The resolver also asks for the other catalogs to explain a failure, which they do not decide.
    report.skipped.retain(|gap| match &gap.what {
        Unchecked::Content(catalog) if stock.is_some() => is_unresolved || is_used(catalog),
        _ => true,
    });
    let is_unknown = is_unresolved || manifests.iter().any(|manifest| manifest.unknown.is_some());
    let needs_approval = |subscription: &Subscription| {
        let manifest = written(manifests, &subscription.reference());
        subscription.is_manual() && manifest.is_none_or(|one| one.creation != Creation::Approved)
    };
    let is_manual =
        |namespace| applied.objects.subscriptions.seen_in(namespace).any(needs_approval);
    let waits = resolutions.iter().any(|r| !r.install.is_empty() && is_manual(&r.namespace));
    report.verdict = match () {
        () if report.has(Severity::Error) => Verdict::Broken,
        // Without a cluster, to know little is the usual case.
        () if is_unknown && stock.is_none() => Verdict::Unknown,
        () if waits => Verdict::Waiting,
        () => Verdict::Healthy,
    };
    let destinations = destinations(&simulation, &resolutions);
    let is_partial = is_unknown || (stock.is_some() && !report.skipped.is_empty());
    Preview { report, resolutions, extensions, destinations, overlays: Vec::new(), is_partial }
}

/// The simulation backdates what it creates, but of two rivals the checks keep the older.
fn date_new_objects(reader: &Reader, manifests: &[Manifest], simulation: &mut Simulation) {
    let objects = &mut simulation.snapshot.objects;
    let is_new = |object: &&ObjectRef| {
        matches!(object.kind, Kind::OperatorGroup | Kind::ClusterCatalog)
            && reader.snapshot.objects.meta(object).is_none()
    };
    for (reference, order) in manifests.iter().map(|one| &one.reference).filter(is_new).zip(1..) {
        if let Some(mut object) = objects.get(reference).found() {
            let later = reader.snapshot.now.checked_add(SignedDuration::from_secs(order));
            object.meta_mut().creation_timestamp = later.ok();
            objects.put(object);
        }
    }
}

/// The simulation installs any extension that resolves, even over the objects of another. The checks
/// see that only while it is not installed.
fn takeovers(
    reader: &Reader,
    options: &Options,
    manifests: &[Manifest],
    applied: &Snapshot,
    before: &[Finding],
) -> Vec<Finding> {
    if !manifests.iter().any(|manifest| manifest.extension().is_some()) {
        return Vec::new();
    }
    let mut findings = reader.with_copy(applied, |copy| diagnose(copy, options)).findings;
    findings.retain(|one| one.code == Code::ExtensionInstallFailed && !is_among(before, one));
    findings
}

/// OLM has said nothing yet: the messages in the copy are the simulation's.
fn as_foreseen(mut finding: Finding) -> Finding {
    let is_needed = finding.code == Code::Unexplained || finding.evidence.len() == 1;
    finding.evidence.retain(|evidence| is_needed || evidence.label != "OLM says");
    for evidence in finding.evidence.iter_mut().filter(|evidence| evidence.label == "OLM says") {
        evidence.label = "Because";
    }
    finding
}

fn is_among(findings: &[Finding], finding: &Finding) -> bool {
    findings.iter().any(|old| old.code == finding.code && old.object == finding.object)
}

/// What would be created or changed.
fn objects(reader: &Reader, manifests: &[Manifest]) -> Vec<AnyObject> {
    let objects = &reader.snapshot.objects;
    let is_needed = |manifest: &&Manifest| {
        let (kind, home) = (manifest.reference.kind, manifest.home());
        let is_rival = |other: &Manifest| {
            other.creation == Creation::Applied
                && (other.reference.kind, other.home()) == (kind, home)
        };
        let is_there = match kind {
            Kind::OperatorGroup => objects.groups.seen_in(home).next().is_some(),
            _ => objects.meta(&manifest.reference).is_some(),
        };
        manifest.creation != Creation::IfAbsent || !(is_there || manifests.iter().any(is_rival))
    };
    manifests.iter().filter(is_needed).filter_map(|manifest| manifest.object.clone()).collect()
}

fn first_round(
    applied: &Reader,
    manifests: &[Manifest],
) -> (Vec<Resolution>, Vec<ExtensionResolution>) {
    let objects = &applied.snapshot.objects;
    let mut resolutions = Vec::new();
    for namespace in namespaces(manifests) {
        if objects.subscriptions.seen_in(namespace).next().is_some() {
            resolutions.push(resolver::resolve(applied, namespace, Fetch::WhenNeeded));
        }
    }
    let ours =
        objects.extensions.seen().filter(|one| written(manifests, &one.reference()).is_some());
    (resolutions, ours.map(|extension| ExtensionResolution::of(applied, extension)).collect())
}

fn note_gaps(
    reader: &Reader,
    manifests: &[Manifest],
    simulation: &Simulation,
    is_unresolved: bool,
) {
    for manifest in manifests {
        let what = || format!("{} at {}", manifest.reference.kind, manifest.location);
        if let Some(why) = &manifest.unknown {
            reader.skip(what(), why.as_str());
        } else if manifest.is_namespace_assumed {
            let why = "it names none, so default was assumed; -n sets another";
            reader.skip(format!("the namespace of {}", what()), why);
        }
    }
    for unknown in &simulation.unknowns {
        match unknown {
            Unknown::Resolution { .. } | Unknown::ExtensionResolution { .. } if is_unresolved => {}
            Unknown::ServiceAccount(_) => {}
            _ => reader.skip("part of the outcome", unknown.to_string()),
        }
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

/// A finding that was there `before` counts only if it touches a manifest.
fn is_of_manifests(finding: &Finding, manifests: &[Manifest], before: &[Finding]) -> bool {
    let touches = manifests.iter().any(|manifest| {
        finding.object == manifest.reference || finding.affects.contains(&manifest.reference)
    });
    finding.severity != Severity::Info
        && (!is_among(before, finding) || touches)
        && !mistakes::is_consequence(finding, manifests)
}

fn namespaces(manifests: &[Manifest]) -> BTreeSet<&str> {
    let applied = manifests.iter().filter(|manifest| manifest.object.is_some());
    applied.map(Manifest::home).filter(|name| !name.is_empty()).collect()
}
