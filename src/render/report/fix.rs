//! A fix with its effects, and the order in which to apply several.

use super::LABELS;
use crate::diagnosis::{EffectKind, Fix, Rehearsal, Report, Risk};
use crate::model::text::list;
use crate::render::commands::{END_OF_MANIFEST, block};
use crate::render::{Page, Tone};

/// Past this many steps the script is the better way to read a repair.
const MOST_STEPS: usize = 20;

pub fn draw(page: &mut Page, indent: usize, label: &str, fix: &Fix) {
    page.labelled(indent, (Tone::Strong, label, LABELS), Tone::Plain, &headline(fix));
    for line in block(&fix.commands) {
        // A shell finds the end of a here-document only at the start of a line.
        page.command(if line == END_OF_MANIFEST { 0 } else { indent + LABELS + 2 }, &line);
    }
    if let Some(outcome) = outcome(fix) {
        page.labelled(indent, (Tone::Faint, "", LABELS), Tone::Faint, &outcome);
    }
}

pub fn repair(page: &mut Page, report: &Report) {
    if report.repair.len() < 2 && report.repair.iter().all(|step| step.findings.len() < 2) {
        return;
    }
    page.paragraph(0, Tone::Strong, "Repair, in this order:");
    for (step, number) in report.repair.iter().take(MOST_STEPS).zip(1..) {
        let label = format!("Step {number}");
        let objects = step.findings.iter().filter_map(|&index| report.findings.get(index));
        let objects = list(objects.map(|finding| &finding.object));
        if objects.is_empty() {
            draw(page, 4, &label, &step.fix);
        } else {
            page.labelled(4, (Tone::Strong, &label, LABELS), Tone::Strong, &objects);
            draw(page, 4, "", &step.fix);
        }
    }
    let script = format!("`{} olm doctor -o script`", report.client.program);
    let text = match report.repair.len().saturating_sub(MOST_STEPS) {
        0 => format!("{script} prints these steps as one script."),
        more => format!("{more} more steps follow; {script} prints them all."),
    };
    page.paragraph(4, Tone::Faint, &text);
    page.blank();
}

pub fn headline(fix: &Fix) -> String {
    let risk = if fix.risk == Risk::Disruptive { "Disruptive: " } else { "" };
    let who = match &fix.needs_administrator[..] {
        [] => String::new(),
        refused => format!("Ask a cluster administrator, since you may not {}. ", list(refused)),
    };
    format!("{who}{risk}{}", fix.description)
}

/// What the rehearsal showed, in a line.
pub fn outcome(fix: &Fix) -> Option<String> {
    let mut parts: Vec<String> = Vec::new();
    for alike in fix.effects.chunk_by(|a, b| a.effect == b.effect) {
        parts.extend(alike.iter().take(3).map(|effect| effect.text.clone()));
        parts.extend((alike.len() > 3).then(|| format!("and {} more like it", alike.len() - 3)));
    }
    let is_undone = fix.effects.iter().any(|effect| effect.effect == EffectKind::Reverts);
    match (fix.rehearsal, parts.is_empty()) {
        (Rehearsal::Heals, true) => parts.push("no operator changes".into()),
        (Rehearsal::Heals, false) if !is_undone => parts.push("nothing else changes".into()),
        _ => {}
    }
    let effects = (!parts.is_empty()).then(|| capitalised(&parts.join("; ")) + ".");
    let doubts = Some(&fix.untested_because).filter(|reasons| !reasons.is_empty());
    let doubts = doubts.map(|reasons| format!("Not tested: {}.", list(reasons)));
    effects.into_iter().chain(doubts).reduce(|first, second| format!("{first} {second}"))
}

pub(super) fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    let first = characters.next().map(|first| first.to_ascii_uppercase());
    first.into_iter().chain(characters).collect()
}
