//! Views of what the resolver predicts.

mod round;
mod upgrades;

pub use round::rounds;
pub use upgrades::{Columns, upgrade_names, upgrades};

use super::{Page, Tone};
use crate::model::Origin;
use crate::resolver::Observed;

/// The width of the column of labels.
const LABEL: usize = 9;

fn item(page: &mut Page, label: &str, text: &str) {
    page.labelled(4, (Tone::Faint, label, LABEL), Tone::Plain, text);
}

/// Several texts under one label.
fn items<T: AsRef<str>>(page: &mut Page, mut label: &str, texts: impl IntoIterator<Item = T>) {
    for text in texts {
        item(page, std::mem::take(&mut label), text.as_ref());
    }
}

/// What was not read, then the result and what it was read from.
fn footer<T>(page: &mut Page, observed: &Observed<T>, tone: Tone, result: &str) {
    page.blank();
    for skipped in &observed.skipped {
        page.paragraph(0, Tone::Faint, &format!("Not checked: {}: {}", skipped.what, skipped.why));
    }
    let source = match &observed.source {
        Origin::Cluster { context, server } => format!("context {context}, {server}"),
        Origin::Dump { path } => format!("dump {path}, taken {}", observed.observed_at),
    };
    page.paragraph(0, tone, &format!("{result} ({source})"));
}
