//! The catalogs that a command looks into.

use std::borrow::Cow;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::AnyCatalog;

use crate::catalog::{Bundle, Catalog, Outline, Package};
use crate::model::{
    BundleKey, CatalogFilter, CatalogSource, ClusterCatalog, Coverage, Gates, Key, Kind, Meta,
    Object, Reader, Registry, Skipped, Snapshot, Subscription, Unchecked, text,
};
use crate::resolver::extension::BundleFilter;
use crate::resolver::precedence;
use crate::resolver::upgrades::UpgradeGraph;

/// Why a view has no answer.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ViewError {
    /// All was read, and what was asked for is not there or cannot be.
    #[error("{0}")]
    Absent(String),
    #[error("{0}")]
    Unreadable(String),
}

pub struct CatalogSet<'a> {
    pub reader: &'a Reader<'a>,
    /// The one namespace in scope, if any.
    pub namespace: Option<&'a str>,
    /// In the order in which OLM tries them for a dependency. Without a namespace in scope, the
    /// global ones come first. ClusterCatalogs come last.
    pub catalogs: Vec<AnyCatalog<'a>>,
}

impl<'a> CatalogSet<'a> {
    /// `only` narrows it to the catalogs called `NAME` or `NAMESPACE/NAME`.
    pub fn new(
        reader: &'a Reader<'a>,
        namespace: Option<&'a str>,
        only: Option<&str>,
        only_v1: bool,
    ) -> Result<Self, ViewError> {
        let only_v1 = only_v1 || reader.snapshot.is_dump_of_v1_alone();
        let global = reader.layout.global_namespace.as_str();
        let places = match namespace {
            Some(namespace) => reader.layout.catalog_namespaces(reader.snapshot, namespace),
            None => vec![Coverage::EVERYWHERE],
        };
        match only_v1 {
            true => reader.want_list::<ClusterCatalog>(Coverage::EVERYWHERE),
            false => places.iter().for_each(|place| reader.want_list::<CatalogSource>(place)),
        }
        let table = &reader.snapshot.objects.catalogs;
        let sources = table
            .seen()
            .filter(|c| !only_v1 && (namespace.is_none() || places.contains(&c.namespace())));
        let cluster_wide = &reader.snapshot.objects.cluster_catalogs;
        let enabled = cluster_wide.seen().filter(|catalog| !catalog.is_disabled());
        let mut catalogs: Vec<_> =
            sources.map(AnyCatalog::V0).chain(enabled.map(AnyCatalog::V1)).collect();
        catalogs.sort_by_key(|catalog| {
            let is_global = catalog.namespace() == global;
            let is_elsewhere = namespace.is_none() && !is_global;
            (
                catalog.is_v1(),
                is_elsewhere,
                precedence(catalog.name(), catalog.priority(), !is_global),
            )
        });
        let visible = text::list(catalogs.iter().map(|catalog| catalog.key()));
        catalogs
            .retain(|c| only.is_none_or(|name| c.name() == name || c.key().to_string() == name));
        let set = Self { reader, namespace, catalogs };
        if !set.catalogs.is_empty() {
            return Ok(set);
        }
        let kind = if only_v1 { "ClusterCatalog" } else { "catalog" };
        let message = match only {
            Some(name) => format!("no {kind} {name} was found (there are: {visible})"),
            None => format!("no {kind} was found"),
        };
        let saw_all = match only_v1 {
            true => cluster_wide.coverage.is_complete(Coverage::EVERYWHERE),
            false => places.iter().all(|place| table.coverage.is_complete(place)),
        };
        Err(if saw_all { ViewError::Absent(message) } else { set.unreadable(message) })
    }

    pub fn is_global(&self, catalog: AnyCatalog) -> bool {
        catalog.is_v1() || catalog.namespace() == self.reader.layout.global_namespace
    }

    /// The graph of one channel under OLM v1, for an extension with this filter.
    pub(super) fn graph_v1(
        &self,
        package: &Package,
        channel: &str,
        filter: &CatalogFilter,
    ) -> Option<UpgradeGraph> {
        let filter = CatalogFilter { channels: vec![channel.to_owned()], ..filter.clone() };
        let gates = Gates::detect(&self.reader.snapshot.objects);
        UpgradeGraph::v1(package, &BundleFilter::new(&filter, gates).ok()?).ok()
    }

    /// A ClusterCatalog's heads are its highest versions, wherever the edges end.
    pub fn outline(&self, catalog: AnyCatalog, name: &str) -> Option<Cow<'a, Outline>> {
        let mut outline = self.reader.outline(&catalog.key(), name).found()?;
        if catalog.is_v1() {
            let package = self.reader.content(&catalog.key())?.packages.get(name)?;
            for (channel, summary) in &mut outline.to_mut().channels {
                let graph = self.graph_v1(package, channel, &CatalogFilter::default());
                summary.head = graph.and_then(|graph| Some(graph.head()?.csv.clone()));
            }
        }
        Some(outline)
    }

    /// The package in each catalog that has it. Only those catalogs are streamed.
    pub fn packages_named(&self, name: &str) -> Vec<(AnyCatalog<'a>, &'a Package)> {
        let offer = |catalog: &AnyCatalog<'a>| {
            let key = catalog.key();
            self.reader.package_names(&key).filter(|names| names.contains(&name))?;
            Some((*catalog, self.reader.content(&key)?.packages.get(name)?))
        };
        self.catalogs.iter().filter_map(offer).collect()
    }

    /// As [`Self::packages_named`], but cheap, and at hand even for a user who may not port-forward.
    pub fn outlines_of(&self, name: &str) -> Vec<(AnyCatalog<'a>, Cow<'a, Outline>)> {
        let offer = |catalog: &AnyCatalog<'a>| {
            let key = catalog.key();
            self.reader.package_names(&key).filter(|names| names.contains(&name))?;
            Some((*catalog, self.outline(*catalog, name)?))
        };
        self.catalogs.iter().filter_map(offer).collect()
    }

    /// With its install modes, which a registry sends only when asked for this one bundle.
    pub fn head(
        &self,
        catalog: AnyCatalog,
        package: &Outline,
        channel: &str,
    ) -> Option<&'a Bundle> {
        let head = package.channels.get(channel)?.head.clone()?;
        let name = catalog.is_v1().then_some(head);
        let key = BundleKey { package: package.name.clone(), channel: channel.into(), name };
        self.reader.bundle(&catalog.key(), &key).found()
    }

    pub fn package_names(&self) -> Vec<&'a str> {
        let names = self.catalogs.iter().filter_map(|c| self.reader.package_names(&c.key()));
        names.flatten().collect()
    }

    pub fn subscriptions_to(&self, package: &str) -> Vec<&'a Subscription> {
        self.reader.want_list::<Subscription>(self.namespace.unwrap_or(Coverage::EVERYWHERE));
        (self.reader.snapshot.objects.subscriptions.seen())
            .filter(|found| self.namespace.is_none_or(|namespace| found.namespace() == namespace))
            .filter(|found| found.spec.package == package)
            .collect()
    }

    /// Why no package answers to `word`.
    pub fn miss(&self, word: &str) -> ViewError {
        let names = self.package_names();
        if self.catalogs.iter().any(|c| self.reader.package_names(&c.key()).is_none()) {
            return self.unreadable(format!("no catalog that could be read has {word:?}"));
        }
        if names.contains(&word) {
            return self.unreadable(format!("the bundles of {word} cannot be read"));
        }
        let mut near = text::nearest(word, names.iter().copied());
        near.extend(names.iter().filter(|name| name.contains(word)));
        near.sort_unstable();
        near.dedup();
        ViewError::Absent(match near[..] {
            [] => format!("no package is called {word:?}"),
            _ => format!("no package is called {word:?} (similar: {})", text::list(near)),
        })
    }

    /// Of all that could not be read, what bears on catalogs and their use.
    pub fn gaps(&self) -> Vec<Skipped> {
        let mut gaps = self.reader.skipped();
        let kinds = [Kind::CatalogSource, Kind::ClusterCatalog, Kind::Subscription];
        gaps.retain(|gap| match &gap.what {
            Unchecked::Content(_) | Unchecked::Probe(_) | Unchecked::File(_) => true,
            what => what.kind().is_some_and(|kind| kinds.contains(&kind)),
        });
        gaps
    }

    pub fn unreadable(&self, message: String) -> ViewError {
        let gaps = self.gaps().into_iter().map(|gap| format!("{}: {}", gap.what, gap.why));
        ViewError::Unreadable(std::iter::once(message).chain(gaps).collect::<Vec<_>>().join("; "))
    }

    /// The whole content of the shelf's only catalog.
    pub fn sole_content(&self) -> Result<Arc<Catalog>, ViewError> {
        let [catalog] = self.catalogs[..] else {
            let names = text::list(self.catalogs.iter().map(|catalog| catalog.key()));
            return Err(ViewError::Absent(format!("the name fits {names}: write NAMESPACE/NAME")));
        };
        let content = self.reader.content(&catalog.key()).cloned();
        content.ok_or_else(|| self.unreadable("its bundles cannot be read".to_owned()))
    }
}

pub(super) fn no_channel<T>(
    package: &str,
    name: &str,
    channels: &BTreeMap<String, T>,
) -> ViewError {
    let channels = text::list(channels.keys());
    ViewError::Absent(format!("{package} has no channel {name:?} (it has: {channels})"))
}

/// A cluster that has nothing but this catalog, as a global one.
pub fn snapshot_of(key: Key, content: Catalog, is_v1: bool) -> Snapshot {
    let key = if is_v1 { Key::new("", &key.name) } else { key };
    let Key { namespace, name } = key.clone();
    let mut snapshot =
        Snapshot { global_namespace: Some(namespace.clone()), ..Snapshot::default() };
    let metadata = Meta { namespace, name, ..Meta::default() };
    let objects = &mut snapshot.objects;
    match is_v1 {
        true => objects
            .cluster_catalogs
            .insert(ClusterCatalog { metadata, ..ClusterCatalog::default() }),
        false => objects.catalogs.insert(CatalogSource { metadata, ..CatalogSource::default() }),
    }
    snapshot.objects.catalogs.coverage.mark_listed(Coverage::EVERYWHERE);
    let registry = Registry { content: Some(Ok(Arc::new(content))), ..Registry::default() };
    snapshot.registries.insert(key, registry);
    snapshot
}
