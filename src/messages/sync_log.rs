//! The lines that OLM's controllers log when a sync fails, which are often the only trace.

use std::borrow::Cow;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::{Message, wordings};
use crate::model::Key;

const QUEUE: &str = "pkg/lib/queueinformer/queueinformer_operator.go";

wordings! {
    pub enum SyncLine {
        /// The error is a quoted Go string.
        QuotedFailure = "a controller of OLM could not sync an object" {
            r#"err="sync (?:\{\\"\w+\\" )?\\"(?<key>[^\s"\\]+)\\"\}? failed: (?<error>(?:[^"\\]|\\.)*)"#, QUEUE, "built with client-go 0.31 on",
                r#""Unhandled Error" err="sync \"/team-a\" failed: a \"b\"" logger="UnhandledError""#
                => { key: "/team-a", error: r#"a \"b\""# };
        }
        Failure = "a controller of OLM could not sync an object" {
            r#"[Ss]ync (?:\{"\w+" )?"(?<key>[^\s"]+)"\}? failed: (?<error>.*)"#, QUEUE, "built with client-go up to 0.30",
                r#"queueinformer_operator.go:290] sync {"update" "team-a/install-x"} failed: EOF"#
                => { key: "team-a/install-x", error: "EOF" };
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SyncFailure<'t> {
    /// The kind is not logged. A namespace has its name here, like any cluster-scoped object.
    pub object: Key,
    pub error: Cow<'t, str>,
    pub time: Option<Timestamp>,
}

impl<'t> SyncFailure<'t> {
    /// `now` supplies the year, which a log line lacks.
    pub fn parse(line: &'t str, now: Timestamp) -> Option<Self> {
        let parsed = SyncLine::parse(line)?;
        let (key, error) = (parsed.name("key"), parsed.name("error"));
        let (namespace, name) = key.split_once('/').unwrap_or(("", key));
        let unquoted = (parsed.meaning == SyncLine::QuotedFailure)
            .then(|| serde_json::from_str(&format!("\"{error}\"")).ok())
            .flatten();
        Some(Self {
            object: Key::new(namespace, name),
            error: unquoted.map_or(Cow::Borrowed(error), Cow::Owned),
            time: klog_time(line, now),
        })
    }
}

/// From a header such as `E1225 08:47:10.171535`. Containers log in UTC.
fn klog_time(line: &str, now: Timestamp) -> Option<Timestamp> {
    let [stamp] = crate::pattern!(r"\bE(\d{4} \d\d:\d\d:\d\d)").groups(line)?;
    let in_year = |year: i16| {
        let time = DateTime::strptime("%Y %m%d %T", format!("{year} {stamp}")).ok()?;
        TimeZone::UTC.to_timestamp(time).ok()
    };
    let year = TimeZone::UTC.to_datetime(now).year();
    let candidates = [year, year - 1].into_iter().filter_map(in_year);
    candidates.min_by_key(|time| now.duration_since(*time).abs())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_object_the_error_and_the_time_across_new_year() {
        let now = "2027-01-01T00:01:00Z".parse().unwrap();
        let expected = SyncFailure {
            object: Key::new("", "team-a"),
            error: r#"jobs.batch "3f2a" is forbidden"#.into(),
            time: "2026-12-31T23:59:10Z".parse().ok(),
        };
        for line in [
            r#"E1231 23:59:10.17 1 q.go:312] "Unhandled Error" err="sync \"/team-a\" failed: jobs.batch \"3f2a\" is forbidden" logger="U""#,
            r#"E1231 23:59:10.17 1 q.go:290] sync "team-a" failed: jobs.batch "3f2a" is forbidden"#,
        ] {
            assert_eq!(SyncFailure::parse(line, now).as_ref(), Some(&expected));
        }
    }
}
