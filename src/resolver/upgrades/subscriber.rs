//! A Subscription or an extension apart from its cluster, so that any catalog can be tried on it.

use super::{BundleVersion, UpgradeGraph};
use crate::catalog::{Channel, Package};
use crate::model::{CatalogFilter, Gates, Key, ObjectRef};
use crate::resolver::extension::BundleFilter;

#[derive(Debug, Clone)]
pub struct Subscriber {
    pub object: ObjectRef,
    pub package: String,
    /// Empty for all.
    pub channels: Vec<String>,
    /// A Subscription has one.
    pub catalogs: Vec<Key>,
    pub installed: Option<BundleVersion>,
    pub starting_csv: String,
    /// The rest of what an extension asks for.
    pub v1: Option<(CatalogFilter, Gates)>,
}

/// Where the edges of one package lead a subscriber. Dependencies play no part.
#[derive(Debug, Clone)]
pub struct SubscriberPath {
    /// The bundle that it has, or that it installs first.
    pub start: BundleVersion,
    pub hops: Vec<BundleVersion>,
    pub head: BundleVersion,
    /// The channel and name of the start and of each hop. Of the head, if the package lists neither.
    pub entries: Vec<(String, String)>,
}

impl SubscriberPath {
    pub fn end(&self) -> &BundleVersion {
        self.hops.last().unwrap_or(&self.start)
    }

    pub fn arrives(&self) -> bool {
        self.end().csv == self.head.csv
    }
}

impl Subscriber {
    pub fn in_channel(&self, channel: &str) -> Self {
        Self { channels: vec![channel.to_owned()], ..self.clone() }
    }

    pub fn at(&self, installed: &BundleVersion) -> Self {
        Self { installed: Some(installed.clone()), ..self.clone() }
    }

    /// The default comes first.
    pub fn channels_in<'p>(&self, package: &'p Package) -> Vec<&'p Channel> {
        let mut channels = package.channels_for("");
        channels
            .retain(|channel| self.channels.is_empty() || self.channels.contains(&channel.name));
        channels
    }

    /// `None` if the package has no bundle for it.
    pub fn graph(&self, package: &Package) -> Option<UpgradeGraph> {
        self.graph_and_channels(package).map(|(graph, _)| graph)
    }

    /// `None` also if the package lacks its `startingCSV`.
    pub fn path(&self, package: &Package) -> Option<SubscriberPath> {
        let (graph, channels) = self.graph_and_channels(package)?;
        let head = graph.head()?.clone();
        let start = match (&self.installed, &*self.starting_csv) {
            (Some(installed), _) => installed.clone(),
            (None, "") => head.clone(),
            (None, name) => {
                channels.iter().find_map(|channel| channel.entry(name))?;
                package.bundles.get(name)?.into()
            }
        };
        let hops = graph.path(&start);
        let steps = || std::iter::once(&start).chain(&hops);
        let entries =
            steps().zip(std::iter::once(&start).chain(steps())).filter_map(|(step, from)| {
                let holders = channels.iter().filter_map(|c| Some((&c.name, c.entry(&step.csv)?)));
                let best =
                    holders.min_by_key(|(_, entry)| !entry.upgrades_from(&from.csv, &from.version));
                Some((best?.0.clone(), step.csv.clone()))
            });
        let mut entries: Vec<_> = entries.collect();
        if entries.is_empty() {
            let holder = channels.iter().find(|channel| channel.entry(&head.csv).is_some());
            entries.extend(holder.map(|channel| (channel.name.clone(), head.csv.clone())));
        }
        Some(SubscriberPath { start, hops, head, entries })
    }

    fn graph_and_channels<'p>(
        &self,
        package: &'p Package,
    ) -> Option<(UpgradeGraph, Vec<&'p Channel>)> {
        let channels = self.channels_in(package);
        if let Some((filter, gates)) = &self.v1 {
            let filter = CatalogFilter { channels: self.channels.clone(), ..filter.clone() };
            let graph = UpgradeGraph::v1(package, &BundleFilter::new(&filter, *gates).ok()?);
            return Some((graph.ok()?, channels));
        }
        // A Subscription that names no channel takes the first that has something for it.
        let graphs =
            channels.into_iter().filter_map(|c| Some((UpgradeGraph::v0(package, c).ok()?, c)));
        let best = graphs.min_by_key(|(graph, channel)| match &self.installed {
            Some(installed) => (graph.next(installed).is_none(), !graph.supports(installed)),
            None => (channel.entry(&self.starting_csv).is_none(), false),
        });
        best.map(|(graph, channel)| (graph, vec![channel]))
    }
}
