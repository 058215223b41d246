//! A code's own text, for `explain` and for the manual.

use super::field;
use crate::diagnosis::{Code, Explanation, checks};
use crate::render::{Page, Table, Tone};

fn clearing(explanation: &Explanation) -> &'static str {
    if explanation.code.may_clear_by_itself() {
        "may clear by itself"
    } else {
        "does not clear by itself"
    }
}

pub fn one(page: &mut Page, explanation: &Explanation) {
    page.paragraph(0, Tone::Strong, &format!("{}: {}", explanation.code, explanation.title));
    page.paragraph(
        0,
        Tone::Faint,
        &format!(
            "Severity {}, reported on {}; {}.",
            explanation.code.severity().name(),
            explanation.on,
            clearing(explanation)
        ),
    );
    page.blank();
    field(page, 0, "Meaning", explanation.meaning);
    page.blank();
    field(page, 0, "Remedy", explanation.remedy);
}

pub fn all(page: &mut Page) {
    let mut table = Table::new(&["CODE", "SEVERITY"]);
    Code::ALL.iter().for_each(|code| table.row([code.name(), code.severity().name()]));
    table.write(page, true);
}

/// The manual's page of codes.
pub fn manual() -> String {
    let mut page = String::from(
        "# Codes\n\n\
         Each finding has one of these codes, and `kubectl olm explain CODE` prints the same text offline.\n\
         `doctor --wait --fail-fast` stops at an error that does not clear by itself.\n\n\
         <!-- Generated from the checks. To update: KUBECTL_OLM_UPDATE=1 cargo test --test diagnosis generated -->\n\n\
         | Code | Severity | What it means |\n|---|---|---|\n",
    );
    for explanation in checks::explanations() {
        page += &format!(
            "| [`{0}`](#{0}) | {1} | {2} |\n",
            explanation.code,
            explanation.code.severity().name(),
            explanation.title
        );
    }
    for explanation in checks::explanations() {
        let Explanation { code: name, title, on, meaning, remedy } = explanation;
        page += &format!(
            "\n## {name}\n\n{title}. Reported on {on}; {}.\n\n{meaning}\n\n**Remedy.** {remedy}\n",
            clearing(explanation)
        );
    }
    page
}
