//! Where opm's YAML 1.1 parser and this program's YAML 1.2 parser differ in syntax.

use std::borrow::Cow;

use serde_saphyr::granit_parser::{
    ErrorKind, Event, Parser, ScalarStyle, ScanError, Span, StructureStyle,
};

/// Follows a document's events and finds what only opm refuses.
pub struct SyntaxCheck<'a> {
    text: &'a str,
    has_tabs: bool,
    /// The column of each open collection, or `None` for one in flow style.
    open: Vec<Option<usize>>,
    /// Where the last scalar or flow collection ended.
    seen_to: usize,
    /// After an unquoted scalar, opm passes over tabs that stand right of this column.
    tabs_beyond: Option<usize>,
}

/// A byte offset, and what opm refuses there.
pub type Violation = (usize, &'static str);

impl<'a> SyntaxCheck<'a> {
    pub fn new(text: &'a str) -> Self {
        let has_tabs = memchr::memchr(b'\t', text.as_bytes()).is_some();
        Self { text, has_tabs, open: Vec::new(), seen_to: 0, tabs_beyond: None }
    }

    fn is_in_flow(&self) -> bool {
        self.open.last() == Some(&None)
    }

    pub fn observe(&mut self, event: &Event, span: &Span) -> Result<(), Violation> {
        let Some(bytes) = span.byte_range() else { return Ok(()) };
        match event {
            Event::Scalar(value, style, ..) if !bytes.is_empty() => {
                self.check_gap(bytes.start)?;
                let source = self.text.get(bytes.clone()).unwrap_or_default();
                self.check_scalar(value, *style, source).map_err(|what| (bytes.start, what))?;
                self.seen_to = bytes.end;
                let column = self.open.last().copied().flatten();
                self.tabs_beyond = column.filter(|_| *style == ScalarStyle::Plain);
            }
            Event::SequenceStart(style, ..) | Event::MappingStart(style, ..) => {
                let is_block = *style == StructureStyle::Block;
                if !is_block {
                    self.check_gap(bytes.start)?;
                }
                self.open.push(is_block.then(|| span.start.col()));
            }
            Event::SequenceEnd | Event::MappingEnd => {
                if self.is_in_flow() {
                    (self.seen_to, self.tabs_beyond) = (bytes.end, None);
                }
                self.open.pop();
            }
            Event::Anchor(_, name) if !name.bytes().all(is_anchor_byte) => {
                return Err((bytes.start, "an anchor with other than letters, digits, - and _"));
            }
            Event::StreamEnd => self.check_gap(self.text.len())?,
            _ => {}
        }
        Ok(())
    }

    fn check_scalar(
        &self,
        value: &str,
        style: ScalarStyle,
        source: &str,
    ) -> Result<(), &'static str> {
        match style {
            ScalarStyle::Plain
                if self.is_in_flow()
                    && (value.trim_start_matches('?').contains('?') || value.starts_with(':')) =>
            {
                Err("an unquoted ? or leading : between brackets")
            }
            ScalarStyle::DoubleQuoted if has_json_escape(source) => {
                Err(r"the escape \/ or a surrogate pair")
            }
            ScalarStyle::Literal | ScalarStyle::Folded
                if value.trim_start_matches('\n').starts_with('\t')
                    && !self.states_indentation() =>
            {
                Err("a block of text that starts with a tab")
            }
            _ => Ok(()),
        }
    }

    /// Whether the header of the next block scalar has a digit, as in `|2`.
    fn states_indentation(&self) -> bool {
        let rest = self.text.get(self.seen_to..).and_then(|rest| rest.split_once(['|', '>']));
        rest.is_some_and(|(_, header)| header.bytes().take(2).any(|byte| byte.is_ascii_digit()))
    }

    /// Outside brackets, no tab may stand where a key could: at the start of a line or after `-`.
    fn check_gap(&self, end: usize) -> Result<(), Violation> {
        if !self.has_tabs || self.is_in_flow() {
            return Ok(());
        }
        let mut offset = self.seen_to;
        let mut tabs_beyond = self.tabs_beyond;
        for line in self.text.get(offset..end).unwrap_or_default().split_inclusive('\n') {
            let starts_line = offset == 0 || self.text.as_bytes()[offset - 1] == b'\n';
            let column = line.len() - line.trim_start_matches([' ', '-', '?']).len();
            let is_passed_over =
                line[..column].trim().is_empty() && tabs_beyond.is_some_and(|limit| column > limit);
            if starts_line && line[column..].starts_with('\t') && !is_passed_over {
                return Err((offset, "a tab in the indentation"));
            }
            tabs_beyond = tabs_beyond.filter(|_| line.trim().is_empty());
            offset += line.len();
        }
        Ok(())
    }
}

fn is_anchor_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_')
}

fn has_json_escape(mut source: &str) -> bool {
    while let Some((_, escape)) = source.split_once('\\') {
        match escape.as_bytes() {
            [b'/', ..] | [b'u', b'd' | b'D', b'8' | b'9' | b'a' | b'b' | b'A' | b'B', ..] => {
                return true;
            }
            _ => source = escape.strip_prefix('\\').unwrap_or(escape),
        }
    }
    false
}

/// The text respelled, line for line, if `error` is about a mistake that opm accepts.
pub fn respell(text: &str, error: &ScanError) -> Option<String> {
    let (before, rest) = text.split_at_checked(error.marker().byte_offset()?)?;
    match error.kind() {
        ErrorKind::CommentNotSeparated if rest.starts_with('#') => Some(format!("{before} {rest}")),
        ErrorKind::UnknownQuotedScalarEscape if rest.contains(r"\'") => {
            Some(before.to_owned() + &rest.replacen(r"\'", "'", 1))
        }
        ErrorKind::TabInBlockIndentation if ends_between_brackets(before) => {
            let (head, tail) = text.split_at(before.rfind('\n')?);
            tail.contains('\t').then(|| head.to_owned() + &tail.replacen('\t', " ", 1))
        }
        _ => None,
    }
}

fn ends_between_brackets(text: &str) -> bool {
    let whole_lines = text.rsplit_once('\n').map_or("", |(lines, _)| lines);
    let error = Parser::new_from_str(whole_lines).find_map(Result::err);
    error.is_some_and(|error| matches!(error.kind(), ErrorKind::UnclosedFlowCollection { .. }))
}

/// YAML 1.1 has three more line breaks. Returns the text with `\n` for them, and the lines of that
/// text, from 1, which they end: an editor shows those as no lines of their own.
pub fn with_plain_breaks(text: &str) -> (Cow<'_, str>, Vec<usize>) {
    const BREAKS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];
    let mut last_bytes = memchr::memchr3_iter(0x85, 0xa8, 0xa9, text.as_bytes());
    if !last_bytes.any(|at| text.get(..=at).is_some_and(|head| head.ends_with(BREAKS))) {
        return (text.into(), Vec::new());
    }
    let breaks = text.chars().filter(|c| *c == '\n' || BREAKS.contains(c)).zip(1..);
    let hidden = breaks.filter(|(c, _)| *c != '\n').map(|(_, line)| line).collect();
    (text.replace(BREAKS, "\n").into(), hidden)
}
