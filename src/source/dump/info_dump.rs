//! The logs that `kubectl cluster-info dump` prints between its lists.

use std::borrow::Cow;

use crate::model::{Key, LogKey};
use crate::pattern;
use crate::source::log;

pub const LOG_START: &str = "==== START logs for container ";
const LOG_END: &str = "==== END logs for container ";

/// The text with blank lines in place of its logs, and the tail of each log.
pub fn take_logs(text: &str) -> (Cow<'_, str>, Vec<(LogKey, Vec<u8>)>) {
    let mut logs = Vec::new();
    if memchr::memmem::find(text.as_bytes(), LOG_START.as_bytes()).is_none() {
        return (text.into(), logs);
    }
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
    ((documents + rest).into(), logs)
}

/// The text before the first line that begins with `start`, and after that beginning.
fn split_at_line<'a>(text: &'a str, start: &str) -> Option<(&'a str, &'a str)> {
    let mut places = text.match_indices(start).map(|(at, _)| at);
    let at = places.find(|at| *at == 0 || text[..*at].ends_with('\n'))?;
    Some((&text[..at], &text[at + start.len()..]))
}
