//! The report and its views as text, Markdown and JUnit.

pub mod catalogs;
pub mod chain;
pub mod codes;
pub(super) mod finding;
pub(super) mod fix;
mod group;
pub mod install_plan;
pub(super) mod junit;
pub(super) mod markdown;
pub mod message;
pub mod probe;
pub(super) mod summary;

pub use junit::junit;
pub use markdown::markdown;

use super::{Page, Tone, capped};
use crate::diagnosis::Report;
use crate::views::{Status, TimelineEntry};

/// The width of the column of labels.
const LABELS: usize = 10;

pub fn text(page: &mut Page, report: &Report) {
    finding::draw_all(page, &report.findings);
    fix::repair(page, report);
    summary::draw(page, report);
}

fn field(page: &mut Page, indent: usize, label: &str, text: &str) {
    if !text.is_empty() {
        page.labelled(indent, (Tone::Faint, label, LABELS), Tone::Plain, text);
    }
}

/// A label before the first of several lines.
fn fields(page: &mut Page, indent: usize, label: &str, lines: impl IntoIterator<Item = String>) {
    for (index, line) in capped(lines).into_iter().enumerate() {
        field(page, indent, if index == 0 { label } else { "" }, &line);
    }
}

fn timeline(page: &mut Page, indent: usize, entries: &[TimelineEntry]) {
    let mut day = None;
    for entry in entries {
        let date = entry.time.strftime("%F").to_string();
        if day.as_ref() != Some(&date) {
            field(
                page,
                indent,
                if day.is_none() { "Timeline" } else { "" },
                &format!("{date}, UTC"),
            );
            day = Some(date);
        }
        page.labelled(
            indent + LABELS,
            (Tone::Faint, &entry.time.strftime("%T").to_string(), 9),
            Tone::Plain,
            &entry.text,
        );
    }
}

fn tone(status: Status) -> Tone {
    match status {
        Status::Sound => Tone::Good,
        Status::Broken => Tone::Bad,
        Status::Waiting => Tone::Waiting,
        Status::NotReached | Status::NotVisible => Tone::Faint,
    }
}

/// One link or layer: its sign, its name, and what was seen. The words say what the sign does.
pub(super) fn step(page: &mut Page, (name, width): (&str, usize), status: Status, detail: &str) {
    let (sign, word) = match status {
        Status::NotVisible => ("?", "not visible"),
        Status::NotReached => ("·", "not reached"),
        Status::Waiting => (Tone::Waiting.mark(), "waiting"),
        Status::Sound | Status::Broken => (tone(status).mark(), ""),
    };
    let text = match (word, detail) {
        ("", text) | (text, "") => text.to_owned(),
        _ => format!("{word}: {detail}"),
    };
    let text_tone = if tone(status) == Tone::Faint { Tone::Faint } else { Tone::Plain };
    page.labelled(2, (tone(status), &format!("{sign} {name}"), width), text_tone, &text);
}
