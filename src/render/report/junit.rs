//! The report for a pipeline: a test case for each finding and each operator.

use super::{finding, summary};
use crate::diagnosis::{Finding, OperatorState, Report, Severity, Verdict};
use crate::model::text::printable;
use crate::render::Page;

enum TestResult {
    Passed,
    Noted(String),
    Skipped(String),
    Failed { kind: &'static str, message: String, body: String },
    Undecided(String),
}

struct TestCase {
    class: &'static str,
    name: String,
    outcome: TestResult,
}

/// A finding fails its case if it is at least as severe as `fail_on`.
pub fn junit(report: &Report, fail_on: Severity) -> String {
    let case =
        |class, name: &dyn ToString, outcome| TestCase { class, name: name.to_string(), outcome };
    let findings = report.findings.iter().map(|finding| {
        let outcome = match finding.severity <= fail_on {
            true => TestResult::Failed {
                kind: finding.code.name(),
                message: finding.summary.clone(),
                body: plain(finding),
            },
            false => TestResult::Noted(plain(finding)),
        };
        case(finding.code.name(), &finding.object, outcome)
    });
    let operators = report.operators.iter().map(|operator| {
        let outcome = match operator.state {
            OperatorState::Ready => TestResult::Passed,
            OperatorState::Affected => {
                TestResult::Skipped("blocked by a failure in this report".into())
            }
            OperatorState::Pending => TestResult::Skipped("not ready yet".into()),
        };
        case("operator", &operator.subscription.key(), outcome)
    });
    let ignored = report.ignored.iter().map(|finding| {
        case(finding.code.name(), &finding.object, TestResult::Skipped("ignored".into()))
    });
    let gaps = report
        .skipped
        .iter()
        .map(|gap| case("not-checked", &gap.what, TestResult::Skipped(gap.why.to_string())));
    let readable = if report.verdict == Verdict::Unknown {
        TestResult::Undecided(summary::verdict(report))
    } else {
        TestResult::Passed
    };
    let cases: Vec<TestCase> = [case("olm", &"readable", readable)]
        .into_iter()
        .chain(findings)
        .chain(operators)
        .chain(ignored)
        .chain(gaps)
        .collect();

    let number =
        |test: fn(&TestResult) -> bool| cases.iter().filter(|case| test(&case.outcome)).count();
    let counts = format!(
        r#"tests="{}" failures="{}" errors="{}" skipped="{}""#,
        cases.len(),
        number(|outcome| matches!(outcome, TestResult::Failed { .. })),
        number(|outcome| matches!(outcome, TestResult::Undecided(_))),
        number(|outcome| matches!(outcome, TestResult::Skipped(_))),
    );
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"kubectl olm\" {counts}>\n  <testsuite name=\"{}\" timestamp=\"{}\" {counts}>\n{}  </testsuite>\n</testsuites>\n",
        escape(&summary::place(report)),
        report.observed_at.strftime("%FT%T"),
        cases.iter().map(element).collect::<String>(),
    )
}

fn element(case: &TestCase) -> String {
    let text = |body: &str| body.lines().map(escape).collect::<Vec<_>>().join("\n");
    let inside = match &case.outcome {
        TestResult::Passed => String::new(),
        TestResult::Noted(body) => format!("<system-out>{}</system-out>", text(body)),
        TestResult::Skipped(why) => format!("<skipped message=\"{}\"/>", escape(why)),
        TestResult::Failed { kind, message, body } => format!(
            "<failure type=\"{kind}\" message=\"{}\">{}</failure>",
            escape(message),
            text(body)
        ),
        TestResult::Undecided(why) => format!("<error message=\"{}\"/>", escape(why)),
    };
    format!(
        "    <testcase classname=\"{}\" name=\"{}\">{inside}</testcase>\n",
        case.class,
        escape(&case.name)
    )
}

fn plain(finding: &Finding) -> String {
    let mut page = Page::new(100);
    finding::draw(&mut page, 0, finding);
    anstream::adapter::strip_str(&page.finish()).to_string()
}

pub fn escape(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
