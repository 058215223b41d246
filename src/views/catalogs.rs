//! Each catalog with its state, and the cause when it is not ready.

use jiff::Timestamp;
use serde::Serialize;

use super::{Envelope, Status};
use crate::diagnosis::{Context, Finding, Options, Report};
use crate::model::{
    Backing, CatalogSource, ClusterCatalog, Key, Kind, Object, ObjectRef, Pod, Reader, Unchecked,
};
use crate::repair;

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Catalogs {
    pub catalogs: Vec<CatalogState>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CatalogState {
    #[serde(rename = "kind")]
    pub object_kind: Kind,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub namespace: String,
    pub name: String,
    pub status: Status,
    /// OLM's `lastObservedState`, or a word for a ClusterCatalog's conditions.
    pub state: String,
    /// `image`, `configmap` or `address`; as written if OLM does not accept it.
    #[serde(rename = "type")]
    pub kind: String,
    /// The image, the ConfigMap or the address.
    pub serves: String,
    pub global: bool,
    pub priority: i64,
    pub address: Option<String>,
    pub pod: Option<String>,
    pub update_pod: Option<String>,
    pub digest: Option<String>,
    pub poll_interval: Option<String>,
    pub last_poll: Option<Timestamp>,
    pub created: Option<Timestamp>,
    /// The Subscriptions that name it, or the extensions that select it.
    pub subscribers: Vec<ObjectRef>,
    pub findings: Vec<Finding>,
}

pub fn catalogs(reader: &Reader, options: &Options, only: Option<&Key>) -> Envelope<Catalogs> {
    let cx = Context::new(reader, options);
    let (of_v0, of_v1) = (selected(&cx, only), selected_v1(&cx, only));
    let focus = (of_v0.iter().map(|catalog| catalog.reference()))
        .chain(of_v1.iter().map(|catalog| catalog.reference()));
    // Every check runs, since some faults of a catalog show only on those who read it.
    let options = Options { focus: Some(focus.collect()), ..options.clone() };
    let report = reader.with_copy(reader.snapshot, |aside| repair::report(aside, &options));
    for gap in report.skipped.iter().filter(|gap| bears_on_catalogs(&gap.what)) {
        reader.skip(gap.what.clone(), &gap.why);
    }
    let catalogs = (of_v0.into_iter().map(|catalog| state(&cx, catalog, &report)))
        .chain(of_v1.into_iter().map(|catalog| state_v1(&cx, catalog, &report)))
        .collect();
    Envelope::new(reader, Catalogs { catalogs })
}

fn bears_on_catalogs(gap: &Unchecked) -> bool {
    let is_of_catalogs = |kind| {
        matches!(kind, Kind::CatalogSource | Kind::ClusterCatalog | Kind::Pod | Kind::Service)
    };
    matches!(gap, Unchecked::Probe(_) | Unchecked::Log(_) | Unchecked::Content(_))
        || gap.kind().is_some_and(is_of_catalogs)
}

pub(super) fn selected<'a>(cx: &Context<'a>, only: Option<&Key>) -> Vec<&'a CatalogSource> {
    only.map_or_else(
        || cx.catalogs(),
        |key| cx.objects.catalogs.at(key).found().into_iter().collect(),
    )
}

pub(super) fn selected_v1<'a>(cx: &Context<'a>, only: Option<&Key>) -> Vec<&'a ClusterCatalog> {
    let in_scope = cx.objects.cluster_catalogs_for(cx.scope());
    in_scope.filter(|catalog| only.is_none_or(|key| *key == catalog.key())).collect()
}

pub(super) fn findings_about(catalog: &ObjectRef, report: &Report) -> Vec<Finding> {
    report.findings.iter().filter(|finding| finding.is_about(catalog)).cloned().collect()
}

pub(super) fn status_of(findings: &[Finding]) -> Status {
    match findings.first() {
        Some(finding) if finding.is_error() => Status::Broken,
        _ if findings.iter().any(Finding::is_waiting) => Status::Waiting,
        _ => Status::Sound,
    }
}

/// Which kind of source it is, and what it is served from.
pub(super) fn source_of(catalog: &CatalogSource) -> (&str, &str) {
    let spec = &catalog.spec;
    match catalog.backing() {
        Some(Backing::Image) => ("image", &spec.image),
        Some(Backing::ConfigMap) => ("configmap", &spec.config_map),
        Some(Backing::Address) => ("address", &spec.address),
        None => (&spec.source_type, &spec.image),
    }
}

pub(super) fn update_pod<'a>(cx: &Context<'a>, catalog: &CatalogSource) -> Option<&'a Pod> {
    cx.objects.pods.seen_in(catalog.namespace()).find(|pod| catalog.is_updated_by(pod))
}

/// With `extractContent` the catalog's image is that of an init container.
fn digest(catalog: &CatalogSource, pod: &Pod) -> Option<String> {
    let container =
        pod.spec.all_containers().find(|container| container.image == catalog.spec.image)?;
    let status = pod.container_statuses().find(|status| status.name == container.name)?;
    status.image_id.rsplit('@').next().filter(|digest| !digest.is_empty()).map(Into::into)
}

fn state(cx: &Context, catalog: &CatalogSource, report: &Report) -> CatalogState {
    let findings = findings_about(&catalog.reference(), report);
    let pod = cx
        .snapshot
        .serving_pods(catalog)
        .first()
        .copied()
        .or_else(|| Some(cx.snapshot.route(catalog).ok()?.pod));
    let (kind, serves) = source_of(catalog);
    CatalogState {
        namespace: catalog.namespace().into(),
        name: catalog.name().into(),
        object_kind: Kind::CatalogSource,
        status: status_of(&findings),
        state: catalog.state().into(),
        kind: kind.into(),
        serves: serves.into(),
        global: catalog.namespace() == cx.layout.global_namespace,
        priority: catalog.spec.priority,
        address: catalog.dialled_address(),
        pod: pod.map(|pod| pod.name().into()),
        update_pod: update_pod(cx, catalog).map(|pod| pod.name().into()),
        digest: pod.and_then(|pod| digest(catalog, pod)),
        poll_interval: catalog
            .spec
            .update_strategy
            .registry_poll
            .as_ref()
            .map(|poll| poll.interval.clone()),
        last_poll: catalog.status.latest_image_registry_poll,
        created: catalog.created(),
        subscribers: cx
            .subscribers(&catalog.key())
            .iter()
            .map(|subscription| subscription.reference())
            .collect(),
        findings,
    }
}

fn state_v1(cx: &Context, catalog: &ClusterCatalog, report: &Report) -> CatalogState {
    let findings = findings_about(&catalog.reference(), report);
    let readers = cx.objects.extensions.seen().filter(|extension| extension.reads(catalog));
    CatalogState {
        object_kind: Kind::ClusterCatalog,
        namespace: String::new(),
        name: catalog.name().into(),
        status: status_of(&findings),
        state: catalog.state().into(),
        kind: "image".into(),
        serves: catalog.image().into(),
        global: true,
        priority: catalog.spec.priority,
        address: Some(catalog.status.urls.base.to_string()).filter(|url| !url.is_empty()),
        pod: None,
        update_pod: None,
        digest: catalog.digest().map(Into::into),
        poll_interval: catalog.spec.source.image.poll_interval_minutes.map(|m| format!("{m}m")),
        // catalogd records no poll that found nothing new.
        last_poll: None,
        created: catalog.created(),
        subscribers: readers.map(Object::reference).collect(),
        findings,
    }
}
