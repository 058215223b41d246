//! `.indexignore` files.
//!
//! opm's patterns only look like git's: it tests each file on its own, so one can be re-included
//! below an ignored folder, and `**` never backtracks. A gitignore library gives other verdicts.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use regex::Regex;

const MOST_BYTES: u64 = 1 << 20;

pub fn is_ignore_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name == ".indexignore")
}

pub fn read(file: impl Read) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    if file.take(MOST_BYTES + 1).read_to_end(&mut text)? as u64 > MOST_BYTES {
        return Err(io::Error::other("an ignore file may have at most 1 MiB"));
    }
    Ok(text)
}

pub struct IgnorePatterns(Vec<IgnorePattern>);

impl IgnorePatterns {
    /// Takes each ignore file's path below the root, and its text.
    pub fn new(mut files: Vec<(PathBuf, Vec<u8>)>) -> Self {
        files.sort();
        let mut patterns = Vec::new();
        for (path, text) in &files {
            let folder = path.parent().unwrap_or(Path::new(""));
            let text = String::from_utf8_lossy(text);
            let lines = text.lines().map(str::trim);
            let lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
            patterns.extend(lines.map(|line| IgnorePattern::new(folder, line)));
        }
        Self(patterns)
    }

    /// The last pattern that matches decides.
    pub fn matches(&self, file: &Path) -> bool {
        let last = self.0.iter().rfind(|pattern| pattern.matches(file));
        last.is_some_and(|pattern| !pattern.reincludes)
    }
}

struct IgnorePattern {
    folder: PathBuf,
    reincludes: bool,
    folders_only: bool,
    /// Without a slash, a pattern matches a name at any depth.
    anchored: bool,
    segments: Vec<PatternSegment>,
}

enum PatternSegment {
    Empty,
    AnyFolders,
    /// `None` for a malformed wildcard, which matches nothing.
    Name(Option<Regex>),
}

impl IgnorePattern {
    fn new(folder: &Path, line: &str) -> Self {
        let (reincludes, line) = line.strip_prefix('!').map_or((false, line), |rest| (true, rest));
        let (folders_only, line) =
            line.strip_suffix('/').map_or((false, line), |rest| (true, rest));
        let anchored = line.contains('/');
        let segment = |text: &str| match text {
            "" => PatternSegment::Empty,
            "**" if anchored => PatternSegment::AnyFolders,
            _ if anchored && text.contains("**") => PatternSegment::Name(None),
            _ => PatternSegment::Name(wildcard(text)),
        };
        let segments = line.split('/').map(segment).collect();
        Self { folder: folder.to_owned(), reincludes, folders_only, anchored, segments }
    }

    fn matches(&self, file: &Path) -> bool {
        let Ok(below) = file.strip_prefix(&self.folder) else { return false };
        let names: Vec<Cow<str>> = below.iter().map(|name| name.to_string_lossy()).collect();
        let mut rest = &names[..];
        let mut matched = false;
        let mut may_descend = !self.anchored;
        for segment in &self.segments {
            match segment {
                PatternSegment::Empty => may_descend = false,
                PatternSegment::AnyFolders => may_descend = true,
                PatternSegment::Name(None) => return false,
                PatternSegment::Name(Some(wildcard)) => {
                    match rest.iter().position(|name| wildcard.is_match(name)) {
                        Some(index) if index == 0 || may_descend => rest = &rest[index + 1..],
                        _ => return false,
                    }
                    (matched, may_descend) = (true, false);
                }
            }
        }
        matched && !(self.folders_only && rest.is_empty())
    }
}

/// The wildcards of Go's `filepath.Match`: `*`, `?`, `[a-z]`, `[^a-z]` and `\` to escape.
fn wildcard(text: &str) -> Option<Regex> {
    let literal = |c: char| format!(r"\x{{{:x}}}", u32::from(c));
    let mut regex = String::from("(?s)^");
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '*' => regex += ".*",
            '?' => regex += ".",
            '\\' => regex += &literal(chars.next()?),
            '[' => {
                regex += if chars.next_if_eq(&'^').is_some() { "[^" } else { "[" };
                loop {
                    regex += &literal(class_member(&mut chars)?);
                    if chars.next_if_eq(&'-').is_some() {
                        regex += &format!("-{}", literal(class_member(&mut chars)?));
                    }
                    if chars.next_if_eq(&']').is_some() {
                        break;
                    }
                }
                regex += "]";
            }
            _ => regex += &literal(c),
        }
    }
    Regex::new(&(regex + "$")).ok()
}

fn class_member(chars: &mut impl Iterator<Item = char>) -> Option<char> {
    match chars.next()? {
        '-' | ']' => None,
        '\\' => chars.next(),
        c => Some(c),
    }
}
