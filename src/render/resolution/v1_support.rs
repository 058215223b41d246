//! `upgrades --olm-v1`: which operators OLM v1 could install.

use super::{Columns, footer, items};
use crate::model::text::count;
use crate::render::{Page, Table, Tone};
use crate::views::Envelope;
use crate::views::upgrades::V1Readiness;

pub fn v1_support(page: &mut Page, envelope: &Envelope<V1Readiness>, columns: Columns) {
    let V1Readiness { operators, gates_are_assumed, is_complete } = &envelope.body;
    let skipped = usize::from(!columns.namespace);
    let mut table = Table::new(&["NAMESPACE", "PACKAGE", "INSTALLED", "OLM-V1"][skipped..]);
    for operator in operators {
        let verdict = if operator.supported { "Supported" } else { "Unsupported" };
        table.row(
            [&*operator.namespace, &operator.package, &operator.installed.version, verdict]
                .into_iter()
                .skip(skipped),
        );
    }
    if !operators.is_empty() {
        table.write(page, columns.headers);
    }
    if !columns.headers {
        return;
    }
    for operator in
        operators.iter().filter(|operator| !operator.supported || !operator.notes.is_empty())
    {
        let tone = if operator.supported { Tone::Warning } else { Tone::Bad };
        page.blank();
        page.marked(
            0,
            tone,
            Tone::Strong,
            &format!("{}/{}", operator.namespace, operator.installed.csv),
        );
        items(page, "Because", operator.obstacles.iter().map(|obstacle| &obstacle.why));
        items(page, "Note", &operator.notes);
    }
    if *gates_are_assumed {
        page.blank();
        page.paragraph(
            0,
            Tone::Faint,
            "operator-controller was not found, so its default feature gates are assumed.",
        );
    }
    let supported = operators.iter().filter(|operator| operator.supported).count();
    let gap = if *is_complete { "" } else { "Incomplete. Of what could be read: " };
    let tone =
        if supported == operators.len() && *is_complete { Tone::Good } else { Tone::Warning };
    footer(
        page,
        envelope,
        tone,
        &format!("{gap}OLM v1 could install {supported} of {}", count(operators.len(), "operator")),
    );
}
