//! What applying manifests would do. The checks are those of any diagnosis, run on a snapshot that
//! has the manifests laid over it.

use std::collections::BTreeSet;

use serde::Serialize;

use super::arrivals;
use super::located::located;
use crate::catalog::Location;
use crate::diagnosis::{Code, Context, Finding, Fix, Options, Report, Severity, Verdict};
use crate::model::{
    AnyObject, CatalogSource, Coverage, Csv, InstallPlan, Kind, Manifest, Namespace, Object,
    ObjectRef, OperatorGroup, Reader, Subscription,
};
use crate::resolver::extension::ExtensionResolution;
use crate::resolver::{self, Conflict, ConflictCause, Fetch, Resolution};

#[derive(Debug, Clone, Serialize)]
pub struct Preview {
    #[serde(flatten)]
    pub report: Report,
    /// The first round in each namespace that the manifests put something into.
    pub resolutions: Vec<Resolution>,
    /// What each ClusterExtension of the manifests would get.
    pub extensions: Vec<ExtensionResolution>,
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

/// Asks for every object that a manifest could replace or disturb, so that none is fetched later
/// and takes a manifest's location. Returns the findings that are there already.
pub fn ask_for_surroundings(
    reader: &Reader,
    options: &Options,
    manifests: &[Manifest],
) -> Vec<Finding> {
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
    crate::views::diagnose_aside(reader, options).findings
}

/// `before` are the findings without the manifests. They count only if they touch a manifest.
pub fn preview(
    reader: &Reader,
    options: &Options,
    manifests: &[Manifest],
    before: &[Finding],
) -> Preview {
    let cx = Context::new(reader, options);
    let resolve = |namespace| resolver::resolve(reader, namespace, Fetch::WhenNeeded);
    let subscribed =
        namespaces(manifests).into_iter().filter(|ns| cx.subscriptions_in(ns).next().is_some());
    let resolutions: Vec<Resolution> = subscribed.map(resolve).collect();
    let mut report = crate::views::diagnose_aside(reader, options);
    crate::repair::rehearse(reader, options, &mut report);

    let is_ours =
        |object: &ObjectRef| manifests.iter().any(|manifest| manifest.reference == *object);
    let ours = cx.extensions().filter(|extension| is_ours(&extension.reference()));
    for spec in ours.clone().map(|e| &e.spec).filter(|spec| !spec.service_account.name.is_empty()) {
        let account = format!("ServiceAccount {}/{}", spec.namespace, spec.service_account.name);
        reader.skip(account, "whether it exists and has the rights to install is not checked");
    }
    let extensions: Vec<_> =
        ours.map(|extension| ExtensionResolution::of(reader, extension)).collect();
    let is_new = |finding: &Finding| {
        !before.iter().any(|old| old.code == finding.code && old.object == finding.object)
    };
    let mut findings = std::mem::take(&mut report.findings);
    findings.retain(|finding| {
        finding.severity != Severity::Info
            && (is_new(finding) || is_ours(&finding.object) || finding.affects.iter().any(is_ours))
            && !is_premature(&cx, finding, is_new(finding))
            && !rests_on_old_content(&cx, finding)
            && !follows_from_a_mistake(finding, manifests)
    });
    for finding in arrivals::check(&cx, &resolutions) {
        if !findings
            .iter()
            .any(|known| known.code == finding.code && known.object == finding.object)
        {
            findings.push(finding);
        }
    }
    let unaccounted: Vec<Finding> =
        resolutions.iter().filter_map(|r| unaccounted(&cx, r, &findings, manifests)).collect();
    let findings =
        findings.into_iter().chain(unaccounted).map(|finding| located(finding, manifests));
    let mut findings: Vec<Finding> = mistakes(&cx, manifests).into_iter().chain(findings).collect();
    findings.sort_by_key(|finding| finding.severity);

    (report.ignored, report.findings) = findings
        .into_iter()
        .partition(|finding| options.ignore.iter().any(|rule| rule.covers(finding)));
    report.operators.retain(|operator| is_ours(&operator.subscription));
    report.skipped = reader.skipped();
    let verdicts =
        resolutions.iter().map(|r| r.verdict).chain(extensions.iter().map(|r| r.verdict));
    let is_unknown =
        verdicts.into_iter().any(|verdict| verdict == resolver::ResolutionVerdict::Unknown);
    let waits =
        resolutions.iter().any(|r| !r.install.is_empty() && cx.needs_approval(&r.namespace));
    report.verdict = match () {
        () if report.has(Severity::Error) => Verdict::Broken,
        () if is_unknown => Verdict::Unknown,
        () if waits => Verdict::Waiting,
        () => Verdict::Healthy,
    };
    Preview { report, resolutions, extensions }
}

fn namespaces(manifests: &[Manifest]) -> BTreeSet<&str> {
    manifests.iter().map(|manifest| manifest.home()).filter(|name| !name.is_empty()).collect()
}

/// It says only that OLM has not acted yet. Of a catalog that is not served, only the spec counts.
fn is_premature(cx: &Context, finding: &Finding, is_new: bool) -> bool {
    const OF_THE_SPEC: [Code; 4] = [
        Code::CatalogSpecInvalid,
        Code::CatalogAddressInvalid,
        Code::CatalogPollIntervalInvalid,
        Code::CatalogContentInvalid,
    ];
    let catalog = cx
        .objects
        .catalogs
        .at(&finding.object.key())
        .found()
        .filter(|_| finding.object.kind == Kind::CatalogSource);
    let cluster_catalog = cx.objects.cluster_catalogs.at(&finding.object.key()).found();
    match catalog {
        _ if finding.object.kind == Kind::ClusterCatalog => {
            cluster_catalog.is_some_and(|catalog| catalog.status == Default::default())
        }
        Some(catalog) if catalog.status == Default::default() => {
            !OF_THE_SPEC.contains(&finding.code)
        }
        _ => is_new && [Code::Unexplained, Code::OlmControllerDown].contains(&finding.code),
    }
}

/// A catalog whose image changes still answers single questions from the old one.
fn rests_on_old_content(cx: &Context, finding: &Finding) -> bool {
    const OF_CONTENT: [Code; 3] = [
        Code::SubscriptionPackageMissing,
        Code::SubscriptionChannelMissing,
        Code::SubscriptionStartingCsvMissing,
    ];
    let subscription = cx.objects.subscriptions.at(&finding.object.key()).found();
    let catalog = subscription.and_then(|subscription| cx.catalog_of(subscription));
    OF_CONTENT.contains(&finding.code)
        && catalog.is_some_and(|c| {
            c.status == Default::default() && cx.content_at_hand(&c.key()).is_none()
        })
}

/// A manifest with a mistake is not laid over the snapshot, so the checks miss its object.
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

/// A failure that the resolver foresees and no check has a code for.
fn unaccounted(
    cx: &Context,
    resolution: &Resolution,
    findings: &[Finding],
    manifests: &[Manifest],
) -> Option<Finding> {
    let namespace = &resolution.namespace;
    let is_told = findings
        .iter()
        .any(|f| f.is_error() && f.affects.iter().any(|affected| affected.namespace == *namespace));
    let is_lasting = |conflict: &&Conflict| conflict.cause != ConflictCause::UnfinishedUpgrade;
    let conflict = resolution
        .conflicts
        .iter()
        .find(is_lasting)
        .filter(|_| !is_told && refused(manifests).next().is_none())?;
    let subscription = cx
        .subscriptions_in(namespace)
        .min_by_key(|s| conflict.subscriptions.first().is_none_or(|name| name != s.name()))?;
    let summary = format!("OLM could not resolve namespace {namespace}: {}", conflict.summary);
    let finding = Finding::new(Code::Unexplained, subscription.reference(), summary);
    let reasons = Some(conflict.chain())
        .filter(|chain| !chain.is_empty())
        .unwrap_or_else(|| vec![conflict.summary.clone()]);
    let fixes = conflict.changes.iter().map(|change| Fix::advice(format!("{change}.")));
    let fallback = conflict
        .changes
        .is_empty()
        .then(|| Fix::advice("Mend that before you apply the manifests."));
    let finding =
        reasons.into_iter().fold(finding, |finding, reason| finding.note("Because", reason));
    Some(finding.fixes(fixes.chain(fallback)).affects(cx.subscriptions_in(namespace)))
}

fn mistakes(cx: &Context, manifests: &[Manifest]) -> Vec<Finding> {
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
        let namespace = manifest.home();
        let is_declared =
            manifests.iter().any(|other| other.reference == ObjectRef::of_namespace(namespace));
        if !namespace.is_empty()
            && !is_declared
            && cx.objects.namespaces.get("", namespace).is_absent()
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
