//! From a registry's messages to the catalog model.

use std::collections::HashMap;

use prost::Message;
use prost::bytes::Bytes;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{api, properties};
use crate::catalog::{
    Bundle, Catalog, Channel, ChannelOutline, Entry, InstallMode, Outline, Package, Property,
};

/// A catalog, or some of its packages, in reduced messages.
#[derive(Clone, PartialEq, prost::Message)]
pub struct Listing {
    #[prost(message, repeated, tag = "1")]
    pub(super) packages: Vec<api::Package>,
    #[prost(message, repeated, tag = "2")]
    pub(super) bundles: Vec<api::Bundle>,
}

/// What the cache keeps: an encoded [`Listing`] for each package, so that they decode in parallel.
#[derive(Clone, PartialEq, prost::Message)]
struct Packed {
    #[prost(bytes = "bytes", repeated, tag = "1")]
    packages: Vec<Bytes>,
}

/// All that is kept of a bundle's CSV.
#[derive(Serialize, Deserialize)]
struct Csv {
    spec: CsvSpec,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct CsvSpec {
    install_modes: Option<Vec<Support>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    min_kube_version: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Support {
    r#type: String,
    #[serde(default)]
    supported: bool,
}

impl Listing {
    pub fn pack(&self) -> Vec<u8> {
        let mut bundles: HashMap<&str, Vec<&api::Bundle>> = HashMap::new();
        for bundle in &self.bundles {
            bundles.entry(&bundle.package_name).or_default().push(bundle);
        }
        let encode = |package: &api::Package| {
            let own = bundles.get(&*package.name).into_iter().flatten().copied().cloned();
            Self { packages: vec![package.clone()], bundles: own.collect() }.encode_to_vec().into()
        };
        Packed { packages: self.packages.par_iter().map(encode).collect() }.encode_to_vec()
    }

    pub fn unpack(packed: Vec<u8>) -> Option<Catalog> {
        let Packed { packages } = Packed::decode(Bytes::from(packed)).ok()?;
        let decode =
            |package: &Bytes| Some(Self::decode(&package[..]).ok()?.into_catalog().packages);
        let packages: Vec<_> = packages.par_iter().map(decode).collect::<Option<_>>()?;
        Some(Catalog { packages: packages.into_iter().flatten().collect() })
    }

    pub fn into_catalog(self) -> Catalog {
        let packages = self.packages.into_iter().map(outline).map(|outline| {
            let Outline { name, default_channel, deprecation, channels } = outline;
            let channels =
                channels.into_iter().map(|(name, ChannelOutline { deprecation, .. })| {
                    (name.clone(), Channel { name, deprecation, entries: Vec::new() })
                });
            let (channels, bundles) = (channels.collect(), Default::default());
            (name.clone(), Package { name, default_channel, deprecation, channels, bundles })
        });
        let mut catalog = Catalog { packages: packages.collect() };
        for mut message in self.bundles {
            let Some(package) = catalog.packages.get_mut(&message.package_name) else { continue };
            let name = std::mem::take(&mut message.channel_name);
            let channel = (package.channels.entry(name))
                .or_insert_with_key(|name| Channel { name: name.clone(), ..Channel::default() });
            channel.entries.push(Entry {
                name: message.csv_name.clone(),
                replaces: filled(std::mem::take(&mut message.replaces)),
                skips: std::mem::take(&mut message.skips),
                skip_range: filled(std::mem::take(&mut message.skip_range)),
            });
            package.bundles.entry(message.csv_name.clone()).or_insert_with(|| bundle(message));
        }
        for channel in catalog.packages.values_mut().flat_map(|p| p.channels.values_mut()) {
            channel.entries.sort_by(|a, b| a.name.cmp(&b.name));
            channel.entries.dedup_by(|later, first| later.name == first.name);
        }
        catalog
    }
}

/// Drops what is not used, as each message arrives.
pub fn reduce(mut message: api::Bundle) -> api::Bundle {
    properties::fold(&mut message);
    let csv = serde_json::from_str::<Csv>(&message.csv_json);
    message.csv_json = csv.and_then(|csv| serde_json::to_string(&csv)).unwrap_or_default();
    message.skips.retain(|name| !name.is_empty());
    message
}

/// Takes a reduced message.
pub fn bundle(message: api::Bundle) -> Bundle {
    let csv = filled(message.csv_json).and_then(|json| serde_json::from_str::<Csv>(&json).ok());
    let min_kube_version = csv.as_ref().and_then(|csv| csv.spec.min_kube_version.clone());
    let install_modes = csv.map(|csv| {
        let supported = csv.spec.install_modes.into_iter().flatten().filter(|mode| mode.supported);
        supported.filter_map(|mode| InstallMode::parse(&mode.r#type)).collect()
    });
    Bundle {
        name: message.csv_name,
        version: message.version,
        image: message.bundle_path,
        properties: (message.properties.into_iter())
            .map(|property| Property { kind: property.r#type, value: property.value })
            .collect(),
        install_modes,
        has_api_services: false,
        min_kube_version: min_kube_version.unwrap_or_default(),
        deprecation: message.deprecation.map(|notice| notice.message),
    }
}

pub fn outline(package: api::Package) -> Outline {
    let channels = package.channels.into_iter().map(|channel| {
        let deprecation = channel.deprecation.map(|notice| notice.message);
        (channel.name, ChannelOutline { head: filled(channel.csv_name), deprecation })
    });
    Outline {
        name: package.name,
        default_channel: package.default_channel_name,
        deprecation: package.deprecation.map(|notice| notice.message),
        channels: channels.collect(),
    }
}

fn filled(text: String) -> Option<String> {
    (!text.is_empty()).then_some(text)
}
