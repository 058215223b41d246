//! Collects the steps of a procedure, and diagnoses what they leave.

use std::collections::BTreeSet;

use super::approval::waiting_plan;
use super::{Alternative, OperatorOutcome, PlanError, PlanVerdict, Procedure, Reason};
use crate::diagnosis::{Client, Command, Finding, Fix, Options, Severity, diagnose};
use crate::model::text::list;
use crate::model::{Action, Kind, Object, ObjectRef, Objects, Reader, Snapshot, Target, Until};
use crate::repair::rehearsal::MOST_SCOPES;
use crate::repair::{Sequence, Trial};
use crate::simulation::ClusterChange;

pub type Planned<T = ()> = Result<T, PlanError>;

pub struct Planner<'a> {
    pub reader: &'a Reader<'a>,
    client: &'a Client,
    sequence: Sequence<'a>,
    pub(super) operators: Vec<OperatorOutcome>,
    pub(super) stays: Vec<String>,
    pub(super) notes: Vec<String>,
    /// `None` for a diagnosis of the namespaces that changed.
    pub(super) last_check: Option<Vec<String>>,
}

/// Runs `steps`. A refusal is a result too, so the error is never [`PlanError::Refused`].
pub fn plan<'a>(
    reader: &'a Reader<'a>,
    client: &'a Client,
    goal: String,
    steps: impl FnOnce(&mut Planner<'a>) -> Planned,
) -> Planned<Procedure> {
    let mut planner = Planner::new(reader, client);
    let refusal = match steps(&mut planner).and_then(|()| planner.check_outcome()) {
        Ok(()) => None,
        Err(PlanError::Refused(refusal)) => Some(refusal),
        Err(error) => return Err(error),
    };
    if refusal.is_some() {
        let mut unchanged = Planner::new(reader, client);
        if planner.sequence.steps.is_empty() {
            unchanged.operators = planner.operators;
        }
        planner = unchanged;
    }
    let last_check = planner.last_check.take().unwrap_or_else(|| planner.doctor(None));
    let Planner { sequence, operators, stays, notes, .. } = planner;
    let csvs =
        sequence.namespaces.iter().flat_map(|name| sequence.snapshot.objects.csvs.seen_in(name));
    let csvs = csvs.map(Object::key).collect();
    let steps = sequence.finish();
    let verdict = match (&refusal, steps.is_empty()) {
        (Some(_), _) => PlanVerdict::Refused,
        (None, true) => PlanVerdict::Holds,
        (None, false) => PlanVerdict::Planned,
    };
    let client = client.clone();
    Ok(Procedure {
        goal,
        verdict,
        steps,
        operators,
        csvs,
        stays,
        notes,
        refusal,
        client,
        last_check,
    })
}

impl<'a> Planner<'a> {
    fn new(reader: &'a Reader<'a>, client: &'a Client) -> Self {
        let (operators, stays, notes, last_check) = Default::default();
        let sequence = Sequence::new(reader, client);
        Self { reader, client, sequence, operators, stays, notes, last_check }
    }

    /// Rehearses another goal from the start, and keeps none of its steps.
    pub fn rehearse(&self, steps: impl FnOnce(&mut Self) -> Planned) -> Planned {
        let mut other = Self::new(self.reader, self.client);
        steps(&mut other).and_then(|()| other.check_outcome())
    }

    /// After the steps so far.
    pub(super) fn objects(&self) -> &Objects {
        &self.sequence.snapshot.objects
    }

    pub(super) fn try_next(&self, actions: &[Action]) -> Trial {
        self.sequence.try_next(actions)
    }

    pub(super) fn step(&mut self, description: &str, actions: &[Action]) -> Planned {
        self.add(description, self.try_next(actions))
    }

    pub(super) fn add(&mut self, description: &str, trial: Trial) -> Planned {
        if let Some(objection) = trial.objection() {
            return Err(PlanError::refused(Reason::Obstacle, format!("A step fails: {objection}")));
        }
        // OLM resolves again only once the replaced CSV has gone.
        let replaced = trial.simulation.changes.iter().filter_map(|change| match change {
            ClusterChange::CsvDeleted { csv, replaced_by: Some(_), .. } => {
                let csv = self.objects().csvs.at(csv).found()?.reference();
                Some(Action::Wait { target: Target::Object(csv), until: Until::Deleted })
            }
            _ => None,
        });
        let replaced: Vec<Action> = replaced.collect();
        self.sequence.add(&Fix::new(description, []), trial, Vec::new());
        if let Some(step) = self.sequence.steps.last_mut() {
            step.awaits.extend(replaced);
        }
        Ok(())
    }

    /// For a step that takes an operator down on the promise that it comes back.
    pub(super) fn add_if_tested(&mut self, description: &str, trial: Trial) -> Planned {
        match trial.is_tested() {
            true => self.add(description, trial),
            false => Err(PlanError::Unreadable(format!(
                "it takes a reinstall, which is not offered without a full rehearsal: {}",
                list(&trial.simulation.unknowns)
            ))),
        }
    }

    pub(super) fn note(&mut self, text: impl Into<String>) {
        self.notes.push(text.into());
    }

    pub(super) fn outcome(&mut self, object: &ObjectRef, text: impl Into<String>) {
        self.operators.push(OperatorOutcome { object: object.clone(), text: text.into() });
    }

    pub fn alternative(&self, description: impl Into<String>, arguments: &[&str]) -> Alternative {
        let command = Command { action: Action::plugin(arguments), client: self.client.clone() };
        Alternative { description: description.into(), command }
    }

    /// `plan VERB OPERATOR FLAGS…`
    pub(super) fn other_goal(
        &self,
        description: impl Into<String>,
        (verb, operator): (&str, &ObjectRef),
        flags: &[&str],
    ) -> Alternative {
        self.alternative(description, &[&["plan", verb, &word_for(operator)], flags].concat())
    }

    pub(super) fn diagnosis_of(&self, operator: &ObjectRef) -> Alternative {
        self.alternative("See what is wrong with it now", &["doctor", &word_for(operator)])
    }

    /// The check of one operator, or of the namespaces that changed. It waits, because OLM reports
    /// failures for a moment after each upgrade, but not for an upgrade that nobody is to approve.
    pub(super) fn doctor(&self, operator: Option<&ObjectRef>) -> Vec<String> {
        let (objects, namespaces) = (self.objects(), &self.sequence.namespaces);
        let subscriptions = namespaces.iter().flat_map(|name| objects.subscriptions.seen_in(name));
        let mut checked = subscriptions
            .filter(|one| operator.is_none_or(|operator| one.reference() == *operator));
        let is_held_up =
            checked.any(|one| !one.is_manual() && waiting_plan(objects, one).is_some());
        let scope = match (operator, namespaces.first().filter(|_| namespaces.len() == 1)) {
            (Some(operator), _) => vec![word_for(operator)],
            (None, Some(namespace)) => vec!["-n".into(), namespace.clone()],
            (None, None) => Vec::new(),
        };
        let wait = (!is_held_up).then(|| "--wait=3m".into());
        ["doctor".into()].into_iter().chain(scope).chain(wait).collect()
    }

    /// The errors and warnings of a copy, worst first.
    pub(super) fn faults_in(&self, snapshot: &Snapshot, namespace: Option<&str>) -> Vec<Finding> {
        let options = Options { namespace: namespace.map(Into::into), ..Options::default() };
        let mut findings =
            self.reader.with_copy(snapshot, |copy| diagnose(copy, &options).findings);
        findings.retain(|finding| finding.severity < Severity::Info);
        findings
    }

    /// A new error refuses the procedure. A new warning, or an error that remains, is a note.
    fn check_outcome(&mut self) -> Planned {
        let scopes: Vec<Option<&str>> = match self.sequence.namespaces.len() > MOST_SCOPES {
            true => vec![None],
            false => self.sequence.namespaces.iter().map(|name| Some(name.as_str())).collect(),
        };
        let faults = |snapshot| {
            Vec::from_iter(scopes.iter().flat_map(|scope| self.faults_in(snapshot, *scope)))
        };
        let after = faults(&self.sequence.snapshot);
        let before = if after.is_empty() { Vec::new() } else { faults(self.reader.snapshot) };
        let known: BTreeSet<_> = before.iter().map(|old| (old.code, &old.object)).collect();
        let mut notes = BTreeSet::new();
        for finding in &after {
            let is_new = !known.contains(&(finding.code, &finding.object));
            let fault = format!("{} ({})", finding.summary, finding.code);
            let affects = |object: &ObjectRef| self.sequence.namespaces.contains(&object.namespace);
            match (is_new, finding.is_error()) {
                (true, true) => {
                    let summary = format!("It would lead to a fault: {fault}");
                    return Err(PlanError::refused(Reason::Obstacle, summary));
                }
                (false, true) if finding.affects.iter().any(affects) => {
                    notes.insert(format!("This error remains: {fault}."));
                }
                // The steps already say which plans wait, and the simulation invents their names.
                (true, false) if finding.object.kind != Kind::InstallPlan => {
                    notes.insert(format!("Afterwards: {fault}."));
                }
                _ => {}
            }
        }
        self.notes.extend(notes);
        Ok(())
    }
}

/// A word for the command line that fits only this operator.
fn word_for(operator: &ObjectRef) -> String {
    match operator.kind {
        Kind::ClusterExtension => format!("clusterextension/{}", operator.name),
        _ => operator.key().to_string(),
    }
}
