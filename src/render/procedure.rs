//! A procedure in each output format, and the list of leftovers.

use super::commands::{END_OF_MANIFEST, block};
use super::report::{fix, junit as xml, markdown as md, summary};
use super::script::{Script, stop};
use super::{Page, Tone};
use crate::diagnosis::Risk;
use crate::model::text::count;
use crate::repair::procedure::{Leftovers, PlanVerdict, Procedure};
use crate::views::Envelope;

const LABEL: usize = 10;

/// What stands beside the steps, each under its label.
fn remarks(procedure: &Procedure) -> [(&'static str, Vec<String>); 3] {
    let operators =
        procedure.operators.iter().map(|one| format!("{}: {}", one.object.key(), one.text));
    [
        ("Operator", operators.collect()),
        ("Stays", procedure.stays.clone()),
        ("Note", procedure.notes.clone()),
    ]
}

fn verdict(procedure: &Procedure) -> String {
    let disruptive =
        procedure.steps.iter().filter(|step| step.fix.risk == Risk::Disruptive).count();
    match (&procedure.refusal, procedure.steps.len()) {
        (Some(refusal), _) => format!("Refused: {}.", refusal.summary),
        (None, 0) => "Nothing to do: the goal holds.".into(),
        (None, steps) => {
            format!("{}, {disruptive} disruptive. Nothing has been changed.", count(steps, "step"))
        }
    }
}

pub fn text(page: &mut Page, envelope: &Envelope<Procedure>) {
    let procedure = &envelope.body;
    let tone = match procedure.verdict {
        PlanVerdict::Planned | PlanVerdict::Holds => Tone::Good,
        PlanVerdict::Refused => Tone::Bad,
    };
    page.marked(0, tone, Tone::Strong, &procedure.goal);
    if let Some(refusal) = &procedure.refusal {
        page.labelled(
            4,
            (Tone::Bad, "Refused", LABEL),
            Tone::Plain,
            &format!("{}.", refusal.summary),
        );
    }
    for (mut label, lines) in remarks(procedure) {
        for line in lines {
            page.labelled(4, (Tone::Faint, std::mem::take(&mut label), LABEL), Tone::Plain, &line);
        }
    }
    for (index, nearest) in procedure.refusal.iter().flat_map(|one| &one.nearest).enumerate() {
        let label = if index == 0 { "Instead" } else { "Or" };
        page.labelled(
            4,
            (Tone::Strong, label, LABEL),
            Tone::Plain,
            &format!("{}:", nearest.description),
        );
        page.command(4 + LABEL + 2, &nearest.command.to_string());
    }
    for (step, number) in procedure.steps.iter().zip(1..) {
        page.blank();
        fix::draw(page, 4, &format!("Step {number}"), &step.fix);
    }
    page.blank();
    summary::skipped(page, &envelope.skipped);
    match procedure.verdict {
        PlanVerdict::Planned => {
            let text =
                format!("{} `-o script` prints the steps as one script.", verdict(procedure));
            page.paragraph(0, Tone::Plain, &text);
        }
        PlanVerdict::Holds => page.paragraph(0, tone, &verdict(procedure)),
        PlanVerdict::Refused => {}
    }
    summary::source(page, envelope);
}

pub fn markdown(envelope: &Envelope<Procedure>) -> String {
    let procedure = &envelope.body;
    let origin =
        envelope.observed.as_ref().map(|seen| summary::origin(&seen.source, seen.observed_at));
    let opening = format!("{} {}", verdict(procedure), origin.unwrap_or_default());
    let mut lines = vec![
        format!("# {}", md::escape(&procedure.goal)),
        String::new(),
        md::escape(&opening),
        String::new(),
    ];
    let nearest = procedure.refusal.iter().flat_map(|refusal| &refusal.nearest);
    let nearest = nearest.map(|one| format!("{}: {}", one.description, one.command)).collect();
    let more = [("Instead", nearest), ("Not checked", summary::by_reason(&envelope.skipped))];
    for (label, texts) in remarks(procedure).into_iter().chain(more) {
        lines.extend(texts.iter().map(|text| format!("- **{label}:** {}", md::escape(text))));
    }
    let steps = procedure.steps.iter().zip(1..);
    lines.extend(
        steps.flat_map(|(step, number)| md::fix_section(&format!("Step {number}"), &step.fix)),
    );
    lines.join("\n") + "\n"
}

/// One test case, which fails if the goal is refused.
pub fn junit(envelope: &Envelope<Procedure>) -> String {
    let procedure = &envelope.body;
    let mut page = Page::new(100);
    text(&mut page, envelope);
    let plain = anstream::adapter::strip_str(&page.finish()).to_string();
    let body = Vec::from_iter(plain.lines().map(xml::escape)).join("\n");
    let inside = match &procedure.refusal {
        Some(refusal) => {
            format!("<failure message=\"{}\">{body}</failure>", xml::escape(&refusal.summary))
        }
        None => format!("<system-out>{body}</system-out>"),
    };
    let counts = format!(r#"tests="1" failures="{}""#, usize::from(procedure.refusal.is_some()));
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"kubectl olm\" {counts}>\n  <testsuite name=\"plan\" {counts}>\n    <testcase classname=\"plan\" name=\"{}\">{inside}</testcase>\n  </testsuite>\n</testsuites>\n",
        xml::escape(&procedure.goal)
    )
}

pub fn script(envelope: &Envelope<Procedure>) -> String {
    let procedure = &envelope.body;
    let Some(observed) = envelope.observed.as_ref().filter(|_| procedure.refusal.is_none()) else {
        let nearest = procedure.refusal.iter().flat_map(|refusal| &refusal.nearest);
        let nearest: String =
            nearest.map(|one| format!(" {}: {}.", one.description, one.command)).collect();
        return stop(&(verdict(procedure) + &nearest), 1);
    };
    let notes: String = procedure.notes.iter().map(|note| format!(" {note}")).collect();
    let script = Script {
        title: format!("{}.{notes}", procedure.goal),
        source: &observed.source,
        observed_at: observed.observed_at,
        client: &procedure.client,
        steps: &procedure.steps,
        last_check: procedure.last_check.clone(),
    };
    script.text()
}

pub fn leftovers(page: &mut Page, envelope: &Envelope<Leftovers>) {
    let Leftovers { leftovers, is_complete } = &envelope.body;
    for leftover in leftovers {
        page.marked(
            0,
            Tone::Warning,
            Tone::Plain,
            &format!("{}: {}", leftover.object, leftover.why),
        );
        for line in block(&leftover.commands) {
            page.command(if line == END_OF_MANIFEST { 0 } else { 4 }, &line);
        }
    }
    page.blank();
    summary::skipped(page, &envelope.skipped);
    let (tone, result) = match (leftovers.len(), is_complete) {
        (0, true) => (Tone::Good, "No leftovers.".to_owned()),
        (found, true) => (Tone::Plain, format!("{}.", count(found, "leftover"))),
        (found, false) => {
            (Tone::Warning, format!("{} in what could be read.", count(found, "leftover")))
        }
    };
    page.paragraph(0, tone, &result);
    summary::source(page, envelope);
}
