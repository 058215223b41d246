//! One finding: the cause, the evidence, the fix.

use super::{field, fix, group};
use crate::diagnosis::{Confidence, Finding, Severity};
use crate::model::text::{count, list};
use crate::model::{Kind, ObjectRef};
use crate::render::{Page, Tone, capped};

pub fn tone(finding: &Finding) -> Tone {
    match finding.severity {
        Severity::Error => Tone::Bad,
        Severity::Warning => Tone::Warning,
        Severity::Info => Tone::Waiting,
    }
}

pub fn draw_all<'a>(page: &mut Page, findings: impl IntoIterator<Item = &'a Finding>) {
    for group in group::by_code(findings) {
        for finding in &group.whole {
            draw(page, 0, finding);
            page.blank();
        }
        if let Some((heading, first)) = group.heading().zip(group.rest.first()) {
            page.marked(0, tone(first), Tone::Strong, &heading);
            group.summaries().iter().for_each(|summary| page.paragraph(4, Tone::Plain, summary));
            page.blank();
        }
    }
}

pub fn draw(page: &mut Page, indent: usize, finding: &Finding) {
    page.marked(indent, tone(finding), Tone::Strong, &finding.summary);
    let doubt = if finding.confidence == Confidence::Likely { " (likely)" } else { "" };
    page.at_right(Tone::Faint, &format!("{}{doubt}", finding.code.name()));

    let indent = indent + 4;
    let mut last = "";
    for (label, text) in evidence(finding) {
        field(page, indent, if label == last { "" } else { label }, &text);
        last = label;
    }
    field(page, indent, if finding.is_error() { "Blocks" } else { "Affects" }, &affected(finding));
    for (index, fix) in finding.fixes.iter().enumerate() {
        fix::draw(page, indent, if index == 0 { "Fix" } else { "Also" }, fix);
    }
}

/// Each label with its text. A long run of one label is capped.
pub fn evidence(finding: &Finding) -> impl Iterator<Item = (&'static str, String)> {
    finding.evidence.chunk_by(|a, b| a.label == b.label).flat_map(|run| {
        let texts = capped(run.iter().map(|evidence| &evidence.text));
        run.iter().map(|evidence| evidence.label).zip(texts)
    })
}

/// Empty when it affects nothing but its own object.
pub fn affected(finding: &Finding) -> String {
    if finding.affects.iter().all(|object| *object == finding.object) {
        return String::new();
    }
    let counted = [(Kind::Subscription, "Subscription"), (Kind::ClusterExtension, "extension")];
    let operators = counted.iter().filter_map(|(kind, noun)| {
        let keys: Vec<_> =
            finding.affects.iter().filter(|o| o.kind == *kind).map(ObjectRef::key).collect();
        (!keys.is_empty()).then(|| format!("{}: {}", count(keys.len(), noun), list(keys)))
    });
    let is_counted = |object: &ObjectRef| counted.iter().any(|(kind, _)| *kind == object.kind);
    let others: Vec<&ObjectRef> = finding.affects.iter().filter(|o| !is_counted(o)).collect();
    let others = (!others.is_empty()).then(|| list(others));
    operators.chain(others).collect::<Vec<_>>().join("; ")
}
