//! Bytes as text, within the limit on one file.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Read};
use std::path::Path;

use super::limits;

/// A file past the limit is refused by its size, before it is read.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    check_size(metadata.len())?;
    if metadata.is_file() { fs::read(path) } else { read_bounded(fs::File::open(path)?) }
}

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

/// UTF-8, or UTF-16 with a byte-order mark, as text with Unix line ends. Invalid bytes become U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    match memchr::memchr(b'\r', text.as_bytes()) {
        Some(_) => text.replace("\r\n", "\n").replace('\r', "\n").into(),
        None => text,
    }
}

/// Blanks the lines that a shell captured from stderr, and Markdown fences. Line numbers do not change.
pub fn without_warnings(text: &str) -> Cow<'_, str> {
    if !text.lines().any(|line| is_warning(line) || line.starts_with('\u{feff}')) {
        return Cow::Borrowed(text);
    }
    // Files joined by `cat` have a byte-order mark where each of them starts.
    let lines = text.split('\n').map(|line| line.trim_start_matches('\u{feff}'));
    let lines: Vec<&str> = lines.map(|line| if is_warning(line) { "" } else { line }).collect();
    lines.join("\n").into()
}

pub(super) fn is_warning(line: &str) -> bool {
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
