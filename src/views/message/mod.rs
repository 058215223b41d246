//! What one message means, with no cluster at hand.

mod causes;
mod solver;

use std::collections::BTreeMap;

use serde::Serialize;

use crate::diagnosis::{Client, Code, Command, checks};
use crate::messages::resolution::ResolverMessage;
use crate::model::Action;
use crate::model::text::{mask, printable};

#[derive(Debug, Serialize)]
pub struct MessageMeaning {
    pub message: String,
    /// The constraints of a solver message, from what was asked for to what prevents it.
    pub chain: Vec<String>,
    /// The likeliest first. Empty for a message that is not known.
    pub causes: Vec<LikelyCause>,
    /// What would tell the causes apart.
    pub next: Vec<Command>,
}

#[derive(Debug, Serialize)]
pub struct LikelyCause {
    pub code: Code,
    pub summary: String,
    /// The names that the message holds, such as `package` or `crd`.
    pub names: BTreeMap<&'static str, String>,
    pub remedy: &'static str,
}

/// What the tables of `messages` make of a message.
struct Reading {
    /// The likeliest first.
    codes: Vec<Code>,
    meaning: String,
    names: BTreeMap<&'static str, String>,
}

pub fn explain(pasted: &str, client: &Client) -> MessageMeaning {
    // A console wraps a message, and a log escapes its quotes.
    let one_line = pasted.split_whitespace().collect::<Vec<_>>().join(" ");
    let message = mask(printable(&one_line.replace("\\\"", "\"")).into_owned());
    let resolution = ResolverMessage::parse(&message);
    let chain = solver::chain(&resolution);
    let reading = solver::read(&resolution, &message).or_else(|| causes::read(&message));
    let causes = reading.as_ref().map(Reading::causes).unwrap_or_default();
    let next = reading.as_ref().map(Reading::next).unwrap_or_default();
    let next = next.into_iter().map(|action| Command { action, client: client.clone() }).collect();
    MessageMeaning { message, chain, causes, next }
}

impl Reading {
    fn new(codes: &[Code], meaning: impl ToString) -> Self {
        Self { codes: codes.into(), meaning: meaning.to_string(), names: BTreeMap::new() }
    }

    fn naming<'t>(mut self, names: impl IntoIterator<Item = (&'static str, &'t str)>) -> Self {
        let names = names.into_iter().filter(|(_, name)| !name.is_empty());
        self.names.extend(names.map(|(role, name)| (role, name.into())));
        self
    }

    /// The first says what the message says, and the others what else can lead to it.
    fn causes(&self) -> Vec<LikelyCause> {
        let explained = self.codes.iter().filter_map(|&code| checks::explanation(code));
        let causes = explained.enumerate().map(|(rank, explanation)| LikelyCause {
            code: explanation.code,
            summary: if rank == 0 { self.meaning.clone() } else { explanation.title.into() },
            names: self.names.clone(),
            remedy: explanation.remedy,
        });
        causes.collect()
    }

    fn next(&self) -> Vec<Action> {
        use Code::*;
        let name = |role| self.names.get(role).map(String::as_str).filter(|n| !n.starts_with('-'));
        let with = |command, role| {
            Action::plugin(&[command].into_iter().chain(name(role)).collect::<Vec<_>>())
        };
        let closer_look = match self.codes.first() {
            Some(
                SubscriptionPackageMissing
                | SubscriptionChannelMissing
                | DependencyMissing
                | ExtensionNoBundle,
            ) => Some(with("packages", "package")),
            Some(SubscriptionStartingCsvMissing | ExtensionNoUpgradePath) => {
                name("package").map(|package| Action::plugin(&["graph", package]))
            }
            Some(SubscriptionCatalogMissing) => Some(Action::plugin(&["catalogs"])),
            Some(CatalogUnreachable | CatalogContentInvalid) => Some(with("catalogs", "catalog")),
            _ => None,
        };
        [with("doctor", "subscription")].into_iter().chain(closer_look).collect()
    }
}
