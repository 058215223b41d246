//! Resolution of a namespace, and the plan that comes of it (`syncResolvingNamespace`).

use super::pod::Fault;
use super::queue::Work;
use super::simulator::Simulator;
use super::{Assumption, ClusterChange, Unknown, failure};
use crate::model::{
    CatalogSource, Condition, Event, InstallPlan, Key, Kind, Lookup, Named, Object, ObjectRef,
    Objects, Owner, Phase, Step, StepResource, Subscription, duration,
};
use crate::resolver::{self, Fetch, Install, Resolution, ResolutionVerdict};

/// Starts the name of a plan that was made here. OLM gives it a random one.
pub const SIMULATED: &str = "install-simulated-";
pub const FAILED: &str = "ResolutionFailed";
pub const UNPACKING: &str = "BundleUnpacking";
pub const UNPACK_FAILED: &str = "BundleUnpackFailed";

/// All that resolution reads within a namespace. With the same inputs it has nothing new to say.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Inputs(Vec<String>);

impl Inputs {
    fn of(objects: &Objects, namespace: &str) -> Self {
        let subscriptions = objects.subscriptions.seen_in(namespace).map(|one| {
            let (spec, status) = (&one.spec, &one.status);
            let asked = (&spec.package, one.catalog(), &spec.channel, &spec.starting_csv);
            let linked =
                (&status.state, &status.current_csv, &status.installed_csv, one.plan_name());
            format!("{:?}", (one.name(), asked, linked, one.annotation(Subscription::GENERATED_BY)))
        });
        let groups = objects.groups.seen_in(namespace).map(|group| {
            format!(
                "{:?}",
                (
                    group.excludes_global_catalogs(),
                    group.fails_forward(),
                    has_valid_timeouts(group)
                )
            )
        });
        let csvs = objects.csvs.seen_in(namespace).map(|csv| csv.name().to_owned());
        Self(subscriptions.chain(groups).chain(csvs).collect())
    }
}

fn has_valid_timeouts(group: &crate::model::OperatorGroup) -> bool {
    let keys = ["bundle-unpack-timeout", "bundle-unpack-min-retry-interval"];
    let mut values =
        keys.iter().filter_map(|key| group.annotation(&format!("operatorframework.io/{key}")));
    values.all(|value| duration::parse_go(value).is_some())
}

impl Simulator<'_> {
    /// Otherwise OLM stops with a line in its log.
    pub fn can_start_resolution(&self, namespace: &str) -> bool {
        let groups = self.objects().groups.all_in(namespace);
        groups.is_none_or(|groups| matches!(groups[..], [group] if has_valid_timeouts(group)))
    }

    /// Whether OLM's last resolution did not go through.
    pub fn is_unresolved(&self, namespace: &str) -> bool {
        self.objects().subscriptions.seen_in(namespace).any(|one| {
            let has = |kind| one.status.conditions.if_true(kind).is_some();
            one.current_csv().is_none() || has(FAILED) || has(UNPACKING) || has(UNPACK_FAILED)
        })
    }

    /// Queues the namespaces for which a change of the catalog matters. One that turns READY wakes
    /// its own namespace and its subscribers (`syncSourceState`).
    pub fn notify_readers(&mut self, catalog: &Key, is_ready: bool) {
        let subscriptions = &self.objects().subscriptions;
        let readers: Vec<&str> = match catalog.namespace == self.reader.layout.global_namespace {
            true => subscriptions.namespaces().collect(),
            false => vec![&catalog.namespace],
        };
        let is_down = !is_ready && self.objects().catalogs.at(catalog).found().is_some();
        let affected = readers.into_iter().filter_map(|namespace| {
            let subscribes = subscriptions.seen_in(namespace).any(|one| one.catalog() == *catalog);
            let is_woken = subscribes || namespace == catalog.namespace;
            (subscribes || is_down || self.is_unresolved(namespace))
                .then(|| (namespace.to_owned(), is_woken))
        });
        for (namespace, is_woken) in affected.collect::<Vec<_>>() {
            if is_woken {
                self.wake(&namespace);
            }
            self.resolved.insert(namespace.clone(), None);
            self.queue_work(Work::Namespace(namespace));
        }
    }

    pub fn resolve(&mut self, namespace: &str) {
        let inputs = Inputs::of(self.objects(), namespace);
        let is_woken = self.woken.contains(namespace);
        let (is_changed, is_retry) = match self.resolved.get(namespace) {
            Some(last) => (last.as_ref() != Some(&inputs), false),
            None => (
                Inputs::of(self.before, namespace) != inputs,
                is_woken && self.is_unresolved(namespace),
            ),
        };
        if !(is_changed || is_retry)
            || !self.can_start_resolution(namespace)
            || self.is_skipped(namespace)
        {
            return;
        }
        self.resolved.insert(namespace.into(), Some(inputs));
        self.result.namespaces.insert(namespace.into());
        if let Some(catalog) = self.broken_catalog(namespace) {
            let said = self.seen::<Subscription>(namespace).into_iter().find_map(|one| {
                one.status
                    .conditions
                    .if_true(FAILED)
                    .filter(|c| c.message.contains(&catalog.name))
                    .cloned()
            });
            let (reason, message) = failure::catalog_down(&catalog);
            return self.stamp(
                namespace,
                said.unwrap_or_else(|| self.condition(FAILED, true, reason, &message)),
            );
        }
        let resolution = self.read(|copy| resolver::resolve(copy, namespace, Fetch::WhenNeeded));
        match resolution.verdict {
            ResolutionVerdict::Failed => {
                let (reason, message) = failure::describe(&resolution, &self.seen(namespace));
                self.stamp(namespace, self.condition(FAILED, true, reason, &message));
            }
            ResolutionVerdict::Unknown => self.guess(&resolution, is_changed),
            ResolutionVerdict::Resolved => self.act_on(resolution, is_woken),
        }
    }

    /// `nothingToUpdate`, and the error that an absent `olm.generated-by` plan causes.
    fn is_skipped(&self, namespace: &str) -> bool {
        let objects = self.objects();
        let mut subscriptions = objects.subscriptions.seen_in(namespace);
        let lacks_generator =
            subscriptions.clone().filter(|one| one.plan_name().is_none()).any(|one| {
                one.annotation(Subscription::GENERATED_BY)
                    .is_some_and(|plan| objects.plans.get(namespace, plan).is_absent())
            });
        lacks_generator
            || subscriptions
                .all(|one| one.status.state == "UpgradePending" && one.plan_name().is_some())
    }

    /// One that OLM cannot list. A catalog that is only starting is taken to come up.
    fn broken_catalog(&mut self, namespace: &str) -> Option<Key> {
        let snapshot = &self.result.snapshot;
        let catalogs = self.reader.layout.visible_catalogs(snapshot, namespace).into_iter();
        let unready: Vec<&CatalogSource> =
            catalogs.filter(|one| !matches!(one.state(), "READY" | "IDLE")).collect();
        let broken = unready.iter().find(|catalog| {
            let fault = snapshot.serving_pods(catalog).first().and_then(|pod| Fault::of(pod));
            catalog.state() == "TRANSIENT_FAILURE"
                || !catalog.status.reason.is_empty()
                || fault.is_some_and(|fault| fault != Fault::NotReady)
        });
        let (broken, starting) =
            (broken.map(|one| one.key()), Vec::from_iter(unready.iter().map(|one| one.key())));
        if broken.is_none() {
            starting.into_iter().for_each(|catalog| self.assume(Assumption::Connects(catalog)));
        }
        broken
    }

    /// Without content: an Automatic operator may move, and what waits is left waiting for OLM.
    fn guess(&mut self, resolution: &Resolution, is_changed: bool) {
        let namespace = &resolution.namespace;
        self.unknown(Unknown::Resolution {
            namespace: namespace.clone(),
            why: resolution.unknown.join("; "),
        });
        if !self.woken.contains(namespace) && self.is_unresolved(namespace) {
            self.result.awaiting_resync.insert(namespace.clone());
        }
        let subscriptions = self.seen::<Subscription>(namespace);
        let is_automatic = !subscriptions.iter().any(Subscription::is_manual);
        for mut subscription in subscriptions {
            let installed = subscription
                .installed_csv()
                .filter(|name| !self.objects().csvs.get(namespace, name).is_absent());
            match installed {
                Some(installed) if is_automatic && !self.is_at_head(&subscription) => {
                    let change = ClusterChange::MayUpgrade {
                        subscription: subscription.key(),
                        installed: installed.into(),
                    };
                    if !self.result.changes.iter().rev().take(64).any(|known| *known == change) {
                        self.record(change);
                    }
                }
                _ if subscription.current_csv().is_none() => {
                    subscription.metadata.spec_changed = Some(self.result.snapshot.now);
                    self.put(subscription);
                }
                _ => {}
            }
        }
        if is_changed {
            let is_unpacking = self.has_unfinished_jobs(namespace);
            self.clear(
                namespace,
                if is_unpacking { &[FAILED] } else { &[FAILED, UNPACKING, UNPACK_FAILED] },
            );
        }
    }

    fn is_at_head(&self, subscription: &Subscription) -> bool {
        self.read(|copy| {
            let Lookup::Found(outline) =
                copy.outline(&subscription.catalog(), &subscription.spec.package)
            else {
                return false;
            };
            let channel = outline.channels.get(&subscription.spec.channel);
            channel.is_some_and(|channel| channel.head.as_deref() == subscription.installed_csv())
        })
    }

    fn act_on(&mut self, resolution: Resolution, is_woken: bool) {
        let Resolution { namespace, install: installs, ties, .. } = resolution;
        ties.into_iter().for_each(|tie| self.assume(Assumption::Tie(tie)));
        if let Some(condition) =
            installs.iter().find_map(|install| self.unpack(&namespace, install))
        {
            self.clear(
                &namespace,
                &[if condition.kind == UNPACKING { UNPACK_FAILED } else { UNPACKING }, FAILED],
            );
            return self.stamp(&namespace, condition);
        }
        self.clear(&namespace, &[FAILED, UNPACKING, UNPACK_FAILED]);
        let mut updated = self.seen::<Subscription>(&namespace);
        updated.retain_mut(|one| {
            let chosen = installs
                .iter()
                .find(|install| install.subscriptions.iter().any(|name| name == one.name()));
            let chosen = chosen.filter(|install| one.current_csv() != Some(&install.csv));
            chosen.map(|install| one.status.current_csv.clone_from(&install.csv)).is_some()
        });
        // There is no plan for dependencies alone, or for a CSV that was chosen before.
        if updated.is_empty() {
            return;
        }
        let plan = self.create_plan(&namespace, installs);
        for mut subscription in updated {
            let status = &mut subscription.status;
            (status.install_plan_ref, status.legacy_plan) =
                (Some(Named { name: plan.clone() }), None);
            status.state = "UpgradePending".into();
            self.put(subscription);
        }
        if !is_woken {
            self.result.awaiting_resync.insert(namespace);
        }
    }

    /// `createInstallPlan`. Returns its name.
    fn create_plan(&mut self, namespace: &str, installs: Vec<Install>) -> String {
        let plans =
            self.objects().plans.seen_in(namespace).chain(self.before.plans.seen_in(namespace));
        let generation =
            plans.map(|plan| plan.spec.generation).max().unwrap_or(0).saturating_add(1);
        let subscriptions = self.seen::<Subscription>(namespace);
        let needs_approval = subscriptions.iter().any(Subscription::is_manual);
        let name = format!("{SIMULATED}{generation}");
        let mut plan =
            InstallPlan { metadata: self.meta(namespace, &name), ..InstallPlan::default() };
        let owner = |one: &Subscription| Owner {
            kind: Kind::Subscription.name().into(),
            name: one.name().into(),
        };
        plan.metadata.owner_references = subscriptions.iter().map(owner).collect();
        plan.spec.generation = generation;
        plan.spec.approved = !needs_approval;
        plan.spec.approval = if needs_approval { "Manual" } else { "Automatic" }.into();
        plan.status.phase =
            if needs_approval { Phase::RequiresApproval } else { Phase::Installing };
        for install in installs {
            let step = |kind: Kind, name: String| Step {
                resolving: install.csv.clone(),
                status: "Unknown".into(),
                resource: StepResource {
                    kind: kind.name().into(),
                    name,
                    ..StepResource::default()
                },
                ..Step::default()
            };
            plan.status.steps.push(step(Kind::Csv, install.csv.clone()));
            if install.subscriptions.is_empty() {
                let Install { package, channel, catalog, .. } = &install;
                let name = format!("{package}-{channel}-{}-{}", catalog.name, catalog.namespace);
                plan.status.steps.push(step(Kind::Subscription, name));
            }
            plan.spec.csv_names.push(install.csv.clone());
            self.planned.insert(Key::new(namespace, &install.csv), install);
        }
        let csvs = plan.spec.csv_names.clone();
        self.record(ClusterChange::PlanCreated { plan: plan.key(), csvs, needs_approval });
        self.put(plan);
        name
    }

    /// `setSubsCond`: every Subscription of the namespace gets the condition.
    fn stamp(&mut self, namespace: &str, condition: Condition) {
        for mut subscription in self.seen::<Subscription>(namespace) {
            subscription.status.conditions.set(condition.clone());
            self.put(subscription);
        }
    }

    /// Before OpenShift 4.9 a failure is only an event on the Namespace, which then expires.
    fn clear(&mut self, namespace: &str, kinds: &[&str]) {
        for mut subscription in self.seen::<Subscription>(namespace) {
            subscription.status.conditions.0.retain(|one| !kinds.contains(&one.kind.as_str()));
            self.put(subscription);
        }
        if self.objects().subscriptions.seen_in(namespace).all(|one| one.current_csv().is_some()) {
            return;
        }
        let is_failure =
            |event: &&Event| event.involved_object.name == namespace && event.reason == FAILED;
        let events = self.objects().events.seen_in("default").filter(is_failure);
        let events: Vec<ObjectRef> = events.map(Object::reference).collect();
        let objects = &mut self.result.snapshot.objects;
        events.iter().for_each(|event| objects.remove(event.kind, &event.namespace, &event.name));
    }
}
