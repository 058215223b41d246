//! A table from wording to enum, and the macro that declares one.

use std::fmt;
use std::sync::OnceLock;

use regex::{Captures, Regex};

/// One wording of a message.
pub struct Wording<M> {
    pub meaning: M,
    /// A regular expression. Its named groups are the names that the message holds.
    pub pattern: &'static str,
    /// The file of the speaker's source that writes it.
    pub source: &'static str,
    pub releases: &'static str,
    pub example: &'static str,
    /// What the named groups must capture in the example.
    pub example_names: &'static [(&'static str, &'static str)],
}

/// Wordings in order of precedence. Each is compiled when it is first tried.
pub struct Wordings<M: 'static> {
    rows: &'static [Wording<M>],
    compiled: OnceLock<Vec<OnceLock<Option<Regex>>>>,
}

impl<M> Wordings<M> {
    pub const fn new(rows: &'static [Wording<M>]) -> Self {
        Self { rows, compiled: OnceLock::new() }
    }

    pub fn rows(&self) -> &'static [Wording<M>] {
        self.rows
    }

    /// A pattern that does not compile matches nothing, which fails the table's test.
    fn regex(&self, index: usize) -> Option<&Regex> {
        let cells =
            self.compiled.get_or_init(|| self.rows.iter().map(|_| OnceLock::new()).collect());
        let pattern = self.rows.get(index)?.pattern;
        cells.get(index)?.get_or_init(|| Regex::new(pattern).ok()).as_ref()
    }
}

/// A wording that was found in a message.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Parsed<'t, M> {
    pub meaning: M,
    /// The part of the message that matched.
    pub text: &'t str,
    /// Where that part starts in the message.
    pub start: usize,
    /// The rest of the message. In a chain of errors, that is the inner error.
    pub after: &'t str,
    /// The named groups that took part in the match.
    pub names: Vec<(&'static str, &'t str)>,
}

impl<'t, M> Parsed<'t, M> {
    fn new(meaning: M, regex: &'static Regex, found: &Captures<'t>, message: &'t str) -> Self {
        let whole = found.get_match();
        let names = regex.capture_names().flatten();
        Self {
            meaning,
            text: whole.as_str(),
            start: whole.start(),
            after: &message[whole.end()..],
            names: names.filter_map(|name| Some((name, found.name(name)?.as_str()))).collect(),
        }
    }

    /// What a named group captured, if this wording has the group.
    pub fn get(&self, group: &str) -> Option<&'t str> {
        self.names.iter().find(|(name, _)| *name == group).map(|(_, value)| *value)
    }

    /// Like [`Self::get`], but empty in place of `None`.
    pub fn name(&self, group: &str) -> &'t str {
        self.get(group).unwrap_or_default()
    }
}

/// An enum that is read from messages. [`wordings!`](super::wordings) implements it.
pub trait Message: Copy + Eq + fmt::Debug + fmt::Display + Send + Sync + 'static {
    fn wordings() -> &'static Wordings<Self>;

    /// The first row of the table that matches.
    fn parse(message: &str) -> Option<Parsed<'_, Self>> {
        matches(message, |_| true).next()
    }

    /// The meaning of the first row that matches.
    fn of(message: &str) -> Option<Self> {
        Self::parse(message).map(|parsed| parsed.meaning)
    }

    /// Every match of every row in the order of the message, for one that joins several clauses.
    fn parse_all(message: &str) -> Vec<Parsed<'_, Self>> {
        in_message_order(matches(message, |_| true))
    }

    /// The first of this meaning's own rows that matches, whatever else the message holds.
    fn find(self, message: &str) -> Option<Parsed<'_, Self>> {
        matches(message, move |meaning| meaning == self).next()
    }

    /// Every match of this meaning's own rows, in the order of the message.
    fn find_all(self, message: &str) -> Vec<Parsed<'_, Self>> {
        in_message_order(matches(message, move |meaning| meaning == self))
    }

    fn is_in(self, message: &str) -> bool {
        self.find(message).is_some()
    }
}

fn matches<M: Message>(
    message: &str,
    is_wanted: impl Fn(M) -> bool,
) -> impl Iterator<Item = Parsed<'_, M>> {
    let table = M::wordings();
    // Healthy objects have no message, and must not cost a compilation.
    let rows = if message.is_empty() { &[] } else { table.rows };
    (rows.iter().enumerate())
        .filter(move |(_, row)| is_wanted(row.meaning))
        .filter_map(|(index, row)| Some((row.meaning, table.regex(index)?)))
        .flat_map(move |(meaning, regex)| {
            let all = regex.captures_iter(message);
            all.map(move |found| Parsed::new(meaning, regex, &found, message))
        })
}

fn in_message_order<'t, M>(found: impl Iterator<Item = Parsed<'t, M>>) -> Vec<Parsed<'t, M>> {
    let mut found: Vec<_> = found.collect();
    found.sort_by_key(|parsed| parsed.start);
    found
}

/// Each row must match its example, and no earlier row may give the example another meaning.
#[cfg(test)]
pub fn assert_examples_read_back<M: Message>() {
    for row in M::wordings().rows {
        let Wording { pattern, example, .. } = row;
        let regex = Regex::new(pattern).unwrap();
        assert!(regex.is_match(example), "{pattern} does not match {example}");
        let parsed = M::parse(example).unwrap();
        assert_eq!(parsed.meaning, row.meaning, "{example}");
        for (group, value) in row.example_names {
            assert_eq!(parsed.get(group), Some(*value), "{group} in {example}");
        }
        assert!(!row.source.is_empty() && !row.releases.is_empty(), "{pattern}");
    }
}

/// Declares an enum with its plain-English `Display`, its table and the test of its examples.
///
/// Each row is `pattern, source, releases, example`, then optionally what the named groups
/// capture in the example. Earlier rows win.
macro_rules! wordings {
    (
        $(#[$doc:meta])*
        $visibility:vis enum $name:ident {
            $(
                $(#[$variant_doc:meta])*
                $variant:ident = $display:literal {
                    $(
                        $pattern:expr, $source:expr, $releases:expr, $example:expr
                        $(=> { $($group:ident: $value:expr),* $(,)? })?;
                    )+
                }
            )+
        }
    ) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility enum $name {
            $($(#[$variant_doc])* $variant,)+
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(match self {
                    $(Self::$variant => $display,)+
                })
            }
        }

        impl $crate::messages::Message for $name {
            fn wordings() -> &'static $crate::messages::Wordings<Self> {
                static TABLE: $crate::messages::Wordings<$name> = $crate::messages::Wordings::new(&[
                    $($($crate::messages::Wording {
                        meaning: $name::$variant,
                        pattern: $pattern,
                        source: $source,
                        releases: $releases,
                        example: $example,
                        example_names: &[$($((stringify!($group), $value)),*)?],
                    },)+)+
                ]);
                &TABLE
            }
        }

        #[cfg(test)]
        #[test]
        #[allow(non_snake_case)]
        fn $name() {
            $crate::messages::table::assert_examples_read_back::<$name>();
        }
    };
}

pub(crate) use wordings;

#[cfg(test)]
mod tests {
    use super::*;

    wordings! {
        enum Clause {
            Missing = "an object is missing" {
                r"(?<name>\w+) is missing", "a.go", "all", "x is missing" => { name: "x" };
            }
            Exists = "an object exists" {
                r"(?<name>\w+) exists", "a.go", "all", "y exists";
            }
        }
    }

    #[test]
    fn the_earlier_row_wins_and_clauses_keep_their_order() {
        let message = "a exists, b is missing, c exists";
        let first = Clause::parse(message).unwrap();
        assert_eq!((first.meaning, first.after), (Clause::Missing, ", c exists"));
        let names = |all: Vec<Parsed<'static, Clause>>| -> Vec<&str> {
            all.iter().map(|parsed| parsed.name("name")).collect()
        };
        assert_eq!(names(Clause::parse_all(message)), ["a", "b", "c"]);
        assert_eq!(names(Clause::Exists.find_all(message)), ["a", "c"]);
        assert_eq!(Clause::of("nothing known"), None);
    }
}
