//! The end of a container's log.

use std::collections::BTreeMap;
use std::io::{self, Read};

use super::limits::LOG_TAIL_BYTES;
use super::text;
use crate::messages::Message;
use crate::messages::api_server::ApiError;
use crate::messages::sync_log::SyncLine;
use crate::model::text::Masked;

/// The last whole lines of a stream, in bounded memory. OLM retries a failed sync rarely and logs
/// much in between, so the last such line of each object is kept from before them.
pub fn tail(mut log: impl Read) -> io::Result<Vec<u8>> {
    let (mut kept, mut failures) = (Vec::new(), FailedSyncs::default());
    // The byte before the tail tells whether the tail starts a line.
    let most = LOG_TAIL_BYTES + 1;
    let mut noted = 0;
    while log.by_ref().take(8 * most as u64).read_to_end(&mut kept)? > 0 {
        let excess = kept.len().saturating_sub(most);
        if excess > noted {
            let end = memchr::memchr(b'\n', &kept[excess..]).map_or(excess, |at| excess + at);
            failures.note(&kept[noted..end]);
            noted = end;
        }
        noted -= excess;
        kept.drain(..excess);
    }
    if kept.len() == most {
        let cut = memchr::memchr(b'\n', &kept[..most - 1]).unwrap_or_default();
        kept.drain(..=cut);
    }
    Ok([failures.0.into_values().collect::<String>().as_bytes(), &kept].concat())
}

/// By object, each line with its line end.
#[derive(Default)]
struct FailedSyncs(BTreeMap<String, String>);

impl FailedSyncs {
    const MOST: usize = 1000;
    const LONGEST: usize = 4096;

    fn note(&mut self, lines: &[u8]) {
        let marker = memchr::memmem::Finder::new(b"queueinformer_operator.go");
        let lines = lines.split(|byte| *byte == b'\n').filter(|line| line.len() <= Self::LONGEST);
        for line in lines.filter(|line| marker.find(line).is_some()).map(String::from_utf8_lossy) {
            let Some(failure) = SyncLine::parse(&line) else { continue };
            let has_room = self.0.len() < Self::MOST || self.0.contains_key(failure.name("key"));
            if has_room && !ApiError::Conflict.is_in(&line) {
                self.0.insert(failure.name("key").into(), format!("{line}\n"));
            }
        }
    }
}

/// A tail as the container wrote it: without the timestamps that a collector puts before each line.
pub fn clean(tail: &[u8]) -> Masked {
    let text = text::decode(tail).replace('\0', "");
    let lines: Vec<&str> = text.lines().map(without_timestamp).collect();
    lines.join("\n").into()
}

fn without_timestamp(line: &str) -> &str {
    let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
    if first.parse::<jiff::Timestamp>().is_ok() { rest } else { line }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tail_is_bounded_and_starts_a_line() {
        let log: String = (0..100_000).map(|number| format!("line {number}\n")).collect();
        let tail = tail(log.as_bytes()).unwrap();
        assert!((LOG_TAIL_BYTES - 12..=LOG_TAIL_BYTES).contains(&tail.len()));
        assert!(tail.starts_with(b"line ") && tail.ends_with(b"line 99999\n"));
    }

    #[test]
    fn the_last_failed_sync_of_an_object_outlasts_the_tail() {
        let failed =
            |error| format!("E1 queueinformer_operator.go:1] sync \"a\" failed: {error}\n");
        let noise = "routine\n".repeat(50_000);
        let log = [failed("old"), noise.clone(), failed("new"), noise].concat();
        let kept = tail(log.as_bytes()).unwrap();
        assert!(kept.starts_with((failed("new") + "routine\n").as_bytes()));
        assert_eq!(tail(&kept[..]).unwrap(), kept);
    }

    #[test]
    fn timestamps_and_credentials_go() {
        let log = b"2026-01-02T03:04:05.678Z one\r\n2026-01-02T03:04:06Z password=x\0\nplain words";
        assert_eq!(&*clean(log), "one\npassword=***\nplain words");
    }
}
