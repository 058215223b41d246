//! What a bundle provides and requires.

mod cel_rule;
mod fields;
mod parse;
mod provider;

use std::fmt;

pub use cel_rule::{CelRule, Undecidable};
pub use parse::RequirementError;
pub use provider::{Gvk, Provider};

use super::range::Range;

/// A test that one single bundle must pass. So `All` of two packages never holds, and `Not` forbids
/// nothing: it asks for some bundle that passes none of its members.
#[derive(Debug, Clone, PartialEq)]
pub enum Requirement {
    Api(Gvk),
    Package { name: String, range: Range },
    Label(String),
    All(Vec<Requirement>),
    Any(Vec<Requirement>),
    Not(Vec<Requirement>),
    Cel(CelRule),
}

impl Requirement {
    pub fn is_met_by(&self, provider: &Provider) -> Result<bool, Undecidable> {
        match self {
            Self::Api(api) => Ok(provider.apis.contains(api)),
            Self::Package { name, range } => {
                Ok(provider.is_of_package(name) && provider.versions().any(|v| range.contains(v)))
            }
            Self::Label(label) => Ok(provider.labels.contains(label)),
            Self::All(members) => Ok(!some_member_gives(false, members, provider)?),
            Self::Any(members) => some_member_gives(true, members, provider),
            Self::Not(members) => Ok(!some_member_gives(true, members, provider)?),
            Self::Cel(rule) => rule.holds_for(provider.properties),
        }
    }

    /// The work of [`Self::is_met_by`], in the steps that limit a resolution.
    pub fn cost(&self, provider: &Provider) -> u64 {
        match self {
            Self::Api(_) | Self::Package { .. } | Self::Label(_) => 10,
            Self::All(members) | Self::Any(members) | Self::Not(members) => {
                members.iter().map(|member| member.cost(provider)).fold(1, u64::saturating_add)
            }
            Self::Cel(rule) => rule.cost(provider.properties.len()),
        }
    }
}

/// An undecidable member matters only if no other settles the answer.
fn some_member_gives(
    wanted: bool,
    members: &[Requirement],
    provider: &Provider,
) -> Result<bool, Undecidable> {
    let mut otherwise = Ok(false);
    for member in members {
        match member.is_met_by(provider) {
            Ok(met) if met == wanted => return Ok(true),
            Ok(_) => {}
            Err(undecidable) => otherwise = Err(undecidable),
        }
    }
    otherwise
}

/// Completes the sentence "the bundle requires ...".
impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |members: &[Self]| {
            members.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ")
        };
        match self {
            Self::Api(api) => write!(f, "the API {api}"),
            Self::Package { name, range } => write!(f, "package {name} {range}"),
            Self::Label(label) => write!(f, "an operator with the label {label}"),
            Self::All(members) => write!(f, "one operator that matches all of ({})", list(members)),
            Self::Any(members) => write!(f, "any of ({})", list(members)),
            Self::Not(members) => write!(f, "an operator that matches none of ({})", list(members)),
            Self::Cel(rule) => write!(f, "an operator that passes the rule {rule}"),
        }
    }
}
