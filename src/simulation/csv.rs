//! The phases of a CSV (`transitionCSVState`). Each pass takes it as far as it can go.

use super::Unknown;
use super::group::{API_CONFLICT, GROUP_REASONS, GroupError, STATIC_APIS};
use super::queue::OLM_OPERATOR;
use super::simulator::Simulator;
use crate::model::{Csv, Kind, Object, OperatorCondition, OperatorGroup, Phase, Transition};

impl Simulator<'_> {
    pub fn sync_csvs(&mut self, namespace: &str) {
        let keys: Vec<_> = self.objects().csvs.seen_in(namespace).map(Object::key).collect();
        for key in keys {
            let Some(mut csv) = self.get::<Csv>(&key) else { continue };
            if csv.is_being_deleted() {
                self.finish_deletion(&csv);
            } else if self.is_replaced(&csv) {
                self.delete(&csv.reference(), false);
                self.woken.insert(namespace.into());
            } else if csv.status.reason != "InstallComponentFailedNoRetry" {
                self.transition(&mut csv);
                self.put(csv);
            }
        }
    }

    /// One that was stuck although olm-operator ran stays so, unless a webhook has been changed.
    fn finish_deletion(&mut self, csv: &Csv) {
        let was_stuck =
            self.before.csvs.at(&csv.key()).found().is_some_and(Object::is_being_deleted);
        let home = self.reader.layout.home.as_deref().unwrap_or_default();
        let operator = self.before.deployments.get(home, OLM_OPERATOR).found();
        let was_down = operator.is_some_and(|operator| operator.status.available_replicas == 0);
        if !was_stuck || was_down {
            self.delete(&csv.reference(), false);
        } else if self.has_edited_webhook() {
            self.unknown(Unknown::Error(csv.reference()));
            self.delete(&csv.reference(), false);
        }
    }

    pub fn has_edited_webhook(&self) -> bool {
        let mut kinds = self.edited.iter().filter_map(|target| Some(target.object()?.kind));
        kinds.any(|kind| {
            matches!(
                kind,
                Kind::ValidatingWebhooks | Kind::MutatingWebhooks | Kind::Crd | Kind::ApiService
            )
        })
    }

    pub fn successor(&self, csv: &Csv) -> Option<Csv> {
        let mut csvs = self.objects().csvs.seen_in(csv.namespace());
        csvs.find(|next| next.spec.replaces == csv.name() && next.name() != csv.name()).cloned()
    }

    fn predecessor(&self, csv: &Csv) -> Option<&Csv> {
        let found = self.objects().csvs.get(csv.namespace(), &csv.spec.replaces).found();
        found.filter(|old| old.name() != csv.name())
    }

    /// The later CSVs of its chain of replacements, in order.
    fn successors(&self, csv: &Csv) -> Vec<Csv> {
        let most = self.objects().csvs.seen_in(csv.namespace()).count();
        std::iter::successors(self.successor(csv), |one| self.successor(one)).take(most).collect()
    }

    fn fails_forward(&self, csv: &Csv) -> bool {
        self.objects().groups.seen_in(csv.namespace()).any(OperatorGroup::fails_forward)
    }

    /// The oldest of a chain goes first, once the next has Succeeded; with fail-forward, the last.
    fn is_replaced(&self, csv: &Csv) -> bool {
        if !csv.is_being_replaced() || self.predecessor(csv).is_some() {
            return false;
        }
        let chain = self.successors(csv);
        let next = if self.fails_forward(csv) { chain.last() } else { chain.first() };
        next.is_some_and(Csv::has_succeeded)
    }

    fn transition(&mut self, csv: &mut Csv) {
        let is_failed_by_group = GROUP_REASONS.contains(&csv.status.reason.as_str());
        match self.check_group(csv) {
            Some(Err((reason, message))) => {
                if [API_CONFLICT, STATIC_APIS].contains(&reason) {
                    self.delete_deployments(csv);
                }
                return self.set_phase(csv, Phase::Failed, reason, &message);
            }
            None if is_failed_by_group => return,
            _ if is_failed_by_group => {
                self.set_phase(
                    csv,
                    Phase::Pending,
                    "RequirementsUnknown",
                    "requirements not yet checked",
                );
            }
            _ => {}
        }
        let may_hand_over =
            csv.has_succeeded() || (csv.status.phase == Phase::Failed && self.fails_forward(csv));
        match self.successor(csv) {
            _ if csv.is_being_replaced() => {}
            Some(next) if may_hand_over => {
                let message = format!("being replaced by csv: {}", next.name());
                self.set_phase(csv, Phase::Replacing, "BeingReplaced", &message);
            }
            _ => self.install(csv),
        }
    }

    /// `operatorGroupForCSV`. `None` if the groups were not listed.
    fn check_group(&mut self, csv: &mut Csv) -> Option<Result<(), GroupError>> {
        Some(match self.objects().groups.all_in(csv.namespace())?[..] {
            [] => Err(("NoOperatorGroup", "csv in namespace with no operatorgroups".into())),
            [group] => self.admit(csv, group.clone()),
            _ => Err((
                "TooManyOperatorGroups",
                "csv created in namespace with multiple operatorgroups, can't pick one automatically".into(),
            )),
        })
    }

    fn install(&mut self, csv: &mut Csv) {
        let reason = csv.failure().map_or(&*csv.status.reason, |(reason, _)| reason).to_owned();
        let is_fresh = match reason.as_str() {
            "InvalidInstallStrategy" | "InvalidWebhookDescription" | "InvalidInstallModes" => {
                return;
            }
            "InstallComponentFailed" if !self.is_rejection_cured(csv) => return,
            ""
            | "RequirementsUnknown"
            | "RequirementsNotMet"
            | "OperatorConditionNotUpgradeable"
            | "OwnerConflict"
            | "InstallComponentFailed" => true,
            _ => false,
        };
        if is_fresh && let Some(why) = self.upgrade_hold(csv) {
            let message = format!("operator is not upgradeable: {why}");
            return self.set_phase(
                csv,
                Phase::Pending,
                "OperatorConditionNotUpgradeable",
                &message,
            );
        }
        if !self.check_requirements(csv) {
            let message = "one or more requirements couldn't be found";
            return self.set_phase(csv, Phase::Pending, "RequirementsNotMet", message);
        }
        if is_fresh && self.has_owner_conflict(csv) {
            return self.set_phase(
                csv,
                Phase::Failed,
                "OwnerConflict",
                "conflicting CRD owner in namespace",
            );
        }
        if is_fresh && self.predecessor(csv).is_some_and(|old| !old.is_being_replaced()) {
            if csv.status.phase != Phase::Pending {
                self.set_phase(
                    csv,
                    Phase::Pending,
                    "RequirementsUnknown",
                    "requirements not yet checked",
                );
            }
            return;
        }
        let deployments = csv.spec.install.spec.deployments.clone();
        let was_waiting = !is_fresh && !csv.has_succeeded() && !self.has_rolled_out(csv);
        match self.install_deployments(csv, is_fresh) {
            // It waits for something other than its Deployments, such as a webhook.
            Some(true) if was_waiting && !self.has_rolled_out(csv) => {}
            Some(true) => {
                self.set_phase(
                    csv,
                    Phase::Succeeded,
                    "InstallSucceeded",
                    "install strategy completed with no errors",
                );
            }
            Some(false) if is_fresh || (csv.has_succeeded() && self.has_rolled_out(csv)) => {
                let name = deployments.first().map_or("", |deployment| &deployment.name);
                let message = format!("installing: waiting for deployment {name} to become ready");
                self.set_phase(csv, Phase::Installing, "InstallWaiting", &message);
            }
            Some(false) | None => {}
        }
    }

    /// Whether one of its Deployments has been written here.
    fn has_rolled_out(&self, csv: &Csv) -> bool {
        csv.spec.install.spec.deployments.iter().any(|wanted| {
            let key = crate::model::Key::new(csv.namespace(), &wanted.name);
            self.injected.contains_key(&key)
                || self.objects().deployments.at(&key).found()
                    != self.before.deployments.at(&key).found()
        })
    }

    /// The API server refused a Deployment. One that is gone no longer has an immutable selector.
    fn is_rejection_cured(&mut self, csv: &Csv) -> bool {
        let message = csv.failure().map_or("", |(_, message)| message);
        let mut wanted = csv.spec.install.spec.deployments.iter();
        let is_gone = |name| self.objects().deployments.get(csv.namespace(), name).is_absent();
        if message.contains("field is immutable") {
            return wanted
                .any(|one| is_gone(&one.name) && message.contains(&format!("\"{}\"", one.name)));
        }
        let may_pass = self.has_new_settings(csv)
            || self.has_edited_subject_of(message)
            || self.has_edited_webhook();
        if may_pass {
            self.unknown(Unknown::Error(csv.reference()));
        }
        may_pass
    }

    /// `isOperatorUpgradeable`, of the CSV that this one replaces.
    fn upgrade_hold(&self, csv: &Csv) -> Option<String> {
        let old = self.predecessor(csv)?;
        if self.before.csvs.at(&old.key()).found().is_some() {
            self.reader.get::<OperatorCondition>(old.namespace(), old.name());
        }
        let Some(held) = self.objects().operator_conditions.at(&old.key()).found() else {
            let was_held = csv.status.reason == "OperatorConditionNotUpgradeable";
            return was_held.then(|| csv.status.message.to_string());
        };
        let is_outdated = |at: i64| at != held.metadata.generation;
        let hold = match held.spec.overrides.get("Upgradeable") {
            Some(overridden) => Some(overridden).filter(|one| one.status != "True"),
            None => (held.status.conditions.get("Upgradeable")).filter(|one| {
                one.status == "False" || one.observed_generation.is_some_and(is_outdated)
            }),
        };
        hold.map(|condition| condition.message.to_string())
    }

    /// `crdOwnerConflicts`: another CSV owns one of its CRDs, and neither replaces the other.
    fn has_owner_conflict(&self, csv: &Csv) -> bool {
        let owned = &csv.spec.crds.owned;
        let leads_to =
            |old: &Csv, new: &Csv| self.successors(old).iter().any(|one| one.name() == new.name());
        self.objects().csvs.seen_in(csv.namespace()).any(|other| {
            other.name() != csv.name()
                && other
                    .spec
                    .crds
                    .owned
                    .iter()
                    .any(|crd| owned.iter().any(|own| own.name == crd.name))
                && !leads_to(other, csv)
                && !leads_to(csv, other)
        })
    }

    /// A CSV that OLM keeps failing for the same reason stays as it was seen, at any point of the loop.
    fn set_phase(&self, csv: &mut Csv, phase: Phase, reason: &str, message: &str) {
        let is_same_phase = csv.status.phase == phase || reason == "RequirementsNotMet";
        if is_same_phase && (csv.status.reason == reason || phase == Phase::Succeeded) {
            return;
        }
        let status = &mut csv.status;
        (status.phase, status.reason) = (phase, reason.into());
        status.message = message.to_owned().into();
        status.last_transition_time = Some(self.time);
        status.history.retain(|step| step.phase == Phase::Succeeded);
        status.history.push(Transition {
            phase: status.phase.clone(),
            reason: status.reason.clone(),
            message: status.message.clone(),
            last_transition_time: status.last_transition_time,
        });
    }
}
