//! What to do about a finding. A check proposes the actions; `repair` fills in the rest.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::text::printable;
use crate::model::{Action, ObjectRef};

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Fix {
    pub description: String,
    #[serde(skip)]
    pub actions: Vec<Action>,
    /// For a POSIX shell, in order. Stop at the first that fails.
    #[schemars(with = "Vec<String>")]
    pub commands: Vec<Command>,
    pub risk: Risk,
    /// Whether a command holds a `<placeholder>` that only the user can fill.
    pub needs_input: bool,
    pub rehearsal: Rehearsal,
    /// What changed when it was applied to a copy of the cluster.
    pub effects: Vec<Effect>,
    /// What its outcome rests on that could not be tried.
    pub untested_because: Vec<String>,
    /// What the rehearsal took for granted, such as that a new image runs.
    pub assumes: Vec<String>,
    /// The requests in it that the API server would refuse to this user.
    pub needs_administrator: Vec<String>,
}

/// An action, and the program that is to carry it out. `render` makes shell text of it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Command {
    pub action: Action,
    pub client: Client,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Client {
    /// `kubectl` or `oc`.
    pub program: &'static str,
    /// The user's connection flags.
    pub flags: Arc<[String]>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Risk {
    /// No running operator stops, changes version or loses resources, and no custom resource is
    /// rewritten.
    Safe,
    Disruptive,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Rehearsal {
    /// On a copy of the cluster the finding is gone, and no new error or warning has come.
    Heals,
    /// The outcome rests on something that was not read, or that lies outside the cluster.
    Untested,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Effect {
    pub effect: EffectKind,
    pub object: ObjectRef,
    pub text: String,
}

/// From the mildest to the most severe.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum EffectKind {
    /// A CSV or a ClusterExtension's bundle is installed where none of its package runs.
    Installs,
    /// OLM makes a plan, which waits for approval.
    AwaitsApproval,
    /// The operator's pods are replaced, at the same version.
    Restarts,
    /// A controller or a deployment tool undoes the change.
    Reverts,
    /// An object that runs nothing is deleted.
    Deletes,
    /// The catalog's content was not read, and OLM may find a newer version in it.
    MayUpgrade,
    Upgrades,
    LowersLimits,
    /// The operator is down until OLM has installed it again.
    Stops,
    Downgrades,
    /// Custom resources are written again.
    Rewrites,
    /// The operator, or custom resources, go for good.
    Removes,
}

impl EffectKind {
    pub fn risk(self) -> Risk {
        if self <= Self::Deletes { Risk::Safe } else { Risk::Disruptive }
    }
}

impl Fix {
    /// The description says what is done. What comes of it is read off the rehearsal.
    pub fn new(description: impl AsRef<str>, actions: impl IntoIterator<Item = Action>) -> Self {
        Self {
            description: printable(description.as_ref()).into_owned(),
            actions: actions.into_iter().collect(),
            commands: Vec::new(),
            risk: Risk::Safe,
            needs_input: false,
            rehearsal: Rehearsal::Untested,
            effects: Vec::new(),
            untested_because: Vec::new(),
            assumes: Vec::new(),
            needs_administrator: Vec::new(),
        }
    }

    /// Something that only a person can do.
    pub fn advice(description: impl AsRef<str>) -> Self {
        Self::new(&description, []).after(description.as_ref())
    }

    /// It can work only once a person has done something, such as to remove the cause.
    pub fn after(mut self, step: &str) -> Self {
        self.actions.insert(0, Action::Manual(printable(step).into_owned()));
        self
    }

    pub fn needs_input(self) -> Self {
        self.needs_input_if(true)
    }

    pub fn needs_input_if(mut self, needs_input: bool) -> Self {
        self.needs_input |= needs_input;
        self
    }

    /// Adds a sentence to the description.
    pub fn adding(mut self, sentence: &str) -> Self {
        if !sentence.is_empty() {
            self.description = format!("{} {}", self.description, printable(sentence));
        }
        self
    }

    /// One fix of two, for when the first does not heal without the second.
    pub fn followed_by(mut self, next: Self) -> Self {
        self.actions.extend(next.actions);
        self.adding(&next.description).needs_input_if(next.needs_input)
    }

    /// Whether it changes something, and needs neither a value from the user nor a person's work.
    pub fn is_runnable(&self) -> bool {
        let needs_person = self.actions.iter().any(|action| matches!(action, Action::Manual(_)));
        self.changes_something() && !self.needs_input && !needs_person
    }

    /// Whether it does more than look.
    pub fn changes_something(&self) -> bool {
        self.actions.iter().any(|action| action.changes().is_some())
    }
}
