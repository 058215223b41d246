//! What OLM v1 would install for a ClusterExtension.
//!
//! Each extension is resolved alone, with no solver: filters narrow a package's bundles, the
//! highest version left wins in each catalog, and the highest priority wins among catalogs.

mod error;
mod filter;
mod migration;
mod resolution;
pub mod support;

use std::collections::{BTreeSet, HashSet, VecDeque};

pub use error::{ExtensionError, channels};
pub use filter::{BundleFilter, FilterStage, VersionRelease};
pub use migration::V1Support;
pub use resolution::{ExtensionResolution, SelectedBundle};

use super::upgrades::{BundleVersion, UpgradeGraph};
use crate::catalog::{Bundle, Package};
use crate::model::{
    CatalogFilter, ClusterCatalog, ClusterExtension, Gates, InstalledBundle, Object, Reader,
};

/// A catalog that has the package.
#[derive(Debug, Clone, Copy)]
pub struct CatalogPackage<'a> {
    pub catalog: &'a ClusterCatalog,
    pub package: &'a Package,
}

/// The best bundle of one catalog.
#[derive(Debug, Clone, Copy)]
pub struct ResolvedBundle<'a> {
    pub catalog: &'a ClusterCatalog,
    pub package: &'a Package,
    pub bundle: &'a Bundle,
}

/// All that one resolution depends on. Change a field to ask "what if".
#[derive(Debug, Clone)]
pub struct ExtensionProblem<'a> {
    pub filter: CatalogFilter,
    pub installed: Option<InstalledBundle>,
    /// The catalogs that take part.
    pub catalogs: Vec<&'a ClusterCatalog>,
    pub gates: Gates,
}

impl<'a> ExtensionProblem<'a> {
    pub fn of(reader: &Reader<'a>, extension: &ClusterExtension) -> Self {
        let objects = &reader.snapshot.objects;
        Self {
            filter: extension.filter().clone(),
            installed: extension.installed().cloned(),
            catalogs: objects.cluster_catalogs.seen().filter(|c| extension.reads(c)).collect(),
            gates: Gates::detect(objects),
        }
    }

    pub fn with(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut changed = self.clone();
        change(&mut changed);
        changed
    }

    pub fn bundle_filter(&self) -> Result<BundleFilter<'_>, ExtensionError<'a>> {
        BundleFilter::new(&self.filter, self.gates).map_err(ExtensionError::Invalid)
    }

    /// The bundles of a package that the extension could get next, best first.
    pub fn candidates<'p>(
        &self,
        package: &'p Package,
    ) -> Result<Vec<&'p Bundle>, ExtensionError<'a>> {
        let graph = UpgradeGraph::v1(package, &self.bundle_filter()?);
        let graph = graph.map_err(|stage| ExtensionError::NoBundle(stage, Vec::new()))?;
        let candidates = match &self.installed {
            Some(installed) => graph.successors(&installed.into()),
            None => graph.bundles().iter().collect(),
        };
        Ok(candidates.into_iter().filter_map(|next| package.bundles.get(&next.csv)).collect())
    }

    /// The catalogs that have the package, which takes the content of all.
    pub fn packages(
        &self,
        reader: &Reader<'a>,
    ) -> Result<Vec<CatalogPackage<'a>>, ExtensionError<'a>> {
        let (up, down): (Vec<_>, Vec<_>) =
            self.catalogs.iter().copied().partition(|catalog| reader.is_readable(catalog));
        let contents: Vec<_> = up.iter().map(|catalog| reader.content(&catalog.key())).collect();
        if let Some(catalog) = down.first() {
            return Err(ExtensionError::CatalogDown(catalog));
        }
        if reader.list::<ClusterCatalog>("").is_none() {
            return Err(ExtensionError::Unknown(
                "the ClusterCatalogs could not all be read".into(),
            ));
        }
        let mut packages = Vec::new();
        for (catalog, content) in up.into_iter().zip(contents) {
            let unread = || format!("the content of catalog {} could not be read", catalog.name());
            let package = content
                .ok_or_else(|| ExtensionError::Unknown(unread()))?
                .packages
                .get(&self.filter.package);
            packages.extend(package.map(|package| CatalogPackage { catalog, package }));
        }
        Ok(packages)
    }

    /// The bundle that operator-controller's `CatalogResolver.Resolve` returns.
    pub fn solve(&self, reader: &Reader<'a>) -> Result<ResolvedBundle<'a>, ExtensionError<'a>> {
        best(&self.graphs(reader)?, self.installed.as_ref().map(Into::into).as_ref())
    }

    /// As [`Self::solve`], but also predicts what the controller refuses once it has the bundle.
    pub fn predict(&self, reader: &Reader<'a>) -> Result<ResolvedBundle<'a>, ExtensionError<'a>> {
        let resolved = self.solve(reader)?;
        if self.has(resolved.bundle) { Ok(resolved) } else { self.if_supported(resolved) }
    }

    /// Whether the bundle is the installed one.
    pub fn has(&self, bundle: &Bundle) -> bool {
        self.installed.as_ref().is_some_and(|installed| installed.name == bundle.name)
    }

    /// What the controller installs, one after another, and what stops it if something does.
    pub fn hops(
        &self,
        reader: &Reader<'a>,
    ) -> (Vec<ResolvedBundle<'a>>, Option<ExtensionError<'a>>) {
        let mut hops = Vec::new();
        let error = self.graphs(reader).and_then(|graphs| self.follow(&graphs, &mut hops)).err();
        (hops, error)
    }

    /// The fewest versions to pin, one after another, until an edge leads into the wanted range.
    pub fn detour(&self, reader: &Reader<'a>) -> Option<Vec<ResolvedBundle<'a>>> {
        let unpinned = self.with(|unpinned| unpinned.filter.version.clear()).graphs(reader).ok()?;
        let mut seen = BTreeSet::new();
        let mut queue = VecDeque::from([(self.clone(), Vec::new())]);
        while let Some((problem, pins)) = queue.pop_front() {
            if problem.predict(reader).is_ok() {
                return Some(pins);
            }
            let installed = BundleVersion::from(problem.installed.as_ref()?);
            let graphs = unpinned.iter().flat_map(|(_, graph)| graph);
            for next in graphs.flat_map(|graph| graph.successors(&installed)) {
                if next.csv == installed.csv || !seen.insert(&next.version) {
                    continue;
                }
                let pinned = problem.with(|pinned| pinned.filter.version.clone_from(&next.version));
                if let Ok(resolved) = pinned.predict(reader) {
                    let installed = Some(filter::as_installed(resolved.bundle, self.gates));
                    let after = problem.with(|after| after.installed = installed);
                    queue.push_back((after, [&pins[..], &[resolved]].concat()));
                }
            }
        }
        None
    }

    fn graphs(&self, reader: &Reader<'a>) -> Result<Vec<CatalogGraph<'a>>, ExtensionError<'a>> {
        let filter = self.bundle_filter()?;
        let packages = self.packages(reader)?.into_iter();
        Ok(packages.map(|one| (one, UpgradeGraph::v1(one.package, &filter))).collect())
    }

    fn follow(
        &self,
        graphs: &[CatalogGraph<'a>],
        hops: &mut Vec<ResolvedBundle<'a>>,
    ) -> Result<(), ExtensionError<'a>> {
        let mut installed = self.installed.as_ref().map(BundleVersion::from);
        let mut seen = HashSet::new();
        loop {
            let next = best(graphs, installed.as_ref())?;
            let name = &next.bundle.name;
            if installed.is_some_and(|installed| installed.csv == *name) || !seen.insert(name) {
                return Ok(());
            }
            hops.push(self.if_supported(next)?);
            installed = Some((&filter::as_installed(next.bundle, self.gates)).into());
        }
    }

    fn if_supported(
        &self,
        resolved: ResolvedBundle<'a>,
    ) -> Result<ResolvedBundle<'a>, ExtensionError<'a>> {
        let features = support::BundleFeatures::of(resolved.bundle);
        match features.unsupported(self.gates).into_iter().next() {
            Some(feature) => Err(ExtensionError::Unsupported(resolved, feature)),
            None => Ok(resolved),
        }
    }
}

/// The bundles of one catalog that pass the filter, or the stage of it that left none.
type CatalogGraph<'a> = (CatalogPackage<'a>, Result<UpgradeGraph, FilterStage>);

/// The best bundle of each catalog competes: one that is not deprecated wins, then the priority.
fn best<'a>(
    graphs: &[CatalogGraph<'a>],
    installed: Option<&BundleVersion>,
) -> Result<ResolvedBundle<'a>, ExtensionError<'a>> {
    let best_of = |(one, graph): &CatalogGraph<'a>| {
        let graph = graph.as_ref().map_err(|stage| *stage)?;
        let best = installed.map_or(graph.head(), |installed| graph.best_successor(installed));
        let bundle = best.and_then(|best| one.package.bundles.get(&best.csv));
        let bundle = bundle.ok_or(FilterStage::Edges)?;
        Ok(ResolvedBundle { catalog: one.catalog, package: one.package, bundle })
    };
    let results: Vec<Result<ResolvedBundle, FilterStage>> = graphs.iter().map(best_of).collect();
    let mut winners: Vec<ResolvedBundle> = results.iter().flatten().copied().collect();
    let rank = |one: &ResolvedBundle| (one.bundle.deprecation.is_none(), one.catalog.spec.priority);
    let top = winners.iter().map(rank).max();
    winners.retain(|one| Some(rank(one)) == top);
    match winners[..] {
        [] => {
            let furthest = results.into_iter().filter_map(Result::err).max();
            let packages = graphs.iter().map(|(one, _)| *one).collect();
            Err(ExtensionError::NoBundle(furthest.unwrap_or(FilterStage::Package), packages))
        }
        [winner] => match support::refusal(winner.bundle) {
            Some(feature) => Err(ExtensionError::Unsupported(winner, feature)),
            None => Ok(winner),
        },
        _ => Err(ExtensionError::Tie(winners)),
    }
}
