//! `explain installplan`.

use super::{LABELS, field, fields, timeline};
use crate::diagnosis::Verdict;
use crate::model::ObjectRef;
use crate::model::text::list;
use crate::render::{Page, Tone};
use crate::views::install_plan::{PlanDetails, PlanReport, StepProgress};

pub fn text(page: &mut Page, view: &PlanReport) {
    if view.plans.is_empty() {
        let text = match view.report.verdict {
            Verdict::Unknown => "None of the InstallPlans that could be read is stuck.",
            Verdict::Broken => "No InstallPlan is stuck, but there are other errors.",
            _ => "No InstallPlan is stuck.",
        };
        page.paragraph(0, Tone::Plain, text);
        page.blank();
    }
    for details in &view.plans {
        draw(page, details);
        page.blank();
    }
    super::text(page, &view.report);
}

fn draw(page: &mut Page, details: &PlanDetails) {
    let names = |objects: &[ObjectRef]| list(objects.iter().map(|object| &object.name));
    page.paragraph(0, Tone::Strong, &format!("Plan {}: {}", details.plan.key(), details.phase));
    let made_for = match &details.made_for[..] {
        [] => "OLM; no Subscription refers to it now".into(),
        subscriptions => format!("OLM, for Subscription {}", names(subscriptions)),
    };
    field(page, 2, "Made by", &made_for);
    let changes = details.changes.iter().map(|change| match &change.replaces {
        Some(old) => format!("upgrades {old} to {}", change.csv),
        None => format!("installs {}", change.csv),
    });
    fields(page, 2, "Changes", changes);
    let forced = if details.manual_because_of.is_empty() {
        String::new()
    } else {
        format!(" because of {}", names(&details.manual_because_of))
    };
    field(
        page,
        2,
        "Approval",
        &format!(
            "{}{forced}, {}",
            details.approval,
            if details.approved { "approved" } else { "not approved" }
        ),
    );
    fields(
        page,
        2,
        "Bundles",
        details.unpacking.iter().map(|unpack| format!("{}: {}", unpack.image, unpack.state)),
    );

    let done = details.steps.iter().filter(|step| step.progress == StepProgress::Done).count();
    field(page, 2, "Steps", &format!("{done} of {} done", details.steps.len()));
    for step in &details.steps {
        let (tone, word) = match step.progress {
            StepProgress::Done => (Tone::Good, ""),
            StepProgress::Failed => (Tone::Bad, " (failed)"),
            StepProgress::Left => (Tone::Faint, ""),
        };
        page.marked(2 + LABELS, tone, Tone::Plain, &format!("{} {}{word}", step.kind, step.name));
    }
    field(page, 2, "Error", details.error.as_deref().unwrap_or_default());
    timeline(page, 2, &details.timeline);
    field(page, 2, "Next", details.outlook);
}
