//! The upgrade graph of one channel, with what is installed from it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Serialize;

use super::catalog_set::no_channel;
use super::{AnyCatalog, CatalogSet, ViewError};
use crate::catalog::range::Range;
use crate::catalog::version::Version;
use crate::catalog::{Channel, Entry, Package};
use crate::model::{CatalogFilter, ClusterExtension, Csv, Key, Object, Reader, Subscription};
use crate::resolver::extension::ExtensionProblem;
use crate::resolver::upgrades::{self, BundleVersion, UpgradeGraph, UpgradePath, UpgradeState};

#[derive(Debug, Clone, Copy)]
pub struct GraphQuery<'a> {
    pub package: &'a str,
    /// If `None`, that of a Subscription, or else the default one.
    pub channel: Option<&'a str>,
    /// A version or a CSV's name to mark, in place of what Subscriptions have installed.
    pub installed: Option<&'a str>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Graph {
    pub package: String,
    pub catalog: Key,
    pub channel: String,
    pub other_channels: Vec<String>,
    /// Why OLM cannot use the channel, if it cannot.
    pub fault: Option<String>,
    /// Each entry comes before those that it replaces or skips.
    pub nodes: Vec<GraphNode>,
    pub installed: Vec<InstalledPath>,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GraphNode {
    pub name: String,
    pub version: String,
    pub replaces: Option<String>,
    pub skips: Vec<String>,
    pub skip_range: Option<String>,
    /// `false` for an installed version that the channel does not list.
    pub in_channel: bool,
    pub head: bool,
    /// Some entry skips it, so OLM v0 never upgrades to it.
    pub skipped: bool,
    pub deprecated: bool,
    /// The entry that OLM upgrades it to.
    pub next: Option<String>,
    #[serde(skip)]
    parsed: (Option<Version>, Option<Range>),
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct InstalledPath {
    pub csv: String,
    /// Or the ClusterExtensions, each with the namespace that it installs into.
    pub subscriptions: Vec<Key>,
    /// Those of the Subscriptions that follow another channel or catalog than the one drawn.
    pub following_another: Vec<Key>,
    /// An extension's version range, which the upgrades stay inside.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<String>,
    /// The extension ignores the edges.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub self_certified: bool,
    /// The upgrades ahead. For a Subscription: if their dependencies can be met.
    pub path: Vec<String>,
    pub reaches_head: bool,
}

impl GraphNode {
    pub fn has_in_skip_range(&self, other: &Self) -> bool {
        let (range, version) = (self.parsed.1.as_ref(), other.parsed.0.as_ref());
        self.name != other.name && range.zip(version).is_some_and(|(r, v)| r.contains(v))
    }
}

/// A Subscription or an extension that requests the package.
struct Consumer<'a> {
    /// For an extension, with the namespace that it installs into.
    key: Key,
    extension: Option<&'a ClusterExtension>,
    /// The channels that it follows in the catalog that is drawn. None if it follows another.
    channels: Vec<String>,
    installed: Option<BundleVersion>,
}

pub fn of(catalogs: &CatalogSet, query: GraphQuery) -> Result<Graph, ViewError> {
    let mut found: Vec<_> = (catalogs.packages_named(query.package).into_iter())
        .map(|(catalog, package)| (catalog, package, consumers(catalogs, catalog, package)))
        .collect();
    found.sort_by_key(|(_, package, consumers)| {
        let has_channel = query.channel.is_none_or(|name| package.channels.contains_key(name));
        (!has_channel, consumers.iter().all(|consumer| consumer.channels.is_empty()))
    });
    let (catalog, package, consumers) =
        found.first().ok_or_else(|| catalogs.miss(query.package))?;

    let mut followed = consumers.iter().flat_map(|consumer| &consumer.channels);
    let followed = followed.find(|name| package.channels.contains_key(*name));
    let name = query.channel.unwrap_or(followed.unwrap_or(&package.default_channel));
    let channel = package.channels.get(name);
    let channel = channel.ok_or_else(|| no_channel(&package.name, name, &package.channels))?;

    let mut installed: BTreeMap<BundleVersion, Vec<&Consumer>> = BTreeMap::new();
    if let Some(word) = query.installed {
        installed.insert(identify(package, word)?, Vec::new());
    } else {
        for consumer in consumers {
            if let Some(bundle) = &consumer.installed {
                installed.entry(bundle.clone()).or_default().push(consumer);
            }
        }
    }
    Ok(build(catalogs, *catalog, package, channel, &installed))
}

/// Those of the catalog's own OLM.
fn consumers<'a>(
    catalogs: &CatalogSet<'a>,
    catalog: AnyCatalog,
    package: &Package,
) -> Vec<Consumer<'a>> {
    let reader = catalogs.reader;
    let AnyCatalog::V1(catalog) = catalog else {
        let consumer = |subscription: &Subscription| {
            let installed = installed_csv(reader, subscription, package);
            let paths = installed.as_ref().map(|csv| UpgradePath::all(package, subscription, csv));
            let taken = paths.as_ref().and_then(|paths| UpgradePath::taken(paths, subscription));
            let channel = match taken {
                Some(path) => &path.channel,
                None if subscription.spec.channel.is_empty() => &package.default_channel,
                None => &subscription.spec.channel,
            };
            let channels =
                Vec::from_iter((subscription.catalog() == catalog.key()).then(|| channel.clone()));
            Consumer { key: subscription.key(), extension: None, channels, installed }
        };
        return catalogs.subscriptions_to(&package.name).into_iter().map(consumer).collect();
    };
    let consumer = |extension: &'a ClusterExtension| {
        let resolved = ExtensionProblem::of(reader, extension).solve(reader).ok();
        let uses_catalog = resolved
            .map_or(extension.reads(catalog), |resolved| resolved.catalog.name() == catalog.name());
        let channels = match &extension.filter().channels[..] {
            _ if !uses_catalog => Vec::new(),
            [] => [&package.default_channel]
                .into_iter()
                .chain(package.channels.keys())
                .cloned()
                .collect(),
            named => named.to_vec(),
        };
        Consumer {
            key: Key::new(&extension.spec.namespace, extension.name()),
            extension: Some(extension),
            channels,
            installed: extension.installed().map(BundleVersion::from),
        }
    };
    let extensions = reader.snapshot.objects.extensions_in(catalogs.namespace);
    extensions
        .filter(|extension| extension.filter().package == package.name)
        .map(consumer)
        .collect()
}

fn installed_csv(reader: &Reader, of: &Subscription, package: &Package) -> Option<BundleVersion> {
    let name = of.installed_csv()?;
    let csv = reader.get::<Csv>(of.namespace(), name);
    let version = csv.found().map_or(package.version_text(name), |csv| &csv.spec.version);
    (!csv.is_absent()).then(|| BundleVersion::new(name, version))
}

/// The name and version of the bundle that the user means, which the catalog may have dropped.
fn identify(package: &Package, word: &str) -> Result<BundleVersion, ViewError> {
    let bare = word.strip_prefix('v').unwrap_or(word);
    if let Some(bundle) = package.bundles.values().find(|b| b.name == word || b.version == bare) {
        return Ok(bundle.into());
    }
    if Version::parse(bare).is_ok() {
        // An edge may still name it.
        let entries = package.channels.values().flat_map(|channel| &channel.entries);
        let mut names = entries.flat_map(|entry| entry.replaces.iter().chain(&entry.skips));
        let name = names.find(|name| version_in(name) == Some(bare)).cloned();
        let name = name.unwrap_or_else(|| format!("{}.v{bare}", package.name));
        return Ok(BundleVersion::new(&name, bare));
    }
    version_in(word).map(|version| BundleVersion::new(word, version)).ok_or_else(|| {
        ViewError::Absent(format!("{word:?} is neither a version nor a bundle of {}", package.name))
    })
}

/// The version in a name of the usual form, `name.v1.2.3`.
pub fn version_in(name: &str) -> Option<&str> {
    let (_, rest) = name.split_once('.')?;
    Some(rest.strip_prefix('v').unwrap_or(rest)).filter(|rest| Version::parse(rest).is_ok())
}

fn build(
    catalogs: &CatalogSet,
    catalog: AnyCatalog,
    package: &Package,
    channel: &Channel,
    installed: &BTreeMap<BundleVersion, Vec<&Consumer>>,
) -> Graph {
    let (graph, fault) = match catalog {
        AnyCatalog::V0(_) => match UpgradeGraph::v0(package, channel) {
            Ok(graph) => (Some(graph), None),
            Err(error) => (None, Some(error.to_string())),
        },
        AnyCatalog::V1(_) => {
            (catalogs.graph_v1(package, &channel.name, &CatalogFilter::default()), None)
        }
    };
    let heads: Vec<&String> = match &graph {
        Some(graph) => graph.head().map(|head| &head.csv).into_iter().collect(),
        None => channel.heads().into_iter().map(|head| &head.name).collect(),
    };
    let path_of = |(bundle, consumers): (&BundleVersion, &Vec<&Consumer>)| {
        let follows = |consumer: &&Consumer| consumer.channels.contains(&channel.name);
        let extension = consumers.first().and_then(|consumer| consumer.extension);
        let hops = match extension {
            Some(extension) if follows(&consumers[0]) => {
                Some(upgrades::of_extension(catalogs.reader, extension, None))
                    .filter(|status| status.standing != UpgradeState::Unknown)
                    .map(|status| status.hops)
            }
            _ => None,
        };
        let hops = hops.or_else(|| match extension {
            Some(one) => {
                Some(catalogs.graph_v1(package, &channel.name, one.filter())?.path(bundle))
            }
            None => Some(graph.as_ref()?.path(bundle)),
        });
        let path: Vec<String> = hops.into_iter().flatten().map(|hop| hop.csv).collect();
        let others = consumers.iter().filter(|consumer| !follows(consumer));
        let filter = extension.map(ClusterExtension::filter);
        InstalledPath {
            csv: bundle.csv.clone(),
            subscriptions: consumers.iter().map(|consumer| consumer.key.clone()).collect(),
            following_another: others.map(|consumer| consumer.key.clone()).collect(),
            range: filter.map(|filter| filter.version.clone()).filter(|range| !range.is_empty()),
            self_certified: filter.is_some_and(|filter| !filter.follows_edges()),
            reaches_head: heads == [path.last().unwrap_or(&bundle.csv)],
            path,
        }
    };
    let paths: Vec<InstalledPath> = installed.iter().map(path_of).collect();

    let skipped: BTreeSet<&String> = channel.entries.iter().flat_map(|e| &e.skips).collect();
    let node = |entry: &Entry, version: &str| {
        let by_edges =
            || Some(&graph.as_ref()?.next(&BundleVersion::new(&entry.name, version))?.csv);
        let own_path = paths.iter().find(|path| path.csv == entry.name);
        GraphNode {
            name: entry.name.clone(),
            version: version.to_owned(),
            replaces: entry.replaces.clone(),
            skips: entry.skips.clone(),
            skip_range: entry.skip_range.clone(),
            in_channel: channel.entry(&entry.name).is_some(),
            head: heads.contains(&&entry.name),
            skipped: !catalog.is_v1() && skipped.contains(&entry.name),
            deprecated: package.bundles.get(&entry.name).is_some_and(|b| b.deprecation.is_some()),
            next: own_path.and_then(|own| own.path.first()).or_else(by_edges).cloned(),
            parsed: (
                Version::parse_tolerant(version).ok(),
                entry.skip_range.as_deref().and_then(|range| Range::parse(range).ok()),
            ),
        }
    };
    let listed = channel.entries.iter().map(|entry| node(entry, package.version_text(&entry.name)));
    let unlisted =
        (installed.keys().filter(|bundle| channel.entry(&bundle.csv).is_none())).map(|bundle| {
            node(&Entry { name: bundle.csv.clone(), ..Entry::default() }, &bundle.version)
        });
    Graph {
        package: package.name.clone(),
        catalog: catalog.key(),
        channel: channel.name.clone(),
        other_channels: package.channels.keys().filter(|n| **n != channel.name).cloned().collect(),
        fault,
        nodes: newest_first(listed.chain(unlisted).collect()),
        installed: paths,
    }
}

/// A topological order. Where the edges leave a choice, or go round, the highest version is next.
fn newest_first(mut nodes: Vec<GraphNode>) -> Vec<GraphNode> {
    nodes.sort_by(|a, b| (&b.parsed.0, &b.name).cmp(&(&a.parsed.0, &a.name)));
    let index: HashMap<&String, usize> = nodes.iter().map(|node| &node.name).zip(0..).collect();
    let below = |at: usize| {
        let names = nodes[at].replaces.iter().chain(&nodes[at].skips);
        names.filter_map(|name| index.get(name).copied())
    };
    let mut above = vec![0_usize; nodes.len()];
    (0..nodes.len()).flat_map(below).for_each(|at| above[at] += 1);
    // Sorts what has nothing left above it first.
    let mut waiting: BTreeSet<(bool, usize)> = above.iter().map(|&n| n > 0).zip(0..).collect();
    let mut rank = vec![0; nodes.len()];
    while let Some((_, at)) = waiting.pop_first() {
        rank[at] = nodes.len() - waiting.len();
        for lower in below(at) {
            above[lower] -= 1;
            if above[lower] == 0 && waiting.remove(&(true, lower)) {
                waiting.insert((false, lower));
            }
        }
    }
    let mut ranked: Vec<_> = rank.into_iter().zip(nodes).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, node)| node).collect()
}
