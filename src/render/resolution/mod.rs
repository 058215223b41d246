//! Views of what the resolver predicts.

mod preview;
mod releases;
mod round;
mod upgrades;
mod v1_support;

pub use preview::preview;
pub use releases::releases;
pub use round::rounds;
pub use upgrades::{Columns, upgrade_names, upgrades};
pub use v1_support::v1_support;

use super::report::summary;
use super::{Page, Tone, capped};
use crate::views::Envelope;

/// The width of the column of labels.
const LABEL: usize = 10;

fn item(page: &mut Page, label: &str, text: &str) {
    page.labelled(4, (Tone::Faint, label, LABEL), Tone::Plain, text);
}

/// Several texts under one label.
fn items<T: ToString>(page: &mut Page, mut label: &str, texts: impl IntoIterator<Item = T>) {
    for text in capped(texts) {
        item(page, std::mem::take(&mut label), &text);
    }
}

/// What was not read, then the result and what it was read from.
fn footer<T>(page: &mut Page, envelope: &Envelope<T>, tone: Tone, result: &str) {
    page.blank();
    summary::skipped(page, &envelope.skipped);
    page.paragraph(0, tone, &format!("{result}."));
    summary::source(page, envelope);
}
