//! The layers of a ClusterCatalog: its status, catalogd's pods, and the calls to them.

use super::{CatalogProbe, ProbeLayer, layer, layers_of_calls, mark_not_reached};
use crate::diagnosis::{Context, Report};
use crate::model::text::{count, list, nearest};
use crate::model::{ClusterCatalog, Kind, Object, ProbeRecord, ProbeStep};
use crate::views::Status;
use crate::views::catalogs::{findings_about, status_of};

const STEPS: [(ProbeStep, &str); 4] = [
    (ProbeStep::Connect, "port-forward"),
    (ProbeStep::Tls, "tls"),
    (ProbeStep::Health, "content"),
    (ProbeStep::ListPackages, "packages"),
];

pub fn walk(
    cx: &Context,
    catalog: &ClusterCatalog,
    record: Option<&ProbeRecord>,
    report: &Report,
    package: Option<&str>,
) -> CatalogProbe {
    let (key, url) = (catalog.key(), catalog.url());
    let findings = findings_about(&catalog.reference(), report);
    let (verdict, took) = (status_of(&findings), |kind| cx.snapshot.read_times.get(&kind).copied());
    let cause = findings.first().map_or("it is not served", |finding| &finding.summary);
    let unpacked = match catalog.digest() {
        _ if catalog.is_disabled() => (Status::NotVisible, "it is set to Unavailable"),
        digest if catalog.is_serving() => (Status::Sound, digest.unwrap_or("it is unpacked")),
        _ => (verdict, cause),
    };
    let replicas = match url.as_ref().map(|url| cx.snapshot.catalogd_routes(url)) {
        Some(Ok(routes)) => (Status::Sound, format!("{} ready", count(routes.len(), "replica"))),
        Some(Err(_)) if verdict != Status::Sound => (verdict, cause.into()),
        Some(Err(why)) => (Status::NotVisible, why),
        None => (Status::NotReached, String::new()),
    };
    let mut layers = vec![
        layer(
            "spec",
            Status::Sound,
            format!("image {}", catalog.image()),
            took(Kind::ClusterCatalog),
        ),
        layer("unpack", unpacked.0, unpacked.1, took(Kind::ClusterCatalog)),
        layer("catalogd", replicas.0, replicas.1, took(Kind::Pod)),
    ];
    if catalog.is_serving() {
        let is_plain = url.is_some_and(|url| !url.is_tls);
        let steps = STEPS.into_iter().filter(|(step, _)| !(is_plain && *step == ProbeStep::Tls));
        layers.extend(layers_of_calls(cx, &key, record, steps));
        layers.extend(package_layer(cx, catalog, package));
        layers.push(layer("olm", verdict, catalog.state(), None));
    }
    if verdict == Status::Waiting {
        // A new catalogd answers 404 until it has unpacked.
        layers
            .iter_mut()
            .filter(|l| l.layer == "content" && l.status == Status::Broken)
            .for_each(|l| l.status = verdict);
    }
    let answers = record.is_some_and(|record| record.failure().is_none());
    let (status, conclusion) = match mark_not_reached(&mut layers) {
        Some(stopped) => (stopped.status, meaning(stopped)),
        None if catalog.is_disabled() => (Status::Sound, "The catalog is switched off on purpose."),
        None if answers && catalog.pull_failure().is_some() => {
            (Status::Sound, "catalogd answers, but with old content.")
        }
        None if answers => (Status::Sound, "catalogd serves the catalog."),
        None => (Status::NotVisible, "catalogd itself was not tried. Nothing else shows a fault."),
    };
    let content = cx.content_at_hand(&key).filter(|_| record.is_some());
    let packages = content.iter().flat_map(|content| content.packages.keys().cloned()).collect();
    CatalogProbe { catalog: key, status, conclusion: conclusion.into(), layers, packages, findings }
}

fn package_layer(
    cx: &Context,
    catalog: &ClusterCatalog,
    wanted: Option<&str>,
) -> Option<ProbeLayer> {
    let packages = &cx.content_at_hand(&catalog.key())?.packages;
    let name = wanted.or(packages.keys().next().map(String::as_str))?;
    let (status, detail) =
        match (packages.get(name), nearest(name, packages.keys().map(String::as_str))) {
            (Some(found), _) => {
                let (bundles, channels) =
                    (count(found.bundles.len(), "bundle"), count(found.channels.len(), "channel"));
                (Status::Sound, format!("{name}: {bundles} in {channels}"))
            }
            (None, near) if near.is_empty() => {
                (Status::Broken, format!("it has no package {name}"))
            }
            (None, near) => {
                (Status::Broken, format!("it has no package {name}; nearest: {}", list(near)))
            }
        };
    Some(layer("bundle", status, detail, None))
}

fn meaning(stopped: &ProbeLayer) -> &'static str {
    match stopped.layer {
        _ if stopped.status == Status::Waiting => "The catalog is young and still starting.",
        "unpack" => "catalogd has no content to serve.",
        "catalogd" | "port-forward" => "No replica of catalogd takes connections.",
        "tls" => "catalogd does not listen, or its certificate is not accepted.",
        "content" => "The catalog says Serving, but catalogd does not have it.",
        "packages" => "catalogd has the catalog, but it cannot be read to the end.",
        "bundle" => "catalogd serves the catalog, but not this package.",
        _ => "catalogd answers, but operator-controller cannot use the catalog.",
    }
}
