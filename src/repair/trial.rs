//! A list of actions applied to a copy of the snapshot, and what follows from that alone.

use super::{access, effects};
use crate::diagnosis::{Client, Command, Effect, EffectKind, Fix, Rehearsal, Risk};
use crate::model::text::printable;
use crate::model::{Action, Kind, Object, ObjectRef, Objects, Patch, Reader};
use crate::simulation::{Rejection, Reverted, Simulation, Unknown, simulate};

pub struct Trial {
    /// Those that were asked for, and after them any that make OLM look again.
    pub actions: Vec<Action>,
    pub simulation: Simulation,
    pub effects: Vec<Effect>,
}

/// Why actions must not be printed.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Objection {
    #[error(transparent)]
    Refused(Rejection),
    #[error("{0}")]
    Reverted(Reverted),
    #[error("it {}", .0.text)]
    Harms(Effect),
    #[error("the fault would remain")]
    Remains,
    /// With the summary of the finding.
    #[error("it would lead to another fault: {0}")]
    Causes(String),
}

impl Trial {
    pub fn run(reader: &Reader, actions: &[Action]) -> Self {
        let mut actions = actions.to_vec();
        let simulation = simulate(reader, &actions);
        let effects = effects::derive(&reader.snapshot.objects, &actions, &simulation);
        let idle = simulation.awaiting_resync.iter();
        actions.extend(idle.filter_map(|namespace| resync(reader, &simulation, namespace)));
        Self { actions, simulation, effects }
    }

    /// What the API server or a controller would have against it.
    pub fn objection(&self) -> Option<Objection> {
        let reverted = self.simulation.reverted.first().cloned().map(Objection::Reverted);
        self.simulation.refused.clone().map(Objection::Refused).or(reverted)
    }

    /// The effect by which an operator or its data would be lost, if there is one.
    pub fn loss(&self) -> Option<&Effect> {
        let is_loss = |kind| matches!(kind, EffectKind::Removes | EffectKind::LowersLimits);
        self.effects.iter().find(|effect| is_loss(effect.effect))
    }

    pub fn is_tested(&self) -> bool {
        self.simulation.unknowns.is_empty()
    }

    /// Whether it deletes, stops or rewrites something. What has failed and is made anew does not count.
    pub fn is_destructive(&self, before: &Objects) -> bool {
        let is_dead = |object: &ObjectRef| match object.kind {
            Kind::Job => {
                before.jobs.at(&object.key()).found().is_some_and(|job| !job.is_complete())
            }
            Kind::Pod => before.pods.at(&object.key()).found().is_some_and(|pod| !pod.is_ready()),
            Kind::InstallPlan => {
                before.plans.at(&object.key()).found().is_some_and(|plan| plan.has_failed())
            }
            _ => false,
        };
        let deletes = self.actions.iter().any(|action| match action {
            Action::Delete { target, .. } => !target.object().is_some_and(is_dead),
            _ => false,
        });
        deletes || self.effects.iter().any(|effect| effect.effect >= EffectKind::LowersLimits)
    }

    /// `fix` with these actions as its commands, and with what they were seen to do.
    pub fn describe(&self, reader: &Reader, client: &Client, fix: &Fix) -> Fix {
        let text = |item: &dyn ToString| printable(&item.to_string()).into_owned();
        let unknowns = self.simulation.unknowns.iter();
        // The description already says what a person has to do.
        let doubts = unknowns.filter(|unknown| !matches!(unknown, Unknown::Manual(_)));
        Fix {
            description: fix.description.clone(),
            actions: self.actions.clone(),
            commands: commands(&self.actions, client),
            risk: self
                .effects
                .iter()
                .map(|effect| effect.effect.risk())
                .max()
                .unwrap_or(Risk::Safe),
            needs_input: fix.needs_input,
            rehearsal: if self.is_tested() { Rehearsal::Heals } else { Rehearsal::Untested },
            effects: self.effects.clone(),
            untested_because: doubts.map(|unknown| text(unknown)).collect(),
            assumes: self
                .simulation
                .assumptions
                .iter()
                .map(|assumption| text(assumption))
                .collect(),
            needs_administrator: access::refused(reader, &self.actions),
        }
    }
}

pub fn commands(actions: &[Action], client: &Client) -> Vec<Command> {
    let runnable = actions.iter().filter(|action| !matches!(action, Action::Manual(_)));
    runnable.map(|action| Command { action: action.clone(), client: client.clone() }).collect()
}

/// After repeated failures OLM's queue waits up to a quarter of an hour. Any change to a
/// Subscription makes it resolve the namespace at once.
fn resync(reader: &Reader, simulation: &Simulation, namespace: &str) -> Option<Action> {
    let after = &simulation.snapshot.objects.subscriptions;
    let mut subscriptions = reader.snapshot.objects.subscriptions.seen_in(namespace);
    let subscription = subscriptions.find(|found| after.at(&found.key()).found().is_some())?;
    let stamp = Some(reader.snapshot.now.as_second().to_string());
    Some(Action::change(&subscription.reference(), Patch::Annotation(Action::RESYNC.into(), stamp)))
}
