//! The catalogs of a mirror before and after the filter, and what OLM resolves from them.

use crate::catalog::mirror::{CatalogSelection, FilteredCatalog, filter_catalog};
use crate::catalog::requirement::Requirement;
use crate::catalog::{Catalog, Package};
use crate::model::{ImageName, Key, Subscription};
use crate::resolver::upgrades::Subscriber;
use crate::resolver::{
    Conflict, ConflictCause, IndexedCatalog, Install, NamespaceProblem, Resolution,
    ResolutionVerdict,
};
use crate::views::operators::ClusterOperators;

pub(super) struct MirroredCatalog<'a> {
    pub selection: CatalogSelection,
    pub source: &'a Catalog,
    pub filtered: FilteredCatalog,
    indexed: IndexedCatalog<'a>,
}

/// A catalog is known by its place in the list.
#[derive(Default)]
pub(super) struct Mirror<'a> {
    pub catalogs: Vec<MirroredCatalog<'a>>,
}

impl<'a> Mirror<'a> {
    /// It keeps nothing until [`MirroredCatalog::filter`] is called.
    pub fn add(
        &mut self,
        selection: CatalogSelection,
        source: &'a Catalog,
    ) -> &mut MirroredCatalog<'a> {
        let index = self.catalogs.len();
        let is_repeated =
            self.catalogs.iter().any(|other| other.selection.catalog == selection.catalog);
        let suffix =
            if is_repeated { format!(" (line {})", selection.lines.first) } else { String::new() };
        let key = Key::new("", &format!("{}{suffix}", selection.catalog));
        let indexed = IndexedCatalog::new(key, 0, Some(source));
        self.catalogs.push(MirroredCatalog {
            selection,
            source,
            filtered: FilteredCatalog::default(),
            indexed,
        });
        &mut self.catalogs[index]
    }

    /// The catalogs that a subscriber's own are mirrored from: that of its tag, then those after it.
    pub fn serving(&self, cluster: &ClusterOperators, subscriber: &Subscriber) -> Vec<usize> {
        let of_image = |image: &str| {
            let mut found: Vec<usize> = (0..self.catalogs.len()).collect();
            let (served, selection) =
                (ImageName::parse(image), |index: &usize| &self.catalogs[*index].selection);
            found.retain(|index| served.may_be_mirror_of(selection(index)));
            let rank = |index: &usize| {
                let name = ImageName::parse(&selection(index).catalog);
                let target = name.mirrored_by(selection(index));
                (name != served, (target.tag, target.digest) != (served.tag, served.digest))
            };
            let own = (0..found.len()).min_by_key(|place| rank(&found[*place]));
            found.split_off(own.unwrap_or_default())
        };
        let images = subscriber.catalogs.iter().filter_map(|key| cluster.image_of(key));
        let lacks_it = |found: &Vec<usize>| {
            let has = |catalog: &Catalog| !catalog.packages.contains_key(&subscriber.package);
            (has(&self.catalogs[found[0]].filtered.kept), has(self.catalogs[found[0]].source))
        };
        images
            .map(of_image)
            .filter(|found| !found.is_empty())
            .min_by_key(lacks_it)
            .unwrap_or_default()
    }

    /// The catalogs that a cluster has beside `home`. Of several tags of one image it has one.
    fn beside(&self, home: usize) -> impl Iterator<Item = usize> {
        let name = move |index: usize| ImageName::parse(&self.catalogs[index].selection.catalog);
        let all = 0..self.catalogs.len();
        all.clone().filter(move |&index| {
            let mut alike =
                all.clone().filter(|other| name(*other).repository == name(index).repository);
            name(index).tag == name(home).tag
                || !alike.any(|other| name(other).tag == name(home).tag)
        })
    }
}

impl MirroredCatalog<'_> {
    pub fn filter(&mut self) {
        self.filtered = filter_catalog(self.source, &self.selection);
    }

    pub fn kept(&self, package: &str) -> Option<&Package> {
        self.filtered.kept.packages.get(package)
    }

    /// Of the package's entry, or else of the catalog's.
    pub fn line_of(&self, package: &str) -> u32 {
        self.selection.package(package).map_or(self.selection.lines, |entry| entry.lines).first
    }
}

/// One bundle in one channel of a catalog of the mirror.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub catalog: usize,
    pub package: String,
    pub channel: String,
    pub csv: String,
}

/// Why a kept bundle cannot be installed from the mirror.
pub(super) struct Lack {
    /// `X requires Y`.
    pub requirement: String,
    /// What it takes from the unfiltered catalogs, each with the bundles that require it. Empty if
    /// they cannot install it either.
    pub providers: Vec<(Place, Vec<String>)>,
}

pub(super) struct MirrorSolver<'m> {
    pub mirror: &'m Mirror<'m>,
    kept: Vec<IndexedCatalog<'m>>,
}

impl<'m> MirrorSolver<'m> {
    pub fn new(mirror: &'m Mirror<'m>) -> Self {
        let kept = |one: &'m MirroredCatalog| {
            IndexedCatalog::new(one.indexed.key.clone(), 0, Some(&one.filtered.kept))
        };
        Self { mirror, kept: mirror.catalogs.iter().map(kept).collect() }
    }

    /// A namespace that sees what the mirror keeps. Each subscriber comes with its catalog.
    pub fn problem(&self, subscribers: &[(&Subscriber, usize)]) -> NamespaceProblem<'m> {
        let mut problem = self.empty_problem(subscribers.iter().map(|(_, home)| *home), false);
        for (subscriber, home) in subscribers {
            let Subscriber { object, package, channels, installed, starting_csv, .. } = subscriber;
            let channel = channels.first().map_or("", String::as_str);
            let mut subscription = self.subscription(*home, package, channel, starting_csv);
            subscription.metadata.name.clone_from(&object.name);
            let installed = installed.as_ref().map(|bundle| bundle.csv.clone()).unwrap_or_default();
            (subscription.status.installed_csv, subscription.status.current_csv) =
                (installed.clone(), installed);
            problem.subscriptions.push(subscription);
        }
        problem
    }

    /// `None` if the mirror can install the bundle in an empty namespace.
    pub fn lack(&self, place: &Place) -> Option<Lack> {
        let bundle =
            self.mirror.catalogs[place.catalog].kept(&place.package)?.bundles.get(&place.csv)?;
        bundle.properties.iter().find(|property| Requirement::is_stated_by(property))?;
        let conflict = self.install(place, false).conflicts.into_iter().next()?;
        let unfiltered = self.install(place, true);
        let (conflict, installs) = match unfiltered.verdict {
            ResolutionVerdict::Resolved => (&conflict, &unfiltered.install[..]),
            _ => (unfiltered.conflicts.iter().find(|one| is_about_dependencies(one))?, &[][..]),
        };
        let requirement = match conflict.root() {
            Some((bundle, requirement)) => format!("{} requires {requirement}", bundle.name),
            None => format!("{} requires a combination of versions", place.csv),
        };
        let provider = |Install { csv, package, channel, catalog, required_by, .. }: &Install| {
            let catalog = self.kept.iter().position(|one| one.key == *catalog)?;
            let place = Place {
                catalog,
                package: package.clone(),
                channel: channel.clone(),
                csv: csv.clone(),
            };
            Some((place, required_by.clone()))
        };
        let providers = installs.iter().filter(|install| install.subscriptions.is_empty());
        Some(Lack { requirement, providers: providers.filter_map(provider).collect() })
    }

    fn install(&self, place: &Place, is_unfiltered: bool) -> Resolution {
        let mut problem = self.empty_problem([place.catalog].into_iter(), is_unfiltered);
        problem.subscriptions.push(self.subscription(
            place.catalog,
            &place.package,
            &place.channel,
            &place.csv,
        ));
        problem.solve()
    }

    fn empty_problem(
        &self,
        homes: impl Iterator<Item = usize>,
        is_unfiltered: bool,
    ) -> NamespaceProblem<'m> {
        let mut seen: Vec<usize> = homes.flat_map(|home| self.mirror.beside(home)).collect();
        seen.sort_unstable();
        seen.dedup();
        let catalog = |index: usize| match is_unfiltered {
            true => self.mirror.catalogs[index].indexed.clone(),
            false => self.kept[index].clone(),
        };
        NamespaceProblem {
            catalogs: seen.into_iter().map(catalog).collect(),
            ..NamespaceProblem::new("")
        }
    }

    fn subscription(
        &self,
        catalog: usize,
        package: &str,
        channel: &str,
        starting_csv: &str,
    ) -> Subscription {
        let mut subscription = Subscription::default();
        subscription.metadata.name = package.to_owned();
        let spec = &mut subscription.spec;
        (spec.package, spec.channel, spec.starting_csv) =
            (package.into(), channel.into(), starting_csv.into());
        spec.source.clone_from(&self.kept[catalog].key.name);
        subscription
    }
}

pub(super) fn is_about_dependencies(conflict: &Conflict) -> bool {
    matches!(conflict.cause, ConflictCause::DependencyMissing | ConflictCause::VersionConflict)
}
