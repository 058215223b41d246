//! Splits a catalog file into documents where opm does, holding little more than one of them in memory.

use std::io::{self, BufRead, BufReader, Read};

use super::json::{self, JsonError};
use super::{Dialect, Node, ReadError, ReadErrorKind, line_after, yaml};
use crate::source::limits::DOCUMENT_BYTES;

pub type Visit<'v> = dyn FnMut(Result<&Node<'_>, ReadError>) + 'v;

pub fn stream(file: impl Read, visit: &mut Visit) {
    let mut window = Window { file, bytes: Vec::new(), start: 0, line: 1, at_end: false };
    if let Err(error) = read_file(&mut window, visit) {
        visit(Err(error));
    }
}

fn read_file(window: &mut Window<impl Read>, visit: &mut Visit) -> Result<(), ReadError> {
    const BYTES_THAT_OPM_SNIFFS: usize = 4096;
    window.fill(BYTES_THAT_OPM_SNIFFS)?;
    let head = window.text().get(..BYTES_THAT_OPM_SNIFFS).unwrap_or(window.text());
    if head.starts_with(b"\xff\xfe") || head.starts_with(b"\xfe\xff") {
        let error = ReadError::syntax(1, "the file is UTF-16, which opm cannot read");
        Err(error.with_fix("Save it as UTF-8 without a byte order mark."))
    } else if head.trim_ascii_start().starts_with(b"{") {
        read_json(window, visit)
    } else {
        read_yaml(window, None, visit)
    }
}

/// The unread part of a file, whose beginning is in memory.
struct Window<R> {
    file: R,
    bytes: Vec<u8>,
    start: usize,
    line: u32,
    at_end: bool,
}

impl<R: Read> Window<R> {
    fn text(&self) -> &[u8] {
        &self.bytes[self.start..]
    }

    fn consume(&mut self, count: usize) {
        self.line = line_after(self.line, &self.text()[..count]);
        self.start += count;
    }

    /// Brings at least `wanted` bytes into memory, if the file has them.
    fn fill(&mut self, wanted: usize) -> Result<(), ReadError> {
        if self.text().len() < wanted && !self.at_end {
            self.bytes.drain(..std::mem::take(&mut self.start));
            self.bytes.reserve(wanted);
            let read = (&mut self.file).take(wanted as u64).read_to_end(&mut self.bytes);
            self.at_end = read.map_err(|error| ReadError::unreadable(self.line, &error))? < wanted;
        }
        Ok(())
    }
}

fn read_json(window: &mut Window<impl Read>, visit: &mut Visit) -> Result<(), ReadError> {
    let mut wanted = 256 << 10;
    let mut values = 0;
    let error = loop {
        window.fill(wanted)?;
        let blank = window.text().iter().take_while(|byte| b" \t\r\n".contains(byte)).count();
        let line = line_after(window.line, &window.text()[..blank]);
        match json::parse(&window.text()[blank..], line, Dialect::Opm) {
            Ok((node, length)) => {
                visit(Ok(&node));
                window.consume(blank + length);
                values += 1;
            }
            Err(JsonError::Incomplete(_)) if !window.at_end => {
                if window.text().len() > DOCUMENT_BYTES {
                    return Err(ReadError::too_large(window.line));
                }
                wanted = (window.text().len() * 2).min(DOCUMENT_BYTES + 1);
            }
            Err(_) if blank == window.text().len() => return Ok(()),
            Err(JsonError::Invalid(error)) if error.kind == ReadErrorKind::Limit => {
                return Err(error);
            }
            Err(JsonError::Incomplete(error) | JsonError::Invalid(error)) => {
                match json::with_valid_unicode(window.text()) {
                    Some(valid) => (window.bytes, window.start) = (valid, 0),
                    None => break error,
                }
            }
        }
    };
    // Up to the second value, opm allows that the file may be YAML in flow style after all.
    if values > 1 {
        return Err(error);
    }
    let blanks = window.text().iter().take_while(|byte| b" \t\r".contains(byte)).count();
    window.consume(blanks + usize::from(window.text().get(blanks) == Some(&b'\n')));
    read_yaml(window, Some(error), visit)
}

/// `json_error` is what is wrong with the file if its next document is no YAML object either.
fn read_yaml(
    window: &mut Window<impl Read>,
    mut json_error: Option<ReadError>,
    visit: &mut Visit,
) -> Result<(), ReadError> {
    let rest = (&window.bytes[window.start..]).chain(&mut window.file);
    let mut lines =
        LineReader { file: BufReader::with_capacity(64 << 10, rest), line: window.line };
    let mut text = Vec::new();
    loop {
        let line = lines.line;
        let bad_separator = match lines.next_document(&mut text) {
            Ok(_) if text.is_empty() => return Ok(()),
            Ok(bad_separator) => bad_separator,
            Err(error) => return Err(json_error.unwrap_or(error)),
        };
        match (yaml::parse_as_opm(&text, line), json_error.take()) {
            (Err(_), Some(error)) => return Err(error),
            (Ok(document), Some(error)) if document.root.fields().is_empty() => return Err(error),
            (Err(error), None) => visit(Err(error)),
            (Ok(document), json_error) => {
                visit(Ok(&document.root));
                if let Some(line) = document.surplus_line {
                    visit(Err(surplus(line, &text, json_error)));
                }
            }
        }
        if let Some(line) = bad_separator {
            let error = ReadError::syntax(line, "opm allows nothing but a comment after ---");
            visit(Err(error.with_fix("Move the rest of the line to the next one.")));
        }
    }
}

fn surplus(line: u32, text: &[u8], json_error: Option<ReadError>) -> ReadError {
    let (cause, fix) = match json_error {
        Some(ReadError { line, message, .. }) => (
            format!("line {line} is {message}, so opm takes the file for YAML"),
            "Fix the JSON on that line.",
        ),
        None if text.starts_with("\u{feff}{".as_bytes()) => (
            "the byte order mark makes opm take this JSON file for YAML".into(),
            "Save it as UTF-8 without a byte order mark.",
        ),
        None if memchr::memmem::find(text, b"\r---").is_some() => (
            "opm finds no --- in lines that end in a bare carriage return".into(),
            "Save it with LF or CRLF line ends.",
        ),
        None => ("the document above has ended".into(), "Put a line of --- before each blob."),
    };
    let message = format!("the text from here to the next --- is never read: {cause}");
    ReadError::new(ReadErrorKind::Ignored, line, message).with_fix(fix)
}

struct LineReader<R> {
    file: R,
    line: u32,
}

impl<R: BufRead> LineReader<R> {
    /// Reads up to the next line that starts with `---`, whatever YAML would make of that line.
    /// Returns its number if it carries more than a comment.
    fn next_document(&mut self, text: &mut Vec<u8>) -> Result<Option<u32>, ReadError> {
        let first_line = self.line;
        let mut bad_separator = None;
        text.clear();
        loop {
            let start = text.len();
            if self.append_line(text).map_err(|error| ReadError::unreadable(self.line, &error))?
                == 0
            {
                return Ok(bad_separator);
            }
            if text.len() > DOCUMENT_BYTES {
                return Err(ReadError::too_large(first_line));
            }
            let line = self.line;
            self.line = line.saturating_add(1);
            if let Some(rest) = text[start..].strip_prefix(b"---") {
                if rest.trim_ascii().first().is_some_and(|&first| first != b'#') {
                    bad_separator = Some(line);
                }
                if start > 0 {
                    text.truncate(start);
                    return Ok(bad_separator);
                }
            }
        }
    }

    fn append_line(&mut self, text: &mut Vec<u8>) -> io::Result<usize> {
        (&mut self.file).take(DOCUMENT_BYTES as u64 + 1).read_until(b'\n', text)
    }
}
