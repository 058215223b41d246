//! Fills a snapshot from a cluster or a dump.

mod cache;
pub mod content;
pub mod document;
pub mod dump;
pub mod fbc;
pub mod imageset;
mod layers;
pub mod limits;
pub mod live;
mod log;
pub mod manifests;
mod paste;
pub mod snapshot;
pub mod text;

use std::sync::Arc;
use std::time::Duration;

use crate::model::{Needs, Reader, Snapshot, Unavailable};

/// Told what a source is busy with, in words for a progress line.
pub type Progress = Arc<dyn Fn(&str) + Send + Sync>;

/// Which namespaces a run is about.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Scope {
    /// Neither flag: the whole cluster, or the context's namespace for a user who may not see it.
    #[default]
    Unspecified,
    All,
    Namespace(String),
}

/// A cluster or a dump. Its calls block, and end within the run's time limit.
pub trait Source {
    /// Reads what every diagnosis needs. Also returns the namespace that it was confined to, if any.
    fn read(&mut self, scope: &Scope) -> anyhow::Result<(Snapshot, Option<String>)>;

    /// Adds each datum to the snapshot, or the reason why it cannot be had.
    fn fetch(&mut self, snapshot: &mut Snapshot, needs: &Needs);

    /// Waits until something that the snapshot holds has changed, or `limit` has passed, and gives
    /// the next `read` a new time limit. `false` if this source never changes.
    fn await_change(&mut self, snapshot: &Snapshot, limit: Duration) -> bool;
}

/// Runs `view` on the snapshot and fetches what it asked for, until it asks for nothing new. What it
/// first asks for after the last round goes under `skipped`.
pub fn study<T>(
    source: &mut dyn Source,
    snapshot: &mut Snapshot,
    view: impl Fn(&Reader) -> T,
) -> T {
    // Three rounds lead to a cause, and two more to what its fix rests on.
    const MOST_FETCHES: usize = 5;
    let mut asked = Needs::new();
    let mut fetches = 0;
    loop {
        let reader = Reader::new(snapshot);
        let answer = view(&reader);
        let needs: Needs = reader.needs().difference(&asked).cloned().collect();
        if needs.is_empty() {
            return answer;
        }
        if fetches == MOST_FETCHES {
            let last = Reader::new(snapshot);
            needs.iter().for_each(|need| last.skip_need(need, Unavailable::NotRequested));
            return view(&last);
        }
        source.fetch(snapshot, &needs);
        asked.extend(needs);
        fetches += 1;
    }
}
