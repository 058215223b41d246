//! The steps of one hop of an upgrade.

use serde_json::json;

use super::PlanError;
use super::approval::waiting_plan;
use super::planner::{Planned, Planner};
use crate::model::text::list;
use crate::model::{Action, Object, ObjectRef};
use crate::resolver::upgrades::{BundleVersion, ChannelHop};
use crate::resolver::{self, Fetch};

/// A dependency that is further behind than this is better upgraded by itself.
const MOST_DEPENDENCY_HOPS: usize = 100;

/// One hop, under Manual approval, so that OLM goes no further.
pub fn advance(planner: &mut Planner, operator: &ObjectRef, hop: &ChannelHop) -> Planned {
    let ChannelHop { channel, bundle: BundleVersion { csv, .. } } = hop;
    let Some(now) = planner.objects().subscriptions.at(&operator.key()).found() else {
        return Err(PlanError::Unreadable(format!("{operator} was not read")));
    };
    let (mut spec, mut changes) = (json!({}), Vec::new());
    if !now.is_manual() {
        spec["installPlanApproval"] = "Manual".into();
        changes.push("set approval to Manual".to_owned());
    }
    if now.spec.channel != *channel {
        spec["channel"] = channel.as_str().into();
        changes.push(format!("switch to channel {channel}"));
    }
    let mut actions =
        Vec::from_iter((!changes.is_empty()).then(|| Action::patch_spec(operator, spec)));
    if waiting_plan(planner.objects(), now).is_some() && now.current_csv() != Some(csv) {
        changes.push(format!("delete the waiting plan for {}", now.status.current_csv));
        actions = planner.replanning(&operator.namespace, actions);
    }
    if !changes.is_empty() {
        let mut description = list(changes) + ".";
        description[..1].make_ascii_uppercase();
        planner.step(&description, &actions)?;
    }
    let mut tries = 0;
    loop {
        match planner.until_installed(Vec::new(), operator, csv) {
            Ok(trial) => return planner.add(&format!("Approve the plan for {csv}."), trial),
            Err(error) => {
                tries += 1;
                if tries > MOST_DEPENDENCY_HOPS || !planner.upgrade_dependencies(operator, csv)? {
                    return Err(error);
                }
            }
        }
    }
}

impl Planner<'_> {
    /// Approves the plans of the Subscription's dependencies for as long as they hold it back.
    fn upgrade_dependencies(&mut self, subscription: &ObjectRef, csv: &str) -> Planned<bool> {
        let namespace = &subscription.namespace;
        let ahead = self.ahead(&[], namespace)?;
        let resolution = self
            .reader
            .with_copy(&ahead, |copy| resolver::resolve(copy, namespace, Fetch::WhenNeeded));
        let mut held = resolution.held_back.iter();
        let is_held = held.any(|held| held.subscription == subscription.name && held.wanted == csv);
        let next = ahead.objects.subscriptions.seen_in(namespace).find(|other| {
            other.name() != subscription.name
                && !other.is_manual()
                && waiting_plan(&ahead.objects, other).is_some()
        });
        let Some(next) = next.filter(|_| is_held) else { return Ok(false) };
        let first = &next.status.current_csv;
        let trial = self.until_installed(Vec::new(), &next.reference(), first)?;
        self.add(&format!("Approve the plan for {first}, since {csv} is held back."), trial)?;
        Ok(true)
    }
}
