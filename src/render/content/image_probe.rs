//! `probe catalog --image`.

use crate::render::report::step;
use crate::render::{Page, Tone};
use crate::views::Status;
use crate::views::image_probe::ImageProbe;

pub fn image_probe(page: &mut Page, probe: &ImageProbe) {
    page.paragraph(0, Tone::Strong, &format!("Image {}", probe.image));
    for layer in &probe.layers {
        step(page, (layer.layer, 16), layer.status, &layer.detail);
    }
    page.blank();
    if let Some(report) = probe.content.as_ref().filter(|report| !report.problems.is_empty()) {
        super::problems(page, report);
        page.blank();
    }
    let failed = probe.layers.iter().find(|layer| layer.status == Status::Broken);
    let (tone, conclusion) = match (failed, probe.status) {
        (Some(layer), _) => (Tone::Bad, format!("The probe fails at: {}.", layer.layer)),
        (None, Status::Sound) => {
            (Tone::Good, "The image holds a catalog that opm can serve.".into())
        }
        (None, _) => (Tone::Warning, "Its content could not all be checked.".into()),
    };
    page.marked(0, tone, Tone::Plain, &conclusion);
}
