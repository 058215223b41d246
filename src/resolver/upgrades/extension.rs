//! Where a ClusterExtension stands, and whether an operator of OLM v0 could become one.

use serde::Serialize;

use super::{Blocker, OpenShift, Outlook, Release, Standing};
use crate::catalog::{Bundle, InstallMode};
use crate::model::text::list;
use crate::model::{CatalogFilter, ClusterExtension, Csv, Gates, Object, Reader};
use crate::resolver::extension::support::{Obstacle, Traits, obstacles};
use crate::resolver::extension::{Filter, Miss, Pick, Problem};

pub fn extension_outlook(
    reader: &Reader,
    extension: &ClusterExtension,
    openshift: Option<&OpenShift>,
) -> Outlook {
    let problem = Problem::of(reader, extension);
    let (hops, miss) = problem.hops(reader);
    let unbound =
        problem.with(|unbound| (unbound.filter.version, unbound.installed) = Default::default());
    let head = choice(&unbound, reader);
    let installed = extension
        .installed()
        .map(|bundle| Release { csv: bundle.name.clone(), version: bundle.version.clone() });
    let mut outlook = Outlook {
        namespace: extension.spec.namespace.clone(),
        extension: Some(extension.name().into()),
        package: problem.filter.package.clone(),
        channel: problem.filter.channels.join(","),
        catalog: hops.last().or(head.as_ref()).map(|pick| pick.catalog.key()),
        installed,
        head: head.map(|pick| release(pick.bundle)),
        hops: hops.iter().map(|hop| release(hop.bundle)).collect(),
        blocks_openshift: openshift.and_then(|openshift| blocker(reader, &problem, *openshift)),
        ..Outlook::default()
    };
    let end = outlook.hops.last().or(outlook.installed.as_ref());
    let is_short = end.zip(outlook.head.as_ref()).is_some_and(|(end, head)| end.is_before(head));
    let is_pinned = || {
        let unpinned = problem.with(|unpinned| unpinned.filter.version.clear());
        unpinned
            .hops(reader)
            .0
            .last()
            .is_some_and(|last| end.is_some_and(|end| end.is_before(&release(last.bundle))))
    };
    let (standing, blocker) = match &miss {
        Some(Miss::Unknown(why)) => (Standing::Unknown, Some(format!("Not known: {why}"))),
        Some(miss) if extension.outlives_its_catalogs(&reader.snapshot.objects) => {
            (Standing::NoPath, Some(miss.reason(&problem)))
        }
        Some(miss) => (Standing::Blocked, Some(miss.reason(&problem))),
        None if outlook.installed.is_none() => (Standing::NotInstalled, None),
        None if !hops.is_empty() => (Standing::Upgrading, None),
        None if !is_short => (Standing::UpToDate, None),
        None if is_pinned() => {
            let range = &problem.filter.version;
            (Standing::Pinned, Some(format!("Its version range, {range}, leaves out the head")))
        }
        None => (
            Standing::NoPath,
            end.map(|end| format!("No bundle that OLM v1 would take upgrades from {}", end.csv)),
        ),
    };
    (outlook.standing, outlook.blockers) = (standing, Vec::from_iter(blocker));
    outlook
}

/// The bundle that wins, even if it is then refused.
fn choice<'a>(problem: &Problem<'a>, reader: &Reader<'a>) -> Option<Pick<'a>> {
    match problem.solve(reader) {
        Ok(pick) | Err(Miss::Unsupported(pick, _)) => Some(pick),
        Err(Miss::Tie(picks)) => picks.first().copied(),
        Err(_) => None,
    }
}

fn release(bundle: &Bundle) -> Release {
    Release { csv: bundle.name.clone(), version: bundle.version.clone() }
}

/// The limit is read from the catalog, since the cluster keeps it only in a Secret.
fn blocker<'a>(
    reader: &Reader<'a>,
    problem: &Problem<'a>,
    openshift: OpenShift,
) -> Option<Blocker> {
    let name = &problem.installed.as_ref()?.name;
    let stock = problem.stock(reader).ok()?;
    let why = openshift
        .objection(&stock.iter().find_map(|one| one.package.bundles.get(name))?.properties)?;
    let (hops, _) = problem.with(|unpinned| unpinned.filter.version.clear()).hops(reader);
    let first = hops.into_iter().find(|hop| openshift.objection(&hop.bundle.properties).is_none());
    let channel = first.and_then(|pick| {
        let followed = &problem.filter.channels;
        let holders = pick
            .package
            .channels
            .values()
            .filter(|channel| channel.entry(&pick.bundle.name).is_some());
        holders.map(|channel| channel.name.clone()).min_by_key(|name| !followed.contains(name))
    });
    let first = first.map(|pick| release(pick.bundle));
    Some(Blocker { why, first_compatible: first.clone(), channel, reached_at: first })
}

/// Whether OLM v1 could install what OLM v0 has installed.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Portability {
    pub namespace: String,
    pub package: String,
    pub installed: Release,
    pub supported: bool,
    pub obstacles: Vec<Obstacle>,
    /// What would differ, or has to be done first.
    pub notes: Vec<String>,
}

impl Portability {
    pub fn of(reader: &Reader, csv: &Csv) -> Self {
        let objects = &reader.snapshot.objects;
        let gates = Gates::detect(objects);
        let obstacles = obstacles(&Traits::of_csv(csv), gates);
        let mut subscriptions = objects.subscriptions.seen_in(csv.namespace());
        let subscribed =
            subscriptions.find(|s| s.names_csv(csv.name())).map(|s| s.spec.package.clone());
        let package = subscribed.or_else(|| csv.package()).unwrap_or_default();
        let watched = csv.annotation("olm.targetNamespaces").filter(|names| !names.is_empty());
        let widens = watched.filter(|_| {
            !gates.narrow_watch && csv.install_modes().contains(&InstallMode::AllNamespaces)
        });
        let notes = [
            widens.map(|names| format!("It watches {names} now, and would watch all namespaces")),
            lack_of_source(reader, &package, csv, gates),
        ];
        Self {
            namespace: csv.namespace().into(),
            package,
            installed: Release::installed(csv),
            supported: obstacles.is_empty(),
            notes: notes.into_iter().flatten().filter(|_| obstacles.is_empty()).collect(),
            obstacles,
        }
    }
}

fn lack_of_source(reader: &Reader, package: &str, csv: &Csv, gates: Gates) -> Option<String> {
    let catalogs =
        reader.snapshot.objects.cluster_catalogs.seen().filter(|catalog| catalog.is_serving());
    let filter = CatalogFilter {
        package: package.into(),
        version: csv.spec.version.clone(),
        ..CatalogFilter::default()
    };
    let problem = Problem { filter, installed: None, catalogs: catalogs.collect(), gates };
    problem.catalogs.first()?;
    match problem.solve(reader).err()? {
        Miss::NoBundle(Filter::Package, _) => Some("No ClusterCatalog has the package".into()),
        Miss::NoBundle(..) => Some("No ClusterCatalog has this version".into()),
        Miss::Tie(picks) => Some(format!(
            "It needs a selector: {} tie",
            list(picks.iter().map(|pick| pick.catalog.name()))
        )),
        _ => None,
    }
}
