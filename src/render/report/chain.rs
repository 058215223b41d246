//! `validate` and `explain subscription`: each link, with the finding under the one that breaks.

use std::collections::BTreeSet;

use super::{fields, finding, step, summary, timeline};
use crate::render::{Page, Tone};
use crate::views::chain::{LinkKind, Validation};

pub fn text(page: &mut Page, view: &Validation) {
    let findings = &view.report.findings;
    let mut drawn = BTreeSet::new();
    for chain in &view.chains {
        page.paragraph(0, Tone::Strong, &chain.subscription.key().to_string());
        for link in &chain.links {
            let name =
                if link.link == LinkKind::Csv { "CSV".into() } else { format!("{:?}", link.link) };
            step(page, (&name, 17), link.status, &link.detail);
            for (index, found) in
                link.findings.iter().filter_map(|index| Some((index, findings.get(*index)?)))
            {
                if drawn.insert(*index) {
                    finding::draw(page, 4, found);
                } else {
                    page.marked(
                        4,
                        finding::tone(found),
                        Tone::Plain,
                        &format!("{} (see above)", found.summary),
                    );
                }
            }
        }
        if let Some(history) = &chain.history {
            page.blank();
            fields(page, 2, "OLM says", history.conditions.iter().cloned());
            timeline(page, 2, &history.timeline);
        }
        page.blank();
    }
    for (_, other) in findings.iter().enumerate().filter(|(index, _)| !drawn.contains(index)) {
        finding::draw(page, 0, other);
        page.blank();
    }
    summary::draw(page, &view.report);
}
