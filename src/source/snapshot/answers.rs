//! A registry's answers in the manifest. These types are the file format, so they are not the model's.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::catalog::{Bundle, ChannelOutline, InstallMode, Outline, Property};
use crate::model::{BundleKey, Fetched, Key, ProbeCall, ProbeRecord, ProbeStep, Registry};

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Answers {
    namespace: String,
    name: String,
    probe: Option<Fetched<Vec<Call>>>,
    package_names: Option<Fetched<BTreeSet<String>>>,
    packages: BTreeMap<String, Fetched<Option<SavedPackage>>>,
    bundles: Vec<AskedBundle>,
    /// Why the catalog has no folder.
    content_error: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Call {
    #[serde(with = "Step")]
    step: ProbeStep,
    took: Duration,
    outcome: Fetched<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "ProbeStep")]
enum Step {
    Connect,
    Tls,
    Health,
    ListPackages,
    Package,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct SavedPackage {
    default_channel: String,
    deprecation: Option<String>,
    channels: BTreeMap<String, SavedChannel>,
}

#[derive(Debug, Serialize, Deserialize)]
struct SavedChannel {
    head: Option<String>,
    deprecation: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
struct AskedBundle {
    package: String,
    channel: String,
    name: Option<String>,
    answer: Fetched<Option<SavedBundle>>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct SavedBundle {
    name: String,
    version: String,
    image: String,
    properties: Vec<(String, String)>,
    install_modes: Option<Vec<String>>,
    deprecation: Option<String>,
}

impl Answers {
    pub fn new(key: &Key, registry: Registry) -> Self {
        let call = |ProbeCall { step, took, outcome }| Call { step, took, outcome };
        let calls = |record: ProbeRecord| record.calls.into_iter().map(call).collect();
        let bundle = |(BundleKey { package, channel, name }, answer)| AskedBundle {
            package,
            channel,
            name,
            answer: convert(answer, Bundle::into),
        };
        let outlines = registry.outlines.into_iter();
        Self {
            namespace: key.namespace.clone(),
            name: key.name.clone(),
            probe: registry.probe.map(|probe| probe.map(calls)),
            package_names: registry.names,
            packages: outlines
                .map(|(name, answer)| (name, convert(answer, Outline::into)))
                .collect(),
            bundles: registry.bundles.into_iter().map(bundle).collect(),
            content_error: registry.content.and_then(Result::err),
        }
    }

    pub fn into_registry(self) -> (Key, Registry) {
        let call = |Call { step, took, outcome }| ProbeCall { step, took, outcome };
        let record =
            |calls: Vec<Call>| ProbeRecord { calls: calls.into_iter().map(call).collect() };
        let outline = |(name, answer): (String, _)| {
            (name.clone(), convert(answer, |saved: SavedPackage| saved.into_outline(name)))
        };
        let bundle = |AskedBundle { package, channel, name, answer }| {
            (BundleKey { package, channel, name }, convert(answer, SavedBundle::into))
        };
        let registry = Registry {
            probe: self.probe.map(|probe| probe.map(record)),
            names: self.package_names,
            outlines: self.packages.into_iter().map(outline).collect(),
            bundles: self.bundles.into_iter().map(bundle).collect(),
            content: self.content_error.map(Err),
            is_replaced: false,
        };
        (Key { namespace: self.namespace, name: self.name }, registry)
    }
}

fn convert<A, B>(answer: Fetched<Option<A>>, with: impl FnOnce(A) -> B) -> Fetched<Option<B>> {
    answer.map(|found| found.map(with))
}

impl From<Outline> for SavedPackage {
    fn from(Outline { default_channel, deprecation, channels, .. }: Outline) -> Self {
        let channel = |(name, ChannelOutline { head, deprecation })| {
            (name, SavedChannel { head, deprecation })
        };
        Self { default_channel, deprecation, channels: channels.into_iter().map(channel).collect() }
    }
}

impl SavedPackage {
    fn into_outline(self, name: String) -> Outline {
        let Self { default_channel, deprecation, channels } = self;
        let channel = |(name, SavedChannel { head, deprecation })| {
            (name, ChannelOutline { head, deprecation })
        };
        Outline {
            name,
            default_channel,
            deprecation,
            channels: channels.into_iter().map(channel).collect(),
        }
    }
}

impl From<Bundle> for SavedBundle {
    fn from(
        Bundle { name, version, image, properties, install_modes, deprecation, .. }: Bundle,
    ) -> Self {
        let properties = properties.into_iter().map(|p| (p.kind, p.value)).collect();
        let install_modes =
            install_modes.map(|modes| modes.iter().map(ToString::to_string).collect());
        Self { name, version, image, properties, install_modes, deprecation }
    }
}

impl From<SavedBundle> for Bundle {
    fn from(saved: SavedBundle) -> Self {
        let parse =
            |modes: Vec<String>| modes.iter().filter_map(|m| InstallMode::parse(m)).collect();
        Self {
            name: saved.name,
            version: saved.version,
            image: saved.image,
            properties: (saved.properties.into_iter())
                .map(|(kind, value)| Property { kind, value })
                .collect(),
            install_modes: saved.install_modes.map(parse),
            has_api_services: false,
            deprecation: saved.deprecation,
        }
    }
}
