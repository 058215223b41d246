//! `diff`.

use super::report::catalogs::short_digest;
use super::report::summary;
use super::{Page, Table, Tone};
use crate::model::Key;
use crate::model::text::count;
use crate::views::Envelope;
use crate::views::diff::{ClusterDiff, DiffProperty, PropertyDiff};

pub fn diff(page: &mut Page, view: &Envelope<ClusterDiff>) {
    let comparison = &view.body;
    for (label, side) in [("A", &comparison.a), ("B", &comparison.b)] {
        let origin = side.as_ref().map(|side| summary::origin(&side.source, side.observed_at));
        page.labelled(0, (Tone::Strong, label, 3), Tone::Plain, &origin.unwrap_or_default());
    }
    table(page, "OPERATOR", &comparison.operators);
    table(page, "CATALOG", &comparison.catalogs);
    page.blank();
    for finding in &comparison.findings {
        let label = format!("Only in {:?}", finding.only_in);
        page.labelled(0, (Tone::Strong, &label, 11), Tone::Plain, &finding.summary);
        page.at_right(Tone::Faint, finding.code.name());
    }
    page.blank();
    summary::skipped(page, &view.skipped);
    let result = match comparison.count() {
        0 => "No differences".into(),
        number => count(number, "difference"),
    };
    match comparison.is_complete {
        true => page.paragraph(0, Tone::Plain, &format!("{result}.")),
        false => page.paragraph(0, Tone::Warning, &format!("{result} in what could be read.")),
    }
}

fn table(page: &mut Page, header: &str, differences: &[PropertyDiff]) {
    if differences.is_empty() {
        return;
    }
    let mut table = Table::new(&[header, "PROPERTY", "A", "B"]);
    for PropertyDiff { namespace, name, property, a, b } in differences {
        let shown = |value: &Option<String>| match value.as_deref() {
            None => "(absent)".into(),
            Some("") if *property == DiffProperty::Version => "(not installed)".into(),
            Some("") => "(none)".into(),
            Some(digest) if *property == DiffProperty::Digest => short_digest(digest),
            Some(text) => text.to_owned(),
        };
        table.row([Key::new(namespace, name).to_string(), property.name(), shown(a), shown(b)]);
    }
    page.blank();
    table.write(page, true);
}
