//! `probe catalog`: the layers, with their times.

use super::{finding, step, summary, tone};
use crate::render::{Page, Tone};
use crate::views::Status;
use crate::views::probe::{Probe, Probes};

/// `after` draws whatever else there is to say of a catalog.
pub fn text(page: &mut Page, view: &Probes, after: impl Fn(&mut Page, &Probe)) {
    for probe in &view.probes {
        page.paragraph(0, Tone::Strong, &format!("Catalog {}", probe.catalog));
        for layer in probe.layers.iter().filter(|layer| layer.status != Status::NotReached) {
            let time = layer.milliseconds.map(|time| format!("{time} ms")).unwrap_or_default();
            step(
                page,
                (&format!("{:<12} {time:>7}", layer.layer), 24),
                layer.status,
                &layer.detail,
            );
        }
        page.blank();
        page.marked(0, tone(probe.status), Tone::Plain, &probe.conclusion);
        for finding in &probe.findings {
            page.blank();
            finding::draw(page, 0, finding);
        }
        page.blank();
        after(page, probe);
        page.blank();
    }
    page.paragraph(0, Tone::Faint, &summary::origin(&view.source, view.observed_at));
}
