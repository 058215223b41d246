//! The upgrades of a ClusterExtension.

use super::{BundleVersion, OpenShiftBlocker, OpenShiftVersion, UpgradeState, UpgradeStatus};

use crate::model::{ClusterExtension, Object, Reader};
use crate::resolver::extension::{ExtensionError, ExtensionProblem, ResolvedBundle};

pub fn of_extension(
    reader: &Reader,
    extension: &ClusterExtension,
    openshift: Option<&OpenShiftVersion>,
) -> UpgradeStatus {
    let problem = ExtensionProblem::of(reader, extension);
    let (hops, error) = problem.hops(reader);
    let unbound =
        problem.with(|unbound| (unbound.filter.version, unbound.installed) = Default::default());
    let head = choice(&unbound, reader);
    let installed = extension.installed().map(BundleVersion::from);
    let mut status = UpgradeStatus {
        namespace: extension.spec.namespace.clone(),
        extension: Some(extension.name().into()),
        package: problem.filter.package.clone(),
        channel: problem.filter.channels.join(","),
        catalog: hops.last().or(head.as_ref()).map(|pick| pick.catalog.key()),
        installed,
        head: head.map(|pick| BundleVersion::from(pick.bundle)),
        hops: hops.iter().map(|hop| BundleVersion::from(hop.bundle)).collect(),
        blocks_openshift: openshift.and_then(|openshift| blocker(reader, &problem, *openshift)),
        ..UpgradeStatus::default()
    };
    let end = status.hops.last().or(status.installed.as_ref());
    let is_short = end.zip(status.head.as_ref()).is_some_and(|(end, head)| end.is_before(head));
    let is_pinned = || {
        let unpinned = problem.with(|unpinned| unpinned.filter.version.clear());
        unpinned.hops(reader).0.last().is_some_and(|last| {
            end.is_some_and(|end| end.is_before(&BundleVersion::from(last.bundle)))
        })
    };
    let (state, blocker) = match &error {
        Some(ExtensionError::Unknown(why)) => {
            (UpgradeState::Unknown, Some(format!("Unknown: {why}")))
        }
        Some(error) if extension.outlives_its_catalogs(&reader.snapshot.objects) => {
            (UpgradeState::NoPath, Some(error.reason(&problem)))
        }
        Some(error) => (UpgradeState::Blocked, Some(error.reason(&problem))),
        None if status.installed.is_none() => (UpgradeState::NotInstalled, None),
        None if !hops.is_empty() => (UpgradeState::Upgrading, None),
        None if !is_short => (UpgradeState::UpToDate, None),
        None if is_pinned() => {
            let range = &problem.filter.version;
            (UpgradeState::Pinned, Some(format!("Its version range, {range}, excludes the head")))
        }
        None => (
            UpgradeState::NoPath,
            end.map(|end| format!("No bundle that matches its spec upgrades from {}", end.csv)),
        ),
    };
    (status.standing, status.blockers) = (state, Vec::from_iter(blocker));
    status
}

/// The bundle that wins, even if it is then refused.
fn choice<'a>(problem: &ExtensionProblem<'a>, reader: &Reader<'a>) -> Option<ResolvedBundle<'a>> {
    match problem.solve(reader) {
        Ok(pick) | Err(ExtensionError::Unsupported(pick, _)) => Some(pick),
        Err(ExtensionError::Tie(picks)) => picks.first().copied(),
        Err(_) => None,
    }
}

/// The limit is read from the catalog, since the cluster keeps it only in a Secret.
fn blocker<'a>(
    reader: &Reader<'a>,
    problem: &ExtensionProblem<'a>,
    openshift: OpenShiftVersion,
) -> Option<OpenShiftBlocker> {
    let name = &problem.installed.as_ref()?.name;
    let packages = problem.packages(reader).ok()?;
    let why = openshift
        .objection(&packages.iter().find_map(|one| one.package.bundles.get(name))?.properties)?;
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
    let first = first.map(|pick| BundleVersion::from(pick.bundle));
    Some(OpenShiftBlocker { why, first_compatible: first.clone(), channel, reached_at: first })
}
