//! Cuts a file into documents where opm does, holding little more than one of them in memory.

use std::io::{self, BufRead, BufReader, Read};

use super::json::{self, Failure};
use super::node::{Fault, MOST_BYTES, Node, line_after};
use super::yaml;
use crate::catalog::rules::Rule;

pub type Visit<'v> = dyn FnMut(Result<&Node<'_>, Fault>) + 'v;

pub fn for_each(file: impl Read, visit: &mut Visit) {
    let mut window = Window { file, bytes: Vec::new(), start: 0, line: 1, at_end: false };
    if let Err(fault) = read_file(&mut window, visit) {
        visit(Err(fault));
    }
}

fn read_file(window: &mut Window<impl Read>, visit: &mut Visit) -> Result<(), Fault> {
    const BYTES_THAT_OPM_SNIFFS: usize = 4096;
    window.fill(BYTES_THAT_OPM_SNIFFS)?;
    let head = window.text().get(..BYTES_THAT_OPM_SNIFFS).unwrap_or(window.text());
    if head.starts_with(b"\xff\xfe") || head.starts_with(b"\xfe\xff") {
        let fault = Fault::syntax(1, "the file is UTF-16, which opm cannot read");
        Err(Fault { fix: "Save it as UTF-8 without a byte order mark.", ..fault })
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
    fn fill(&mut self, wanted: usize) -> Result<(), Fault> {
        if self.text().len() < wanted && !self.at_end {
            self.bytes.drain(..std::mem::take(&mut self.start));
            self.bytes.reserve(wanted);
            let read = (&mut self.file).take(wanted as u64).read_to_end(&mut self.bytes);
            self.at_end = read.map_err(|error| Fault::unreadable(self.line, &error))? < wanted;
        }
        Ok(())
    }
}

fn read_json(window: &mut Window<impl Read>, visit: &mut Visit) -> Result<(), Fault> {
    let mut wanted = 256 << 10;
    let mut values = 0;
    let fault = loop {
        window.fill(wanted)?;
        let blank = window.text().iter().take_while(|byte| b" \t\r\n".contains(byte)).count();
        match json::parse(&window.text()[blank..], line_after(window.line, &window.text()[..blank]))
        {
            Ok((node, length)) => {
                visit(Ok(&node));
                window.consume(blank + length);
                values += 1;
            }
            Err(Failure::Incomplete(_)) if !window.at_end => {
                if window.text().len() > MOST_BYTES {
                    return Err(Fault::too_large(window.line));
                }
                wanted = (window.text().len() * 2).min(MOST_BYTES + 1);
            }
            Err(_) if blank == window.text().len() => return Ok(()),
            Err(Failure::Invalid(fault)) if fault.rule == Rule::LimitExceeded => return Err(fault),
            Err(Failure::Incomplete(fault) | Failure::Invalid(fault)) => {
                match json::with_unicode_mended(window.text()) {
                    Some(mended) => (window.bytes, window.start) = (mended, 0),
                    None => break fault,
                }
            }
        }
    };
    // Up to the second value, opm allows that the file may be YAML in flow style after all.
    if values > 1 {
        return Err(fault);
    }
    let blanks = window.text().iter().take_while(|byte| b" \t\r".contains(byte)).count();
    window.consume(blanks + usize::from(window.text().get(blanks) == Some(&b'\n')));
    read_yaml(window, Some(fault), visit)
}

/// `json_fault` is what is wrong with the file if its next document is no YAML object either.
fn read_yaml(
    window: &mut Window<impl Read>,
    mut json_fault: Option<Fault>,
    visit: &mut Visit,
) -> Result<(), Fault> {
    let rest = (&window.bytes[window.start..]).chain(&mut window.file);
    let mut lines = Lines { file: BufReader::with_capacity(64 << 10, rest), line: window.line };
    let mut text = Vec::new();
    loop {
        let line = lines.line;
        let bad_separator = match lines.next_document(&mut text) {
            Ok(_) if text.is_empty() => return Ok(()),
            Ok(bad_separator) => bad_separator,
            Err(fault) => return Err(json_fault.unwrap_or(fault)),
        };
        match (yaml::parse(&text, line), json_fault.take()) {
            (Err(_), Some(fault)) => return Err(fault),
            (Ok(document), Some(fault)) if document.root.fields().is_empty() => return Err(fault),
            (Err(fault), None) => visit(Err(fault)),
            (Ok(document), json_fault) => {
                visit(Ok(&document.root));
                if let Some(line) = document.surplus_line {
                    visit(Err(surplus(line, &text, json_fault)));
                }
            }
        }
        if let Some(line) = bad_separator {
            let fault = Fault::syntax(line, "opm allows nothing but a comment after ---");
            visit(Err(Fault { fix: "Move the rest of the line to the next one.", ..fault }));
        }
    }
}

fn surplus(line: u32, text: &[u8], json_fault: Option<Fault>) -> Fault {
    let (cause, fix) = match json_fault {
        Some(Fault { line, message, .. }) => (
            format!("line {line} is {message}, so opm takes the file for YAML"),
            "Mend the JSON on that line.",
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
    Fault { rule: Rule::ContentIgnored, line, message, fix }
}

struct Lines<R> {
    file: R,
    line: u32,
}

impl<R: BufRead> Lines<R> {
    /// Reads up to the next line that starts with `---`, whatever YAML would make of that line.
    /// Returns its number if it carries more than a comment.
    fn next_document(&mut self, text: &mut Vec<u8>) -> Result<Option<u32>, Fault> {
        let first_line = self.line;
        let mut bad_separator = None;
        text.clear();
        loop {
            let start = text.len();
            if self.append_line(text).map_err(|error| Fault::unreadable(self.line, &error))? == 0 {
                return Ok(bad_separator);
            }
            if text.len() > MOST_BYTES {
                return Err(Fault::too_large(first_line));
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
        (&mut self.file).take(MOST_BYTES as u64 + 1).read_until(b'\n', text)
    }
}
