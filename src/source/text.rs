//! YAML and JSON as users really save them, and the limits on parsing them.

use std::borrow::Cow;
use std::io::{self, Read};

use serde_json::Value;

use super::limits;

/// Reads to the end, unless that is past the limit on one file.
pub fn read_bounded(input: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}

pub fn check_size(bytes: u64) -> io::Result<()> {
    if bytes <= limits::FILE_BYTES {
        return Ok(());
    }
    let limit = limits::size(limits::FILE_BYTES);
    Err(io::Error::other(format!("it is larger than {limit}, the limit for one file")))
}

/// UTF-8 or UTF-16, with or without a byte-order mark, as text with Unix line ends. Bytes that are
/// neither become U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        Cow::Owned(String::from_utf16_lossy(&units))
    };
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=0xff, 0, 1..=0xff, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=0xff, 0, 1..=0xff, ..] => utf16(bytes, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => {
            str::from_utf8(rest).map_or_else(|_| String::from_utf8_lossy(rest), Cow::Borrowed)
        }
    };
    match memchr::memchr(b'\r', text.as_bytes()) {
        Some(_) => text.replace("\r\n", "\n").replace('\r', "\n").into(),
        None => text,
    }
}

/// Blanks the lines that a shell captured from stderr, and a chat's fences. Line numbers stay as they were.
pub fn without_warnings(text: &str) -> Cow<'_, str> {
    if !text.lines().any(|line| is_warning(line) || line.starts_with('\u{feff}')) {
        return Cow::Borrowed(text);
    }
    // Files joined by `cat` have a byte-order mark at each seam.
    let lines = text.split('\n').map(|line| line.trim_start_matches('\u{feff}'));
    let lines: Vec<&str> = lines.map(|line| if is_warning(line) { "" } else { line }).collect();
    lines.join("\n").into()
}

fn is_warning(line: &str) -> bool {
    const STARTS: [&str; 13] = [
        "Warning:",
        "WARNING:",
        "warning: ",
        "WARN[",
        "Error from server",
        "error: ",
        "No resources found",
        "Unable to connect",
        "Flag --",
        "time=\"",
        "$ ",
        "+ ",
        "```",
    ];
    match line.as_bytes() {
        [] | [b' ' | b'-', ..] => false,
        // klog: `W0102 15:04:05.000000`.
        [b'I' | b'W' | b'E', a, b, c, d, b' ', ..]
            if [a, b, c, d].iter().all(|n| n.is_ascii_digit()) =>
        {
            true
        }
        _ => STARTS.iter().any(|start| line.starts_with(start)),
    }
}

/// The parser's own budget suits configuration files. A file's size is bounded already, so only
/// nesting and aliases, which can outgrow it, stay limited.
pub fn yaml_options() -> serde_saphyr::Options {
    serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_reader_input_bytes: None,
            max_events: usize::MAX,
            max_nodes: usize::MAX,
            max_documents: usize::MAX,
            max_total_scalar_bytes: limits::FILE_BYTES as usize,
            max_depth: limits::DEPTH,
        },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: limits::ALIAS_EVENTS },
        non_finite_float_policy: serde_saphyr::NonFiniteFloatPolicy::AsString,
        // A snippet would put the file's content, credentials included, into the message.
        with_snippet: false,
    }
}

/// Every document of a YAML or JSON file. The error is the first that any of them has.
pub fn documents(bytes: &[u8]) -> Result<Vec<Value>, String> {
    each_document(&without_warnings(&decode(bytes))).into_iter().collect()
}

/// The documents of decoded text, so that a damaged one does not take the others along.
pub fn each_document(text: &str) -> Vec<Result<Value, String>> {
    if !is_json(text) {
        return yaml_documents(text);
    }
    let mut documents = Vec::new();
    for document in serde_json::Deserializer::from_str(text).into_iter() {
        match document {
            Ok(value) => documents.push(Ok(value)),
            Err(error) => {
                // YAML can start with a brace too, and can have JSON among its documents.
                let as_yaml = yaml_documents(text);
                if as_yaml.iter().all(Result::is_ok) {
                    return as_yaml;
                }
                documents.push(Err(format!("it is not valid JSON: {error}")));
                break;
            }
        }
    }
    documents
}

pub fn is_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
}

fn yaml_documents(text: &str) -> Vec<Result<Value, String>> {
    let documents = yaml_pieces(text).into_iter().map(|piece| piece.parse());
    documents.filter(|document| !matches!(document, Ok(Value::Null))).collect()
}

/// A part of a YAML file that parses alone.
#[derive(Debug, Clone, Copy)]
pub struct YamlPiece<'a> {
    pub text: &'a str,
    pub lines_before: usize,
}

impl YamlPiece<'_> {
    pub fn parse(&self) -> Result<Value, String> {
        let parsed = serde_saphyr::from_str_with_options(self.text, yaml_options());
        parsed.map_err(|error| {
            let message = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            let line = self.lines_before as u64 + error.location().map_or(1, |at| at.line());
            match cause.to_lowercase() {
                words if words.contains("depth") => {
                    format!("it is nested deeper than {} levels at line {line}", limits::DEPTH)
                }
                words if words.contains("replay") || words.contains("recordedanchor") => {
                    format!("its aliases expand past the limit at line {line}")
                }
                _ => format!("it is not valid YAML: {cause} at line {line}"),
            }
        })
    }
}

/// Splits at `---`, and where `kubectl get -o yaml >> file` began again without one.
pub fn yaml_pieces(text: &str) -> Vec<YamlPiece<'_>> {
    let mut pieces = Vec::new();
    let (mut start, mut lines_before, mut offset) = (0, 0, 0);
    let (mut has_begun, mut has_api_version) = (false, false);
    for (number, line) in text.split_inclusive('\n').enumerate() {
        let is_marker = (line.strip_prefix("---"))
            .is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t', '\n']));
        let is_api_version = line.starts_with("apiVersion:");
        if (is_marker && has_begun) || (is_api_version && has_api_version) {
            pieces.push(YamlPiece { text: &text[start..offset], lines_before });
            (start, lines_before, has_api_version) = (offset, number, false);
        }
        has_begun = has_begun || !(line.trim().is_empty() || line.starts_with(['#', '%']));
        has_api_version |= is_api_version;
        offset += line.len();
    }
    pieces.push(YamlPiece { text: &text[start..], lines_before });
    pieces
}
