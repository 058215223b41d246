//! The manifests that install a package, as a YAML stream.

use std::collections::BTreeSet;

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use crate::model::text::printable;
use crate::model::{ClusterCatalog, Targets};
use crate::views::install::Installation;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ManifestYaml<'a> {
    api_version: &'a str,
    kind: &'a str,
    metadata: MetadataYaml<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    spec: Option<SpecYaml<'a>>,
}

#[derive(Serialize)]
struct MetadataYaml<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    namespace: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum SpecYaml<'a> {
    Group { target_namespaces: &'a BTreeSet<String> },
    Subscription { name: &'a str, channel: &'a str, source: &'a str, source_namespace: &'a str },
    Extension { namespace: &'a str, service_account: Value, source: Value },
}

pub fn manifests(plan: &Installation) -> Result<String> {
    let Installation { package, channel, head, catalog, namespace, .. } = plan;
    let mut objects = Vec::new();
    if plan.creates_namespace {
        let metadata = MetadataYaml { name: namespace, namespace: None };
        objects.push(ManifestYaml { api_version: "v1", kind: "Namespace", metadata, spec: None });
    }
    let mut summary = format!("Installs {head}.");
    if let Some(targets) = &plan.new_group {
        summary = format!("Installs {head}, watching {targets}.");
        objects.push(ManifestYaml {
            api_version: "operators.coreos.com/v1",
            kind: "OperatorGroup",
            metadata: MetadataYaml { name: namespace, namespace: Some(namespace) },
            spec: match targets {
                Targets::All => None,
                Targets::Some(names) => Some(SpecYaml::Group { target_namespaces: names }),
            },
        });
    }
    objects.push(if plan.is_extension {
        extension(plan)
    } else {
        ManifestYaml {
            api_version: "operators.coreos.com/v1alpha1",
            kind: "Subscription",
            metadata: MetadataYaml { name: package, namespace: Some(namespace) },
            spec: Some(SpecYaml::Subscription {
                name: package,
                channel,
                source: &catalog.name,
                source_namespace: &catalog.namespace,
            }),
        }
    });

    // U+FFFE and U+FFFF are no control characters, yet YAML forbids them.
    let comment = |text: &String| printable(text).replace(['\u{fffe}', '\u{ffff}'], "");
    let comments: String = (std::iter::once(&summary).chain(&plan.remarks))
        .map(|text| textwrap::indent(&textwrap::fill(&comment(text), 78), "# ") + "\n")
        .collect();
    let documents: Result<Vec<_>, _> = objects.iter().map(serde_saphyr::to_string).collect();
    Ok(comments + &documents?.join("---\n"))
}

/// The selector keeps a catalog that is added later from causing a tie.
fn extension(plan: &Installation) -> ManifestYaml<'_> {
    let Installation { package, channel, catalog, namespace, .. } = plan;
    let selector = json!({ "matchLabels": { ClusterCatalog::NAME_LABEL: catalog.name } });
    let filter = json!({ "packageName": package, "channels": [channel], "selector": selector });
    ManifestYaml {
        api_version: "olm.operatorframework.io/v1",
        kind: "ClusterExtension",
        metadata: MetadataYaml { name: package, namespace: None },
        spec: Some(SpecYaml::Extension {
            namespace,
            service_account: json!({ "name": format!("{package}-installer") }),
            source: json!({ "sourceType": "Catalog", "catalog": filter }),
        }),
    }
}
