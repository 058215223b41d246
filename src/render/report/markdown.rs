//! The report for a ticket.

use super::{finding, fix, group, summary};
use crate::diagnosis::{Confidence, Finding, Fix, Report};
use crate::model::text::printable;
use crate::render::commands::block;

pub fn markdown(report: &Report) -> String {
    let mut lines = vec![
        format!("# OLM: {:?}", report.verdict),
        String::new(),
        escape(&format!("{} {}", summary::verdict(report), summary::place(report))),
    ];
    for group in group::by_code(&report.findings) {
        lines.extend(group.whole.iter().flat_map(|finding| section(finding)));
        if let Some(heading) = group.heading() {
            lines.extend([String::new(), heading, String::new()]);
            lines.extend(group.summaries().iter().map(|summary| format!("- {}", escape(summary))));
        }
    }
    if report.repair.len() > 1 {
        lines.extend([String::new(), "## Repair, in this order".into()]);
        let steps = report.repair.iter().zip(1..);
        lines.extend(steps.flat_map(|(step, n)| fix_section(&format!("Step {n}"), &step.fix)));
    }
    if !report.unused.is_empty() {
        lines.extend([String::new(), "## Unused".into(), String::new()]);
        lines.extend(report.unused.iter().map(|entry| format!("- {}", escape(&entry.to_string()))));
    }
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
            finding.code.name(),
            finding.severity.name(),
            escape(&finding.object.to_string())
        ),
        String::new(),
    ];
    let facts = finding::evidence(finding).chain([("Affects", finding::affected(finding))]);
    lines.extend(
        facts
            .filter(|(_, text)| !text.is_empty())
            .map(|(label, text)| format!("- **{label}:** {}", escape(&text))),
    );
    for (index, fix) in finding.fixes.iter().enumerate() {
        lines.extend(fix_section(if index == 0 { "Fix" } else { "Also" }, fix));
    }
    lines
}

pub fn fix_section(label: &str, fix: &Fix) -> Vec<String> {
    let mut lines = vec![String::new(), format!("**{label}:** {}", escape(&fix::headline(fix)))];
    if !fix.commands.is_empty() {
        // A fence is closed only by one at least as long as itself.
        let commands = block(&fix.commands);
        let longest = commands.iter().flat_map(|line| line.split(|c| c != '`')).map(str::len).max();
        let fence = "`".repeat(longest.unwrap_or_default().max(2) + 1);
        lines.extend([vec![String::new(), format!("{fence}sh")], commands, vec![fence]].concat());
    }
    lines.extend(fix::outcome(fix).into_iter().flat_map(|text| [String::new(), escape(&text)]));
    lines
}

/// Also keeps a ticket system from reading `@name` as a mention or `$…$` as a formula.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in printable(text).chars() {
        if "\\`*_[]<>|#&~!@$".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
