//! What to do about a finding.

use schemars::JsonSchema;
use serde::Serialize;

use super::Command;
use crate::model::text::printable;
use crate::model::{Meta, Objects};

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Fix {
    pub description: String,
    /// For a POSIX shell, in order.
    #[schemars(with = "Vec<String>")]
    pub commands: Vec<Command>,
    pub risk: Risk,
    /// Whether a command holds a `<placeholder>` that only the user can fill.
    pub needs_input: bool,
    /// It takes an operator down and counts on OLM to bring it back, so nothing else may block
    /// this namespace.
    #[serde(skip)]
    pub(super) needs_clear: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Risk {
    /// No running operator stops or changes version.
    Safe,
    Disruptive,
}

impl Fix {
    pub fn safe(description: impl AsRef<str>, commands: impl IntoIterator<Item = Command>) -> Self {
        Self {
            description: printable(description.as_ref()).into_owned(),
            commands: commands.into_iter().collect(),
            risk: Risk::Safe,
            needs_input: false,
            needs_clear: None,
        }
    }

    /// The description must say what will happen.
    pub fn disruptive(
        description: impl AsRef<str>,
        commands: impl IntoIterator<Item = Command>,
    ) -> Self {
        Self::safe(description, commands).disruptive_if(true)
    }

    /// Something to do outside the cluster, for which there is no command.
    pub fn advice(description: impl AsRef<str>) -> Self {
        Self::safe(description, [])
    }

    pub fn disruptive_if(mut self, is_disruptive: bool) -> Self {
        if is_disruptive {
            self.risk = Risk::Disruptive;
        }
        self
    }

    pub fn needs_input(self) -> Self {
        self.needs_input_if(true)
    }

    pub fn needs_input_if(mut self, needs_input: bool) -> Self {
        self.needs_input |= needs_input;
        self
    }

    pub fn only_when_clear(mut self, namespace: &str) -> Self {
        self.needs_clear = Some(namespace.into());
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
        self.commands.extend(next.commands);
        self.adding(&next.description)
            .disruptive_if(next.risk == Risk::Disruptive)
            .needs_input_if(next.needs_input)
    }

    pub fn is_runnable(&self) -> bool {
        !self.commands.is_empty() && !self.needs_input
    }

    /// Whether it does more than look.
    pub fn changes_something(&self) -> bool {
        self.commands.iter().any(|command| command.changes.is_some())
    }

    /// Says so if a deployment tool would undo the fix.
    pub(super) fn warn_if_managed(self, objects: &Objects) -> Self {
        let mut changed = self.commands.iter().filter_map(|command| command.changes.as_ref());
        match changed.find_map(|object| Some((object.kind, manager(objects.meta(object)?)?))) {
            Some((kind, (tool, home))) => self.adding(&format!(
                "{tool} manages this {kind}, so the change belongs in {home}, or it will be undone."
            )),
            None => self,
        }
    }
}

/// The tool that applies an object, and where that tool takes it from.
fn manager(meta: &Meta) -> Option<(&'static str, &'static str)> {
    let has = |mark: &str| {
        meta.labels.keys().chain(meta.annotations.keys()).any(|key| key.contains(mark))
    };
    let managed_by = meta.labels.get("app.kubernetes.io/managed-by");
    if has("argocd.argoproj.io/") {
        Some(("Argo CD", "Git"))
    } else if has(".toolkit.fluxcd.io/") {
        Some(("Flux", "Git"))
    } else if has("meta.helm.sh/release-name") || managed_by.is_some_and(|tool| tool == "Helm") {
        Some(("Helm", "the chart or its values in Git"))
    } else {
        None
    }
}
