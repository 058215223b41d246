//! A registry's answers in the manifest. These types are the file format, so they are not the model's.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::identity;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::reasons::{Saved, SavedReason, restore, save};
use crate::catalog::{Bundle, ChannelOutline, InstallMode, Outline, Property};
use crate::model::{BundleKey, Key, ProbeCall, ProbeRecord, ProbeStep, Registry};

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Answers {
    namespace: String,
    name: String,
    probe: Option<Saved<Vec<Call>>>,
    package_names: Option<Saved<BTreeSet<String>>>,
    packages: BTreeMap<String, Saved<Option<SavedPackage>>>,
    bundles: Vec<AskedBundle>,
    /// Why the catalog has no folder.
    content_error: Option<SavedReason>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Call {
    #[serde(with = "Step")]
    step: ProbeStep,
    took: Duration,
    outcome: Result<String, String>,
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
    answer: Saved<Option<SavedBundle>>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct SavedBundle {
    name: String,
    version: String,
    image: String,
    properties: Vec<(String, String)>,
    install_modes: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    min_kube_version: String,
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
            answer: save(answer, |found: Option<Bundle>| found.map(Into::into)),
        };
        let outlines = registry.outlines.into_iter();
        Self {
            namespace: key.namespace.clone(),
            name: key.name.clone(),
            probe: registry.probe.map(|probe| save(probe, calls)),
            package_names: registry.names.map(|names| save(names, identity)),
            packages: outlines
                .map(|(name, answer)| (name, save(answer, |found| found.map(Into::into))))
                .collect(),
            bundles: registry.bundles.into_iter().map(bundle).collect(),
            content_error: registry.content.and_then(Result::err).map(SavedReason),
        }
    }

    pub fn into_registry(self) -> (Key, Registry) {
        let call = |Call { step, took, outcome }| ProbeCall { step, took, outcome };
        let record =
            |calls: Vec<Call>| ProbeRecord { calls: calls.into_iter().map(call).collect() };
        let outline = |(name, answer): (String, _)| {
            let outline = |saved: SavedPackage| saved.into_outline(name.clone());
            let answer = restore(answer, |found: Option<_>| found.map(outline));
            (name, answer)
        };
        let bundle = |AskedBundle { package, channel, name, answer }| {
            (BundleKey { package, channel, name }, restore(answer, |found| found.map(Into::into)))
        };
        let registry = Registry {
            probe: self.probe.map(|probe| restore(probe, record)),
            names: self.package_names.map(|names| restore(names, identity)),
            outlines: self.packages.into_iter().map(outline).collect(),
            bundles: self.bundles.into_iter().map(bundle).collect(),
            content: self.content_error.map(|why| Err(why.0)),
            is_replaced: false,
        };
        (Key { namespace: self.namespace, name: self.name }, registry)
    }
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
        Bundle {
            name,
            version,
            image,
            properties,
            install_modes,
            min_kube_version,
            deprecation,
            ..
        }: Bundle,
    ) -> Self {
        let properties = properties.into_iter().map(|p| (p.kind, p.value)).collect();
        let install_modes =
            install_modes.map(|modes| modes.iter().map(ToString::to_string).collect());
        Self { name, version, image, properties, install_modes, min_kube_version, deprecation }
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
            min_kube_version: saved.min_kube_version,
            deprecation: saved.deprecation,
        }
    }
}
