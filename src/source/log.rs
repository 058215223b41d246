//! The end of a container's log.

use std::io::{self, Read};

use super::limits::LOG_TAIL_BYTES;
use super::text;
use crate::model::text::Masked;

/// The last whole lines of a stream, in bounded memory.
pub fn tail(mut log: impl Read) -> io::Result<Vec<u8>> {
    let mut kept = Vec::new();
    // The byte before the tail tells whether the tail starts a line.
    let most = LOG_TAIL_BYTES + 1;
    while log.by_ref().take(8 * most as u64).read_to_end(&mut kept)? > 0 {
        kept.drain(..kept.len().saturating_sub(most));
    }
    if kept.len() == most {
        let cut = memchr::memchr(b'\n', &kept[..most - 1]).unwrap_or_default();
        kept.drain(..=cut);
    }
    kept.shrink_to_fit();
    Ok(kept)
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
    fn timestamps_and_credentials_go() {
        let log = b"2026-01-02T03:04:05.678Z one\r\n2026-01-02T03:04:06Z password=x\0\nplain words";
        assert_eq!(&*clean(log), "one\npassword=***\nplain words");
    }
}
