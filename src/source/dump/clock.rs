//! When a dump was taken.

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

/// The latest line of a `timestamp` file: `2021-09-13 17:34:43.22 +0200 CEST m=+214.31`.
pub fn from_timestamp_file(text: &str) -> Option<Timestamp> {
    let read = |line: &str| {
        let mut words = line.split_whitespace();
        format!("{}T{}{}", words.next()?, words.next()?, words.next()?).parse().ok()
    };
    text.lines().filter_map(read).max()
}

/// The time in `support-bundle-2026-01-02T15_04_05`, read as UTC.
pub fn from_name(path: &str) -> Option<Timestamp> {
    let (_, rest) = path.rsplit_once("support-bundle-")?;
    format!("{}Z", rest.get(..19)?.replace('_', ":")).parse().ok()
}

/// The earliest moment, not before `newest_event`, at which a clock somewhere showed `named`.
pub fn in_some_zone(named: Timestamp, newest_event: Timestamp) -> Option<Timestamp> {
    let mut moments =
        (-14..=12).filter_map(|hours| named.checked_add(SignedDuration::from_hours(hours)).ok());
    moments.find(|moment| *moment >= newest_event)
}

/// The newest time that records something past. Other times, such as `certsRotateAt` and a pod's
/// `deletionTimestamp`, may lie ahead, and a `spec` holds whatever its author wrote.
pub fn newest_event(value: &Value) -> Option<Timestamp> {
    match value {
        Value::Array(items) => items.iter().filter_map(newest_event).max(),
        Value::Object(fields) => (fields.iter())
            .filter_map(|(name, field)| match (name.as_str(), field) {
                ("spec" | "data" | "annotations" | "labels" | "fieldsV1", _) => None,
                (name, Value::String(time)) if is_past_event(name) => time.parse().ok(),
                _ => newest_event(field),
            })
            .max(),
        _ => None,
    }
}

pub fn is_past_event(field: &str) -> bool {
    const PAST: [&str; 13] = [
        "creationTimestamp",
        "eventTime",
        "finishedAt",
        "lastConnect",
        "lastProbeTime",
        "lastTimestamp",
        "lastTransitionTime",
        "lastUpdateTime",
        "lastUpdated",
        "latestImageRegistryPoll",
        "startTime",
        "startedAt",
        "time",
    ];
    PAST.contains(&field)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_latest_line_counts_after_its_offset() {
        let file = "2021-09-13 17:34:43.2 +0200 CEST m=+2.3\n2021-09-13 15:40:00 +0000 UTC\nnoise";
        assert_eq!(from_timestamp_file(file), "2021-09-13T15:40:00Z".parse().ok());
    }

    #[test]
    fn times_that_lie_ahead_do_not_count() {
        let csv = serde_json::json!({
            "metadata": {"creationTimestamp": "2026-01-01T00:00:00Z"},
            "status": {"certsRotateAt": "2028-01-01T00:00:00Z", "lastUpdateTime": "2026-02-01T00:00:00Z"},
        });
        assert_eq!(newest_event(&csv), "2026-02-01T00:00:00Z".parse().ok());
    }
}
