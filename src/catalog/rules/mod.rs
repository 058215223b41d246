//! The rules that a catalog's content must keep.

mod problem;

pub use problem::{Problem, Rule, Severity};
