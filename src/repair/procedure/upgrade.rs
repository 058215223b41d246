//! `plan upgrade`: one approval for each hop, and the changes of channel between them.

use serde_json::json;

use super::approval::waiting_plan;
use super::hop::advance;
use super::planner::{Planned, Planner};
use super::reinstall::{move_to, reinstall};
use super::versions::{bundle_named, channel_of, names};
use super::{PlanError, Reason, extension};
use crate::catalog::Package;
use crate::model::text::{count, list};
use crate::model::{Action, Csv, InstallPlan, Kind, Object, ObjectRef, Subscription};
use crate::resolver::upgrades::{BundleVersion, ChannelHop, Reachable, UpgradePath};

/// An operator that runs, and the package that it follows.
struct Subject<'a> {
    subscription: &'a Subscription,
    package: &'a Package,
    installed: BundleVersion,
    reachable: Reachable,
}

/// Without `to`, the goal is the head of its channel. `new_home` is a namespace to move it to first.
pub fn upgrade(
    planner: &mut Planner,
    operator: &ObjectRef,
    to: Option<&str>,
    new_home: Option<&str>,
) -> Planned {
    if operator.kind == Kind::ClusterExtension {
        return match new_home {
            Some(_) => Err(PlanError::Invalid("--move-to is for a Subscription".into())),
            None => extension::upgrade(planner, operator, to),
        };
    }
    let subscription = planner.subscription(operator)?;
    let csv = running_csv(planner, subscription)?;
    let installed = BundleVersion::installed(csv);
    let new_home = new_home.filter(|name| *name != operator.namespace);
    let holds = |planner: &mut Planner| {
        if !csv.has_succeeded() {
            let summary = format!("{} is installed, but is {}", csv.name(), csv.status.phase);
            let refusal = PlanError::refused(Reason::Obstacle, summary);
            return Err(refusal.or_else([planner.diagnosis_of(operator)]));
        }
        planner.outcome(operator, format!("runs {}", csv.name()));
        planner.note_if_unpinned(operator, to.is_some());
        Ok(())
    };
    if new_home.is_none() && to.is_some_and(|word| names(word, &installed)) {
        return holds(planner);
    }
    let package = planner.package_of(subscription)?;
    let paths = UpgradePath::all(package, subscription, &installed);
    let own = UpgradePath::taken(&paths, subscription);
    let target = match (to, own) {
        (Some(word), _) => bundle_named(package, word)?.into(),
        (None, Some(own)) if own.hops.is_empty() && !installed.is_before(&own.head) => {
            installed.clone()
        }
        (None, Some(own)) => own.head.clone(),
        (None, None) => {
            let summary = format!(
                "Its channel, {}, is not one that OLM can follow",
                subscription.spec.channel
            );
            let switches = paths.iter().filter(|path| path.arrives).take(3).map(|path| {
                let description = format!("Follow {} to {}", path.channel, path.head.csv);
                planner.other_goal(description, ("switch", operator), &["--channel", &path.channel])
            });
            let nearest = switches.chain([planner.diagnosis_of(operator)]);
            return Err(PlanError::refused(Reason::NoPath, summary).or_else(nearest));
        }
    };
    if new_home.is_none() && target.csv == installed.csv {
        let newer = paths.iter().filter(|path| path.arrives && installed.is_before(&path.head));
        let newer =
            Vec::from_iter(newer.map(|path| format!("{} in {}", path.head.version, path.channel)));
        if !newer.is_empty() {
            planner.note(format!(
                "Other channels go further, and --to reaches them: {}.",
                list(newer)
            ));
        }
        return holds(planner);
    }
    let channel = own.map_or(&subscription.spec.channel, |own| &own.channel);
    let reachable = Reachable::from(package, channel, &installed);
    let subject = Subject { subscription, package, installed, reachable };
    let result = subject.reach(planner, &target, new_home);
    if new_home.is_some()
        || result.as_ref().err().and_then(PlanError::reason) != Some(Reason::PinnedNeighbour)
    {
        return result;
    }
    let home = match package.name == operator.namespace {
        true => format!("{}-own", package.name),
        false => package.name.clone(),
    };
    let moved = planner.rehearse(|other| subject.reach(other, &target, Some(&home)));
    result.map_err(|refusal| {
        refusal.or_else([match moved {
            Ok(()) => planner.other_goal(
                "Move it to a namespace of its own",
                ("upgrade", operator),
                &["--to", &target.version, "--move-to", &home],
            ),
            Err(why) => planner.alternative(
                format!("A namespace of its own does not help. {why}. See what else waits"),
                &["upgrades", "-n", &operator.namespace],
            ),
        }])
    })
}

/// Its CSV, unless OLM is in the middle of changing that.
fn running_csv<'a>(planner: &Planner<'a>, subscription: &Subscription) -> Planned<&'a Csv> {
    let (reader, namespace) = (planner.reader, subscription.namespace());
    let (Some(csvs), Some(plans)) =
        (reader.list::<Csv>(namespace), reader.list::<InstallPlan>(namespace))
    else {
        return Err(PlanError::Unreadable(format!(
            "the CSVs and plans of {namespace} could not be listed"
        )));
    };
    let csv = csvs.iter().find(|csv| subscription.installed_csv() == Some(csv.name()));
    let plan = plans.iter().find(|plan| subscription.plan_name() == Some(plan.name()));
    let is_changing = |csv: &Csv| {
        csv.is_being_replaced()
            || csvs.iter().any(|old| old.name() == csv.spec.replaces && old.name() != csv.name())
            || plan.is_some_and(|plan| !plan.is_complete() && !plan.awaits_approval())
    };
    let why = match csv {
        None => "has no CSV installed",
        Some(csv) if is_changing(csv) => "has an install or an upgrade that has not finished",
        Some(csv) => return Ok(csv),
    };
    let operator = subscription.reference();
    let refusal = PlanError::refused(Reason::Obstacle, format!("{operator} {why}"));
    Err(refusal.or_else([planner.diagnosis_of(&operator)]))
}

impl Subject<'_> {
    fn reach(
        &self,
        planner: &mut Planner,
        target: &BundleVersion,
        new_home: Option<&str>,
    ) -> Planned {
        let (mut hops, last_by_reinstall) = self.route(planner, target)?;
        let mut operator = self.subscription.reference();
        let mut last = last_by_reinstall;
        let route = hops.iter().chain(&last).map(|hop| &hop.bundle.version);
        let route = Vec::from_iter([&self.installed.version].into_iter().chain(route).cloned());
        if let Some(namespace) = new_home {
            let first = if hops.is_empty() { last.take() } else { Some(hops.remove(0)) };
            let first = first.map_or_else(|| self.hop_to(target), Ok)?;
            operator = move_to(planner, self.subscription, &first, namespace)?;
        }
        let mut reached: Option<&BundleVersion> = None;
        let result = (|| {
            for hop in &hops {
                advance(planner, &operator, hop)?;
                reached = Some(&hop.bundle);
            }
            last.as_ref().map_or(Ok(()), |last| reinstall(planner, &operator, last))
        })();
        result.map_err(|error| {
            let own = self.subscription.reference();
            let is_faulty = || {
                let faults = planner.faults_in(planner.reader.snapshot, Some(&own.namespace));
                faults.iter().any(|fault| fault.concerns(&own))
            };
            let nearest = match reached.filter(|_| new_home.is_none()) {
                Some(reached) => Some(self.as_far_as(planner, reached)),
                None if error.reason() != Some(Reason::Obstacle) => None,
                None if is_faulty() => Some(planner.diagnosis_of(&own)),
                None => Some(planner.alternative(
                    format!("Stay at {}, and see the other versions", self.installed.csv),
                    &["graph", &self.package.name],
                )),
            };
            error.or_else(nearest)
        })?;
        self.restore_approval(planner, &operator, target)?;
        planner.outcome(&operator, format!("goes from {}", route.join(" to ")));
        planner.note_manual_approval(&operator);
        planner.last_check = Some(planner.doctor(Some(&operator)));
        Ok(())
    }

    /// The hops that OLM makes, and the bundle to reinstall after them if it will not go there itself.
    fn route(
        &self,
        planner: &mut Planner,
        target: &BundleVersion,
    ) -> Planned<(Vec<ChannelHop>, Option<ChannelHop>)> {
        if let Some(hops) = self.reachable.path_to(&target.csv) {
            return Ok((hops, None));
        }
        let (from, to) = (&self.installed, &target.csv);
        let last = Some(self.hop_to(target)?);
        if target.is_before(from) {
            planner.note(format!(
                "OLM never downgrades, so {to} is installed anew. It may not understand what {} has written.",
                from.csv
            ));
            return Ok((Vec::new(), last));
        }
        let entries =
            Vec::from_iter(self.package.channels.values().filter_map(|one| one.entry(to)));
        let has_edge =
            |old: &&BundleVersion| entries.iter().any(|e| e.upgrades_from(&old.csv, &old.version));
        let earlier = self.reachable.bundles().filter(|one| one.is_before(target));
        let highest = earlier.reduce(|a, b| if a.is_before(b) { b } else { a }).unwrap_or(from);
        let with_edge = self.reachable.bundles().find(has_edge);
        if with_edge.is_none() && !self.reachable.bundles().any(|one| target.is_before(one)) {
            let summary = format!("No channel leads from {} to {to}", from.csv);
            let nearest = (highest != from).then(|| self.as_far_as(planner, highest));
            let graph = planner.alternative("See the edges", &["graph", &self.package.name]);
            return Err(PlanError::refused(Reason::NoPath, summary)
                .or_else(nearest.into_iter().chain([graph])));
        }
        let before = with_edge.unwrap_or(highest);
        planner.note(match with_edge {
            Some(_) => format!("OLM would skip {to}, so it is installed anew in place of {}.", before.csv),
            None => format!(
                "OLM would skip {to}, so it is installed anew in place of {}. The catalog does not declare that as an upgrade.",
                before.csv
            ),
        });
        Ok((self.reachable.path_to(&before.csv).unwrap_or_default(), last))
    }

    fn hop_to(&self, bundle: &BundleVersion) -> Planned<ChannelHop> {
        let channel = channel_of(self.package, &bundle.csv, &self.subscription.spec.channel)?;
        Ok(ChannelHop { channel: channel.into(), bundle: bundle.clone() })
    }

    fn as_far_as(&self, planner: &Planner, bundle: &BundleVersion) -> super::Alternative {
        let hops = self.reachable.path_to(&bundle.csv).unwrap_or_default().len();
        let description = format!("Go as far as {}, in {}", bundle.csv, count(hops, "hop"));
        let operator = self.subscription.reference();
        planner.other_goal(description, ("upgrade", &operator), &["--to", &bundle.version])
    }

    /// Approval that was Automatic becomes so again, if OLM has nothing to add to the target.
    fn restore_approval(
        &self,
        planner: &mut Planner,
        operator: &ObjectRef,
        target: &BundleVersion,
    ) -> Planned {
        let objects = planner.objects();
        let now = objects.subscriptions.at(&operator.key()).found();
        let channel = now.and_then(|now| self.package.channels.get(&now.spec.channel));
        let is_head =
            channel.and_then(|one| one.head()).is_some_and(|head| head.name == target.csv);
        if self.subscription.is_manual() {
            return Ok(());
        }
        if !is_head {
            planner.note(format!("Its approval stays Manual, which keeps it at {}.", target.csv));
            return Ok(());
        }
        let edits =
            vec![Action::patch_spec(operator, json!({ "installPlanApproval": "Automatic" }))];
        let others = || {
            objects
                .subscriptions
                .seen_in(&operator.namespace)
                .filter(|other| other.name() != operator.name)
        };
        // A plan that was made meanwhile would wait for an approval that nobody asked for.
        let is_held_up = others().any(|other| waiting_plan(objects, other).is_some())
            && !others().any(Subscription::is_manual);
        let actions =
            if is_held_up { planner.replanning(&operator.namespace, edits) } else { edits };
        planner.step("Set approval back to Automatic: this is the head of the channel.", &actions)
    }
}
