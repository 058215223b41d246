//! Where each operator stands on the way to its channel's head.

mod extension;
mod openshift;
mod route;

use std::collections::BTreeMap;
use std::time::Instant;

use serde::Serialize;

pub use extension::{Portability, extension_outlook};
pub use openshift::{Blocker, OpenShift};
pub use route::{Release, Route};

use super::{Fetch, HeldBack, Problem, Resolution, Verdict};
use crate::catalog::version::Version;
use crate::model::{Csv, InstallPlan, Key, Object, Reader, Subscription};

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Outlook {
    pub namespace: String,
    /// `None` for a CSV that no Subscription owns, and for an extension.
    pub subscription: Option<String>,
    /// The ClusterExtension, in OLM v1.
    pub extension: Option<String>,
    pub package: String,
    pub channel: String,
    pub catalog: Option<Key>,
    pub standing: Standing,
    pub installed: Option<Release>,
    pub head: Option<Release>,
    /// What OLM installs, one after another. If something blocks, they stop short of the head.
    pub hops: Vec<Release>,
    /// The InstallPlan that waits for approval.
    pub awaits_approval: Option<String>,
    /// The other channels that lead from the installed version to a newer head than this one's.
    pub newer_channels: Vec<Route>,
    pub blockers: Vec<String>,
    /// Set if it blocks the OpenShift release that was asked about.
    pub blocks_openshift: Option<Blocker>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub enum Standing {
    UpToDate,
    Upgrading,
    NeedsApproval,
    /// An extension's own version range keeps it from the head.
    Pinned,
    /// A dependency or a neighbour keeps it from the head.
    HeldBack,
    /// No edge leads on to the head.
    NoPath,
    /// Resolution fails, or a fault stops the upgrade.
    Blocked,
    NotInstalled,
    Unsubscribed,
    #[default]
    Unknown,
}

/// The operators of a namespace, by the name of their Subscription and then of their CSV.
pub fn outlooks(reader: &Reader, namespace: &str, openshift: Option<&OpenShift>) -> Vec<Outlook> {
    let problem = Problem::read(reader, namespace, Fetch::WhenNeeded);
    let future = problem.as_ref().map(|problem| Future::of(reader, problem));
    let subscriptions = reader.seen::<Subscription>(namespace);
    let csvs = reader.seen::<Csv>(namespace);

    let subscribed = subscriptions.clone().map(|subscription| {
        let named = |name: Option<&str>| csvs.clone().find(|csv| name == Some(csv.name()));
        let newest =
            named(subscription.current_csv()).or_else(|| named(subscription.installed_csv()));
        let mut outlook = Outlook::of(reader, subscription, newest);
        let package = problem.as_ref().ok().and_then(|problem| problem.package_of(subscription));
        let routes = match (package, &outlook.installed) {
            (Some(package), Some(installed)) => Route::all(package, subscription, installed),
            _ => Vec::new(),
        };
        outlook.head = package.and_then(|package| Route::head(package, subscription, &routes));
        outlook.newer_channels = Route::newer(&routes, subscription, outlook.head.as_ref());
        match &future {
            Ok(future) => outlook.foresee(subscription, future, &routes),
            Err(unseen) => outlook.blockers.push(format!("Not known: {unseen}")),
        }
        let leaving = newest
            .and_then(|csv| named(Some(&csv.spec.replaces)))
            .filter(|old| Some(*old) != newest);
        if let Some(old) = leaving {
            outlook.still_runs(old);
        }
        let blocker = |csv: &Csv| {
            let routes = package.map(|p| Route::all(p, subscription, &Release::installed(csv)));
            openshift?.blocker(csv, package, &routes.unwrap_or_default())
        };
        outlook.blocks_openshift = newest.into_iter().chain(leaving).find_map(blocker);
        outlook
    });
    let is_owned = |csv: &Csv| subscriptions.clone().any(|s| s.names_csv(csv.name()));
    let unowned = (csvs.clone())
        .filter(|csv| !is_owned(csv) && !csv.is_being_replaced() && csv.name() != "packageserver");
    let unowned = unowned.map(|csv| Outlook {
        namespace: namespace.to_owned(),
        package: csv.package().unwrap_or_default(),
        standing: Standing::Unsubscribed,
        installed: Some(Release::installed(csv)),
        blocks_openshift: openshift.and_then(|openshift| openshift.blocker(csv, None, &[])),
        ..Outlook::default()
    });
    subscribed.chain(unowned).collect()
}

/// Round after round of resolution, each taking the last one's bundles as installed.
struct Future {
    hops: BTreeMap<String, Vec<Release>>,
    /// The round in which nothing moved any more.
    last: Resolution,
}

impl Future {
    fn of(reader: &Reader, problem: &Problem) -> Self {
        let deadline = Instant::now() + problem.time_limit;
        let mut problem = problem.clone();
        problem.finish_upgrades();
        let mut hops: BTreeMap<String, Vec<Release>> = BTreeMap::new();
        loop {
            let last = problem.solve_by(deadline);
            let mut has_moved = false;
            for install in &last.install {
                let release =
                    Release { csv: install.csv.clone(), version: install.version.clone() };
                for subscription in &install.subscriptions {
                    let hops = hops.entry(subscription.clone()).or_default();
                    if !hops.contains(&release) && install.replaces.as_ref() != Some(&install.csv) {
                        hops.push(release.clone());
                        has_moved = true;
                    }
                }
            }
            if !has_moved {
                if last.is_partial {
                    problem.ask_for_content(reader);
                }
                return Self { hops, last };
            }
            problem.advance(&last.install);
        }
    }
}

impl Outlook {
    fn of(reader: &Reader, subscription: &Subscription, csv: Option<&Csv>) -> Self {
        let namespace = subscription.namespace();
        let plan = subscription.plan_name().and_then(|name| reader.get(namespace, name).found());
        Self {
            namespace: namespace.to_owned(),
            subscription: Some(subscription.name().to_owned()),
            package: subscription.spec.package.clone(),
            channel: subscription.spec.channel.clone(),
            catalog: Some(subscription.catalog()),
            installed: csv.map(Release::installed),
            awaits_approval: (plan.filter(|plan: &&InstallPlan| plan.awaits_approval()))
                .map(|plan| plan.name().to_owned()),
            ..Self::default()
        }
    }

    /// The CSV that was taken for installed is only the hop that is under way.
    fn still_runs(&mut self, old: &Csv) {
        self.hops.splice(0..0, self.installed.replace(Release::installed(old)));
        if self.standing == Standing::UpToDate {
            self.standing = Standing::Upgrading;
        }
    }

    fn foresee(&mut self, subscription: &Subscription, future: &Future, routes: &[Route]) {
        let Future { hops, last } = future;
        self.hops = hops.get(subscription.name()).cloned().unwrap_or_default();
        let held = last.held_back.iter().find(|held| held.subscription == subscription.name());
        let end = self.hops.last().or(self.installed.as_ref());
        let is_short = end.zip(self.head.as_ref()).is_some_and(|(end, head)| end.is_before(head));
        self.standing = match (last.verdict, held) {
            (Verdict::Failed, _) => {
                self.blockers.extend(last.conflicts.iter().map(|c| c.summary.clone()));
                Standing::Blocked
            }
            (_, Some(HeldBack { wanted, reason, .. })) => {
                self.blockers.push(format!("Short of {wanted}: {}", reason.summary));
                Standing::HeldBack
            }
            (Verdict::Unknown, None) if is_short || self.head.is_none() => {
                self.blockers.extend(last.unknown.iter().map(|why| format!("Not known: {why}")));
                if let Some(route) = Route::taken(routes, subscription) {
                    self.hops.clone_from(&route.hops);
                }
                Standing::Unknown
            }
            _ if is_short => {
                let end = end.map_or("", |end| &end.csv);
                self.blockers.push(format!("No bundle on the way to the head upgrades from {end}"));
                Standing::NoPath
            }
            _ if self.awaits_approval.is_some() => Standing::NeedsApproval,
            _ if self.installed.is_none() => Standing::NotInstalled,
            _ if self.hops.is_empty() => Standing::UpToDate,
            _ => Standing::Upgrading,
        };
    }
}

impl Release {
    pub fn installed(csv: &Csv) -> Self {
        Self { csv: csv.name().to_owned(), version: csv.spec.version.clone() }
    }

    /// Whether `other` is a later version.
    pub fn is_before(&self, other: &Self) -> bool {
        let version = |release: &Self| Version::parse_tolerant(&release.version).ok();
        version(self).zip(version(other)).is_some_and(|(this, other)| this < other)
    }
}
