//! Generated problems with the answers of the real implementations, one JSON object a line.
//!
//! `resolver.jsonl.gz` was answered by the resolver of openshift/operator-framework-olm at
//! `ebb46755`, and holds only problems that got the same answer in every run. `ranges.jsonl` was
//! answered by blang/semver v4.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use flate2::read::GzDecoder;
use kubectl_olm::catalog::range::Range;
use kubectl_olm::catalog::version::Version;
use kubectl_olm::model::{Key, Kind, Reader};
use kubectl_olm::resolver::{self, Fetch, ResolutionVerdict};
use kubectl_olm::source::{Scope, dump, fbc};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Recording {
    id: String,
    namespace: String,
    global_namespace: String,
    objects: Vec<Value>,
    /// The blobs of each catalog, by `NAMESPACE/NAME`.
    catalogs: BTreeMap<String, Vec<Box<RawValue>>>,
    expect: Expected,
}

#[derive(Deserialize)]
struct Expected {
    /// `None` if resolution fails. The wording of OLM's error varies from run to run.
    install: Option<BTreeSet<Installed>>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
struct Installed {
    csv: String,
    package: String,
    channel: String,
    catalog: String,
}

fn disagreement(recording: Recording) -> Option<String> {
    let mut source = dump::from_documents(recording.objects).unwrap();
    let (mut snapshot, _) = source.read(&Scope::All).unwrap();
    for kind in Kind::OLM {
        snapshot.objects.coverage_mut(kind).mark_listed("");
    }
    snapshot.global_namespace = Some(recording.global_namespace);
    for (key, blobs) in &recording.catalogs {
        let (namespace, name) = key.split_once('/').unwrap();
        let mut builder = fbc::CatalogBuilder::default();
        builder.add("catalog.json", String::from_iter(blobs.iter().map(|b| b.get())).as_bytes());
        let registry = snapshot.registries.entry(Key::new(namespace, name)).or_default();
        registry.content = Some(Ok(Arc::new(builder.finish().unwrap())));
    }
    let ours = resolver::resolve(&Reader::new(&snapshot), &recording.namespace, Fetch::Everything);
    let installed = ours.install.iter().cloned().map(|install| Installed {
        catalog: install.catalog.to_string(),
        csv: install.csv,
        package: install.package,
        channel: install.channel,
    });
    let agrees = match &recording.expect.install {
        Some(theirs) => {
            ours.verdict == ResolutionVerdict::Resolved && *theirs == installed.collect()
        }
        None => ours.verdict == ResolutionVerdict::Failed,
    };
    (!agrees)
        .then(|| format!("{}: OLM {:?}, here {ours:?}", recording.id, recording.expect.install))
}

#[test]
fn resolution_agrees_with_olm() {
    let packed = include_bytes!("recorded/resolver.jsonl.gz");
    let text = std::io::read_to_string(GzDecoder::new(&packed[..])).unwrap();
    assert_eq!(text.lines().count(), 1440);
    let wrong: Vec<String> = text
        .par_lines()
        .filter_map(|line| disagreement(serde_json::from_str(line).unwrap()))
        .collect();
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn ranges_agree_with_blang_semver() {
    let text = include_str!("recorded/ranges.jsonl");
    assert_eq!(text.lines().count(), 600);
    for line in text.lines() {
        let vector: Value = serde_json::from_str(line).unwrap();
        let version = Version::parse(vector["version"].as_str().unwrap_or("1.0.0")).unwrap();
        let range = Range::parse(vector["range"].as_str().unwrap()).ok();
        let matches = range.as_ref().map(|range| range.contains(&version));
        assert_eq!(matches, vector["matches"].as_bool(), "{line}");
        if matches == Some(true) {
            assert!(range.unwrap().bounds().unwrap().contains(&version), "{line}");
        }
    }
}
