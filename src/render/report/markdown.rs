//! The report for a ticket.

use super::{finding, summary};
use crate::diagnosis::{Confidence, Finding, Report, Risk};
use crate::model::text::printable;

pub fn markdown(report: &Report) -> String {
    let mut lines = vec![
        format!("# OLM: {:?}", report.verdict),
        String::new(),
        escape(&format!("{} {}", summary::verdict(report), summary::place(report))),
    ];
    lines.extend(report.findings.iter().flat_map(section));
    if !report.skipped.is_empty() {
        lines.extend([String::new(), "## Not checked".into(), String::new()]);
        lines.extend(
            summary::by_reason(&report.skipped).iter().map(|line| format!("- {}", escape(line))),
        );
    }
    lines.join("\n") + "\n"
}

fn section(finding: &Finding) -> Vec<String> {
    let doubt = if finding.confidence == Confidence::Likely { ", likely" } else { "" };
    let mut lines = vec![
        String::new(),
        format!("## {}", escape(&finding.summary)),
        String::new(),
        format!(
            "`{}` ({}{doubt}) on {}",
            finding.code.name,
            finding.severity.name(),
            escape(&finding.object.to_string())
        ),
        String::new(),
    ];
    let affected = finding::affected(finding);
    let facts = finding
        .evidence
        .iter()
        .map(|evidence| (evidence.label, &evidence.text))
        .chain([("Affects", &affected)]);
    lines.extend(
        facts
            .filter(|(_, text)| !text.is_empty())
            .map(|(label, text)| format!("- **{label}:** {}", escape(text))),
    );
    for (index, fix) in finding.fixes.iter().enumerate() {
        let risk = if fix.risk == Risk::Disruptive { " (disruptive)" } else { "" };
        lines.extend([
            String::new(),
            format!(
                "**{}{risk}:** {}",
                if index == 0 { "Fix" } else { "Also" },
                escape(&fix.description)
            ),
        ]);
        if !fix.commands.is_empty() {
            // Each command is one line that begins with a program's name, so none can close the fence.
            lines.extend([String::new(), "```sh".into()]);
            lines.extend(fix.commands.iter().map(|command| command.text.clone()));
            lines.push("```".into());
        }
    }
    lines
}

/// Also keeps a ticket system from reading `@name` as a mention or `$…$` as a formula.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in printable(text).chars() {
        if "\\`*_[]<>|#&~!@$".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
