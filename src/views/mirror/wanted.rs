//! A package that the user names for a mirror.

use std::borrow::Cow;
use std::str::FromStr;

use crate::catalog::mirror::up_to;
use crate::catalog::version::Version;
use crate::catalog::{Bundle, Package};
use crate::model::text::list;
use crate::model::{Key, Kind, ObjectRef};
use crate::resolver::upgrades::Subscriber;

#[derive(Debug, Clone)]
pub struct WantedPackage {
    pub name: String,
    pub channel: Option<String>,
    pub version: Option<Version>,
}

impl FromStr for WantedPackage {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let split = |text: &'_ str, sign| match text.split_once(sign) {
            Some((before, after)) => (before.to_owned(), Some(after.to_owned())),
            None => (text.to_owned(), None),
        };
        let (rest, version) = split(text, '@');
        let (name, channel) = split(&rest, ':');
        if name.is_empty() || channel.as_deref() == Some("") {
            return Err("expected PACKAGE[:CHANNEL][@VERSION], such as etcd:stable@0.9.4".into());
        }
        let version = version.map(|text| Version::parse_tolerant(&text)).transpose();
        Ok(Self { name, channel, version: version.map_err(|error| error.to_string())? })
    }
}

impl WantedPackage {
    /// The package without what is above the wanted version.
    pub(super) fn capped<'p>(&self, package: &'p Package) -> Cow<'p, Package> {
        let cap = |version: &Version| Cow::Owned(up_to(package, &version.to_string()));
        self.version.as_ref().map_or(Cow::Borrowed(package), cap)
    }

    /// A new Subscription to it. The error says what the package lacks.
    pub(super) fn subscriber(&self, package: &Package, catalog: Key) -> Result<Subscriber, String> {
        let name = &self.name;
        let mut channels = package.channels_for(self.channel.as_deref().unwrap_or_default());
        if channels.is_empty() {
            let channel = self.channel.as_deref().unwrap_or_default();
            return Err(format!(
                "package {name} has no channel {channel} (it has: {})",
                list(package.channels.keys())
            ));
        }
        let mut starting_csv = String::new();
        if let Some(version) = &self.version {
            let is_it = |bundle: &&Bundle| {
                package.version_of(&bundle.name).as_ref() == Some(version)
                    && channels.iter().any(|channel| channel.entry(&bundle.name).is_some())
            };
            // Builds of one version differ only in their text.
            let bundle = package
                .bundles
                .values()
                .filter(is_it)
                .min_by_key(|one| one.version != version.to_string());
            let place = self
                .channel
                .as_ref()
                .map(|channel| format!(" in channel {channel}"))
                .unwrap_or_default();
            starting_csv.clone_from(
                &bundle
                    .ok_or_else(|| format!("package {name} has no version {version}{place}"))?
                    .name,
            );
            channels.retain(|channel| channel.entry(&starting_csv).is_some());
        }
        Ok(Subscriber {
            // Each is resolved alone, in a namespace of its own.
            object: ObjectRef::new(
                Kind::Subscription,
                &format!("{name}:{}@{starting_csv}", channels[0].name),
                name,
            ),
            package: name.clone(),
            channels: vec![channels[0].name.clone()],
            catalogs: vec![catalog],
            installed: None,
            starting_csv,
            v1: None,
        })
    }
}
