//! What OLM v1 would install for a ClusterExtension.
//!
//! Each extension is resolved alone, with no solver: filters narrow a package's bundles, the
//! highest version left wins in each catalog, and the highest priority wins among catalogs.

mod answer;
mod miss;
pub mod support;
mod wish;

pub use answer::{Chosen, ExtensionResolution};
pub use miss::{Miss, channels};
pub use wish::{Filter, Wish};

use crate::catalog::{Bundle, Package};
use crate::model::{
    CatalogFilter, ClusterCatalog, ClusterExtension, Gates, InstalledBundle, Object, Reader,
};

/// A catalog that has the package.
#[derive(Debug, Clone, Copy)]
pub struct Stock<'a> {
    pub catalog: &'a ClusterCatalog,
    pub package: &'a Package,
}

/// The best bundle of one catalog.
#[derive(Debug, Clone, Copy)]
pub struct Pick<'a> {
    pub catalog: &'a ClusterCatalog,
    pub package: &'a Package,
    pub bundle: &'a Bundle,
}

/// All that one resolution depends on. Change a field to ask "what if".
#[derive(Debug, Clone)]
pub struct Problem<'a> {
    pub filter: CatalogFilter,
    pub installed: Option<InstalledBundle>,
    /// The catalogs that take part.
    pub catalogs: Vec<&'a ClusterCatalog>,
    pub gates: Gates,
}

impl<'a> Problem<'a> {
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

    pub fn wish(&self) -> Result<Wish<'_>, Miss<'a>> {
        Wish::new(&self.filter, self.installed.as_ref(), self.gates).map_err(Miss::Invalid)
    }

    /// The catalogs that have the package, which takes the content of all.
    pub fn stock(&self, reader: &Reader<'a>) -> Result<Vec<Stock<'a>>, Miss<'a>> {
        let (up, down): (Vec<_>, Vec<_>) =
            self.catalogs.iter().copied().partition(|catalog| reader.is_readable(catalog));
        let contents: Vec<_> = up.iter().map(|catalog| reader.content(&catalog.key())).collect();
        if let Some(catalog) = down.first() {
            return Err(Miss::CatalogDown(catalog));
        }
        if reader.list::<ClusterCatalog>("").is_none() {
            return Err(Miss::Unknown("the ClusterCatalogs could not all be read".into()));
        }
        let mut stock = Vec::new();
        for (catalog, content) in up.into_iter().zip(contents) {
            let unseen = || format!("the content of catalog {} is not in sight", catalog.name());
            let package =
                content.ok_or_else(|| Miss::Unknown(unseen()))?.packages.get(&self.filter.package);
            stock.extend(package.map(|package| Stock { catalog, package }));
        }
        Ok(stock)
    }

    pub fn solve(&self, reader: &Reader<'a>) -> Result<Pick<'a>, Miss<'a>> {
        let wish = self.wish()?;
        let stock = self.stock(reader)?;
        let best = |&Stock { catalog, package }: &Stock<'a>| {
            wish.best(package).map(|bundle| Pick { catalog, package, bundle })
        };
        let mut picks: Vec<Pick> = stock.iter().filter_map(|one| best(one).ok()).collect();
        let merit = |pick: &Pick| (pick.bundle.deprecation.is_none(), pick.catalog.spec.priority);
        let top = picks.iter().map(merit).max();
        picks.retain(|pick| Some(merit(pick)) == top);
        match picks[..] {
            [] => {
                let furthest = stock.iter().filter_map(|one| best(one).err()).max();
                Err(Miss::NoBundle(furthest.unwrap_or(Filter::Package), stock))
            }
            [pick] => match support::refusal(pick.bundle) {
                Some(why) => Err(Miss::Unsupported(pick, why)),
                None => Ok(pick),
            },
            _ => Err(Miss::Tie(picks)),
        }
    }

    /// As [`Self::solve`], but also foresees what the controller refuses once it has the bundle.
    pub fn foresee(&self, reader: &Reader<'a>) -> Result<Pick<'a>, Miss<'a>> {
        let pick = self.solve(reader)?;
        let obstacles = support::obstacles(&support::Traits::of(pick.bundle), self.gates);
        match obstacles.into_iter().next().filter(|_| !self.has(pick.bundle)) {
            Some(why) => Err(Miss::Unsupported(pick, why)),
            None => Ok(pick),
        }
    }

    /// Whether the bundle is the installed one.
    pub fn has(&self, bundle: &Bundle) -> bool {
        self.installed.as_ref().is_some_and(|installed| installed.name == bundle.name)
    }

    /// What the controller installs, one after another, and what stops it if something does.
    pub fn hops(&self, reader: &Reader<'a>) -> (Vec<Pick<'a>>, Option<Miss<'a>>) {
        let (mut problem, mut hops) = (self.clone(), Vec::<Pick>::new());
        loop {
            match problem.foresee(reader) {
                Err(miss) => return (hops, Some(miss)),
                Ok(pick) => {
                    let is_repeat = hops.iter().any(|hop| hop.bundle.name == pick.bundle.name);
                    if is_repeat || problem.has(pick.bundle) {
                        return (hops, None);
                    }
                    problem.installed = Some(wish::as_installed(pick.bundle, self.gates));
                    hops.push(pick);
                }
            }
        }
    }

    /// The fewest versions to pin, one after another, until an edge leads into the wanted range.
    pub fn detour(&self, reader: &Reader<'a>) -> Option<Vec<Pick<'a>>> {
        let stock = self.stock(reader).ok()?;
        let mut seen = std::collections::BTreeSet::new();
        let mut ways = std::collections::VecDeque::from([(self.clone(), Vec::new())]);
        while let Some((problem, way)) = ways.pop_front() {
            if problem.foresee(reader).is_ok() {
                return Some(way);
            }
            let open = problem.with(|open| open.filter.version.clear());
            let wish = open.wish().ok()?;
            let next =
                stock.iter().flat_map(|one| wish.candidates(one.package).unwrap_or_default());
            for bundle in next.filter(|bundle| !problem.has(bundle) && seen.insert(&bundle.version))
            {
                let pinned =
                    problem.with(|pinned| pinned.filter.version.clone_from(&bundle.version));
                if let Ok(pick) = pinned.foresee(reader) {
                    let installed = Some(wish::as_installed(pick.bundle, self.gates));
                    let after = problem.with(|after| after.installed = installed);
                    ways.push_back((after, [&way[..], &[pick]].concat()));
                }
            }
        }
        None
    }
}
