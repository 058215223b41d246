//! What surrounds the objects in a shell's capture: prompts, prose, and `cluster-info dump`'s logs.

use std::borrow::Cow;

use crate::model::{Key, LogKey};
use crate::pattern;
use crate::source::{log, text};

const LOG_START: &str = "==== START logs for container ";
const LOG_END: &str = "==== END logs for container ";
/// What a support bundle writes over a value. YAML would take it for an alias.
const REDACTED: &str = "***HIDDEN***";

/// Decoded text that holds only documents, each on the line where it was, and the tails of logs.
pub fn take_apart(decoded: &str) -> (Cow<'_, str>, Vec<(LogKey, Vec<u8>)>) {
    let has = |what: &str| memchr::memmem::find(decoded.as_bytes(), what.as_bytes()).is_some();
    let mut text = text::without_warnings(decoded);
    let mut logs = Vec::new();
    if has(LOG_START) {
        text = take_logs(decoded, &mut logs).into();
        text = text::without_warnings(&text).into_owned().into();
    }
    if has(REDACTED) {
        text = text.replace(REDACTED, "hidden").into();
    }
    let preamble = text.split_inclusive('\n').take_while(|line| !starts_document(line));
    let (lines, length) =
        preamble.fold((0, 0), |(lines, length), line| (lines + 1, length + line.len()));
    if length < text.len() && !text[..length].trim().is_empty() {
        text = ("\n".repeat(lines) + &text[length..]).into();
    }
    (text, logs)
}

/// Whether the start of a file of unknown purpose makes it worth parsing. Logs and prose quote
/// objects too, so the key must start a line, or the JSON a file.
pub fn is_promising(head: &[u8]) -> bool {
    const MOST_PREAMBLE_LINES: usize = 10;
    let decoded = text::decode(head);
    let head = text::without_warnings(&decoded);
    let mut lines = head.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
    match lines.clone().take(MOST_PREAMBLE_LINES).find(|line| starts_document(line)) {
        _ if head.starts_with(LOG_START) => true,
        Some(line) if text::is_json(line) => {
            head.contains("\"apiVersion\"") && !head.contains("\"audit.k8s.io/")
        }
        Some(_) => lines.any(|line| line.trim_start_matches("- ").starts_with("apiVersion:")),
        None => false,
    }
}

fn starts_document(line: &str) -> bool {
    let line = line.trim();
    let is_key = |key: &str| {
        let key = key.trim_matches(['"', '\'']);
        key.starts_with(|c: char| c.is_ascii_lowercase()) && key.chars().all(char::is_alphanumeric)
    };
    line.starts_with(['{', '%'])
        || line.starts_with("- ")
        || line.split_whitespace().next() == Some("---")
        || line
            .strip_prefix('[')
            .is_some_and(|rest| rest.trim_start().chars().next().is_none_or(|c| "{]".contains(c)))
        || line
            .split_once(':')
            .is_some_and(|(key, rest)| is_key(key) && (rest.is_empty() || rest.starts_with(' ')))
}

fn take_logs(text: &str, logs: &mut Vec<(LogKey, Vec<u8>)>) -> String {
    let mut documents = String::new();
    let mut rest = text;
    while let Some((before, framed)) = split_at_line(rest, LOG_START) {
        let (header, framed) = framed.split_once('\n').unwrap_or((framed, ""));
        let (body, after) = framed.split_once(LOG_END).unwrap_or((framed, ""));
        if let Some([container, namespace, pod]) =
            pattern!(r"^(\S+) of pod (\S+)/(\S+) ").groups(header)
        {
            let key = LogKey {
                pod: Key::new(namespace, pod),
                container: container.into(),
                previous: false,
            };
            logs.push((key, log::tail(body.as_bytes()).unwrap_or_default()));
        }
        documents += before;
        documents += &"\n".repeat(body.matches('\n').count() + 2);
        rest = after.split_once('\n').map_or("", |(_, after)| after);
    }
    documents + rest
}

/// The text before the first line that begins with `start`, and after that beginning.
fn split_at_line<'a>(text: &'a str, start: &str) -> Option<(&'a str, &'a str)> {
    let mut places = text.match_indices(start).map(|(at, _)| at);
    let at = places.find(|at| *at == 0 || text[..*at].ends_with('\n'))?;
    Some((&text[..at], &text[at + start.len()..]))
}
