//! `probe catalog`: the layers, with their times.

use super::{finding, step, summary, tone};
use crate::render::{Page, Tone, content};
use crate::views::probe::Probes;
use crate::views::{Envelope, Status};

pub fn text(page: &mut Page, view: &Envelope<Probes>) {
    for probe in &view.body.probes {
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
        if let Some(report) = view.body.content.get(&probe.catalog) {
            content::problems(page, report);
        }
        page.blank();
    }
    summary::skipped(page, &view.skipped);
    summary::source(page, view);
}
