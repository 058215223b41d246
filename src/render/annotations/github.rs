//! The workflow commands of GitHub Actions.

use super::{Annotation, Annotations};
use crate::diagnosis::Severity;
use crate::model::text::printable;

pub fn github(annotations: &Annotations) -> String {
    let level = if annotations.is_conclusive { "notice" } else { "error" };
    let gaps = annotations.not_checked.iter().map(|gap| format!("::{level}::{}\n", data(gap)));
    annotations.items.iter().map(command).chain(gaps).collect()
}

fn command(Annotation { code, severity, place, message, .. }: &Annotation) -> String {
    let level = match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "notice",
    };
    let place = place.as_ref().map(|(file, line)| format!("file={},line={line},", property(file)));
    format!("::{level} {}title={code}::{}\n", place.unwrap_or_default(), data(message))
}

/// A line break would end the command, and let the text start one of its own.
fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&printable(text)).replace(':', "%3A").replace(',', "%2C")
}
