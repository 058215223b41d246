//! A code's own text, for `explain` and for the manual.

use super::field;
use crate::diagnosis::{Code, checks};
use crate::render::{Page, Table, Tone};

fn clearing(code: &Code) -> &'static str {
    if code.may_clear_by_itself { "may clear by itself" } else { "does not clear by itself" }
}

pub fn one(page: &mut Page, code: &Code) {
    page.paragraph(0, Tone::Strong, &format!("{}: {}", code.name, code.title));
    page.paragraph(
        0,
        Tone::Faint,
        &format!("Severity {}, reported on {}; {}.", code.severity.name(), code.on, clearing(code)),
    );
    page.blank();
    field(page, 0, "Meaning", code.meaning);
    page.blank();
    field(page, 0, "Remedy", code.remedy);
}

pub fn all(page: &mut Page) {
    let mut table = Table::new(&["CODE", "SEVERITY"]);
    checks::codes().for_each(|code| table.row([code.name, code.severity.name()]));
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
    for code in checks::codes() {
        page += &format!(
            "| [`{0}`](#{0}) | {1} | {2} |\n",
            code.name,
            code.severity.name(),
            code.title
        );
    }
    for code in checks::codes() {
        let Code { name, title, on, meaning, remedy, .. } = code;
        page += &format!(
            "\n## {name}\n\n{title}. Reported on {on}; {}.\n\n{meaning}\n\n**Remedy.** {remedy}\n",
            clearing(code)
        );
    }
    page
}
