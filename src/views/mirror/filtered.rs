//! The catalogs of a mirror before and after the filter, and what OLM resolves from them.

use serde_json::json;

use crate::catalog::mirror::{CatalogSelection, FilteredCatalog, filter_catalog};
use crate::catalog::requirement::Requirement;
use crate::catalog::version::Version;
use crate::catalog::{Catalog, Package, Property};
use crate::model::{ImageName, Key, Subscription};
use crate::resolver::upgrades::Subscriber;
use crate::resolver::{
    Conflict, ConflictCause, IndexedCatalog, Install, InstalledCsv, NamespaceProblem, Resolution,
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

    /// What keeps the mirror from installing the bundle in an empty namespace: at most one thing
    /// that no catalog has, and one that the filter leaves out.
    pub fn lacks(&self, place: &Place) -> Vec<Lack> {
        const MOST_ASSUMED: usize = 32;
        let kept = self.mirror.catalogs[place.catalog].kept(&place.package);
        let bundle = kept.and_then(|package| package.bundles.get(&place.csv));
        if !bundle.is_some_and(|one| one.properties.iter().any(Requirement::is_stated_by)) {
            return Vec::new();
        }
        let requirement = |conflict: &Conflict| match conflict.root() {
            Some((bundle, requirement)) => format!("{} requires {requirement}", bundle.name),
            None => format!("{} requires a combination of versions", place.csv),
        };
        let (mut lacks, mut assumed) = (Vec::new(), Vec::new());
        while let Some(conflict) = self.install(place, false, &assumed).conflicts.first() {
            let unfiltered = self.install(place, true, &assumed);
            if unfiltered.verdict == ResolutionVerdict::Resolved {
                let providers =
                    unfiltered.install.iter().filter(|one| one.subscriptions.is_empty());
                let providers = providers
                    .filter_map(|one| Some((self.place_of(one)?, one.required_by.clone())));
                lacks.push(Lack {
                    requirement: requirement(conflict),
                    providers: providers.collect(),
                });
                break;
            }
            let Some(unmet) = unfiltered.conflicts.iter().find(|one| is_about_dependencies(one))
            else {
                break;
            };
            if lacks.is_empty() {
                lacks.push(Lack { requirement: requirement(unmet), providers: Vec::new() });
            }
            // It may come from elsewhere, and must not hide what the filter leaves out.
            let provider = unmet.root().and_then(|(_, requirement)| stand_in(requirement));
            let Some(provider) = provider.filter(|_| assumed.len() < MOST_ASSUMED) else { break };
            assumed.push(provider);
        }
        lacks
    }

    fn place_of(&self, Install { csv, package, channel, catalog, .. }: &Install) -> Option<Place> {
        let catalog = self.kept.iter().position(|one| one.key == *catalog)?;
        Some(Place {
            catalog,
            package: package.clone(),
            channel: channel.clone(),
            csv: csv.clone(),
        })
    }

    fn install(
        &self,
        place: &Place,
        is_unfiltered: bool,
        installed: &[InstalledCsv],
    ) -> Resolution {
        let mut problem = self.empty_problem([place.catalog].into_iter(), is_unfiltered);
        problem.installed = installed.to_vec();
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

/// A made-up operator that meets a requirement for an API or a package.
fn stand_in(requirement: &Requirement) -> Option<InstalledCsv> {
    let (package, version, kind, value) = match requirement {
        Requirement::Api(api) => (api.to_string(), Version::default(), "olm.gvk", json!(api)),
        Requirement::Package { name, range } => {
            let text = range.to_string().replace(".x", ".0");
            let bounds = text
                .split([' ', '<', '>', '=', '!', '|'])
                .filter_map(|word| Version::parse(word).ok());
            let next = |bound: &Version| {
                Version::new(bound.major(), bound.minor(), bound.patch().saturating_add(1))
            };
            let mut near =
                bounds.flat_map(|bound| [next(&bound), bound]).chain([Version::default()]);
            let version = near.find(|version| range.contains(version))?;
            let value = json!({"packageName": name, "version": version});
            (name.clone(), version, "olm.package", value)
        }
        _ => return None,
    };
    let properties = vec![Property { kind: kind.into(), value: value.to_string() }];
    Some(InstalledCsv {
        name: requirement.to_string(),
        package,
        version,
        properties,
        replaces: String::new(),
    })
}
