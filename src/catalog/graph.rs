//! The upgrade graph of a channel. Edges order it; versions never do.

use std::collections::BTreeSet;

use super::range::Range;
use super::version::Version;
use super::{Channel, Entry, Package};

/// Why OLM cannot put a channel in order.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum OrderError {
    #[error("it has no head, because every entry, {0} included, is replaced or skipped by another")]
    NoHead(String),
    #[error("it has {} heads: {}", .0.len(), .0.join(", "))]
    SeveralHeads(Vec<String>),
    #[error("its replaces chain from {head} comes back to {repeated}")]
    Cycle { head: String, repeated: String },
}

impl Entry {
    /// Whether this entry replaces or skips the installed CSV, or has it in its `skipRange`.
    /// OLM ignores a range that does not parse.
    pub fn upgrades_from(&self, installed_name: &str, installed_version: &str) -> bool {
        let in_skip_range = |range: &str| {
            let version = Version::parse_tolerant(installed_version);
            Range::parse(range).is_ok_and(|range| version.is_ok_and(|v| range.contains(&v)))
        };
        self.replaces.iter().chain(&self.skips).any(|name| name == installed_name)
            || self.skip_range.as_deref().is_some_and(in_skip_range)
    }
}

impl Channel {
    /// The `replaces` chain from the head, less skipped entries: what OLM chooses from, best first.
    pub fn order(&self) -> Result<Vec<&Entry>, OrderError> {
        let Some(first) = self.entries.first() else { return Ok(Vec::new()) };
        let heads = self.heads();
        let mut chain = match heads[..] {
            [] => return Err(OrderError::NoHead(first.name.clone())),
            [head] => self.replaces_chain(head)?,
            _ => {
                let names = heads.iter().map(|head| head.name.clone()).collect();
                return Err(OrderError::SeveralHeads(names));
            }
        };
        let skipped: BTreeSet<&String> =
            self.entries.iter().flat_map(|entry| &entry.skips).collect();
        chain.retain(|entry| !skipped.contains(&entry.name));
        Ok(chain)
    }

    /// Whether an installed operator has a future here: it is an entry, or one upgrades from it.
    pub fn continues(&self, installed_name: &str, installed_version: &str) -> bool {
        self.entry(installed_name).is_some()
            || self.entries.iter().any(|e| e.upgrades_from(installed_name, installed_version))
    }

    /// `head` and all that it replaces in turn, skipped entries included.
    pub fn replaces_chain<'a>(&'a self, head: &'a Entry) -> Result<Vec<&'a Entry>, OrderError> {
        let mut chain = Vec::new();
        let mut seen = BTreeSet::new();
        let mut next = Some(head);
        while let Some(entry) = next {
            if !seen.insert(&entry.name) {
                let (head, repeated) = (head.name.clone(), entry.name.clone());
                return Err(OrderError::Cycle { head, repeated });
            }
            chain.push(entry);
            next = entry.replaces.as_deref().and_then(|name| self.entry(name));
        }
        Ok(chain)
    }
}

impl Package {
    /// The channels that a Subscription draws on. One that names none takes all, the default first.
    pub fn channels_for(&self, named: &str) -> Vec<&Channel> {
        let matching = self.channels.values().filter(|c| named.is_empty() || c.name == named);
        let mut channels: Vec<&Channel> = matching.filter(|c| !c.entries.is_empty()).collect();
        channels.sort_by_key(|channel| channel.name != self.default_channel);
        channels
    }
}
