//! Deployments: what OLM injects into those of a CSV, and how Kubernetes rolls one out.

use super::patch::set_variable;
use super::pod::{Fault, NextPod};
use super::queue::Work;
use super::simulator::Simulator;
use super::{Assumption, ClusterChange, Unknown};
use crate::model::{
    ClusterExtension, Csv, CsvDeployment, Deployment, Key, Kind, Lookup, Object, ObjectRef,
    Objects, Pod, PodSpec, Resources, SubscriptionConfig,
};

const OWNER: &str = "olm.owner";

/// What OLM puts into a Deployment beside the CSV's own template. Any change rolls it out again.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Settings {
    config: SubscriptionConfig,
    targets: Option<String>,
    /// How many fields of the config or the CSV were patched that the model does not hold.
    unread: usize,
}

impl Settings {
    /// `overrides.findOwner` takes the config of the Subscription that has the CSV installed.
    fn of(objects: &Objects, csv: &Csv, unread: impl Fn(&ObjectRef) -> usize) -> Self {
        let mut subscriptions = objects.subscriptions.seen_in(csv.namespace());
        let owner = subscriptions.find(|one| one.installed_csv() == Some(csv.name()));
        Self {
            config: owner.map(|owner| owner.spec.config.clone()).unwrap_or_default(),
            targets: csv.annotation(Csv::TARGETS).map(Into::into),
            unread: unread(&csv.reference()) + owner.map_or(0, |owner| unread(&owner.reference())),
        }
    }

    /// The package `overrides/inject`. The CSV's own values under an earlier config are not known.
    fn inject(&self, earlier: &Self, pod: &mut PodSpec) {
        let (new, old) = (&self.config, &earlier.config);
        if new.node_selector != old.node_selector {
            pod.node_selector.clone_from(&new.node_selector);
        }
        for container in &mut pod.containers {
            container
                .env
                .retain(|variable| !old.env.contains(variable) || new.env.contains(variable));
            new.env.iter().for_each(|variable| set_variable(&mut container.env, variable));
            // It replaces the requests and limits of every container.
            if new.resources != old.resources || new.resources != Resources::default() {
                container.resources.clone_from(&new.resources);
            }
        }
    }
}

impl Simulator<'_> {
    pub fn csv_of_deployment(&self, deployment: &Deployment) -> Option<&Csv> {
        let mut csvs = self.objects().csvs.seen_in(deployment.namespace());
        csvs.find(|csv| is_of(deployment, csv))
    }

    fn owner_of(&self, deployment: &Deployment) -> Option<ObjectRef> {
        let extension = deployment.label(ClusterExtension::OWNER_LABEL);
        let extension = extension.map(|name| ObjectRef::new(Kind::ClusterExtension, "", name));
        let csv = deployment.label(OWNER).or(self.csv_of_deployment(deployment).map(Object::name));
        extension.or(csv.map(|name| ObjectRef::new(Kind::Csv, deployment.namespace(), name)))
    }

    pub fn has_new_settings(&self, csv: &Csv) -> bool {
        let settings = self.settings(csv);
        csv.spec.install.spec.deployments.iter().any(|one| self.injected(csv, one) != settings)
    }

    fn settings(&self, csv: &Csv) -> Settings {
        Settings::of(self.objects(), csv, |object| {
            self.unread_fields.get(object).map_or(0, Vec::len)
        })
    }

    fn injected(&self, csv: &Csv, wanted: &CsvDeployment) -> Settings {
        let key = Key::new(csv.namespace(), &wanted.name);
        self.injected.get(&key).cloned().unwrap_or_else(|| {
            let deployment = self.before.deployments.at(&key).found();
            let owner = deployment.and_then(|found| found.label(OWNER)).unwrap_or(csv.name());
            let owner = self.before.csvs.get(csv.namespace(), owner).found();
            let mut settings =
                owner.map(|csv| Settings::of(self.before, csv, |_| 0)).unwrap_or_default();
            // With no targets on record, they are taken to be the present ones.
            settings.targets = settings.targets.or(csv.annotation(Csv::TARGETS).map(Into::into));
            settings
        })
    }

    /// `StrategyDeploymentInstaller.Install`. `None` if a Deployment was not read and is not written
    /// either; otherwise whether all are available. `is_fresh` says that the CSV has yet to install.
    pub fn install_deployments(&mut self, csv: &Csv, is_fresh: bool) -> Option<bool> {
        let mut all_available = Some(true);
        for wanted in &csv.spec.install.spec.deployments {
            let available = self.install_deployment(csv, wanted, is_fresh);
            all_available = all_available.zip(available).map(|(all, one)| all && one);
        }
        all_available
    }

    fn install_deployment(
        &mut self,
        csv: &Csv,
        wanted: &CsvDeployment,
        is_fresh: bool,
    ) -> Option<bool> {
        let key = Key::new(csv.namespace(), &wanted.name);
        let reference = ObjectRef::new(Kind::Deployment, csv.namespace(), &wanted.name);
        let (settings, earlier) = (self.settings(csv), self.injected(csv, wanted));
        let is_changed = settings != earlier;
        if is_changed || is_fresh || !csv.has_succeeded() {
            self.reader.get::<Deployment>(&key.namespace, &key.name);
        }
        let old = match self.objects().deployments.at(&key) {
            Lookup::Found(found) => Some(found.clone()),
            Lookup::Absent
                if csv.has_succeeded() && self.before.deployments.at(&key).is_absent() =>
            {
                return None;
            }
            Lookup::Absent => None,
            Lookup::Unknown if !is_changed && !is_fresh => return None,
            Lookup::Unknown => {
                let was_running = self.before.csvs.seen_in(csv.namespace()).any(|old| {
                    old.has_succeeded() && old.spec.install.spec.deployments.contains(wanted)
                });
                if was_running && self.injected.get(&key) != Some(&settings) {
                    self.record(ClusterChange::Restarted {
                        deployment: key.clone(),
                        owner: Some(csv.reference()),
                    });
                }
                if settings.config != earlier.config {
                    self.unknown(Unknown::Object(reference));
                }
                self.injected.insert(key, settings);
                return Some(true);
            }
        };
        let is_taken_over = old.as_ref().is_some_and(|old| match old.label(OWNER) {
            Some(owner) => owner != csv.name(),
            None => is_fresh && self.before.csvs.at(&csv.key()).found().is_none(),
        });
        if old.is_none() || is_changed || is_taken_over {
            let known = old.as_ref().or(self.before.deployments.at(&key).found());
            let mut new = known.cloned().unwrap_or_default();
            if old.is_none() {
                new.metadata = self.meta(&key.namespace, &key.name);
                new.status = Default::default();
            }
            new.metadata.labels.insert(OWNER.into(), csv.name().into());
            new.spec.replicas = wanted.spec.replicas;
            settings.inject(&earlier, &mut new.spec.template.spec);
            old.iter().for_each(|old| self.note_rollout(old, &new));
            if settings.unread != earlier.unread {
                self.unread_fields.entry(reference.clone()).or_default();
            }
            self.injected.insert(key.clone(), settings);
            self.restarting.insert(reference);
            self.put(new);
            self.sync_deployment(&key);
        }
        let deployment = self.objects().deployments.at(&key).found()?;
        Some(deployment.is_rolled_out() || deployment.wanted_replicas() == 0)
    }

    /// `cleanupCSVDeployments`, and garbage collection after the CSV.
    pub fn delete_deployments(&mut self, csv: &Csv) {
        for wanted in &csv.spec.install.spec.deployments {
            let reference = ObjectRef::new(Kind::Deployment, csv.namespace(), &wanted.name);
            match self.objects().deployments.at(&reference.key()) {
                Lookup::Found(found) if is_of(found, csv) => {
                    let mut found = found.clone();
                    found.metadata.labels.insert(OWNER.into(), csv.name().into());
                    self.remove(&reference);
                    self.stop(&found);
                }
                Lookup::Unknown
                    if !self.successor(csv).is_some_and(|next| next.has_succeeded()) =>
                {
                    self.remove(&reference);
                    if csv.has_succeeded() || csv.is_being_replaced() {
                        let (deployment, owner) = (reference.key(), Some(csv.reference()));
                        self.record(ClusterChange::Stopped { deployment, owner });
                    }
                }
                _ => {}
            }
        }
    }

    /// Takes its pods away.
    pub fn stop(&mut self, deployment: &Deployment) {
        self.pods_of(deployment).iter().for_each(|pod| self.remove(&pod.reference()));
        if deployment.status.available_replicas > 0 {
            let owner = self.owner_of(deployment);
            self.record(ClusterChange::Stopped { deployment: deployment.key(), owner });
        }
    }

    fn pods_of(&self, deployment: &Deployment) -> Vec<Pod> {
        let pods = self.objects().pods.seen_in(deployment.namespace());
        pods.filter(|pod| deployment.owns(pod)).cloned().collect()
    }

    pub fn note_rollout(&mut self, old: &Deployment, new: &Deployment) {
        let is_scaled_up = old.wanted_replicas() == 0 && new.wanted_replicas() > 0;
        if old.spec.template != new.spec.template || is_scaled_up {
            self.restarting.insert(new.reference());
        }
        let (before, after) =
            (&old.spec.template.spec.containers, &new.spec.template.spec.containers);
        for (container, now) in before.iter().zip(after) {
            for (resource, to) in &now.resources.limits {
                let from = container.resources.limits.get(resource);
                if from.is_none_or(|from| from.millis() > to.millis()) {
                    self.record(ClusterChange::LimitLowered {
                        deployment: new.key(),
                        container: container.name.clone(),
                        resource: resource.clone(),
                        from: from.map_or("unlimited".into(), ToString::to_string),
                        to: to.to_string(),
                    });
                }
            }
        }
    }

    /// Kubernetes' Deployment controller.
    pub fn sync_deployment(&mut self, key: &Key) {
        let Some(mut deployment) = self.get::<Deployment>(key) else { return };
        let reference = deployment.reference();
        let is_replaced = self.restarting.remove(&reference);
        let replicas = deployment.wanted_replicas();
        if replicas == 0 {
            self.stop(&deployment);
            deployment.status = Default::default();
            return self.put(deployment);
        }
        let pods = self.pods_of(&deployment);
        let is_sound = deployment.is_rolled_out() && Fault::of_newest(pods.iter()).is_none();
        if is_sound && !is_replaced {
            return;
        }
        if is_replaced && (deployment.status.available_replicas > 0 || !pods.is_empty()) {
            let owner = self.owner_of(&deployment);
            self.record(ClusterChange::Restarted { deployment: key.clone(), owner });
        }
        if !self.would_run(&deployment, is_replaced) {
            return self.keep_fault(deployment);
        }
        let template = deployment.spec.template.clone();
        self.start_pod(&reference, &pods, template.metadata.labels, template.spec);
        let status = &mut deployment.status;
        (status.replicas, status.available_replicas, status.updated_replicas) =
            (replicas, replicas, replicas);
        status.conditions.0 =
            vec![self.condition("Available", true, "MinimumReplicasAvailable", "")];
        self.report_available(&deployment);
        self.notify_started(&deployment);
        self.queue_work(Work::Namespace(key.namespace.clone()));
        self.put(deployment);
    }

    fn would_run(&mut self, deployment: &Deployment, is_replaced: bool) -> bool {
        let owner = deployment.reference();
        let old = self.before.deployments.at(&deployment.key()).found();
        let Some((old, fault)) = old.and_then(|old| Some((old, self.fault_of(old)?))) else {
            let is_placed_anew = old.is_some_and(|old| {
                let [old, new] = [old, deployment].map(|one| &one.spec.template.spec.node_selector);
                !crate::model::has_labels(old, new)
            });
            match is_placed_anew {
                true => self.unknown(Unknown::Pod(owner)),
                false => self.assume(Assumption::Starts(owner)),
            }
            return true;
        };
        let former = old.label(OWNER).or_else(|| {
            self.before.csvs.seen_in(old.namespace()).find(|csv| is_of(old, csv)).map(Object::name)
        });
        let versions = [old, deployment].map(|one| one.label(super::extension::BUNDLE_LABEL));
        let next = NextPod {
            old: &old.spec.template.spec,
            new: &deployment.spec.template.spec,
            is_other_version: versions[0] != versions[1]
                || deployment.label(OWNER).is_some_and(|owner| former != Some(owner)),
            has_unread_change: self.unread_fields.contains_key(&owner),
            is_replaced,
            owner,
        };
        self.is_cured(&fault, &next)
    }

    /// Of a Deployment as it was.
    fn fault_of(&self, deployment: &Deployment) -> Option<Fault> {
        if let Some(refusal) = deployment.status.conditions.if_true("ReplicaFailure") {
            return Some(Fault::Refused(refusal.message.to_string()));
        }
        let is_stuck = deployment.wanted_replicas() > 0 && !deployment.is_rolled_out();
        if is_stuck {
            self.reader.want_list::<Pod>(deployment.namespace());
        }
        let pods = self.before.pods.seen_in(deployment.namespace());
        let fault = Fault::of_newest(pods.filter(|pod| deployment.owns(pod)));
        fault.or(is_stuck.then_some(Fault::NotReady))
    }

    /// The new pods fail as the old ones did, so these stand for them, with their logs and events.
    fn keep_fault(&mut self, mut deployment: Deployment) {
        let before = self.before;
        let Some(old) = before.deployments.at(&deployment.key()).found() else { return };
        self.pods_of(&deployment)
            .iter()
            .filter(|pod| before.pods.at(&pod.key()).found().is_none())
            .for_each(|pod| self.remove(&pod.reference()));
        for pod in before.pods.seen_in(old.namespace()).filter(|pod| old.owns(pod)) {
            self.put(pod.clone());
        }
        deployment.status.clone_from(&old.status);
        self.put(deployment);
    }
}

/// During an upgrade both versions name the Deployment, and its label says whose it is.
fn is_of(deployment: &Deployment, csv: &Csv) -> bool {
    let mut wanted = csv.spec.install.spec.deployments.iter();
    wanted.any(|wanted| wanted.name == deployment.name())
        && deployment.label(OWNER).is_none_or(|owner| owner == csv.name())
}
