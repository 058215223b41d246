//! A catalog's image, layer by layer: what would make its pod fail.

use std::collections::BTreeSet;

use serde::Serialize;

use super::Status;
use super::probe::ProbeLayer;
use crate::catalog::rules::{LintReport, LintVerdict, Rule};
use crate::model::text::{count, list};
use crate::model::{ClusterNode, Reader};

/// What was read of an image. Each error says why the reading stopped there.
pub struct ImageFacts {
    pub digest: String,
    pub architectures: Vec<String>,
    pub folder: Result<String, String>,
    pub content: Result<(Vec<String>, LintReport), String>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ImageProbe {
    pub image: String,
    pub status: Status,
    pub digest: Option<String>,
    pub architectures: Vec<String>,
    pub layers: Vec<ProbeLayer>,
    pub packages: Vec<String>,
    pub content: Option<LintReport>,
}

/// The error says why they are not known.
pub fn node_architectures(reader: &Reader) -> Result<BTreeSet<String>, String> {
    let label = |node: &ClusterNode, key: &str| node.metadata.labels.get(key).cloned();
    let nodes = reader.list::<ClusterNode>("").ok_or("the nodes could not be listed")?.into_iter();
    let linux = nodes.filter(|node| label(node, "kubernetes.io/os").is_none_or(|os| os == "linux"));
    let found: BTreeSet<String> =
        linux.filter_map(|node| label(node, "kubernetes.io/arch")).collect();
    if found.is_empty() { Err("no node states its architecture".into()) } else { Ok(found) }
}

pub fn probe(
    image: &str,
    facts: Result<ImageFacts, String>,
    nodes: &Result<BTreeSet<String>, String>,
    package: Option<&str>,
) -> ImageProbe {
    let (architectures, layers, packages) = Default::default();
    let mut probe = ImageProbe {
        image: image.to_owned(),
        status: Status::Sound,
        digest: None,
        architectures,
        layers,
        packages,
        content: None,
    };
    probe.walk(facts, nodes, package);
    probe
}

impl ImageProbe {
    fn walk(
        &mut self,
        facts: Result<ImageFacts, String>,
        nodes: &Result<BTreeSet<String>, String>,
        package: Option<&str>,
    ) -> Option<()> {
        let facts = self.step("manifest", facts, |facts| facts.digest.clone())?;
        let built = format!("built for {}", list(&facts.architectures));
        let (status, detail) = match nodes {
            Err(why) => (Status::NotVisible, format!("{built}; {why}, so give --arch")),
            Ok(nodes) => {
                match Vec::from_iter(nodes.iter().filter(|one| !facts.architectures.contains(one)))
                {
                    missing if missing.is_empty() => (Status::Sound, built),
                    missing => (
                        Status::Broken,
                        format!("{built}, so its pod fails on {} nodes", list(missing)),
                    ),
                }
            }
        };
        self.add("architecture", status, detail);
        (self.digest, self.architectures) = (Some(facts.digest), facts.architectures);
        self.step("label", facts.folder, |folder| format!("the catalog is in {folder}"))?;
        let (packages, report) =
            self.step("layers", facts.content, |_| "their digests match".into())?;
        let is_unservable = report.problems.iter().any(|problem| problem.rule == Rule::Unservable);
        let (status, detail) = match report.verdict {
            LintVerdict::Invalid => (Status::Broken, "invalid, so its pod would crash".into()),
            _ if is_unservable => (Status::Broken, "valid, but opm refuses to serve it".into()),
            LintVerdict::Unknown => (Status::NotVisible, "a file could not be read".into()),
            LintVerdict::Valid => (Status::Sound, count(packages.len(), "package")),
        };
        self.add("content", status, detail);
        match package {
            Some(name) if packages.iter().any(|one| one == name) => {
                self.add("package", Status::Sound, name.into())
            }
            Some(name) => self.add("package", Status::Broken, format!("it has no package {name}")),
            None => {}
        }
        (self.packages, self.content) = (packages, Some(report));
        Some(())
    }

    fn step<T>(
        &mut self,
        layer: &'static str,
        outcome: Result<T, String>,
        detail: impl Fn(&T) -> String,
    ) -> Option<T> {
        match &outcome {
            Ok(value) => self.add(layer, Status::Sound, detail(value)),
            Err(why) => self.add(layer, Status::Broken, why.clone()),
        }
        outcome.ok()
    }

    fn add(&mut self, layer: &'static str, status: Status, detail: String) {
        if status == Status::Broken
            || (status == Status::NotVisible && layer == "content" && self.status == Status::Sound)
        {
            self.status = status;
        }
        self.layers.push(ProbeLayer { layer, status, detail, milliseconds: None });
    }
}
