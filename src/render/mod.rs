//! Turns reports into text. Nothing here decides anything about a cluster.

pub mod annotations;
pub mod commands;
pub mod content;
mod page;
pub mod progress;
pub mod report;
pub mod resolution;
pub mod script;
mod table;

pub use page::{Page, Tone};
pub use table::Table;
