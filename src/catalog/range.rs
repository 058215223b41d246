//! Version ranges, in the grammar of blang/semver.
//!
//! Its oddities are kept, because they decide what OLM installs: a token of one character is
//! dropped, and any term with an `x` in it is taken for a wildcard.

use std::cmp::Ordering;
use std::fmt;

use super::version::{Version, VersionError};

/// Alternatives, each a list of comparisons that must all hold.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Range {
    text: String,
    alternatives: Vec<Vec<Comparison>>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is not a version range: {cause}")]
pub struct RangeError {
    text: String,
    cause: RangeErrorKind,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
enum RangeErrorKind {
    #[error("it is empty, or has nothing on one side of ||")]
    Empty,
    #[error("{0:?} contains no version")]
    NoVersion(String),
    #[error("{0:?} is not one of =, !=, <, <=, > and >=")]
    Operator(String),
    #[error("{0:?} is not a wildcard, but any term with an x is read as one")]
    Wildcard(String),
    #[error(transparent)]
    Version(#[from] VersionError),
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Comparison {
    accepted: &'static [Ordering],
    version: Version,
}

impl Range {
    pub fn parse(text: &str) -> Result<Self, RangeError> {
        let alternatives = (tokens(text).split(|token| token == "||"))
            .map(alternative)
            .collect::<Result<_, _>>()
            .map_err(|cause| RangeError { text: text.to_owned(), cause })?;
        Ok(Self { text: text.to_owned(), alternatives })
    }

    pub fn contains(&self, version: &Version) -> bool {
        let holds = |term: &Comparison| term.accepted.contains(&version.cmp(&term.version));
        self.alternatives.iter().any(|terms| terms.iter().all(holds))
    }

    /// Bounds outside of which it contains no version.
    pub fn bounds(&self) -> Option<Bounds> {
        let of_alternative = |terms: &Vec<Comparison>| {
            let excluding = |side| terms.iter().filter(move |term| !term.accepted.contains(&side));
            Bounds {
                lowest: excluding(Ordering::Less).map(|term| &term.version).max().cloned(),
                highest: excluding(Ordering::Greater).map(|term| &term.version).min().cloned(),
            }
        };
        self.alternatives.iter().map(of_alternative).reduce(Bounds::union)
    }
}

/// An interval of versions with both ends included. `None` is an open end.
#[derive(Debug, Clone)]
pub struct Bounds {
    lowest: Option<Version>,
    highest: Option<Version>,
}

impl Bounds {
    /// Whether the ends are in order, and the lower one is not above `version`.
    pub fn starts_by(&self, version: &Version) -> bool {
        self.lowest.as_ref().is_none_or(|lowest| lowest <= version && self.contains(lowest))
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            lowest: self.lowest.min(other.lowest),
            highest: self.highest.zip(other.highest).map(|(a, b)| a.max(b)),
        }
    }

    pub fn contains(&self, version: &Version) -> bool {
        self.lowest.as_ref().is_none_or(|lowest| lowest <= version)
            && self.highest.as_ref().is_none_or(|highest| version <= highest)
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text.trim())
    }
}

/// Splits at spaces, except those that follow an operator.
fn tokens(text: &str) -> Vec<String> {
    let mut tokens = Vec::new();
    let mut token = String::new();
    let mut after_operator = false;
    for character in text.chars() {
        if character != ' ' {
            after_operator = matches!(character, '<' | '>' | '=');
        }
        if character == ' ' && !after_operator {
            tokens.push(std::mem::take(&mut token));
        } else {
            token.push(character);
        }
    }
    tokens.push(token);
    tokens.iter().filter(|token| token.len() > 1).map(|token| token.replace(' ', "")).collect()
}

fn alternative(terms: &[String]) -> Result<Vec<Comparison>, RangeErrorKind> {
    if terms.is_empty() {
        return Err(RangeErrorKind::Empty);
    }
    let mut comparisons = Vec::new();
    for term in terms {
        let start = term.find(|character: char| character.is_ascii_digit());
        let (operator, version) =
            term.split_at(start.ok_or(RangeErrorKind::NoVersion(term.clone()))?);
        if term.contains('x') {
            comparisons.extend(wildcard(operator.trim(), version)?);
        } else {
            comparisons.push(comparison(operator.trim(), version)?);
        }
    }
    Ok(comparisons)
}

fn comparison(operator: &str, version: &str) -> Result<Comparison, RangeErrorKind> {
    use Ordering::{Equal, Greater, Less};
    let accepted: &[Ordering] = match operator {
        "" | "=" | "==" => &[Equal],
        "!" | "!=" => &[Less, Greater],
        ">" => &[Greater],
        ">=" => &[Greater, Equal],
        "<" => &[Less],
        "<=" => &[Less, Equal],
        _ => return Err(RangeErrorKind::Operator(operator.to_owned())),
    };
    Ok(Comparison { accepted, version: Version::parse(version)? })
}

fn wildcard(operator: &str, pattern: &str) -> Result<Vec<Comparison>, RangeErrorKind> {
    let mut floor = pattern.replacen(".x.x", ".x", 1).replacen(".x", ".0", 1);
    if floor.split('.').count() == 2 {
        floor.push_str(".0");
    }
    let ceiling =
        || ceiling(pattern, &floor).ok_or_else(|| RangeErrorKind::Wildcard(pattern.to_owned()));
    Ok(match operator {
        ">=" | "<" => vec![comparison(operator, &floor)?],
        ">" => vec![comparison(">=", &ceiling()?)?],
        "<=" => vec![comparison("<", &ceiling()?)?],
        "" | "=" | "==" => vec![comparison(">=", &floor)?, comparison("<", &ceiling()?)?],
        "!" | "!=" => vec![comparison("<", &floor)?, comparison(">=", &ceiling()?)?],
        _ => vec![comparison("=", &floor)?],
    })
}

/// The first version past a wildcard. The number of parts decides, so `1.x.x` ends at 1.1.0.
fn ceiling(pattern: &str, floor: &str) -> Option<String> {
    let raised = match pattern.split('.').collect::<Vec<_>>()[..] {
        [_, "x"] => 0,
        [_, _, "x"] => 1,
        _ => return None,
    };
    let mut parts: Vec<String> = floor.split('.').map(str::to_owned).collect();
    let part = parts.get_mut(raised)?;
    *part = part.parse::<i64>().ok()?.checked_add(1)?.to_string();
    Some(parts.join("."))
}
