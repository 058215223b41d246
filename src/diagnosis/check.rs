//! What a check is.

use super::code::Explanation;
use super::context::Context;
use super::finding::Finding;

/// A check states facts and knows no other check.
pub struct Check {
    /// Of the codes that this check defines.
    pub explanations: &'static [&'static Explanation],
    pub run: fn(&Context) -> Vec<Finding>,
}
