//! Reads an `olm.bundle` blob. Its manifests and metadata are checked, and then dropped.

use std::collections::BTreeSet;

use super::blob::label;
use super::schema::{self, BUNDLE_OBJECT, CSV_METADATA};
use super::shape::{self, FieldPath, Mismatch};
use crate::catalog::blobs::{BundleBlob, Identity};
use crate::catalog::rules::{Problem, Rule};
use crate::catalog::{Bundle, InstallMode, Location, Property};
use crate::source::document::{Data, Dialect, Node, json, yaml};

pub fn read(node: &Node, location: Location, problems: &mut Vec<Problem>) -> BundleBlob {
    let images = std::iter::once(node).chain(node.list("relatedImages"));
    let images = images.filter_map(|holder| holder.get("image"));
    let mut blob = BundleBlob {
        location,
        package: label(node, "package"),
        bundle: Bundle {
            name: label(node, "name"),
            image: node.text("image").to_owned(),
            ..Bundle::default()
        },
        property_lines: Vec::new(),
        images: (images.filter(|image| !image.as_text().is_empty()))
            .map(|image| (image.line, image.as_text().to_owned()))
            .collect(),
        identities: Vec::new(),
        csv_metadata_lines: Vec::new(),
        has_inline_objects: false,
    };
    let mut mismatches = Vec::new();
    let (mut of_csv, mut of_metadata) = (None, None);
    for property in node.list("properties") {
        let (kind, line) = (property.text("type"), property.line);
        let Some(value) = property.get("value") else {
            let message = format!("the property {kind:?} has no value");
            mismatches.push(Mismatch { line, message, fix: "Give it a value, or remove it." });
            continue;
        };
        if let Some(shape) = schema::of_property(kind) {
            shape.check(value, &FieldPath::Root(kind), &mut mismatches);
        }
        match kind {
            CSV_METADATA => {
                blob.csv_metadata_lines.push(line);
                of_metadata.get_or_insert_with(|| CsvSummary::read(value, "apiServiceDefinitions"));
            }
            BUNDLE_OBJECT => {
                blob.has_inline_objects = true;
                match read_manifest(value, of_csv.is_none()) {
                    Ok(summary) => of_csv = of_csv.or(summary),
                    Err(mismatch) => mismatches.push(mismatch),
                }
            }
            _ => keep_property(&mut blob, kind, value, line),
        }
    }
    if let Some(summary) = of_csv.or(of_metadata) {
        blob.bundle.install_modes = Some(summary.install_modes);
        blob.bundle.has_api_services = summary.has_api_services;
        blob.bundle.min_kube_version = summary.min_kube_version;
    }
    blob.bundle.version = blob.identities.first().map(|id| id.version.clone()).unwrap_or_default();
    problems.extend(mismatches.into_iter().map(|Mismatch { line, message, fix }| {
        let name = &blob.bundle.name;
        Problem::new(Rule::PropertyInvalid, format!("in bundle {name}, {message}"), fix)
            .at(blob.location.at(line))
            .bundle(name)
    }));
    blob
}

fn keep_property(blob: &mut BundleBlob, kind: &str, value: &Node, line: u32) {
    if kind == "olm.package" {
        let [package, version, release] =
            ["packageName", "version", "release"].map(|key| label(value, key));
        blob.identities.push(Identity { line, package, version, release });
    }
    let value = serde_json::to_string(value).unwrap_or_default();
    blob.bundle.properties.push(Property { kind: kind.to_owned(), value });
    blob.property_lines.push(line);
}

/// The summary, if it is wanted and the manifest is a ClusterServiceVersion.
fn read_manifest(value: &Node, wanted: bool) -> Result<Option<CsvSummary>, Mismatch> {
    let summary_of = |manifest: &Node| {
        let read = |spec| CsvSummary::read(spec, "apiservicedefinitions");
        (manifest.text("kind") == "ClusterServiceVersion")
            .then(|| manifest.get("spec").map(read).unwrap_or_default())
    };
    let data = value.get("data").and_then(shape::bytes).unwrap_or_default();
    // opm takes on trust whatever starts like JSON.
    if data.trim_ascii_start().starts_with(b"{") {
        let may_be_csv = wanted && String::from_utf8_lossy(&data).contains("installModes");
        let manifest = may_be_csv.then(|| json::parse(&data, 1, Dialect::Opm).ok()).flatten();
        return Ok(manifest.and_then(|(manifest, _)| summary_of(&manifest)));
    }
    match yaml::parse_as_opm(&data, 1) {
        Ok(document) => Ok(summary_of(&document.root)),
        Err(error) => Err(Mismatch {
            line: value.line,
            message: format!("line {} of an {BUNDLE_OBJECT}: {}", error.line, error.message),
            fix: "Encode a manifest in JSON or YAML, or render the bundle again.",
        }),
    }
}

/// What is kept of a CSV's spec, or of the metadata that stands for it.
#[derive(Default)]
struct CsvSummary {
    install_modes: BTreeSet<InstallMode>,
    has_api_services: bool,
    min_kube_version: String,
}

impl CsvSummary {
    fn read(holder: &Node, api_services: &str) -> Self {
        let is_supported = |mode: &&Node| {
            matches!(mode.get("supported"), Some(Node { data: Data::Bool(true, _), .. }))
        };
        let modes = holder.list("installModes").iter().filter(is_supported);
        Self {
            install_modes: modes.filter_map(|mode| InstallMode::parse(mode.text("type"))).collect(),
            min_kube_version: holder.text("minKubeVersion").to_owned(),
            has_api_services: holder.get(api_services).is_some_and(|a| !a.list("owned").is_empty()),
        }
    }
}
