//! Turns reports into text. Nothing here decides anything about a cluster.

pub mod annotations;
pub mod commands;
pub mod content;
mod diff;
pub mod fleet;
pub mod mirror;
mod page;
pub mod procedure;
pub mod progress;
pub mod prometheus;
pub mod report;
pub mod resolution;
pub mod script;
mod table;

pub use diff::diff;
pub use page::{Page, Tone};
pub use table::Table;

/// The first lines of a list, and a count of the rest. JSON and YAML have them all.
fn capped<T: ToString>(lines: impl IntoIterator<Item = T>) -> Vec<String> {
    const MOST: usize = 12;
    let mut lines = lines.into_iter();
    let mut shown: Vec<String> = lines.by_ref().take(MOST + 1).map(|l| l.to_string()).collect();
    if let more @ 1.. = lines.count() {
        shown[MOST] = format!("and {} more", more + 1);
    }
    shown
}
