//! Finds the output of kubectl in free text: a terminal's scrollback, a ticket or an e-mail.

pub mod describe;
mod errors;
mod markup;

use std::borrow::Cow;

pub use errors::FailedRequest;
pub use markup::without_markup;

use super::text;
use crate::pattern;

/// Deeper lines are part of something else. It also bounds how often a line is examined.
const MOST_MARGIN: usize = 16;

/// A run of lines that kubectl printed, without the margin that quoting gave them.
#[derive(Debug)]
pub struct Excerpt<'a> {
    pub form: OutputForm,
    pub text: Cow<'a, str>,
    /// The line of the file on which it starts.
    pub line: u32,
    /// Someone replaced lines of it by `...`.
    pub is_shortened: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OutputForm {
    /// YAML, KYAML or JSON.
    Documents,
    Description,
}

#[derive(Debug, Default)]
pub struct Paste<'a> {
    pub excerpts: Vec<Excerpt<'a>>,
    pub failures: Vec<FailedRequest>,
    /// Something other than a prompt, a fence or a warning follows an excerpt.
    pub has_text_after_output: bool,
}

pub fn scan(text: &str) -> Paste<'_> {
    let mut paste = Paste::default();
    let (mut rest, mut number) = (text, 1);
    // A block that holds no object is not tried again from each of its lines.
    let mut rejected_until = [usize::MAX; MOST_MARGIN + 1];
    while let Some(first) = rest.split_inclusive('\n').next() {
        // Files joined by `cat` have a byte-order mark where each of them starts.
        if let Some(unmarked) = rest.strip_prefix('\u{feff}') {
            rest = unmarked;
            continue;
        }
        let margin = margin_of(first);
        let lines = QuotedLines { rest, margin };
        let is_open = rejected_until.get(margin.len()).is_some_and(|end| rest.len() <= *end);
        let (mut taken, found) = (first, paste.excerpts.len());
        if is_open && let Some((form, length)) = extent(lines) {
            let excerpt = Excerpt::new(form, &rest[..length], margin, number);
            if form == OutputForm::Description || holds_objects(&excerpt.text, margin) {
                taken = &rest[..length];
                paste.excerpts.push(excerpt);
            } else {
                rejected_until[margin.len()] = rest.len() - length;
            }
        }
        if found > 0 && found == paste.excerpts.len() {
            let is_known = first.trim().is_empty() || ends_output(first) || text::is_warning(first);
            paste.has_text_after_output |= !is_known;
        }
        let unquoted = taken.lines().map(|line| line.strip_prefix(margin).unwrap_or(line));
        paste.failures.extend(unquoted.filter_map(FailedRequest::parse));
        number = super::document::line_after(number, taken.as_bytes());
        rest = &rest[taken.len()..];
    }
    paste
}

impl<'a> Excerpt<'a> {
    fn new(form: OutputForm, text: &'a str, margin: &str, line: u32) -> Self {
        let lines = QuotedLines { rest: text, margin }.map(|(line, _)| line.unwrap_or_default());
        let is_documents = form == OutputForm::Documents;
        let is_noise = |line: &str| is_documents && (is_ellipsis(line) || text::is_warning(line));
        // A last `...` is YAML's own end of a document.
        let before_end = QuotedLines { rest: text.trim_end().trim_end_matches("..."), margin };
        let is_shortened = before_end.filter_map(|(line, _)| line).any(is_ellipsis);
        let text = if margin.is_empty() && !lines.clone().any(is_noise) {
            text.into()
        } else {
            lines.flat_map(|line| [if is_noise(line) { "" } else { line }, "\n"]).collect()
        };
        Self { form, text, line, is_shortened }
    }
}

/// The lines of a text without their margin, each with its length in the text.
#[derive(Clone, Copy)]
struct QuotedLines<'a> {
    rest: &'a str,
    margin: &'a str,
}

impl<'a> Iterator for QuotedLines<'a> {
    /// `None` for a line that lacks the margin.
    type Item = (Option<&'a str>, usize);

    fn next(&mut self) -> Option<Self::Item> {
        let whole = self.rest.split_inclusive('\n').next()?;
        self.rest = &self.rest[whole.len()..];
        let line = whole.trim_end_matches('\n');
        let is_blank = || self.margin.starts_with(line.trim_end());
        Some((line.strip_prefix(self.margin).or_else(|| is_blank().then_some("")), whole.len()))
    }
}

/// Indentation, and the `>` of a quoted reply.
fn margin_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t', '>']).len()]
}

/// The form and length in bytes of the output that starts on the first line, if any does.
fn extent(lines: QuotedLines) -> Option<(OutputForm, usize)> {
    let first = { lines }.next()?.0?;
    if describe::starts_at(lines) {
        Some((OutputForm::Description, describe::length(lines)))
    } else if pattern!(r#"^(--- +)?(\{\s*($|["}]|\w+: )|\[\s*($|[{\]]))"#).is_match(first) {
        Some((OutputForm::Documents, flow_length(lines)))
    } else if key_of(first.trim_start_matches("- ")).is_some() {
        Some((OutputForm::Documents, block_length(lines)))
    } else {
        None
    }
}

/// JSON or KYAML ends on the line that closes its first bracket.
fn flow_length(lines: QuotedLines) -> usize {
    let (mut length, mut depth) = (0, 0_i64);
    let (mut is_quoted, mut was_continued) = (false, false);
    for (line, size) in lines {
        let Some(line) = line.filter(|line| length == 0 || !ends_output(line)) else { break };
        length += size;
        // Only KYAML continues a string on the next line, after a backslash.
        is_quoted &= was_continued;
        was_continued = line.ends_with('\\');
        let mut bytes = if text::is_warning(line) { "" } else { line }.bytes();
        while let Some(byte) = bytes.next() {
            match byte {
                b'\\' => drop(bytes.next()),
                b'"' => is_quoted = !is_quoted,
                b'{' | b'[' if !is_quoted => depth += 1,
                b'}' | b']' if !is_quoted => depth -= 1,
                _ => {}
            }
        }
        if depth <= 0 {
            break;
        }
    }
    length
}

/// YAML ends at the first line that cannot be part of it.
fn block_length(mut lines: QuotedLines) -> usize {
    let (mut length, mut follows_blank) = (0, false);
    while let Some((line, size)) = lines.next() {
        let is_part = line.is_some_and(|line| continues_yaml(line) || text::is_warning(line));
        // A stray line inside an object must fail to parse. Half of the object would be misread.
        let interrupts = || line.is_some() && !follows_blank && yaml_resumes(lines);
        if length > 0 && (line.is_some_and(ends_output) || !(is_part || interrupts())) {
            break;
        }
        follows_blank = line.is_some_and(|line| line.trim().is_empty());
        length += size;
    }
    length
}

fn continues_yaml(line: &str) -> bool {
    line.is_empty()
        || line.starts_with([' ', '\t', '#'])
        || line.split(' ').next() == Some("-")
        || matches!(line.trim_end(), "]" | "}")
        || is_ellipsis(line)
        || key_of(line).is_some()
}

fn yaml_resumes(lines: QuotedLines) -> bool {
    const LOOKAHEAD: usize = 8;
    let ahead = lines.take(LOOKAHEAD).map_while(|(line, _)| line);
    let mut ahead = ahead.take_while(|line| !ends_output(line) && !line.trim().is_empty());
    let keyed = ahead.find(|line| key_of(line.trim_start_matches([' ', '-'])).is_some());
    keyed.is_some_and(|line| match key_of(line) {
        Some(key) => ["items", "metadata", "spec", "status"].contains(&key),
        None => true,
    })
}

/// The key at the very start of a line, if a Kubernetes object could have it.
fn key_of(line: &str) -> Option<&str> {
    let (key, rest) = line.split_once(':')?;
    let key = key.trim_end().trim_matches(['"', '\'']);
    let is_name = key.starts_with(|c: char| c.is_ascii_lowercase())
        && key.bytes().all(|byte| byte.is_ascii_alphanumeric());
    (is_name && (rest.is_empty() || rest.starts_with([' ', '\t']))).then_some(key)
}

/// A prompt, a document marker, or a fence of Markdown, Jira or HTML.
fn ends_output(line: &str) -> bool {
    let is_end = pattern!(
        r"(?x)^(?: ---(\s|$) | \x{feff} | ``` | ~~~ | \{(code|noformat|quote) | </(pre|code|details)
        | (\(\S+\)\ )? (\[[^\]]*\]\ ?[$\#%] | [\w.-]+@[\w.-]+.*[$\#%>] | PS\ .*> | [A-Z]:\\.*>
                        | [\w.-]*[$%❯➜]) (\s|$)
        | (\+\ )?(oc|kubectl)\ )"
    );
    !line.starts_with(' ') && is_end.is_match(line)
}

fn is_ellipsis(line: &str) -> bool {
    const FORMS: [&str; 7] = ["...", "…", "[...]", "(...)", "<...>", "<snip>", "[snip]"];
    FORMS.contains(&line.trim())
}

/// Prose has keys and braces too, and a fragment of an object cannot be identified.
fn holds_objects(text: &str, margin: &str) -> bool {
    let keys = text.lines().map(|line| match text.starts_with("- ") {
        true => line.get(2..).and_then(key_of),
        false => key_of(line),
    });
    let has = |wanted: &str| keys.clone().any(|key| key == Some(wanted));
    if text.starts_with(['{', '[']) || text.starts_with("---") {
        return pattern!(r#"\bapiVersion"?\s*:"#).is_match(text)
            && !text.contains("\"audit.k8s.io/");
    }
    (has("apiVersion") && margin.is_empty())
        || (has("metadata") && (has("apiVersion") || has("kind")))
        || (has("items") && text.contains("apiVersion:"))
}
