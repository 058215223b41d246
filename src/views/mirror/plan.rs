//! The smallest ImageSetConfiguration that serves some clusters and named packages.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Serialize;

use super::check::judge;
use super::filtered::{Mirror, MirrorSolver, Place};
use super::images::{PlannedImage, images};
use super::installed::places;
use super::{Affected, MirrorFinding, WantedPackage};
use crate::catalog::Catalog;
use crate::catalog::mirror::{
    CatalogSelection, NeededBundles, PackageSelection, narrowest, with_maximums,
};
use crate::model::text::{list, nearest};
use crate::model::{Key, Skipped};
use crate::resolver::upgrades::{BundleVersion, Subscriber, SubscriberPath};
use crate::views::Envelope;
use crate::views::operators::ClusterOperators;

/// A catalog that may be mirrored.
#[derive(Debug, Clone)]
pub struct SourceCatalog {
    pub image: String,
    pub content: Arc<Catalog>,
    /// The user named it, so it also serves the operators of an earlier tag of its image.
    pub is_named: bool,
    /// The images of each bundle, by package and name. A registry's bundle list has none.
    pub images: Option<BTreeMap<(String, String), Vec<String>>>,
}

#[derive(Debug, Clone, Serialize)]
pub struct MirrorPlan {
    pub catalogs: Vec<PlannedCatalog>,
    /// What even this mirror cannot give.
    pub findings: Vec<MirrorFinding>,
    /// `None` unless those of all bundles are known.
    pub images: Option<Vec<PlannedImage>>,
}

#[derive(Debug, Clone, Serialize)]
pub struct PlannedCatalog {
    pub catalog: String,
    pub packages: Vec<PlannedPackage>,
}

#[derive(Debug, Clone, Serialize)]
pub struct PlannedPackage {
    #[serde(flatten)]
    pub entry: PackageSelection,
    pub why: BTreeSet<String>,
    /// All that the entry keeps.
    pub bundles: Vec<String>,
}

#[derive(Default)]
struct Planner<'a> {
    mirror: Mirror<'a>,
    /// By catalog and package, with the reasons.
    needs: BTreeMap<(usize, String), (NeededBundles, BTreeSet<String>)>,
    /// The bundles that will be installed, whose dependencies are still to be added.
    pending: BTreeSet<Place>,
    /// The packages of which a version was named.
    pinned: BTreeSet<String>,
}

/// The error says which named package, channel or version does not exist.
pub fn plan(
    sources: &[SourceCatalog],
    clusters: &[ClusterOperators],
    wanted: &[WantedPackage],
) -> Result<Envelope<MirrorPlan>, String> {
    let pinned = wanted.iter().filter(|one| one.version.is_some()).map(|one| one.name.clone());
    let mut planner = Planner { pinned: pinned.collect(), ..Planner::default() };
    let mut named = ClusterOperators::default();
    for SourceCatalog { image, content, .. } in sources {
        planner.mirror.add(
            CatalogSelection { catalog: image.clone(), ..CatalogSelection::default() },
            content,
        );
        named.images.push((Key::new("", image), image.clone()));
    }
    let mut skipped: Vec<Skipped> = clusters.iter().flat_map(|one| one.skipped.clone()).collect();
    let homes_of = |mirror: &Mirror, cluster: &ClusterOperators, subscriber: &Subscriber| {
        let homes = mirror.serving(cluster, subscriber).into_iter().enumerate();
        let homes = homes.filter(|(place, home)| *place == 0 || sources[*home].is_named);
        homes.map(|(_, home)| home).collect::<Vec<_>>()
    };
    let mut installed = BTreeSet::new();
    for cluster in clusters {
        for subscriber in &cluster.subscribers {
            let homes = homes_of(&planner.mirror, cluster, subscriber);
            let place = Affected::of(cluster, subscriber).filter(|_| clusters.len() > 1);
            let place = place.map(|one| format!(" in {}", one.cluster)).unwrap_or_default();
            let who = format!("{}{place}", subscriber.object);
            let goals =
                wanted.iter().filter(|one| one.name == subscriber.package && !homes.is_empty());
            if goals.clone().next().is_none() {
                planner.follow(subscriber, &homes, None, &who)?;
            }
            for goal in goals {
                installed.insert(&goal.name);
                planner.subscriber_of(goal, &homes)?;
                planner.follow(subscriber, &homes, Some(goal), &who)?;
            }
        }
        let unowned = cluster.unowned().map(|(namespace, csv)| format!("{namespace}/{}", csv.name));
        skipped.extend(unowned.map(|csv| Skipped::new(csv, "no Subscription names its catalog")));
    }
    for goal in wanted.iter().filter(|goal| !installed.contains(&goal.name)) {
        let holders = (0..sources.len())
            .filter(|index| sources[*index].content.packages.contains_key(&goal.name));
        let subscriber = planner.subscriber_of(goal, &holders.collect::<Vec<_>>())?;
        let homes = homes_of(&planner.mirror, &named, &subscriber);
        planner.follow(
            &subscriber,
            &homes,
            Some(goal),
            "Named on the command line: a new Subscription",
        )?;
        named.subscribers.push(subscriber);
    }
    planner.add_dependencies();

    let (mut findings, _) = judge(&planner.mirror, &[clusters, &[named]].concat(), &mut skipped);
    findings.iter_mut().for_each(|finding| finding.changes.clear());
    let catalogs = planner.catalogs();
    let images = images(&catalogs, sources);
    let mut envelope = Envelope::local(MirrorPlan { catalogs, findings, images });
    skipped.sort();
    skipped.dedup();
    envelope.skipped = skipped;
    Ok(envelope)
}

impl Planner<'_> {
    /// In the first of the catalogs that has what is wanted.
    fn subscriber_of(&self, goal: &WantedPackage, homes: &[usize]) -> Result<Subscriber, String> {
        let tried = homes.iter().map(|home| &self.mirror.catalogs[*home]).filter_map(|catalog| {
            let package = catalog.source.packages.get(&goal.name)?;
            Some(goal.subscriber(package, Key::new("", &catalog.selection.catalog)))
        });
        tried.reduce(Result::or).unwrap_or_else(|| {
            let names =
                self.mirror.catalogs.iter().flat_map(|catalog| catalog.source.packages.keys());
            let near =
                nearest(&goal.name, names.map(String::as_str).filter(|name| *name != goal.name));
            let hint =
                near.first().map(|name| format!("; did you mean {name}?")).unwrap_or_default();
            Err(format!("no catalog has package {}{hint}", goal.name))
        })
    }

    /// Keeps an operator's path through each catalog in turn, as far as the goal allows.
    fn follow(
        &mut self,
        subscriber: &Subscriber,
        homes: &[usize],
        goal: Option<&WantedPackage>,
        who: &str,
    ) -> Result<(), String> {
        let switch = goal
            .and_then(|goal| goal.channel.as_ref())
            .filter(|name| !subscriber.channels.contains(name));
        let mut current = subscriber.clone();
        let mut has_arrived = false;
        for &home in homes {
            let Some(whole) = self.mirror.catalogs[home].source.packages.get(&subscriber.package)
            else {
                continue;
            };
            let package = goal.map_or(Cow::Borrowed(whole), |goal| goal.capped(whole));
            let mut paths = Vec::from_iter(current.path(&package));
            if let Some(channel) = switch {
                let later = paths.first().map(|path| current.at(path.end()));
                let starts = [Some(current.clone()), later].into_iter().flatten();
                let onward = starts.filter_map(|start| start.in_channel(channel).path(&package));
                if let Some(path) = onward.into_iter().find(SubscriberPath::arrives) {
                    current = current.in_channel(channel);
                    paths.push(path);
                }
            }
            for path in &paths {
                self.keep(home, &current, path, who);
            }
            let Some(path) = paths.last() else { continue };
            let version = goal.and_then(|goal| goal.version.as_ref());
            let mut versions = std::iter::once(&path.start)
                .chain(&path.hops)
                .map(|hop| whole.version_of(&hop.csv));
            has_arrived |= switch.is_none_or(|channel| current.channels.contains(channel))
                && (version.is_none() || versions.any(|one| one.as_ref() >= version))
                && (version.is_none() || whole.version_of(&path.start.csv).as_ref() <= version);
            current = current.at(path.end());
        }
        match (goal, &subscriber.installed) {
            (Some(goal), Some(installed))
                if !has_arrived && (goal.version.is_some() || switch.is_some()) =>
            {
                Err(format!(
                    "{who} has {}, and no upgrade leads from there to what was named; `kubectl olm graph {}` shows the edges",
                    installed.csv, goal.name
                ))
            }
            _ => Ok(()),
        }
    }

    fn keep(&mut self, home: usize, subscriber: &Subscriber, path: &SubscriberPath, who: &str) {
        let label = |bundle: &BundleVersion| match bundle.version.is_empty() {
            true => bundle.csv.clone(),
            false => bundle.version.clone(),
        };
        let verb = if subscriber.installed.is_some() { "has" } else { "installs" };
        let onward = match path.hops.len() {
            0 => String::new(),
            1 => format!(", and upgrades to {}", label(path.end())),
            hops => format!(", and upgrades to {} in {hops} steps", label(path.end())),
        };
        let why = format!("{who} {verb} {}{onward}", label(&path.start));
        for place in places(home, &subscriber.package, path) {
            let is_running = subscriber.installed.as_ref().is_some_and(|own| own.csv == place.csv);
            self.need(&place, &why);
            if !is_running && subscriber.v1.is_none() {
                self.pending.insert(place);
            }
        }
    }

    fn need(&mut self, place: &Place, why: &str) {
        let (needed, reasons) =
            self.needs.entry((place.catalog, place.package.clone())).or_default();
        needed.entry(place.channel.clone()).or_default().insert(place.csv.clone());
        reasons.insert(why.to_owned());
    }

    /// One bundle at a time, so that what is kept already is used first.
    fn add_dependencies(&mut self) {
        let mut done = BTreeSet::new();
        loop {
            self.filter();
            let solver = MirrorSolver::new(&self.mirror);
            // A range can make another bundle the head, which a new Subscription would get.
            let heads = self.mirror.catalogs.iter().enumerate().flat_map(|(catalog, mirrored)| {
                let packages = mirrored.filtered.kept.packages.values();
                packages.flat_map(move |package| {
                    package.channels.values().filter_map(move |channel| {
                        let csv = channel.head()?.name.clone();
                        Some(Place {
                            catalog,
                            package: package.name.clone(),
                            channel: channel.name.clone(),
                            csv,
                        })
                    })
                })
            });
            let open = self
                .pending
                .iter()
                .cloned()
                .chain(heads)
                .filter(|place| done.insert(place.clone()));
            let lack =
                open.flat_map(|place| solver.lacks(&place)).find(|lack| !lack.providers.is_empty());
            let Some(lack) = lack else { return };
            for (place, required_by) in lack.providers {
                self.need(&place, &format!("{} is required by {}", place.csv, list(required_by)));
            }
        }
    }

    fn filter(&mut self) {
        for (index, catalog) in self.mirror.catalogs.iter_mut().enumerate() {
            let needs = self.needs.iter().filter(|((home, _), _)| *home == index);
            let entries = needs.filter_map(|((_, name), (needed, _))| {
                // Where no range will do, the heads are kept, and the findings say what that loses.
                let heads =
                    || PackageSelection { name: name.clone(), ..PackageSelection::default() };
                let source = catalog.source.packages.get(name)?;
                let entry = narrowest(source, needed, None, false).unwrap_or_else(heads);
                Some(if self.pinned.contains(name) { with_maximums(source, entry) } else { entry })
            });
            catalog.selection.packages = entries.collect();
            // An empty list would keep every package.
            if !catalog.selection.packages.is_empty() {
                catalog.filter();
            }
        }
    }

    fn catalogs(&self) -> Vec<PlannedCatalog> {
        let used = self
            .mirror
            .catalogs
            .iter()
            .enumerate()
            .filter(|(_, one)| !one.selection.packages.is_empty());
        used.map(|(index, catalog)| {
            let planned = |entry: &PackageSelection| PlannedPackage {
                entry: entry.clone(),
                why: self
                    .needs
                    .get(&(index, entry.name.clone()))
                    .map(|(_, why)| why.clone())
                    .unwrap_or_default(),
                bundles: catalog
                    .kept(&entry.name)
                    .iter()
                    .flat_map(|kept| kept.bundles.keys().cloned())
                    .collect(),
            };
            let packages = catalog.selection.packages.iter().map(planned).collect();
            PlannedCatalog { catalog: catalog.selection.catalog.clone(), packages }
        })
        .collect()
    }
}
