//! Text that comes from a cluster: credentials are masked, control characters removed.

mod credentials;

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};

pub use credentials::{MASK, is_secret_name, mask};

/// A pattern written in the source. One that does not compile fails a debug build, and so the tests.
pub struct Pattern(LazyLock<Option<Regex>>);

impl Pattern {
    pub const fn new(compile: fn() -> Option<Regex>) -> Self {
        Self(LazyLock::new(compile))
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.0.as_ref().is_some_and(|regex| regex.is_match(text))
    }

    /// The groups of the first match. A group that took no part is empty.
    pub fn groups<'t, const N: usize>(&self, text: &'t str) -> Option<[&'t str; N]> {
        self.all_groups(text).next()
    }

    pub fn all_groups<'t, const N: usize>(
        &self,
        text: &'t str,
    ) -> impl Iterator<Item = [&'t str; N]> {
        (self.0.iter().flat_map(move |regex| regex.captures_iter(text)))
            .map(|found| std::array::from_fn(|i| found.get(i + 1).map_or("", |m| m.as_str())))
    }

    pub fn captures<'t>(&self, text: &'t str) -> Option<Captures<'t>> {
        self.0.as_ref()?.captures(text)
    }

    pub fn replace_with<'t>(&self, text: &'t str, with: fn(&Captures) -> String) -> Cow<'t, str> {
        self.0.as_ref().map_or(Cow::Borrowed(text), |regex| regex.replace_all(text, with))
    }

    pub fn replace_all<'t>(&self, text: &'t str, with: &str) -> Cow<'t, str> {
        self.0.as_ref().map_or(Cow::Borrowed(text), |regex| regex.replace_all(text, with))
    }
}

/// A [`Pattern`] that is compiled on first use.
#[macro_export]
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: $crate::model::text::Pattern = $crate::model::text::Pattern::new(|| {
            let compiled = regex::Regex::new($source);
            debug_assert!(compiled.is_ok(), "{compiled:?}");
            compiled.ok()
        });
        &PATTERN
    }};
}

/// Text from which credentials were removed when it was read.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct Masked(String);

impl From<String> for Masked {
    fn from(text: String) -> Self {
        Self(mask(text))
    }
}

impl Deref for Masked {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Masked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The text as one line that cannot move the cursor, colour or reorder anything in a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let plain = pattern!(r"\x1b\[[0-?]*[ -/]*[@-~]").replace_all(text, "");
    let pieces: Vec<&str> =
        plain.split(is_unsafe).map(str::trim).filter(|p| !p.is_empty()).collect();
    Cow::Owned(pieces.join(" "))
}

/// At most `limit` characters. The middle goes, since a chain of errors ends in its cause.
pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    let length = text.chars().count();
    if length <= limit {
        return Cow::Borrowed(text);
    }
    let start: String = text.chars().take(limit / 2).collect();
    let end: String = text.chars().skip(length - limit / 2).collect();
    Cow::Owned(format!("{start} … {end}"))
}

/// `a`, `a and b`, `a, b and c`; past eight, the rest is counted.
pub fn list<T: fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    const MOST: usize = 8;
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > MOST + 1 {
        let more = items.len() - MOST;
        items.truncate(MOST);
        items.push(format!("{more} more"));
    }
    match items.split_last() {
        None => "none".into(),
        Some((only, [])) => only.clone(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
    }
}

/// `1 pod`, `2 pods`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The candidates that `word` could be a misspelling of, all equally near.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let word = word.trim().to_lowercase();
    let most = (word.chars().count() / 4).clamp(1, 3);
    let mut near: Vec<(usize, &str)> = (candidates.into_iter())
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= most)
        .collect();
    near.sort_unstable();
    near.dedup();
    let best = near.first().map(|(distance, _)| *distance);
    near.into_iter().filter(|(distance, _)| Some(*distance) == best).map(|(_, c)| c).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn printable_text_is_one_plain_line() {
        assert_eq!(printable("a\x1b[31m red\r\n  b\u{9b}c\u{202e}"), "a red b c");
    }

    #[test]
    fn nearest_keeps_ties_and_drops_strangers() {
        assert_eq!(nearest("stabel", ["stable", "beta"]), ["stable"]);
        assert_eq!(nearest("v3", ["v1", "v2", "fast"]), ["v1", "v2"]);
        assert!(nearest("stable", ["alpha"]).is_empty());
    }
}
