//! The packages, channels and versions that the catalogs offer.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use clap::{ArgMatches, FromArgMatches};

use crate::cli::input::{InputFlags, RegistryAccess};
use crate::model::{Key, Reader};
use crate::source::{self, live};
use crate::views::{CatalogSet, lookup};

/// A shell waits, but a catalog takes a port-forward after the first read.
const TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
pub enum Offer {
    Package,
    Channel,
    Version,
}

impl Offer {
    /// `None` on any failure.
    pub fn names(self, line: &ArgMatches) -> Option<Vec<String>> {
        let flags = InputFlags::from_arg_matches(line).ok()?;
        let silent = Arc::new(|_: &str| ());
        let mut source = if flags.from.is_empty() {
            let settings = flags.settings(silent, RegistryAccess::default());
            live::open_without_prompts(live::Settings { timeout: TIMEOUT, trace: None, ..settings })
        } else if flags.from.iter().any(|path| path.as_os_str() == "-") {
            return None;
        } else {
            flags.open_with(silent, RegistryAccess::default())
        }
        .ok()?;
        let (mut snapshot, scope) = source.read(&flags.scope()).ok()?;
        snapshot.global_namespace = flags.global_namespace.or(snapshot.global_namespace);
        let command = std::iter::successors(Some(line), |one| Some(one.subcommand()?.1)).last()?;
        source::study(source.as_mut(), &mut snapshot, |reader| {
            self.find(reader, scope.as_deref(), command)
        })
    }

    fn find(
        self,
        reader: &Reader,
        scope: Option<&str>,
        command: &ArgMatches,
    ) -> Option<Vec<String>> {
        let given = |id| command.try_get_one::<String>(id).ok()?.map(String::as_str);
        let objects = &reader.snapshot.objects;
        let operator =
            given("subscription").and_then(|word| lookup::operator(reader, scope, word).ok());
        let key = operator.map(|operator| operator.key()).unwrap_or_else(Key::default);
        let subscription = objects.subscriptions.at(&key).found();
        let extension = objects.extensions.at(&key).found();
        let own = subscription.map(|one| one.catalog().to_string());
        let source = given("source").or(own.as_deref());
        let catalogs = CatalogSet::new(reader, scope, source, extension.is_some()).ok()?;
        let package = (subscription.map(|one| one.spec.package.as_str()))
            .or(extension.map(|one| one.filter().package.as_str()))
            .or(given("package"))
            .or(given("word"));
        let mut names = BTreeSet::new();
        match self {
            Self::Package => names.extend(catalogs.package_names().into_iter().map(String::from)),
            Self::Channel => {
                let outlines = catalogs.outlines_of(package?);
                names.extend(
                    outlines.iter().flat_map(|(_, outline)| outline.channels.keys().cloned()),
                );
            }
            Self::Version => {
                for (_, package) in catalogs.packages_named(package?) {
                    let channels = package.channels_for(given("channel").unwrap_or_default());
                    let entries = channels.into_iter().flat_map(|channel| &channel.entries);
                    names.extend(entries.map(|entry| package.version_text(&entry.name).to_owned()));
                }
            }
        }
        Some(names.into_iter().collect())
    }
}
