//! Fixes of several steps that more than one check prescribes.

use serde_json::{Value, json};

use super::{Context, Fix};
use crate::catalog::Bundle;
use crate::model::{
    Action, BundleKey, Controller, Csv, InstallPlan, Lookup, Object, Step, Subscription, Target,
};

impl<'a> Context<'a> {
    /// A bundle of the Subscription's channel, or its head. With no channel named, the default one.
    pub fn offered(&self, subscription: &Subscription, csv: Option<&str>) -> Lookup<&'a Bundle> {
        let (catalog, package) = (subscription.catalog(), &subscription.spec.package);
        if self.catalog_of(subscription).is_none() {
            return Lookup::Unknown;
        }
        let in_channel = |channel: &String| {
            let key = BundleKey {
                package: package.clone(),
                channel: channel.clone(),
                name: csv.map(Into::into),
            };
            self.bundle(&catalog, &key)
        };
        if !subscription.spec.channel.is_empty() {
            return in_channel(&subscription.spec.channel);
        }
        let outline = match self.outline(&catalog, package) {
            Lookup::Found(outline) => outline,
            Lookup::Absent => return Lookup::Absent,
            Lookup::Unknown => return Lookup::Unknown,
        };
        let others = outline.channels.keys().filter(|_| csv.is_some());
        let answers: Vec<_> =
            [&outline.default_channel].into_iter().chain(others).map(in_channel).collect();
        answers
            .into_iter()
            .min_by_key(|answer| (answer.found().is_none(), answer.is_absent()))
            .unwrap_or(Lookup::Unknown)
    }

    /// Any change to an object makes OLM look at it at once; for a Subscription, at its namespace.
    pub fn nudge(&self, object: &impl Object) -> Action {
        let stamp = self.snapshot.now.as_second().to_string();
        Action::annotate(&object.reference(), Action::RESYNC, Some(&stamp))
    }

    /// Saves the Subscription, deletes it with `csvs`, and creates it again from the file.
    pub fn resubscribe(
        &self,
        subscription: &Subscription,
        starting_csv: Option<&str>,
        csvs: &[&Csv],
    ) -> Vec<Action> {
        let saved = subscription.reference();
        let mut changes = json!({ "spec": { "startingCSV": starting_csv } });
        if subscription.annotation(Subscription::GENERATED_BY).is_some() {
            changes["metadata"] = json!({ "annotations": { Subscription::GENERATED_BY: null } });
        }
        // Everything is saved before anything is deleted.
        let objects = [saved.clone()].into_iter().chain(csvs.iter().map(|csv| csv.reference()));
        let targets: Vec<Target> = objects.map(Target::Object).collect();
        let saves = targets.iter().cloned().map(Action::Save);
        let deletions = targets.iter().cloned().map(Action::delete);
        saves.chain(deletions).chain([Action::CreateFromSaved { saved, changes }]).collect()
    }

    /// Takes the operator down and installs `version`. Its CRDs and custom resources stay.
    pub fn reinstall(&self, subscription: &'a Subscription, version: &str) -> Fix {
        let namespace = subscription.namespace();
        let csvs = self
            .lineage(subscription)
            .into_iter()
            .filter_map(|name| self.objects.csvs.get(namespace, name).found());
        let commands = self.resubscribe(subscription, Some(version), &csvs.collect::<Vec<_>>());
        self.with_downtime(
            subscription,
            version,
            "Reinstall: save and delete the Subscription and its CSVs, then subscribe again.",
            commands,
        )
    }

    /// A fix that deletes a CSV has commands only if the catalog shows that `version` can come back.
    pub fn with_downtime(
        &self,
        subscription: &Subscription,
        version: &str,
        what: &str,
        commands: Vec<Action>,
    ) -> Fix {
        let is_deprecated = |bundle: &Bundle| {
            bundle.properties.iter().any(|property| property.kind == "olm.deprecated")
        };
        let approval = if self.needs_approval(subscription.namespace()) {
            " and its plan is approved"
        } else {
            ""
        };
        let places = self.layout.catalog_namespaces(self.snapshot, subscription.namespace());
        let is_listed = |place: &&str| self.objects.catalogs.coverage.is_complete(place);
        let (outlook, commands) = match self.offered(subscription, Some(version)) {
            Lookup::Found(_) if !places.iter().all(is_listed) => (
                "First have a cluster administrator check the global catalogs: while one is down, the operator does not come back.".into(),
                vec![],
            ),
            Lookup::Found(bundle) if !is_deprecated(bundle) => (
                format!(
                    "The operator is down until {version} is back{approval}; its CRDs and custom resources stay."
                ),
                commands,
            ),
            Lookup::Found(_) | Lookup::Absent => (
                format!(
                    "This is not possible now: the channel does not offer {version}, so it would not come back."
                ),
                vec![],
            ),
            Lookup::Unknown => (
                format!(
                    "First make sure that the channel still offers {version}: its content could not be read, and the operator is down until it is back."
                ),
                vec![],
            ),
        };
        Fix::new(format!("{what} {outlook}"), commands)
    }

    /// One Manual Subscription makes every plan of its namespace Manual (`syncResolvingNamespace`).
    pub fn needs_approval(&self, namespace: &str) -> bool {
        self.subscriptions_in(namespace).any(Subscription::is_manual)
    }

    /// Retries a Failed plan without stopping an operator. `when` opens the description.
    pub fn retry_plan(&self, plan: &InstallPlan, when: &str) -> Fix {
        let subscriptions = self.subscriptions_of_plan(plan);
        if subscriptions.iter().any(|subscription| !self.csv_of(subscription).is_absent()) {
            // With its CSV in place OLM makes no new plan, so this one has to run again.
            let description =
                format!("{when} run the plan again; it continues at the step that failed.");
            Fix::new(description, [self.rerun(plan, |_| false)])
        } else {
            let approval = if self.needs_approval(plan.namespace()) {
                ", which will wait for approval"
            } else {
                ""
            };
            let commands = self.delete_plan(plan);
            Fix::new(
                format!("{when} delete the Failed plan; OLM makes a new one{approval}."),
                commands,
            )
        }
    }

    /// Deletes a plan. OLM's `ensureSubscriptionInstallPlanState` stalls the namespace on an
    /// `olm.generated-by` that names a plan which is gone, so those annotations go first.
    pub fn delete_plan(&self, plan: &InstallPlan) -> Vec<Action> {
        let generated = self
            .subscriptions_in(plan.namespace())
            .filter(|s| s.annotation(Subscription::GENERATED_BY) == Some(plan.name()));
        let removals = generated.filter_map(|s| self.remove_generated_by(s));
        removals.chain([Action::delete(&plan.reference())]).collect()
    }

    pub fn remove_generated_by(&self, subscription: &Subscription) -> Option<Action> {
        subscription.annotation(Subscription::GENERATED_BY)?;
        Some(Action::annotate(&subscription.reference(), Subscription::GENERATED_BY, None))
    }

    /// Sets a finished plan back to Installing, and the steps that `redo` picks back to not done.
    pub fn rerun(&self, plan: &InstallPlan, redo: impl Fn(&Step) -> bool) -> Action {
        let set = |path: String, value: Value| json!({ "op": "add", "path": path, "value": value });
        let steps = plan.status.steps.iter().enumerate().filter(|(_, step)| redo(step));
        let steps =
            steps.map(|(index, _)| set(format!("/status/plan/{index}/status"), "Unknown".into()));
        let restart = [
            set("/status/phase".into(), "Installing".into()),
            set("/status/conditions".into(), json!([])),
        ];
        // Without its old start time the plan gets its full minute of retries again.
        let clock =
            plan.status.start_time.map(|_| json!({ "op": "remove", "path": "/status/startTime" }));
        Action::patch_status(&plan.reference(), steps.chain(restart).chain(clock).collect())
    }

    /// The running CSVs that a plan replaces, each as `old to new`.
    pub fn upgraded_by(&self, plan: &InstallPlan) -> Vec<String> {
        let upgrade = |new: &str| Some(format!("{} to {new}", self.replaced_by(plan, new)?));
        plan.csv_names().into_iter().filter_map(upgrade).collect()
    }

    /// The installed CSV that one of a plan's CSVs replaces.
    pub fn replaced_by(&self, plan: &InstallPlan, new: &str) -> Option<String> {
        let csvs = &self.objects.csvs;
        let namespace = plan.namespace();
        let mut choosers =
            self.subscriptions_in(namespace).filter(|s| s.current_csv() == Some(new));
        let by_subscription = choosers.find_map(|s| s.installed_csv().filter(|old| *old != new));
        let by_csv = csvs.get(namespace, new).found().map(|csv| csv.spec.replaces.as_str());
        let by_lookup = plan
            .status
            .bundle_lookups
            .iter()
            .find(|l| l.identifier == new)
            .map(|l| l.replaces.as_str());
        let is_there = |old: &&str| csvs.get(namespace, old).found().is_some();
        let by_subscription = by_subscription.filter(|old| !csvs.get(namespace, old).is_absent());
        by_subscription.or(by_csv.filter(is_there)).or(by_lookup.filter(is_there)).map(Into::into)
    }

    /// Where to look when nothing else explains what OLM does.
    pub fn read_olm_log(&self, controller: &str) -> Fix {
        self.read_log(self.layout.home.as_deref(), controller)
    }

    pub fn read_controller_log(&self, controller: Controller) -> Fix {
        let home = controller.find(self.objects).map(Object::namespace);
        self.read_log(home, controller.deployment_name())
    }

    fn read_log(&self, home: Option<&str>, controller: &str) -> Fix {
        let command = Action::deployment_log(home.unwrap_or("<OLM's namespace>"), controller);
        Fix::new(format!("Read the log of {controller}."), [command]).needs_input_if(home.is_none())
    }
}
