//! The end of a report: what was left out, the verdict, and which cluster it is about.

use std::collections::BTreeMap;

use jiff::Timestamp;

use crate::diagnosis::{OperatorState, Report, Severity, Verdict};
use crate::model::text::{count, list};
use crate::model::{Origin, Skipped};
use crate::render::{Page, Tone, capped};
use crate::views::Envelope;

pub fn draw(page: &mut Page, report: &Report) {
    faint(page, "Unused", &capped(&report.unused));
    skipped(page, &report.skipped);
    let tone = match report.verdict {
        Verdict::Broken => Tone::Bad,
        Verdict::Unknown => Tone::Warning,
        Verdict::Waiting | Verdict::Progressing => Tone::Waiting,
        Verdict::Healthy => Tone::Good,
    };
    page.labelled(0, (tone, &format!("{:?}:", report.verdict), 0), Tone::Plain, &verdict(report));
    page.paragraph(0, Tone::Faint, &place(report));
    if let Some(worst) = report.findings.first().filter(|finding| finding.severity < Severity::Info)
    {
        page.raw(&Tone::Faint.paint(&format!(
            "More: {} olm explain {}",
            report.client.program,
            worst.code.name()
        )));
    }
}

pub fn skipped(page: &mut Page, skipped: &[Skipped]) {
    faint(page, "Not checked", &by_reason(skipped));
}

fn faint(page: &mut Page, label: &str, lines: &[String]) {
    for (index, line) in lines.iter().enumerate() {
        page.labelled(0, (Tone::Faint, if index == 0 { label } else { "" }, 13), Tone::Faint, line);
    }
    if !lines.is_empty() {
        page.blank();
    }
}

pub fn by_reason(skipped: &[Skipped]) -> Vec<String> {
    let mut groups: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for gap in skipped {
        groups.entry(gap.why.to_string()).or_default().push(&gap.what);
    }
    capped(groups.into_iter().map(|(why, what)| format!("{}: {why}", list(what))))
}

/// What follows the verdict's name.
pub fn verdict(report: &Report) -> String {
    let number_of =
        |severity| report.findings.iter().filter(|finding| finding.severity == severity).count();
    let operators = count(report.operators.len(), "operator");
    let ready = format!("{} of {operators} ready", report.count(OperatorState::Ready));
    let mut parts = vec![match report.verdict {
        Verdict::Broken => format!(
            "{}, {} of {operators} affected",
            count(number_of(Severity::Error), "cause"),
            report.count(OperatorState::Affected)
        ),
        Verdict::Unknown => "OLM's objects could not all be read".into(),
        Verdict::Waiting | Verdict::Progressing => ready,
        Verdict::Healthy if report.operators.is_empty() => {
            format!("no operators, {} checked", count(report.catalogs_checked, "catalog"))
        }
        Verdict::Healthy => {
            format!("{ready}, {} checked", count(report.catalogs_checked, "catalog"))
        }
    }];
    if report.findings.iter().any(|finding| finding.severity == Severity::Warning) {
        parts.push(count(number_of(Severity::Warning), "warning"));
    }
    if !report.ignored.is_empty() {
        let ignored = report
            .ignored
            .iter()
            .map(|finding| format!("{} on {}", finding.code.name(), finding.object.key()));
        parts.push(format!("ignored {}", list(ignored)));
    }
    parts.join(", ") + "."
}

pub fn place(report: &Report) -> String {
    let scope = report
        .namespace
        .as_ref()
        .map(|namespace| format!(" Namespace {namespace} only."))
        .unwrap_or_default();
    origin(&report.source, report.observed_at) + &scope
}

/// The last line of a view: which cluster or dump it is about.
pub fn source<T>(page: &mut Page, envelope: &Envelope<T>) {
    if let Some(observed) = &envelope.observed {
        page.paragraph(0, Tone::Faint, &origin(&observed.source, observed.observed_at));
    }
}

pub fn origin(source: &Origin, time: Timestamp) -> String {
    match source {
        Origin::Cluster { context, server } if context.is_empty() => format!("Cluster {server}."),
        Origin::Cluster { context, server } => format!("Cluster {server}, context {context}."),
        Origin::Files => "No cluster: the manifests and catalog folders alone.".into(),
        Origin::Contexts { contexts } => format!("Contexts {}.", list(contexts)),
        Origin::Dump { path, context, server } => {
            let (context, server) = (context.clone(), server.clone());
            let cluster =
                (!server.is_empty()).then(|| origin(&Origin::Cluster { context, server }, time));
            let dump = format!("Dump {path}, taken {}.", time.strftime("%F %T UTC"));
            cluster.into_iter().fold(dump, |dump, cluster| format!("{dump} {cluster}"))
        }
    }
}
