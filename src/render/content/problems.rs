//! The report of `lint` and of a deep probe.

use textwrap::core::display_width;

use crate::catalog::rules::{LintReport, LintSeverity, LintVerdict, Problem};
use crate::model::text::{count, printable, shorten};
use crate::render::{Page, Tone};

pub fn problems(page: &mut Page, report: &LintReport) {
    for problem in &report.problems {
        one(page, problem);
        page.blank();
    }
    let (errors, warnings) =
        (report.count(LintSeverity::Error), report.count(LintSeverity::Warning));
    let (tone, verdict) = match report.verdict {
        LintVerdict::Valid => (Tone::Good, "Valid"),
        LintVerdict::Invalid => (Tone::Bad, "Invalid"),
        LintVerdict::Unknown => (Tone::Warning, "Not fully checked"),
    };
    let found = match (errors, warnings) {
        (0, 0) => "no problem".to_owned(),
        (0, _) => count(warnings, "warning"),
        (_, 0) => count(errors, "error"),
        _ => format!("{} and {}", count(errors, "error"), count(warnings, "warning")),
    };
    let summary = format!(
        "{verdict}: {found} in {}, {} and {}.",
        count(report.checked.packages, "package"),
        count(report.checked.channels, "channel"),
        count(report.checked.bundles, "bundle"),
    );
    page.marked(0, tone, Tone::Strong, &summary);
}

/// The location stays in one piece, as `file:line`, so that an editor or a terminal can open it.
fn one(page: &mut Page, problem: &Problem) {
    let (tone, word) = match problem.severity {
        LintSeverity::Error => (Tone::Bad, "error"),
        LintSeverity::Warning => (Tone::Warning, "warning"),
    };
    let title = format!("{} {word} {}", tone.mark(), problem.rule.code());
    let location = problem.location.as_ref().map(ToString::to_string).unwrap_or_default();
    let fits = display_width(&title) + 2 + display_width(&printable(&location)) <= page.width();
    let gap = if fits { "  " } else { "\n    " };
    let location = if location.is_empty() {
        location
    } else {
        gap.to_owned() + &Tone::Strong.paint(&location)
    };
    page.raw(&(tone.paint(&title) + &location));
    page.paragraph(4, Tone::Plain, &shorten(&problem.message, 2000));
    page.labelled(4, (Tone::Faint, "Fix", 5), Tone::Plain, &shorten(&problem.fix, 2000));
}
