//! A catalog, layer by layer, from its spec to OLM's own view of it.

mod cluster_catalog;

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;

use super::catalogs::{findings_about, selected, selected_v1, source_of, status_of, update_pod};
use super::{Envelope, Status};
use crate::catalog::rules::{self, LintReport};
use crate::diagnosis::network::{ServiceState, service_state};
use crate::diagnosis::{Code, Context, Finding, Options, Report};
use crate::model::{
    CatalogSource, ClusterCatalog, Key, Kind, Object, ProbeRecord, ProbeStep, Reader, Unchecked,
};
use crate::repair;

#[derive(Debug, Clone, Copy, Default)]
pub struct ProbeRequest<'a> {
    /// `None` for every catalog in scope.
    pub catalog: Option<&'a Key>,
    pub package: Option<&'a str>,
    /// Dialled in place of a port-forward.
    pub address: Option<&'a str>,
    /// Also stream every bundle and apply the rules of `lint`.
    pub deep: bool,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Probes {
    pub probes: Vec<CatalogProbe>,
    /// With `--deep`, by catalog.
    pub content: BTreeMap<Key, LintReport>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CatalogProbe {
    pub catalog: Key,
    /// `not-visible` when the registry could not be tried and no other layer failed.
    pub status: Status,
    /// What the result means.
    pub conclusion: String,
    pub layers: Vec<ProbeLayer>,
    /// Every package, if the registry listed them.
    pub packages: Vec<String>,
    pub findings: Vec<Finding>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ProbeLayer {
    pub layer: &'static str,
    pub status: Status,
    pub detail: String,
    /// The call to the registry, or the slowest API request that the layer rests on.
    pub milliseconds: Option<u64>,
}

pub fn probe(reader: &Reader, options: &Options, request: ProbeRequest) -> Envelope<Probes> {
    let cx = Context::new(reader, options);
    let catalogs = selected(&cx, request.catalog);
    let records: Vec<_> =
        catalogs.iter().map(|catalog| cx.probe(&catalog.key(), request.package)).collect();
    let cluster_catalogs = selected_v1(&cx, request.catalog);
    let probe_v1 = |catalog: &&ClusterCatalog| {
        catalog.is_serving().then(|| cx.probe(&catalog.key(), request.package)).flatten()
    };
    let records_v1: Vec<_> = cluster_catalogs.iter().map(probe_v1).collect();
    let report = repair::report_on_catalogs(&cx, options);
    let of_v0 = catalogs
        .into_iter()
        .zip(records)
        .map(|(catalog, record)| walk(&cx, catalog, record, &report, request));
    let of_v1 = (cluster_catalogs.into_iter().zip(records_v1)).map(|(catalog, record)| {
        cluster_catalog::walk(&cx, catalog, record, &report, request.package)
    });
    let probes: Vec<CatalogProbe> = of_v0.chain(of_v1).collect();
    let is_deep = |probe: &&CatalogProbe| {
        request.deep
            && (!probe.packages.is_empty() || reader.content_at_hand(&probe.catalog).is_some())
    };
    let deep: Vec<Key> = probes.iter().filter(is_deep).map(|probe| probe.catalog.clone()).collect();
    let lint = |key: &Key| Some((key.clone(), rules::check_served(reader.content(key)?)));
    let content = deep.iter().filter_map(lint).collect();
    let mut view = Envelope::new(reader, Probes { probes, content });
    // The layers show every other gap.
    view.skipped.retain(|gap| matches!(&gap.what, Unchecked::Content(key) if deep.contains(key)));
    view
}

fn layer(
    name: &'static str,
    status: Status,
    detail: impl ToString,
    took: Option<Duration>,
) -> ProbeLayer {
    let milliseconds = took.map(|took| took.as_millis().try_into().unwrap_or(u64::MAX));
    ProbeLayer { layer: name, status, detail: detail.to_string(), milliseconds }
}

fn walk(
    cx: &Context,
    catalog: &CatalogSource,
    record: Option<&ProbeRecord>,
    report: &Report,
    request: ProbeRequest,
) -> CatalogProbe {
    let key = catalog.key();
    let findings = findings_about(&catalog.reference(), report);
    let mut layers = from_objects(cx, catalog, &findings, request.address);
    let steps = [
        (ProbeStep::Connect, if request.address.is_some() { "connection" } else { "port-forward" }),
        (ProbeStep::Health, "health"),
        (ProbeStep::ListPackages, "packages"),
        (ProbeStep::Package, "bundle"),
    ];
    layers.extend(layers_of_calls(cx, &key, record, steps));
    layers.push(olm_view(cx, catalog, &findings));

    let answers = record.is_some_and(|record| record.failure().is_none());
    let (status, conclusion) = match mark_not_reached(&mut layers) {
        Some(stopped) => (stopped.status, meaning(stopped, answers)),
        None if answers => (Status::Sound, "The registry answers, and OLM can reach it."),
        None => {
            (Status::NotVisible, "The registry itself was not tried. Nothing else shows a fault.")
        }
    };
    let names = cx
        .snapshot
        .registries
        .get(&key)
        .and_then(|registry| registry.names.as_ref()?.as_ref().ok())
        .filter(|_| record.is_some());
    CatalogProbe {
        catalog: key,
        status,
        conclusion: conclusion.into(),
        layers,
        packages: names.into_iter().flatten().cloned().collect(),
        findings,
    }
}

fn from_objects(
    cx: &Context,
    catalog: &CatalogSource,
    findings: &[Finding],
    direct: Option<&str>,
) -> Vec<ProbeLayer> {
    let took = |kinds: &[Kind]| {
        kinds.iter().filter_map(|kind| cx.snapshot.read_times.get(kind)).max().copied()
    };
    let fault = |codes: &[Code]| findings.iter().find(|finding| codes.contains(&finding.code));
    let judged = |name, codes: &[Code], sound: String, kinds: &[Kind]| match fault(codes) {
        Some(finding) => layer(name, Status::Broken, &finding.summary, took(kinds)),
        None => layer(name, Status::Sound, sound, took(kinds)),
    };
    let (kind, serves) = source_of(catalog);
    let spec = judged(
        "spec",
        &[Code::CatalogSpecInvalid, Code::CatalogConfigMapMissing],
        format!("{kind} {serves}"),
        &[Kind::CatalogSource],
    );
    if let Some(address) = direct {
        return vec![spec, layer("address", Status::Sound, format!("{address}, as given"), None)];
    }

    let service = service_state(cx, catalog);
    let has_own_pod = catalog.spec.address.is_empty();
    let pod_codes = [
        Code::CatalogPodRejected,
        Code::CatalogPodUnschedulable,
        Code::CatalogImagePull,
        Code::CatalogPodCrashing,
        Code::CatalogPodNotReady,
    ];
    let pod = match (
        cx.snapshot.route(catalog),
        findings.iter().find(|f| f.is_error() || f.is_waiting()),
    ) {
        (Ok(route), _) => {
            let update = update_pod(cx, catalog)
                .map(|pod| format!("; {} is polling beside it", pod.name()))
                .unwrap_or_default();
            judged(
                "pod",
                &pod_codes,
                format!("{} is ready{update}", route.pod.name()),
                &[Kind::Pod],
            )
        }
        (Err(_), Some(finding))
            if has_own_pod
                && (cx.objects.pods.coverage.is_complete(catalog.namespace())
                    || fault(&pod_codes).is_some()) =>
        {
            layer(
                "pod",
                if finding.is_error() { Status::Broken } else { Status::Waiting },
                &finding.summary,
                took(&[Kind::Pod]),
            )
        }
        (Err(why), _) => layer(
            "pod",
            Status::NotVisible,
            if has_own_pod { &why } else { "OLM runs none for an address" },
            None,
        ),
    };
    let service_time = took(&[Kind::Service, Kind::EndpointSlice]);
    let service = match service {
        ServiceState::Sound(detail) => layer("service", Status::Sound, detail, service_time),
        ServiceState::Broken(obstacle) => {
            let is_young = findings.iter().any(Finding::is_waiting);
            layer(
                "service",
                if is_young { Status::Waiting } else { Status::Broken },
                obstacle.evidence.text,
                service_time,
            )
        }
        ServiceState::Unknown => layer("service", Status::NotVisible, "it could not be read", None),
    };
    let address = catalog.dialled_address().unwrap_or_else(|| "OLM has not written one yet".into());
    vec![
        spec,
        pod,
        service,
        judged("address", &[Code::CatalogAddressInvalid], address, &[Kind::CatalogSource]),
    ]
}

/// Marks what lies behind the first layer that is stuck as not reached, and returns that layer.
fn mark_not_reached(layers: &mut [ProbeLayer]) -> Option<&ProbeLayer> {
    let stop =
        layers.iter().position(|layer| matches!(layer.status, Status::Broken | Status::Waiting))?;
    for later in layers.iter_mut().skip(stop + 1) {
        *later = layer(later.layer, Status::NotReached, "", None);
    }
    layers.get(stop)
}

fn layers_of_calls(
    cx: &Context,
    catalog: &Key,
    record: Option<&ProbeRecord>,
    steps: impl IntoIterator<Item = (ProbeStep, &'static str)>,
) -> Vec<ProbeLayer> {
    let refusal = cx
        .snapshot
        .registries
        .get(catalog)
        .and_then(|registry| registry.probe.as_ref()?.as_ref().err());
    let why_not = &refusal.map_or("a dump has no registry to call".into(), ToString::to_string);
    let layer_of = |(step, name)| match record
        .map(|record| record.calls.iter().find(|call| call.step == step))
    {
        Some(Some(call)) => match &call.outcome {
            Ok(answer) => layer(name, Status::Sound, answer, Some(call.took)),
            Err(error) => layer(name, Status::Broken, error, Some(call.took)),
        },
        None if step == ProbeStep::Connect => layer(name, Status::NotVisible, why_not, None),
        _ => layer(name, Status::NotReached, "", None),
    };
    steps.into_iter().map(layer_of).collect()
}

fn olm_view(cx: &Context, catalog: &CatalogSource, findings: &[Finding]) -> ProbeLayer {
    let status = status_of(findings);
    let state = Some(catalog.state()).filter(|state| !state.is_empty()).unwrap_or("not dialled");
    layer("olm", status, state, cx.snapshot.read_times.get(&Kind::CatalogSource).copied())
}

fn meaning(stopped: &ProbeLayer, answers: bool) -> &'static str {
    match (stopped.layer, stopped.status) {
        ("olm", Status::Waiting) if answers => {
            "The registry answers. The catalog is young, and OLM is still connecting."
        }
        (_, Status::Waiting) => "The catalog is young and still starting.",
        ("spec", _) => "OLM starts nothing for this catalog.",
        ("pod", _) => "No pod serves this catalog.",
        ("service", _) => "The Service that OLM dials does not lead to a registry.",
        ("address", _) => "OLM cannot dial this address, whatever runs behind it.",
        ("port-forward" | "connection", _) => "Nothing listens on the registry's port.",
        ("health", _) => {
            "Something listens on the port, but it does not answer as a healthy gRPC server."
        }
        ("packages", _) => {
            "The server is up but cannot list its packages, so OLM cannot resolve from it."
        }
        ("bundle", _) => "The registry lists its packages, but cannot serve this one.",
        _ if stopped.detail == "READY" => "OLM is connected, but cannot use the catalog.",
        _ if answers => {
            "The registry answers, but OLM cannot connect: the path between them is at fault."
        }
        _ => "OLM cannot connect to the registry.",
    }
}
