//! Tries one fix: applies it to a copy of the snapshot, and diagnoses the copy.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use super::effects;
use super::trial::{Objection, Trial};
use crate::diagnosis::{
    Client, Code, Effect, EffectKind, Finding, Fix, Options, Rehearsal, Report, Risk, Severity,
    diagnose,
};
use crate::model::{Action, Kind, Object, ObjectRef, Patch, Reader, Snapshot};
use crate::simulation::Rejection;

/// A fault can hide another, and that one a third.
const MOST_FOLLOW_UPS: usize = 3;
/// Past this many namespaces one diagnosis of them all is cheaper than one of each.
pub const MOST_SCOPES: usize = 8;
/// A rehearsal costs as much as a diagnosis of its namespace, or of the cluster.
const MOST_IN_ONE_SCOPE: usize = 20;
/// That cost grows with the findings of the scope, so past this many fewer are rehearsed.
const CROWDED: usize = 30;

/// What makes two findings the same, before and after a change.
pub type Identity = (Code, ObjectRef);

pub fn identity(finding: &Finding) -> Identity {
    (finding.code, finding.object.clone())
}

pub struct Rehearser<'a> {
    pub reader: &'a Reader<'a>,
    pub options: &'a Options,
    pub client: Client,
    known: BTreeSet<Identity>,
    /// How many findings each namespace has, and how many of those have been admitted.
    counts: BTreeMap<Option<String>, usize>,
    admitted: RefCell<BTreeMap<Option<String>, usize>>,
}

/// A fix that may be printed, and whether with its commands.
pub struct Rehearsed {
    pub fix: Fix,
    /// It is destructive, and its outcome is unknown.
    pub is_withheld: bool,
}

impl<'a> Rehearser<'a> {
    pub fn new(reader: &'a Reader<'a>, options: &'a Options, report: &Report) -> Self {
        let known = report.findings.iter().chain(&report.ignored).map(identity).collect();
        let (client, (counts, admitted)) = (report.client.clone(), Default::default());
        let mut rehearser = Self { reader, options, client, known, counts, admitted };
        for finding in &report.findings {
            let scope = rehearser.namespace_of(finding).cloned();
            *rehearser.counts.entry(scope).or_default() += 1;
        }
        rehearser
    }

    /// Counts a finding. `false` once its scope has had its share of rehearsals, unless the user
    /// asked about its object.
    pub fn admit(&self, finding: &Finding) -> bool {
        let share = MOST_IN_ONE_SCOPE * CROWDED / self.findings_beside(finding).max(CROWDED);
        let mut admitted = self.admitted.borrow_mut();
        let count = admitted.entry(self.namespace_of(finding).cloned()).or_default();
        *count += 1;
        *count <= share.max(1)
            || self.options.focus.iter().flatten().any(|one| *one == finding.object)
    }

    pub fn is_crowded(&self, finding: &Finding) -> bool {
        self.findings_beside(finding) > CROWDED
    }

    fn findings_beside(&self, finding: &Finding) -> usize {
        self.counts.get(&self.namespace_of(finding).cloned()).copied().unwrap_or_default()
    }

    /// The one namespace whose diagnosis shows the finding, if it concerns no other.
    pub fn namespace_of<'f>(&self, finding: &'f Finding) -> Option<&'f String> {
        let ObjectRef { kind, namespace, name } = &finding.object;
        match kind {
            Kind::Namespace => Some(name),
            Kind::CatalogSource if *namespace != self.reader.layout.global_namespace => {
                Some(namespace)
            }
            Kind::Subscription | Kind::InstallPlan | Kind::Csv | Kind::OperatorGroup => {
                Some(namespace)
            }
            _ => None,
        }
    }

    pub fn rehearse(&self, finding: &Finding, fix: &Fix) -> Result<Rehearsed, Objection> {
        match fix.is_runnable() {
            true => self.judge(finding, fix, MOST_FOLLOW_UPS),
            false => self.estimate(finding, fix),
        }
    }

    fn judge(
        &self,
        finding: &Finding,
        fix: &Fix,
        follow_ups: usize,
    ) -> Result<Rehearsed, Objection> {
        let trial = Trial::run(self.reader, &fix.actions);
        if let Some(objection) = trial.objection() {
            return Err(objection);
        }
        let before = &self.reader.snapshot.objects;
        let is_withheld = !trial.is_tested() && trial.is_destructive(before);
        if let Some(loss) = trial.loss().filter(|_| !is_withheld) {
            return Err(Objection::Harms(loss.clone()));
        }
        let scopes = self.scopes(finding, &trial);
        let after = self.findings_in(&trial.simulation.snapshot, &scopes);
        if trial.is_tested() && after.iter().any(|left| identity(left) == identity(finding)) {
            return Err(Objection::Remains);
        }
        let mut described = trial.describe(self.reader, &self.client, fix);
        let is_still_blocked = |operator: &ObjectRef| {
            after.iter().any(|left| left.is_error() && left.affects.contains(operator))
        };
        add_effects(
            &mut described,
            self.redirected(&fix.actions).filter(|e| is_still_blocked(&e.object)),
        );

        let Some(new) = self.new_faults(after, &scopes).into_iter().next() else {
            return Ok(Rehearsed { fix: described, is_withheld });
        };
        // A fault that was there all along concerns only what the first one blocked, or nothing that runs.
        let was_hidden = new
            .affects
            .iter()
            .all(|object| finding.concerns(object) || before.meta(object).is_none());
        let changes_operator =
            trial.effects.iter().any(|effect| effect.effect > EffectKind::MayUpgrade);
        if !was_hidden || changes_operator {
            return Err(Objection::Causes(new.summary));
        }
        let next = new
            .fixes
            .first()
            .filter(|next| follow_ups > 0 && new.is_error() && self.can_follow(next, &fix.actions));
        let both = next.and_then(|next| {
            let next = Fix {
                description: format!(
                    "That shows another fault: {}. {}",
                    new.summary, next.description
                ),
                ..next.clone()
            };
            self.judge(finding, &fix.clone().followed_by(next), follow_ups - 1).ok()
        });
        Ok(both.filter(|both| !both.is_withheld).unwrap_or_else(|| {
            described.rehearsal = Rehearsal::Untested;
            described.untested_because.push(format!("another fault then shows ({})", new.summary));
            Rehearsed { fix: described, is_withheld }
        }))
    }

    /// A fix that needs a value or a person's work has no outcome to judge, only effects to foresee.
    fn estimate(&self, finding: &Finding, fix: &Fix) -> Result<Rehearsed, Objection> {
        let mut trial = Trial::run(self.reader, &fix.actions);
        match trial.objection() {
            // A placeholder is no valid value, and names nothing that exists.
            Some(Objection::Refused(
                Rejection::Invalid(..) | Rejection::NotFound(_) | Rejection::Timeout(_),
            ))
            | None => {}
            Some(objection) => return Err(objection),
        }
        if fix.needs_input {
            trial.effects.retain(|effect| {
                effect.effect <= EffectKind::MayUpgrade
                    && effect.effect > EffectKind::AwaitsApproval
            });
            trial.simulation.unknowns.clear();
            trial.simulation.assumptions.clear();
        }
        let is_withheld = trial.is_destructive(&self.reader.snapshot.objects);
        let mut described = trial.describe(self.reader, &self.client, fix);
        described.rehearsal = Rehearsal::Untested;
        let is_foreseen =
            trial.effects.iter().any(|effect| effect.effect >= EffectKind::MayUpgrade);
        let pending =
            finding.affects.iter().filter(|object| !is_foreseen && self.awaits_upgrade(object));
        let pending = pending.filter_map(|object| self.may_upgrade(object));
        add_effects(&mut described, self.redirected(&fix.actions).chain(pending));
        Ok(Rehearsed { fix: described, is_withheld })
    }

    /// The installed operators whose spec the actions change. What they then find is not known.
    fn redirected(&self, actions: &[Action]) -> impl Iterator<Item = Effect> {
        actions.iter().filter_map(|action| match action {
            Action::Patch { target, patch: Patch::Object(patch) }
                if patch["spec"]["config"].is_null() =>
            {
                self.may_upgrade(target.object()?)
            }
            _ => None,
        })
    }

    fn may_upgrade(&self, operator: &ObjectRef) -> Option<Effect> {
        let objects = &self.reader.snapshot.objects;
        let installed = match operator.kind {
            Kind::Subscription => {
                let mut neighbours = objects.subscriptions.seen_in(&operator.namespace);
                let subscription = objects.subscriptions.at(&operator.key()).found()?;
                subscription.installed_csv().filter(|_| !neighbours.any(|one| one.is_manual()))?
            }
            Kind::ClusterExtension => {
                &objects.extensions.at(&operator.key()).found()?.installed()?.name
            }
            _ => return None,
        };
        Some(effects::may_upgrade(operator.clone(), installed))
    }

    /// Whether OLM has chosen a version for it that does not run yet.
    fn awaits_upgrade(&self, operator: &ObjectRef) -> bool {
        let objects = &self.reader.snapshot.objects;
        let subscription = objects.subscriptions.at(&operator.key()).found();
        subscription.filter(|_| operator.kind == Kind::Subscription).is_some_and(|subscription| {
            let current = subscription.current_csv().unwrap_or_default();
            let csv = objects.csvs.get(subscription.namespace(), current).found();
            subscription.installed_csv() != Some(current)
                || csv.is_some_and(|csv| !csv.has_succeeded() && !csv.spec.replaces.is_empty())
        })
    }

    /// The simulation invents the names of the plans, pods and Subscriptions that OLM would create,
    /// so no command may name one.
    pub fn can_follow(&self, next: &Fix, earlier: &[Action]) -> bool {
        let is_real = |action: &Action| {
            let Some(target) = action.changes() else { return true };
            let is_created = |by: &Action| {
                matches!(by, Action::Create { .. } | Action::CreateFromSaved { .. })
                    && by.changes().as_ref() == Some(&target)
            };
            let exists = |object| self.reader.snapshot.objects.meta(object).is_some();
            is_created(action)
                || target.object().is_none_or(exists)
                || earlier.iter().any(is_created)
        };
        next.is_runnable() && next.actions.iter().all(is_real)
    }

    /// The scopes whose diagnoses together show the finding and all that the trial changed.
    fn scopes(&self, finding: &Finding, trial: &Trial) -> Vec<Option<String>> {
        let own = self.namespace_of(finding);
        let touched: BTreeSet<&String> = trial.simulation.namespaces.iter().chain(own).collect();
        let each = touched.iter().map(|&namespace| Some(namespace.clone()));
        match (own, &self.options.namespace) {
            _ if touched.len() > MOST_SCOPES => vec![None],
            (Some(_), _) => each.collect(),
            (None, None) => vec![None],
            (None, scope) => {
                each.chain([scope.clone()]).collect::<BTreeSet<_>>().into_iter().collect()
            }
        }
    }

    pub fn findings_in(&self, snapshot: &Snapshot, scopes: &[Option<String>]) -> Vec<Finding> {
        let of_scope = |scope: &Option<String>| {
            let options = Options { namespace: scope.clone(), ..Options::default() };
            self.reader.with_copy(snapshot, |copy| diagnose(copy, &options).findings)
        };
        scopes.iter().flat_map(of_scope).collect()
    }

    /// The errors and warnings among `after` that the snapshot does not have, worst first.
    pub fn new_faults(&self, mut after: Vec<Finding>, scopes: &[Option<String>]) -> Vec<Finding> {
        after.retain(|finding| {
            finding.severity < Severity::Info && !self.known.contains(&identity(finding))
        });
        if !after.is_empty() {
            // The report may have been narrowed, or be of another scope.
            let before = self.findings_in(self.reader.snapshot, scopes);
            let before: BTreeSet<Identity> = before.iter().map(identity).collect();
            after.retain(|finding| !before.contains(&identity(finding)));
        }
        after.sort_by_key(|finding| (finding.severity, finding.code));
        after
    }
}

fn add_effects(fix: &mut Fix, more: impl Iterator<Item = Effect>) {
    fix.effects = effects::sorted(fix.effects.drain(..).chain(more).collect());
    fix.risk = fix.effects.iter().map(|effect| effect.effect.risk()).max().unwrap_or(Risk::Safe);
}
