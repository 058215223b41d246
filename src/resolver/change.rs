//! The smallest changes that end a conflict. Each edit is proved by resolving again with it.

use std::fmt;

use serde::{Serialize, Serializer};

use super::solver::Budget;
use super::upgrades::UpgradeGraph;
use super::{Conflict, ConflictCause, Fact, NamespaceProblem};
use crate::catalog::{Channel, Package};
use crate::model::text::nearest;
use crate::model::{Key, Object, Subscription};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Change {
    DropStartingCsv {
        subscription: String,
    },
    SetChannel {
        subscription: String,
        channel: String,
    },
    SetCatalog {
        subscription: String,
        catalog: Key,
    },
    SetPackage {
        subscription: String,
        package: String,
    },
    /// This and the next cannot be tried, since the bundles to add are unknown.
    Provide {
        requirement: String,
    },
    Restore {
        catalog: Key,
        what: String,
    },
    /// A Subscription, with the CSV that it has installed.
    Unsubscribe {
        subscription: String,
        csv: Option<String>,
    },
    DeleteCsv {
        csv: String,
    },
}

/// Each proof finds every conflict again, so past this many only the unproved changes are given.
const MOST_CONFLICTS: usize = 20;

/// A change counts if it ends `conflict` and brings none beyond the rest of `all`.
pub(super) fn propose(
    problem: &NamespaceProblem,
    conflict: &Conflict,
    all: &[Conflict],
    budget: &Budget,
) -> Vec<Change> {
    if conflict.cause == ConflictCause::UnfinishedUpgrade {
        return Vec::new();
    }
    if all.len() > MOST_CONFLICTS {
        return provision(conflict).into_iter().collect();
    }
    let heals = |change: &Change| {
        let is_known = |left: &Conflict| {
            left.summary != conflict.summary
                && all.iter().any(|other| other.summary == left.summary)
        };
        change.applied_to(problem).conflicts(budget).is_some_and(|left| left.iter().all(is_known))
    };
    let involved: Vec<&Subscription> = (conflict.subscriptions.iter())
        .filter_map(|name| problem.subscriptions.iter().find(|s| s.name() == name))
        .collect();
    let mut changes = Vec::new();
    changes
        .extend(involved.iter().flat_map(|subscription| edits(problem, subscription)).find(heals));
    changes.extend(provision(conflict));
    let running = involved.iter().find(|subscription| problem.installed_by(subscription).is_some());
    changes.extend(running.and_then(|subscription| restoration(conflict.cause, subscription)));

    let deletions = conflict.facts.iter().filter_map(|fact| match fact {
        Fact::Stays(csv) => Some(Change::DeleteCsv { csv: csv.name.clone() }),
        _ => None,
    });
    let mut removals: Vec<Change> = (involved.iter())
        .map(|subscription| Change::Unsubscribe {
            subscription: subscription.name().to_owned(),
            csv: problem.installed_by(subscription).map(|csv| csv.name.clone()),
        })
        .collect();
    let place = if conflict.cause == ConflictCause::OrphanedCsv { 0 } else { removals.len() };
    removals.splice(place..place, deletions);
    changes.extend(removals.into_iter().find(heals));
    changes
}

pub(super) fn provision(conflict: &Conflict) -> Option<Change> {
    conflict.root().map(|(_, requirement)| Change::Provide { requirement: requirement.to_string() })
}

fn restoration(cause: ConflictCause, subscription: &Subscription) -> Option<Change> {
    let spec = &subscription.spec;
    let what = match cause {
        ConflictCause::PackageMissing => format!("package {}", spec.package),
        ConflictCause::ChannelMissing => {
            format!("channel {} of package {}", spec.channel, spec.package)
        }
        _ => return None,
    };
    Some(Change::Restore { catalog: subscription.catalog(), what })
}

/// Edits of one field. A running operator is only moved to a channel that supports its version.
fn edits(problem: &NamespaceProblem, subscription: &Subscription) -> Vec<Change> {
    let (spec, name) = (&subscription.spec, || subscription.name().to_owned());
    let installed = problem.installed_by(subscription);
    let suits = |package: &Package, channel: &Channel| {
        installed.is_none_or(|csv| {
            UpgradeGraph::v0(package, channel)
                .is_ok_and(|graph| graph.supports(&csv.bundle_version()))
        })
    };
    let has_channel = |package: &Package| {
        package.channels_for(&spec.channel).into_iter().any(|c| suits(package, c))
    };
    let mut edits = Vec::new();
    if installed.is_none() && !spec.starting_csv.is_empty() {
        edits.push(Change::DropStartingCsv { subscription: name() });
    }
    if let Some(package) = problem.package_of(subscription) {
        let mut channels = package.channels_for("");
        let similar = nearest(&spec.channel, package.channels.keys().map(String::as_str));
        channels.sort_by_key(|channel| !similar.contains(&&*channel.name));
        let others = channels.into_iter().filter(|c| c.name != spec.channel && suits(package, c));
        edits.extend(
            others.map(|c| Change::SetChannel { subscription: name(), channel: c.name.clone() }),
        );
    }
    for catalog in &problem.catalogs {
        if catalog.key != subscription.catalog() {
            let change = Change::SetCatalog { subscription: name(), catalog: catalog.key.clone() };
            edits.extend(catalog.package(&spec.package).is_some_and(has_channel).then_some(change));
        } else if let (Some(content), None) = (catalog.content, catalog.package(&spec.package)) {
            let similar = nearest(&spec.package, content.packages.keys().map(String::as_str));
            let similar = similar
                .into_iter()
                .filter(|candidate| catalog.package(candidate).is_some_and(has_channel));
            edits.extend(similar.map(|candidate| Change::SetPackage {
                subscription: name(),
                package: candidate.into(),
            }));
        }
    }
    edits
}

impl Change {
    pub fn subscription(&self) -> Option<&str> {
        match self {
            Self::DropStartingCsv { subscription }
            | Self::SetChannel { subscription, .. }
            | Self::SetCatalog { subscription, .. }
            | Self::SetPackage { subscription, .. }
            | Self::Unsubscribe { subscription, .. } => Some(subscription),
            Self::Provide { .. } | Self::Restore { .. } | Self::DeleteCsv { .. } => None,
        }
    }

    pub fn applied_to<'a>(&self, problem: &NamespaceProblem<'a>) -> NamespaceProblem<'a> {
        let mut changed = problem.clone();
        if let Self::Unsubscribe { csv: Some(csv), .. } | Self::DeleteCsv { csv } = self {
            changed.installed.retain(|installed| installed.name != *csv);
        }
        let subscriptions = &mut changed.subscriptions;
        if let Some(at) = subscriptions.iter().position(|s| self.subscription() == Some(s.name())) {
            let spec = &mut subscriptions[at].spec;
            match self {
                Self::DropStartingCsv { .. } => spec.starting_csv.clear(),
                Self::SetChannel { channel, .. } => spec.channel.clone_from(channel),
                Self::SetPackage { package, .. } => spec.package.clone_from(package),
                Self::SetCatalog { catalog, .. } => {
                    spec.source.clone_from(&catalog.name);
                    spec.source_namespace.clone_from(&catalog.namespace);
                }
                Self::Unsubscribe { .. } => drop(subscriptions.remove(at)),
                Self::Provide { .. } | Self::Restore { .. } | Self::DeleteCsv { .. } => {}
            }
        }
        changed
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DropStartingCsv { subscription } => {
                write!(f, "Remove startingCSV from Subscription {subscription}")
            }
            Self::SetChannel { subscription, channel } => {
                write!(f, "Switch Subscription {subscription} to channel {channel}")
            }
            Self::SetCatalog { subscription, catalog } => {
                write!(f, "Point Subscription {subscription} at catalog {catalog}")
            }
            Self::SetPackage { subscription, package } => {
                write!(f, "Point Subscription {subscription} at package {package}")
            }
            Self::Provide { requirement } => {
                write!(f, "Add {requirement} to a catalog that is visible to the namespace")
            }
            Self::Restore { catalog, what } => write!(f, "Put {what} back into catalog {catalog}"),
            Self::Unsubscribe { subscription, csv: None } => {
                write!(f, "Delete Subscription {subscription}, which has installed nothing")
            }
            Self::Unsubscribe { subscription, csv: Some(csv) } => {
                write!(f, "Uninstall {csv} and delete its Subscription {subscription}")
            }
            Self::DeleteCsv { csv } => write!(f, "Delete the CSV {csv}, which stops its operator"),
        }
    }
}

impl Serialize for Change {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
