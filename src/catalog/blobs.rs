//! A file-based catalog as it is written: every blob with its file and line, duplicates included.

use serde::{Deserialize, Serialize};

use super::{Bundle, Catalog, Channel, Entry, Location, Package};

pub const PACKAGE_SCHEMA: &str = "olm.package";
pub const CHANNEL_SCHEMA: &str = "olm.channel";
pub const BUNDLE_SCHEMA: &str = "olm.bundle";
pub const DEPRECATIONS_SCHEMA: &str = "olm.deprecations";

/// In the order of their files and lines.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Blobs {
    pub packages: Vec<PackageBlob>,
    pub channels: Vec<ChannelBlob>,
    pub bundles: Vec<BundleBlob>,
    pub deprecations: Vec<DeprecationsBlob>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct PackageBlob {
    pub location: Location,
    pub name: String,
    pub default_channel: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ChannelBlob {
    pub location: Location,
    pub package: String,
    pub name: String,
    /// Each with its line.
    pub entries: Vec<(u32, Entry)>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct BundleBlob {
    pub location: Location,
    pub package: String,
    pub bundle: Bundle,
    /// The line of each of `bundle.properties`.
    pub property_lines: Vec<u32>,
    /// The bundle's own image and its related ones, each with its line. None is empty.
    pub images: Vec<(u32, String)>,
    /// Its `olm.package` properties, of which there should be one.
    pub identities: Vec<Identity>,
    pub csv_metadata_lines: Vec<u32>,
    pub has_inline_objects: bool,
}

/// The value of an `olm.package` property.
#[derive(Debug, Serialize, Deserialize)]
pub struct Identity {
    pub line: u32,
    pub package: String,
    pub version: String,
    pub release: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct DeprecationsBlob {
    pub location: Location,
    pub package: String,
    pub notices: Vec<Notice>,
}

/// One entry of an `olm.deprecations` blob.
#[derive(Debug, Serialize, Deserialize)]
pub struct Notice {
    pub line: u32,
    pub schema: String,
    pub name: String,
    pub message: String,
}

impl Blobs {
    pub fn append(&mut self, mut other: Self) {
        self.packages.append(&mut other.packages);
        self.channels.append(&mut other.channels);
        self.bundles.append(&mut other.bundles);
        self.deprecations.append(&mut other.deprecations);
    }

    /// Puts the blobs together, whatever rules they break. Of two with one name the first counts,
    /// and a blob of an undeclared package is left out.
    pub fn into_catalog(self) -> Catalog {
        let mut catalog = Catalog::default();
        for PackageBlob { name, default_channel, .. } in self.packages {
            let package = Package { name: name.clone(), default_channel, ..Package::default() };
            catalog.packages.entry(name).or_insert(package);
        }
        for ChannelBlob { package, name, entries, .. } in self.channels {
            let Some(package) = catalog.packages.get_mut(&package) else { continue };
            let mut entries: Vec<Entry> = entries.into_iter().map(|(_, entry)| entry).collect();
            entries.sort_by(|a, b| a.name.cmp(&b.name));
            entries.dedup_by(|later, first| later.name == first.name);
            let channel = Channel { name: name.clone(), deprecation: None, entries };
            package.channels.entry(name).or_insert(channel);
        }
        for BundleBlob { package, bundle, .. } in self.bundles {
            let Some(package) = catalog.packages.get_mut(&package) else { continue };
            package.bundles.entry(bundle.name.clone()).or_insert(bundle);
        }
        for DeprecationsBlob { package, notices, .. } in self.deprecations {
            let Some(package) = catalog.packages.get_mut(&package) else { continue };
            notices.into_iter().for_each(|notice| deprecate(package, notice));
        }
        catalog
    }
}

fn deprecate(package: &mut Package, Notice { schema, name, message, .. }: Notice) {
    let slot = match schema.as_str() {
        PACKAGE_SCHEMA => Some(&mut package.deprecation),
        CHANNEL_SCHEMA => package.channels.get_mut(&name).map(|channel| &mut channel.deprecation),
        BUNDLE_SCHEMA => package.bundles.get_mut(&name).map(|bundle| &mut bundle.deprecation),
        _ => None,
    };
    if let Some(slot) = slot {
        slot.get_or_insert(message);
    }
}
