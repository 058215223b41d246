//! Findings and lint problems on their lines, for the tools that review a repository.

mod github;
mod sarif;

pub use github::github;
pub use sarif::sarif;

use crate::catalog::Location;
use crate::catalog::rules::{LintReport, LintSeverity, LintVerdict, Problem};
use crate::diagnosis::{Finding, Report, Severity, Verdict, checks};
use crate::model::text::{printable, shorten};

/// What both formats are made from.
pub struct Annotations {
    items: Vec<Annotation>,
    not_checked: Vec<String>,
    /// Whether the run reached a verdict.
    is_conclusive: bool,
}

struct Annotation {
    code: &'static str,
    /// What the code means, where that is written down.
    title: Option<&'static str>,
    help: Option<String>,
    severity: Severity,
    /// The path has forward slashes and no leading `./`, as Git writes it.
    place: Option<(String, u32)>,
    message: String,
}

impl From<&Report> for Annotations {
    fn from(report: &Report) -> Self {
        Self {
            items: report.findings.iter().map(of_finding).collect(),
            not_checked: report
                .skipped
                .iter()
                .map(|gap| line(&format!("Not checked: {gap}")))
                .collect(),
            is_conclusive: report.verdict != Verdict::Unknown,
        }
    }
}

impl From<&LintReport> for Annotations {
    fn from(report: &LintReport) -> Self {
        Self {
            items: report.problems.iter().map(of_problem).collect(),
            not_checked: Vec::new(),
            is_conclusive: report.verdict != LintVerdict::Unknown,
        }
    }
}

fn of_finding(finding: &Finding) -> Annotation {
    let explanation = checks::explanation(finding.code);
    let place = finding.location.as_ref().and_then(place);
    let shown = finding.location.as_ref().filter(|_| place.is_some()).map(ToString::to_string);
    let evidence =
        finding.evidence.iter().filter(|evidence| Some(&evidence.text) != shown.as_ref());
    let evidence = evidence.map(|evidence| format!("{}: {}", evidence.label, evidence.text));
    let fix = finding.fixes.first().map(|fix| format!("Fix: {}", fix.description));
    let lines = [finding.summary.clone()].into_iter().chain(evidence).chain(fix);
    Annotation {
        code: finding.code.name(),
        title: explanation.map(|explanation| explanation.title),
        help: explanation.map(|text| format!("{}\n\n{}", text.meaning, text.remedy)),
        severity: finding.severity,
        place,
        message: lines.map(|text| line(&text)).collect::<Vec<_>>().join("\n"),
    }
}

fn of_problem(problem: &Problem) -> Annotation {
    Annotation {
        code: problem.rule.code(),
        title: None,
        help: None,
        severity: match problem.severity {
            LintSeverity::Error => Severity::Error,
            LintSeverity::Warning => Severity::Warning,
        },
        place: problem.location.as_ref().and_then(place),
        message: format!("{}\nFix: {}", line(&problem.message), line(&problem.fix)),
    }
}

fn line(text: &str) -> String {
    shorten(&printable(text), 2000).into_owned()
}

fn place(location: &Location) -> Option<(String, u32)> {
    let path = location.file.replace(std::path::MAIN_SEPARATOR, "/");
    let is_file = &*location.file != Location::STANDARD_INPUT;
    is_file.then(|| (path.trim_start_matches("./").to_owned(), location.line.max(1)))
}
