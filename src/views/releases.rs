//! Each operator's way through the releases of OpenShift, by the catalogs of each.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::operators::ClusterOperators;
use crate::catalog::{Catalog, Package};
use crate::model::{Key, Kind, ObjectRef};
use crate::resolver::InstalledCsv;
use crate::resolver::upgrades::{
    BundleVersion, OpenShiftVersion, ReleasePackage, ReleasePath, ReleaseStep, Subscriber,
};

/// What a catalog holds under one release.
#[derive(Debug, Clone)]
pub enum ReleaseContent {
    Read(Arc<Catalog>),
    /// What it held under the release before.
    Unchanged,
    Unknown,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ReleasePlan {
    /// The current release first.
    pub releases: Vec<OpenShiftVersion>,
    pub operators: Vec<OperatorReleases>,
    pub is_complete: bool,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct OperatorReleases {
    pub object: ObjectRef,
    pub package: String,
    pub installed: BundleVersion,
    pub standing: ReleaseStanding,
    /// As far as it gets.
    pub steps: Vec<ReleaseStep>,
    pub blocker: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum ReleaseStanding {
    Ready,
    NeedsChanges,
    Blocked,
    Unknown,
}

impl ReleasePlan {
    pub fn count(&self, standing: ReleaseStanding) -> usize {
        self.operators.iter().filter(|operator| operator.standing == standing).count()
    }
}

/// `contents` has, for each catalog, an item for each of `releases`.
pub fn plan(
    cluster: &ClusterOperators,
    releases: Vec<OpenShiftVersion>,
    contents: &BTreeMap<Key, Vec<ReleaseContent>>,
) -> ReleasePlan {
    let subscribed = cluster.subscribers.iter().filter_map(|subscriber| {
        let installed = subscriber.installed.as_ref()?;
        Some(of_operator(subscriber, installed, cluster.csv_of(subscriber), &releases, contents))
    });
    let unowned = cluster.unowned().map(|(namespace, csv)| {
        let subscriber = Subscriber {
            object: ObjectRef::new(Kind::Csv, namespace, &csv.name),
            package: csv.package.clone(),
            channels: Vec::new(),
            catalogs: Vec::new(),
            installed: None,
            starting_csv: String::new(),
            v1: None,
        };
        of_operator(&subscriber, &csv.bundle_version(), Some(csv), &releases, contents)
    });
    let operators = subscribed.chain(unowned).collect();
    ReleasePlan { releases, operators, is_complete: cluster.is_complete }
}

fn of_operator(
    subscriber: &Subscriber,
    installed: &BundleVersion,
    csv: Option<&InstalledCsv>,
    releases: &[OpenShiftVersion],
    contents: &BTreeMap<Key, Vec<ReleaseContent>>,
) -> OperatorReleases {
    let mut stages: Vec<ReleasePackage> = Vec::new();
    // The first release of which a catalog that might have the package is unknown.
    let mut unknown = None;
    for (index, &release) in releases.iter().enumerate() {
        let history =
            |key: &Key| contents.get(key).and_then(|all| all.get(..=index)).unwrap_or_default();
        let is_same = |content: &ReleaseContent| matches!(content, ReleaseContent::Unchanged);
        let held: Vec<_> = (subscriber.catalogs.iter())
            .map(|key| history(key).iter().rfind(|content| !is_same(content)))
            .collect();
        let package: Option<&Package> = held.iter().find_map(|content| match content {
            Some(ReleaseContent::Read(catalog)) => catalog.packages.get(&subscriber.package),
            _ => None,
        });
        if package.is_none()
            && !held.iter().all(|content| matches!(content, Some(ReleaseContent::Read(_))))
        {
            unknown.get_or_insert(release);
        }
        let is_unchanged =
            subscriber.catalogs.iter().all(|key| history(key).last().is_some_and(is_same));
        stages.push(ReleasePackage { release, package, is_unchanged });
    }
    // The version range of an extension is its owner's to change.
    let mut unpinned = subscriber.at(installed);
    unpinned.v1.iter_mut().for_each(|(filter, _)| filter.version.clear());
    let properties = csv.map_or(&[][..], |csv| &csv.properties);
    let ReleasePath { steps, blocker } =
        ReleasePath::find(&unpinned, installed, properties, &stages);

    let stop = releases.get(steps.len() + 1).filter(|_| blocker.is_some());
    let is_idle = |step: &ReleaseStep| step.moves.is_empty() && step.channel_after.is_none();
    let (standing, blocker) = match (stop, unknown) {
        (Some(stop), Some(release)) if release <= *stop => {
            (ReleaseStanding::Unknown, Some(format!("its catalog under {release} was not read")))
        }
        (Some(_), _) => (ReleaseStanding::Blocked, blocker),
        (None, _) if csv.is_none() && stages.iter().all(|stage| stage.package.is_none()) => {
            (ReleaseStanding::Unknown, Some("neither its CSV nor its bundle was read".to_owned()))
        }
        (None, _) if steps.iter().all(is_idle) => (ReleaseStanding::Ready, None),
        (None, _) => (ReleaseStanding::NeedsChanges, None),
    };
    let (object, package) = (subscriber.object.clone(), subscriber.package.clone());
    OperatorReleases { object, package, installed: installed.clone(), standing, steps, blocker }
}
