//! Durations as Go reads them and as kubectl shows them.

use std::time::Duration;

use jiff::SignedDuration;

/// Reads what Go's `time.ParseDuration` reads: `90s`, `1h30m`, `1.5h`, `-1s`, `0`.
pub fn parse_go(text: &str) -> Option<SignedDuration> {
    let parsed: kube::core::Duration = text.parse().ok()?;
    // kube also accepts nothing, two signs and a last `0` without a unit.
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let has_unit = unsigned.ends_with(['s', 'm', 'h']) && !unsigned.starts_with(['+', '-']);
    // Go counts nanoseconds in 64 bits.
    let nanos = i64::try_from(Duration::from(parsed).as_nanos()).ok()?;
    let nanos = if parsed.is_negative() { -nanos } else { nanos };
    (has_unit || unsigned == "0").then(|| SignedDuration::from_nanos(nanos))
}

/// Reads a duration flag: whole seconds, or a Go duration.
pub fn parse_flag(text: &str) -> Result<Duration, String> {
    (text.parse::<u32>().ok().map(|seconds| Duration::from_secs(seconds.into())))
        .or_else(|| parse_go(text)?.try_into().ok())
        .ok_or_else(|| "expected a duration such as 45s, 10m or 1h30m".into())
}

/// The Go duration that someone most likely meant: `10` is minutes, `1d` is `24h`.
pub fn correct(text: &str) -> Option<String> {
    let text = text.trim().to_lowercase();
    let (number, unit) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let number: u64 = number.parse::<u32>().ok()?.into();
    let meant = match unit.trim().trim_end_matches('s') {
        "" if unit.is_empty() && number > 120 => format!("{number}s"),
        "" if !unit.is_empty() => format!("{number}s"),
        "sec" | "second" => format!("{number}s"),
        "" | "m" | "min" | "minute" => format!("{number}m"),
        "h" | "hr" | "hour" => format!("{number}h"),
        "d" | "day" => format!("{}h", number * 24),
        "w" | "week" => format!("{}h", number * 168),
        _ => return None,
    };
    parse_go(&meant).map(|_| meant)
}

/// `45s`, `12m`, `3h`, `9d`.
pub fn brief(duration: SignedDuration) -> String {
    match duration.as_secs().max(0) {
        seconds @ ..120 => format!("{seconds}s"),
        seconds @ ..10_800 => format!("{}m", seconds / 60),
        seconds @ ..172_800 => format!("{}h", seconds / 3600),
        seconds => format!("{}d", seconds / 86_400),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn corrects_common_mistakes() {
        for (text, meant) in [("10", "10m"), ("600", "600s"), ("1d", "24h"), ("5 Minutes", "5m")] {
            assert_eq!(correct(text).as_deref(), Some(meant));
        }
        assert_eq!(correct("daily"), None);
    }

    #[test]
    fn reads_what_go_reads() {
        for (text, seconds) in [("0", 0), ("1h30m", 5400), ("1.5h", 5400), ("-2s", -2), (".5m", 30)]
        {
            assert_eq!(parse_go(text), Some(SignedDuration::from_secs(seconds)), "{text}");
        }
        for text in ["", "10", "1d", "m", "1 m", "10M", "1.2.3s", "-", "1h0", "--1s", "9999999h"] {
            assert_eq!(parse_go(text), None, "{text}");
        }
    }
}
