//! The plugin as it is shipped: help, completion, the manual and the krew manifest.
#![allow(clippy::unwrap_used, clippy::panic, clippy::print_stderr)]

mod completion;
mod habits;
mod help;
mod manual;
mod picture;
mod release;
mod sandbox;
#[cfg(unix)]
mod shims;
