//! `doctor` and `catalogs` on several clusters.

pub mod matrix;

use super::report::{self, finding, summary};
use super::{Page, Table, Tone};
use crate::diagnosis::{OperatorState, Report, Severity, Verdict};
use crate::model::text::list;
use crate::views::Envelope;
use crate::views::catalogs::Catalogs;
use crate::views::fleet::{Fleet, FleetReport, merge_findings};

/// In the row of a cluster that gave an error. The error itself is too long for a table.
const NOT_READ: &str = "not read";

pub fn doctor(page: &mut Page, view: &FleetReport) {
    let mut table = Table::new(&["CONTEXT", "VERDICT", "READY", "ERRORS", "WARNINGS"]);
    for cluster in &view.fleet.clusters {
        let cells = cluster.view.as_ref().map_or_else(
            || [format!("{:?}", Verdict::Unknown), NOT_READ.into(), String::new(), String::new()],
            row,
        );
        table.row([cluster.context.clone()].into_iter().chain(cells));
    }
    table.write(page, true);
    page.blank();
    report::text(page, &view.merged);
}

fn row(report: &Report) -> [String; 4] {
    let number_of = |severity| report.findings.iter().filter(|f| f.severity == severity).count();
    let ready = match report.verdict {
        Verdict::Unknown if report.operators.is_empty() => NOT_READ.into(),
        _ => format!("{}/{}", report.count(OperatorState::Ready), report.operators.len()),
    };
    let [errors, warnings] = [Severity::Error, Severity::Warning].map(|s| number_of(s).to_string());
    [format!("{:?}", report.verdict), ready, errors, warnings]
}

pub fn catalogs(
    page: &mut Page,
    view: &Envelope<Fleet<Envelope<Catalogs>>>,
    is_wide: bool,
    with_headers: bool,
) {
    let fleet = &view.body;
    let headers = [&["CONTEXT"], &report::catalogs::headers(is_wide)[..]].concat();
    let mut table = Table::new(&headers);
    for cluster in &fleet.clusters {
        let mut rows = cluster
            .view
            .as_ref()
            .map(|view| report::catalogs::rows(view, is_wide))
            .unwrap_or_default();
        if rows.is_empty() && cluster.view.as_ref().is_none_or(|view| !view.skipped.is_empty()) {
            rows.push(vec![String::new(), String::new(), NOT_READ.into()]);
        }
        for cells in rows {
            let cells = cells.into_iter().chain(std::iter::repeat(String::new()));
            table.row([cluster.context.clone()].into_iter().chain(cells).take(headers.len()));
        }
    }
    table.write(page, with_headers);
    if !with_headers {
        return;
    }
    page.blank();
    let findings = fleet.views().flat_map(|(context, view)| {
        let findings = view.body.catalogs.iter().flat_map(|catalog| &catalog.findings);
        findings.map(move |finding| (context, finding))
    });
    for merged in merge_findings(findings) {
        let text = format!("{} ({})", merged.summary, list(&merged.contexts));
        page.marked(0, finding::tone(&merged), Tone::Plain, &text);
    }
    page.blank();
    summary::skipped(page, &view.skipped);
}
