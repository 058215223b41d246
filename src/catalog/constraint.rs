//! The version range of a ClusterExtension, in the grammar of Masterminds/semver.
//!
//! Unlike a [`super::range::Range`] it has `^`, `~` and commas, takes `1.2` for `1.2.x`, and leaves
//! out pre-releases unless the same alternative names one.

use std::sync::LazyLock;

use regex::Regex;

use super::version::Version;

const LONGEST: usize = 512;
const MOST_ALTERNATIVES: usize = 32;
const OPERATOR: &str = r"!=|>=|=>|<=|=<|~>|[=><~^]|";
/// The `|` is a slip in the original, and changes how `1 - 2||3` is read.
const NUMBERS: &str = r"v?([0-9xX*|]+)(?:\.([0-9xX*|]+))?(?:\.([0-9xX*|]+))?";
const WORDS: &str = r"[0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*";

/// Alternatives, each a list of terms that must all hold.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct VersionConstraint(Vec<Vec<Term>>);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a version range such as 1.2.3, 1.2.x, ^1.2 or \">=1.2, <2\"")]
pub struct ConstraintError(String);

#[derive(Debug, Clone, PartialEq, Eq)]
struct Term {
    operator: String,
    /// With zeros for the parts that are left open.
    floor: Version,
    /// How many of major, minor and patch are numbers.
    fixed: usize,
}

struct Grammar {
    /// `1.2 - 1.4`
    span: Regex,
    alternative: Regex,
    term: Regex,
}

static GRAMMAR: LazyLock<Option<Grammar>> = LazyLock::new(|| {
    let version = format!(r"{NUMBERS}(-{WORDS})?(?:\+{WORDS})?");
    let term = format!(r"({OPERATOR})\s*{version}");
    let compile = |pattern: String| Regex::new(&format!("(?-u){pattern}")).ok();
    Some(Grammar {
        span: compile(format!(r"\s*(?<low>{version})\s+-\s+(?<high>{version})\s*"))?,
        alternative: compile(format!(r"^\s*{term}\s*(?:(?:\s+|,\s*){term}\s*)*$"))?,
        term: compile(term)?,
    })
});

impl VersionConstraint {
    pub fn parse(text: &str) -> Result<Self, ConstraintError> {
        let read = || {
            let grammar = GRAMMAR.as_ref().filter(|_| text.len() <= LONGEST)?;
            let text = grammar.span.replace_all(text, ">= $low, <= $high ");
            let alternative = |text: &str| {
                let terms = grammar.term.captures_iter(text).map(|found| Term::read(&found));
                grammar.alternative.is_match(text).then(|| terms.collect())?
            };
            let alternatives: Vec<_> = text.split("||").map(alternative).collect::<Option<_>>()?;
            (alternatives.len() <= MOST_ALTERNATIVES).then_some(Self(alternatives))
        };
        read().ok_or_else(|| ConstraintError(text.into()))
    }

    pub fn names_pre_release(&self) -> bool {
        self.0.iter().flatten().any(|term| !term.floor.pre_release().is_empty())
    }

    pub fn allows(&self, version: &Version) -> bool {
        let is_release = |version: &Version| version.pre_release().is_empty();
        self.0.iter().any(|terms| {
            (is_release(version) || terms.iter().any(|term| !is_release(&term.floor)))
                && terms.iter().all(|term| term.allows(version))
        })
    }
}

impl Term {
    fn read(found: &regex::Captures) -> Option<Self> {
        let group = |index| found.get(index).map_or("", |part| part.as_str());
        let parts = [2, 3, 4].map(group).into_iter();
        let numbers = parts.take_while(|part| !matches!(*part, "" | "x" | "X" | "*"));
        let numbers: Vec<u64> = numbers.map(|part| part.parse().ok()).collect::<Option<_>>()?;
        let [major, minor, patch] = [0, 1, 2].map(|at| numbers.get(at).copied().unwrap_or(0));
        let floor = Version::parse(&format!("{major}.{minor}.{patch}{}", group(5))).ok()?;
        Some(Self { operator: group(1).into(), floor, fixed: numbers.len() })
    }

    /// The cases of a bare `*` are odd, and are kept because they decide what OLM installs.
    fn allows(&self, version: &Version) -> bool {
        let Self { operator, floor, fixed } = self;
        let parts = |version: &Version| [version.major(), version.minor(), version.patch()];
        let (ours, theirs) = (parts(floor), parts(version));
        let by_first = |count: usize| theirs.iter().take(count).cmp(ours.iter().take(count));
        let shares = |count: usize| version >= floor && by_first(count).is_eq();
        match (operator.as_str(), *fixed) {
            ("<", _) => version < floor,
            (">=" | "=>", _) => version >= floor,
            (">", 1 | 2) => by_first(*fixed).is_gt(),
            (">", _) => version > floor,
            ("<=" | "=<", 3) => version <= floor,
            ("<=" | "=<", 1) => by_first(1).is_le(),
            ("<=" | "=<", _) => by_first(2).is_le(),
            ("!=", 1) => by_first(1).is_ne(),
            ("!=", 2) => by_first(2).is_ne() || version.pre_release() != floor.pre_release(),
            ("!=", _) => version != floor,
            ("^", _) if ours[0] > 0 || *fixed == 1 => shares(1),
            ("^", _) if ours[1] > 0 || *fixed == 2 => shares(2),
            ("^", _) => shares(3),
            ("" | "=", 3) => version == floor,
            // What is left is a tilde, which an open part implies.
            (_, 0 | 3) if ours == [0; 3] => version >= floor,
            (_, 1) => shares(1),
            _ => shares(2),
        }
    }
}
