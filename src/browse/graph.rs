//! The upgrade graph of one channel, with what is installed from it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Serialize;

use super::shelf::no_channel;
use super::ways::Ways;
use super::{Miss, Shelf, Source};
use crate::catalog::range::Range;
use crate::catalog::version::Version;
use crate::catalog::{Entry, Package};
use crate::model::{ClusterExtension, Csv, Key, Object, Skipped, Subscription};

#[derive(Debug, Clone, Copy)]
pub struct Query<'a> {
    pub package: &'a str,
    /// If `None`, that of a Subscription, or else the default one.
    pub channel: Option<&'a str>,
    /// A version or a CSV's name to mark, in place of what Subscriptions have installed.
    pub installed: Option<&'a str>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Graph {
    pub schema_version: u32,
    pub package: String,
    pub catalog: Key,
    pub channel: String,
    pub other_channels: Vec<String>,
    /// Why OLM cannot use the channel, if it cannot.
    pub fault: Option<String>,
    /// Each entry comes before those that it replaces or skips.
    pub nodes: Vec<Node>,
    pub installed: Vec<Installed>,
    pub skipped: Vec<Skipped>,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Node {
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
pub struct Installed {
    pub csv: String,
    /// Or the ClusterExtensions, each with the namespace that it installs into.
    pub subscriptions: Vec<Key>,
    /// Those of the Subscriptions that follow another channel or catalog than the one drawn.
    pub following_another: Vec<Key>,
    /// An extension's version range, which the upgrades stay inside.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<String>,
    /// The upgrades ahead, if no dependency hinders them.
    pub path: Vec<String>,
    pub reaches_head: bool,
}

impl Node {
    pub fn has_in_skip_range(&self, other: &Self) -> bool {
        let (range, version) = (self.parsed.1.as_ref(), other.parsed.0.as_ref());
        self.name != other.name && range.zip(version).is_some_and(|(r, v)| r.contains(v))
    }
}

/// A Subscription or an extension, as far as the graph is concerned.
struct User<'a> {
    key: Key,
    /// The channels that it follows in the catalog that is drawn. None if it follows another.
    channels: Vec<&'a str>,
    range: &'a str,
    /// The name and version of its bundle.
    installed: Option<(String, String)>,
}

pub fn of(shelf: &Shelf, query: Query) -> Result<Graph, Miss> {
    let offers = shelf.offers_of(query.package);
    let is_used = |(catalog, package): &&(Source, &Package)| {
        users(shelf, *catalog, package).iter().any(|user| !user.channels.is_empty())
    };
    let has_channel =
        |package: &Package| query.channel.is_none_or(|c| package.channels.contains_key(c));
    let chosen =
        offers.iter().filter(is_used).chain(&offers).find(|(_, package)| has_channel(package));
    let &(catalog, package) = chosen.or(offers.first()).ok_or_else(|| shelf.miss(query.package))?;

    let users = users(shelf, catalog, package);
    let mut followed = users.iter().flat_map(|user| &user.channels).copied();
    let followed = followed.find(|name| package.channels.contains_key(*name));
    let name = query.channel.or(followed).unwrap_or(&package.default_channel);
    let channel = package.channels.get(name);
    let channel = channel.ok_or_else(|| no_channel(&package.name, name, &package.channels))?;

    let mut installed: BTreeMap<(String, String), Vec<&User>> = BTreeMap::new();
    if let Some(word) = query.installed {
        installed.insert(identify(package, word)?, Vec::new());
    } else {
        for (csv, user) in users.iter().filter_map(|user| Some((user.installed.clone()?, user))) {
            installed.entry(csv).or_default().push(user);
        }
    }
    let graph = draw_up(catalog.key(), shelf.ways(catalog, package, channel), installed);
    Ok(Graph { skipped: shelf.gaps(), ..graph })
}

/// Those of the catalog's own OLM that ask for the package.
fn users<'a>(shelf: &Shelf<'a>, catalog: Source, package: &'a Package) -> Vec<User<'a>> {
    let Source::V1(catalog) = catalog else {
        let user = |subscription: &'a Subscription| User {
            key: subscription.key(),
            channels: Vec::from_iter(
                (subscription.catalog() == catalog.key())
                    .then(|| followed_channel(subscription, package)),
            ),
            range: "",
            installed: installed_csv(shelf, subscription, package),
        };
        return shelf.subscriptions_to(&package.name).into_iter().map(user).collect();
    };
    let user = |extension: &'a ClusterExtension| {
        let channels = match &extension.filter().channels[..] {
            _ if !extension.reads(catalog) => Vec::new(),
            [] => [&package.default_channel].into_iter().chain(package.channels.keys()).collect(),
            named => named.iter().collect(),
        };
        User {
            key: Key::new(&extension.spec.namespace, extension.name()),
            channels: channels.into_iter().map(String::as_str).collect(),
            range: &extension.filter().version,
            installed: extension
                .installed()
                .map(|bundle| (bundle.name.clone(), bundle.version.clone())),
        }
    };
    let extensions = shelf.reader.snapshot.objects.extensions_in(shelf.namespace);
    extensions.filter(|extension| extension.filter().package == package.name).map(user).collect()
}

fn followed_channel<'a>(subscription: &'a Subscription, package: &'a Package) -> &'a str {
    match subscription.spec.channel.as_str() {
        "" => &package.default_channel,
        name => name,
    }
}

/// Its name and version.
fn installed_csv(shelf: &Shelf, of: &Subscription, package: &Package) -> Option<(String, String)> {
    let name = of.installed_csv()?;
    let csv = shelf.reader.get::<Csv>(of.namespace(), name);
    let version = csv.found().map_or(package.version_text(name), |csv| &csv.spec.version);
    (!csv.is_absent()).then(|| (name.to_owned(), version.to_owned()))
}

/// The name and version of the bundle that the user means, which the catalog may have dropped.
fn identify(package: &Package, word: &str) -> Result<(String, String), Miss> {
    let bare = word.strip_prefix('v').unwrap_or(word);
    if let Some(bundle) = package.bundles.values().find(|b| b.name == word || b.version == bare) {
        return Ok((bundle.name.clone(), bundle.version.clone()));
    }
    if Version::parse(bare).is_ok() {
        // An edge may still name it.
        let entries = package.channels.values().flat_map(|channel| &channel.entries);
        let mut names = entries.flat_map(|entry| entry.replaces.iter().chain(&entry.skips));
        let name = names.find(|name| version_in(name) == Some(bare)).cloned();
        return Ok((name.unwrap_or_else(|| format!("{}.v{bare}", package.name)), bare.to_owned()));
    }
    version_in(word).map(|version| (word.to_owned(), version.to_owned())).ok_or_else(|| {
        Miss::Absent(format!("{word:?} is neither a version nor a bundle of {}", package.name))
    })
}

/// The version in a name of the usual form, `name.v1.2.3`.
pub fn version_in(name: &str) -> Option<&str> {
    let (_, rest) = name.split_once('.')?;
    Some(rest.strip_prefix('v').unwrap_or(rest)).filter(|rest| Version::parse(rest).is_ok())
}

fn draw_up(catalog: Key, ways: Ways, installed: BTreeMap<(String, String), Vec<&User>>) -> Graph {
    let Ways { package, channel, gates } = ways;
    let (order, heads) = (channel.order().unwrap_or_default(), ways.heads());
    let next = |name: &str, version: &str| match gates {
        None => order.iter().copied().find(|next| next.upgrades_from(name, version)),
        Some(_) => ways.best(Some((name, version)), ""),
    };
    let skipped: BTreeSet<&String> = channel.entries.iter().flat_map(|e| &e.skips).collect();
    let node = |entry: &Entry, version: &str| Node {
        name: entry.name.clone(),
        version: version.to_owned(),
        replaces: entry.replaces.clone(),
        skips: entry.skips.clone(),
        skip_range: entry.skip_range.clone(),
        in_channel: channel.entry(&entry.name).is_some(),
        head: heads.iter().any(|head| head.name == entry.name),
        skipped: gates.is_none() && skipped.contains(&entry.name),
        deprecated: package.bundles.get(&entry.name).is_some_and(|b| b.deprecation.is_some()),
        next: next(&entry.name, version)
            .map(|next| next.name.clone())
            .filter(|next| *next != entry.name),
        parsed: (
            Version::parse_tolerant(version).ok(),
            entry.skip_range.as_deref().and_then(|range| Range::parse(range).ok()),
        ),
    };
    let mut nodes: Vec<Node> =
        channel.entries.iter().map(|e| node(e, package.version_text(&e.name))).collect();
    let outside = installed.keys().filter(|(name, _)| channel.entry(name).is_none());
    nodes.extend(
        outside.map(|(name, v)| node(&Entry { name: name.clone(), ..Entry::default() }, v)),
    );

    let installed = installed.into_iter().map(|((csv, version), users)| {
        let range = users.first().map_or("", |user| user.range);
        let hops = ways.hops(&csv, &version, range);
        let path: Vec<String> = hops.iter().map(|entry| entry.name.clone()).collect();
        let end = path.last().unwrap_or(&csv);
        let reaches_head = matches!(heads[..], [head] if head.name == *end);
        let others = users.iter().filter(|user| !user.channels.contains(&&*channel.name));
        let following_another = others.map(|user| user.key.clone()).collect();
        let subscriptions = users.iter().map(|user| user.key.clone()).collect();
        let range = Some(range.to_owned()).filter(|range| !range.is_empty());
        Installed { csv, subscriptions, following_another, range, path, reaches_head }
    });
    Graph {
        schema_version: 1,
        package: package.name.clone(),
        catalog: catalog.clone(),
        channel: channel.name.clone(),
        other_channels: package.channels.keys().filter(|n| **n != channel.name).cloned().collect(),
        fault: ways.fault(),
        installed: installed.collect(),
        nodes: newest_first(nodes),
        skipped: Vec::new(),
    }
}

/// A topological order. Where the edges leave a choice, or go round, the highest version is next.
fn newest_first(mut nodes: Vec<Node>) -> Vec<Node> {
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
