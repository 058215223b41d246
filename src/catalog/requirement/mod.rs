//! What a bundle provides and requires.

mod fields;
mod offer;
mod parse;
mod rule;

use std::fmt;

pub use offer::{Api, Offer};
pub use parse::RequirementError;
pub use rule::{Rule, Undecidable};

use super::range::Range;

/// A test that one single bundle must pass. So `All` of two packages never holds, and `Not` forbids
/// nothing: it asks for some bundle that passes none of its members.
#[derive(Debug, Clone, PartialEq)]
pub enum Requirement {
    Api(Api),
    Package { name: String, range: Range },
    Label(String),
    All(Vec<Requirement>),
    Any(Vec<Requirement>),
    Not(Vec<Requirement>),
    Cel(Rule),
}

impl Requirement {
    pub fn is_met_by(&self, offer: &Offer) -> Result<bool, Undecidable> {
        match self {
            Self::Api(api) => Ok(offer.apis.contains(api)),
            Self::Package { name, range } => {
                Ok(offer.is_of_package(name) && offer.versions().any(|v| range.contains(v)))
            }
            Self::Label(label) => Ok(offer.labels.contains(label)),
            Self::All(members) => Ok(!some_member_gives(false, members, offer)?),
            Self::Any(members) => some_member_gives(true, members, offer),
            Self::Not(members) => Ok(!some_member_gives(true, members, offer)?),
            Self::Cel(rule) => rule.holds_for(offer.properties),
        }
    }
}

/// An undecidable member matters only if no other settles the answer.
fn some_member_gives(
    wanted: bool,
    members: &[Requirement],
    offer: &Offer,
) -> Result<bool, Undecidable> {
    let mut otherwise = Ok(false);
    for member in members {
        match member.is_met_by(offer) {
            Ok(met) if met == wanted => return Ok(true),
            Ok(_) => {}
            Err(undecidable) => otherwise = Err(undecidable),
        }
    }
    otherwise
}

/// Completes the sentence "the bundle needs ...".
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
