//! One round of OLM v0's resolution.
//!
//! A problem is expanded into variables and constraints, as in OLM's `Resolver.Resolve`. If the
//! constraints can all hold, `search` picks the solution that OLM prefers. If not, `unsat_core`
//! reduces them to minimal conflicts, and `explain` describes those.

mod budget;
mod constraints;
mod dependencies;
mod explain;
mod formula;
mod held_back;
mod search;
mod subscriptions;
mod unsat_core;
mod variables;

use std::collections::BTreeSet;

pub(super) use budget::Budget;
pub use budget::STEP_LIMIT;

use super::{Conflict, ConflictCause, Install, NamespaceProblem, Resolution, change};
use crate::model::Object;
use crate::model::text::list;
use budget::StepLimitExceeded;
use formula::Formula;
use held_back::{held_back, held_back_anyway};
use search::{Search, Selection};
use variables::{SubscriptionOptions, VariableId, Variables};

impl NamespaceProblem<'_> {
    pub fn solve(&self) -> Resolution {
        self.solve_within(&Budget::new(self.step_limit))
    }

    pub(super) fn solve_within(&self, budget: &Budget) -> Resolution {
        let mut resolution =
            Resolution { namespace: self.namespace.clone(), ..Resolution::default() };
        if self.subscriptions.is_empty() {
            resolution
                .notes
                .push("It has no Subscription, so OLM resolves nothing there.".to_owned());
        } else if self.fill(&mut resolution, budget).is_err() {
            let limit = self.step_limit;
            resolution
                .unknown
                .push(format!("resolution takes more than the limit of {limit} steps"));
        }
        resolution.conclude();
        resolution
    }

    /// The conflicts alone. `None` past the limit, or if only unknown content can avoid one.
    pub(super) fn conflicts(&self, budget: &Budget) -> Option<Vec<Conflict>> {
        let variables = Variables::expand(self, budget).ok()?;
        let mut formula = Formula::new(&variables);
        let mut conflicts = Vec::new();
        find_conflicts(&variables, &mut formula, &mut conflicts).ok()?;
        if conflicts.is_empty() {
            let selection = Search::new(&variables, &mut formula).preferred().ok()?;
            return unknown_reasons(&variables, selection).is_empty().then_some(conflicts);
        }
        Some(conflicts)
    }

    fn fill(&self, resolution: &mut Resolution, budget: &Budget) -> Result<(), StepLimitExceeded> {
        let variables = Variables::expand(self, budget)?;
        let mut formula = Formula::new(&variables);
        find_conflicts(&variables, &mut formula, &mut resolution.conflicts)?;
        if resolution.conflicts.is_empty() {
            describe_solution(&variables, &mut formula, resolution)?;
        } else {
            resolution.unknown = unknown_reasons(&variables, 0..variables.all.len());
            resolution.held_back =
                held_back_anyway(&variables, &mut formula, &resolution.conflicts)?;
            let found = resolution.conflicts.clone();
            for conflict in &mut resolution.conflicts {
                conflict.changes = change::propose(self, conflict, &found, budget);
            }
        }
        resolution.is_partial = !resolution.unknown.is_empty()
            && self.catalogs.iter().any(|catalog| catalog.content.is_none());
        Ok(())
    }
}

fn find_conflicts(
    variables: &Variables,
    formula: &mut Formula,
    conflicts: &mut Vec<Conflict>,
) -> Result<(), StepLimitExceeded> {
    conflicts.clone_from(&variables.errors);
    unsat_core::independent(variables, formula, |constraints| {
        conflicts.push(explain::conflict(variables, constraints))
    })
}

fn unknown_reasons(
    variables: &Variables,
    ids: impl IntoIterator<Item = VariableId>,
) -> Vec<String> {
    let reasons: BTreeSet<&str> =
        ids.into_iter().filter_map(|n| variables.unknown_reason(n)).collect();
    reasons.into_iter().map(str::to_owned).collect()
}

fn describe_solution<'a>(
    variables: &'a Variables<'a>,
    formula: &mut Formula<'a>,
    resolution: &mut Resolution,
) -> Result<(), StepLimitExceeded> {
    let mut search = Search::new(variables, formula);
    let selection = search.preferred()?;
    resolution.unknown = unknown_reasons(variables, selection.iter().copied());
    resolution.install = installs(variables, &selection);
    for other in search.alternatives(&selection)? {
        resolution.ties.extend(tie(&resolution.install, &installs(variables, &other)));
    }
    resolution.ties.dedup();
    for subscription_id in 0..variables.subscriptions.len() {
        resolution.ties.extend(channel_tie(
            variables,
            &variables.subscriptions[subscription_id],
            &resolution.install,
        ));
        let mut options = variables.subscriptions[subscription_id].options.iter();
        if let Some(pick) = options.find(|option| selection.contains(option)) {
            resolution.held_back.extend(held_back(
                variables,
                formula,
                subscription_id,
                *pick,
                |_| true,
            )?);
        }
    }
    for install in
        resolution.install.iter().filter(|i| i.channel.contains('/') || i.csv.contains('/'))
    {
        let Install { csv, channel, catalog, .. } = install;
        let summary = format!(
            "In catalog {catalog}, OLM cannot install {csv} from channel {channel}, because one \
             of these names has a slash"
        );
        let error = Conflict::plain(ConflictCause::ContentInvalid, summary);
        let (catalog, subscriptions) = (Some(catalog.clone()), install.subscriptions.clone());
        resolution.conflicts.push(Conflict { catalog, subscriptions, ..error });
    }
    resolution.notes.extend(caveat(variables.problem, &resolution.install).map(str::to_owned));
    Ok(())
}

fn installs(variables: &Variables, selection: &Selection) -> Vec<Install> {
    let problem = variables.problem;
    let mut installs = Vec::new();
    for (&id, entry) in selection.iter().filter_map(|n| Some((n, variables.entry(*n)?))) {
        let (csv, catalog) = (&entry.bundle.name, &problem.catalogs[entry.catalog].key);
        let owners: Vec<&SubscriptionOptions> = (variables.subscriptions.iter())
            .filter(|SubscriptionOptions { subscription, .. }| {
                let channel = &subscription.spec.channel;
                subscription.spec.package == entry.package.name
                    && (channel.is_empty() || *channel == entry.channel.name)
                    && subscription.catalog() == *catalog
            })
            .collect();
        let exists = problem.installed.iter().any(|installed| installed.name == *csv);
        let has_it = |wanted: &&SubscriptionOptions| {
            exists && wanted.subscription.current_csv() == Some(csv)
        };
        if !owners.is_empty() && owners.iter().all(has_it) {
            continue;
        }
        let depends_on_it = |other: &&VariableId| {
            let mut dependencies =
                variables.all[**other].requires.iter().map(|d| &variables.dependencies[*d]);
            **other != id && dependencies.any(|dependency| dependency.providers().any(|n| n == id))
        };
        let replaced = variables.subscriptions.iter().filter(|wanted| wanted.options.contains(&id));
        let replaces = replaced.filter_map(|wanted| wanted.current).next_back();
        installs.push(Install {
            csv: csv.clone(),
            package: entry.package.name.clone(),
            channel: entry.channel.name.clone(),
            catalog: catalog.clone(),
            version: entry.bundle.version.clone(),
            subscriptions: owners
                .iter()
                .map(|wanted| wanted.subscription.name().to_owned())
                .collect(),
            replaces: replaces.map(|current| variables.name(current).to_owned()),
            required_by: (selection.iter().filter(depends_on_it))
                .map(|other| variables.name(*other).to_owned())
                .collect(),
        });
    }
    installs.sort();
    installs
}

fn tie(preferred: &[Install], other: &[Install]) -> Option<String> {
    let only_in = |these: &[Install], those: &[Install]| -> Vec<String> {
        let label = |this: &Install| match those.iter().find(|that| that.csv == this.csv) {
            None => Some(this.csv.clone()),
            Some(that) if (&that.channel, &that.catalog) == (&this.channel, &this.catalog) => None,
            Some(_) => {
                Some(format!("{} from channel {} of {}", this.csv, this.channel, this.catalog))
            }
        };
        these.iter().filter_map(label).collect()
    };
    let (instead, dropped) = (only_in(other, preferred), only_in(preferred, other));
    let outcome = match (instead.is_empty(), dropped.is_empty()) {
        (true, true) => return None,
        (true, false) => format!("leave out {}", list(dropped)),
        (false, true) => format!("also install {}", list(instead)),
        (false, false) => format!("install {} in place of {}", list(instead), list(dropped)),
    };
    Some(format!("OLM considers Subscriptions in random order, and may {outcome}."))
}

fn channel_tie(
    variables: &Variables,
    wanted: &SubscriptionOptions,
    installs: &[Install],
) -> Option<String> {
    let name = wanted.subscription.name();
    let install = installs.iter().find(|i| i.subscriptions.iter().any(|owner| owner == name))?;
    let channels: Vec<&str> = (wanted.options.iter().filter_map(|id| variables.entry(*id)))
        .filter(|entry| entry.bundle.name == install.csv)
        .map(|entry| &*entry.channel.name)
        .collect();
    (channels.len() > 1).then(|| {
        let (csv, channels) = (&install.csv, list(channels));
        format!("Subscription {name} names no channel, so OLM takes {csv} from any of {channels}.")
    })
}

/// Why OLM will not act on the result yet.
fn caveat(problem: &NamespaceProblem, installs: &[Install]) -> Option<&'static str> {
    let mut subscriptions = problem.subscriptions.iter();
    if installs.is_empty() {
        None
    } else if installs.iter().all(|install| install.subscriptions.is_empty()) {
        Some(
            "OLM creates no InstallPlan for dependencies alone. They are installed with the next upgrade.",
        )
    } else if subscriptions.all(|s| s.status.state == "UpgradePending" && s.plan_name().is_some()) {
        Some("Every Subscription waits for its InstallPlan, so OLM does not resolve again yet.")
    } else if problem.subscriptions.iter().any(|subscription| subscription.is_manual()) {
        Some("A Subscription of the namespace is Manual, so the InstallPlan needs approval.")
    } else {
        None
    }
}
