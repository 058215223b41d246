//! The upgrades of a namespace's operators under OLM v0, by resolving round after round.

use std::collections::{BTreeMap, HashSet};

use super::{BundleVersion, OpenShiftVersion, UpgradePath, UpgradeState, UpgradeStatus};
use crate::model::{Csv, InstallPlan, Object, Reader, Subscription};
use crate::resolver::solver::Budget;
use crate::resolver::{Fetch, HeldBack, NamespaceProblem, Resolution, ResolutionVerdict};

/// The operators of a namespace, by the name of their Subscription and then of their CSV.
pub fn of_namespace(
    reader: &Reader,
    namespace: &str,
    openshift: Option<&OpenShiftVersion>,
) -> Vec<UpgradeStatus> {
    let problem = NamespaceProblem::read(reader, namespace, Fetch::WhenNeeded);
    let rounds = problem.as_ref().map(|problem| Rounds::of(reader, problem));
    let subscriptions = reader.seen::<Subscription>(namespace);
    let csvs = reader.seen::<Csv>(namespace);

    let subscribed = subscriptions.clone().map(|subscription| {
        let named = |name: Option<&str>| csvs.clone().find(|csv| name == Some(csv.name()));
        let newest =
            named(subscription.current_csv()).or_else(|| named(subscription.installed_csv()));
        let mut status = UpgradeStatus::of(reader, subscription, newest);
        let package = problem.as_ref().ok().and_then(|problem| problem.package_of(subscription));
        let paths = match (package, &status.installed) {
            (Some(package), Some(installed)) => UpgradePath::all(package, subscription, installed),
            _ => Vec::new(),
        };
        status.head = package.and_then(|package| UpgradePath::head(package, subscription, &paths));
        status.newer_channels = UpgradePath::newer(&paths, subscription, status.head.as_ref());
        match &rounds {
            Ok(rounds) => status.predict(subscription, rounds, &paths),
            Err(why) => status.blockers.push(format!("Unknown: {why}")),
        }
        let replaced = newest
            .and_then(|csv| named(Some(&csv.spec.replaces)))
            .filter(|old| Some(*old) != newest);
        if let Some(old) = replaced {
            status.still_runs(old);
        }
        let blocker = |csv: &Csv| {
            let paths =
                package.map(|p| UpgradePath::all(p, subscription, &BundleVersion::installed(csv)));
            openshift?.blocker(csv, package, &paths.unwrap_or_default())
        };
        status.blocks_openshift = newest.into_iter().chain(replaced).find_map(blocker);
        status
    });
    let is_owned = |csv: &Csv| subscriptions.clone().any(|s| s.names_csv(csv.name()));
    let unowned = (csvs.clone())
        .filter(|csv| !is_owned(csv) && !csv.is_being_replaced() && csv.name() != "packageserver");
    let unowned = unowned.map(|csv| UpgradeStatus {
        namespace: namespace.to_owned(),
        package: csv.package().unwrap_or_default(),
        standing: UpgradeState::Unsubscribed,
        installed: Some(BundleVersion::installed(csv)),
        blocks_openshift: openshift.and_then(|openshift| openshift.blocker(csv, None, &[])),
        ..UpgradeStatus::default()
    });
    subscribed.chain(unowned).collect()
}

/// Round after round of resolution, each taking the last one's bundles as installed.
struct Rounds {
    hops: BTreeMap<String, Vec<BundleVersion>>,
    /// The round in which nothing moved any more.
    last: Resolution,
}

impl Rounds {
    fn of(reader: &Reader, problem: &NamespaceProblem) -> Self {
        let budget = Budget::new(problem.step_limit);
        let mut seen = HashSet::new();
        let mut problem = problem.clone();
        problem.finish_upgrades();
        let mut hops: BTreeMap<String, Vec<BundleVersion>> = BTreeMap::new();
        loop {
            let last = problem.solve_within(&budget);
            let mut has_moved = false;
            for install in &last.install {
                for subscription in &install.subscriptions {
                    let is_new = seen.insert((subscription.clone(), install.csv.clone()));
                    if is_new && install.replaces.as_ref() != Some(&install.csv) {
                        let hop = BundleVersion::new(&install.csv, &install.version);
                        hops.entry(subscription.clone()).or_default().push(hop);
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

impl UpgradeStatus {
    fn of(reader: &Reader, subscription: &Subscription, csv: Option<&Csv>) -> Self {
        let namespace = subscription.namespace();
        let plan = subscription.plan_name().and_then(|name| reader.get(namespace, name).found());
        Self {
            namespace: namespace.to_owned(),
            subscription: Some(subscription.name().to_owned()),
            package: subscription.spec.package.clone(),
            channel: subscription.spec.channel.clone(),
            catalog: Some(subscription.catalog()),
            installed: csv.map(BundleVersion::installed),
            awaits_approval: (plan.filter(|plan: &&InstallPlan| plan.awaits_approval()))
                .map(|plan| plan.name().to_owned()),
            ..Self::default()
        }
    }

    /// The CSV that was taken for installed is only the hop that is under way.
    fn still_runs(&mut self, old: &Csv) {
        self.hops.splice(0..0, self.installed.replace(BundleVersion::installed(old)));
        if self.standing == UpgradeState::UpToDate {
            self.standing = UpgradeState::Upgrading;
        }
    }

    fn predict(&mut self, subscription: &Subscription, rounds: &Rounds, paths: &[UpgradePath]) {
        let Rounds { hops, last } = rounds;
        self.hops = hops.get(subscription.name()).cloned().unwrap_or_default();
        let held = last.held_back.iter().find(|held| held.subscription == subscription.name());
        let end = self.hops.last().or(self.installed.as_ref());
        let is_short = end.zip(self.head.as_ref()).is_some_and(|(end, head)| end.is_before(head));
        self.standing = match (last.verdict, held) {
            (ResolutionVerdict::Failed, _) => {
                self.blockers.extend(last.conflicts.iter().map(|c| c.summary.clone()));
                UpgradeState::Blocked
            }
            (_, Some(HeldBack { wanted, reason, .. })) => {
                self.blockers.push(format!("Cannot upgrade to {wanted}: {}", reason.summary));
                UpgradeState::HeldBack
            }
            (ResolutionVerdict::Unknown, None) if is_short || self.head.is_none() => {
                self.blockers.extend(last.unknown.iter().map(|why| format!("Unknown: {why}")));
                if let Some(path) = UpgradePath::taken(paths, subscription) {
                    self.hops.clone_from(&path.hops);
                }
                UpgradeState::Unknown
            }
            _ if is_short => {
                let end = end.map_or("", |end| &end.csv);
                self.blockers.push(format!("No bundle in the channel upgrades from {end}"));
                UpgradeState::NoPath
            }
            _ if self.awaits_approval.is_some() => UpgradeState::NeedsApproval,
            _ if self.installed.is_none() => UpgradeState::NotInstalled,
            _ if self.hops.is_empty() => UpgradeState::UpToDate,
            _ => UpgradeState::Upgrading,
        };
    }
}
