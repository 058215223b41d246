//! `validate` and `explain subscription`: each link, with the finding under the one that breaks.

use std::collections::BTreeSet;

use super::{fields, finding, group, step, summary, timeline};
use crate::diagnosis::Finding;
use crate::render::{Page, Tone};
use crate::views::chain::{LinkKind, Validation};

const MOST_PER_LINK: usize = 3;

pub fn text(page: &mut Page, view: &Validation) {
    let findings = &view.report.findings;
    // A finding is drawn whole once. Past the first few of its code, only its summary is.
    let groups = group::by_code(findings);
    let is_whole = |found: &Finding| {
        groups.iter().flat_map(|group| &group.whole).any(|whole| std::ptr::eq(*whole, found))
    };
    let mut drawn = BTreeSet::new();
    for chain in &view.chains {
        page.paragraph(0, Tone::Strong, &chain.subscription.key().to_string());
        for link in &chain.links {
            let name =
                if link.link == LinkKind::Csv { "CSV".into() } else { format!("{:?}", link.link) };
            step(page, (&name, 17), link.status, &link.detail);
            for &index in link.findings.iter().take(MOST_PER_LINK) {
                let Some(found) = findings.get(index) else { continue };
                let mut summary = |note: &str| {
                    let text = format!("{} ({note})", found.summary);
                    page.marked(4, finding::tone(found), Tone::Plain, &text);
                };
                match drawn.insert(index) {
                    _ if !is_whole(found) => summary(found.code.name()),
                    false => summary("see above"),
                    true => finding::draw(page, 4, found),
                }
            }
            if let more @ 1.. = link.findings.len().saturating_sub(MOST_PER_LINK) {
                page.paragraph(6, Tone::Faint, &format!("and {more} more"));
            }
        }
        if let Some(history) = &chain.history {
            page.blank();
            fields(page, 2, "OLM says", history.conditions.iter().cloned());
            timeline(page, 2, &history.timeline);
        }
        page.blank();
    }
    let others = findings.iter().enumerate().filter(|(index, _)| !drawn.contains(index));
    finding::draw_all(page, others.map(|(_, other)| other));
    summary::draw(page, &view.report);
}
