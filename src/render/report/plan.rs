//! `explain installplan`.

use super::{LABELS, field, fields, timeline};
use crate::model::ObjectRef;
use crate::model::text::list;
use crate::render::{Page, Tone};
use crate::views::install_plan::{Explanation, PlanStory, Progress};

pub fn text(page: &mut Page, view: &Explanation) {
    if view.plans.is_empty() {
        page.paragraph(0, Tone::Plain, "No plan is stuck.");
        page.blank();
    }
    for story in &view.plans {
        draw(page, story);
        page.blank();
    }
    super::text(page, &view.report);
}

fn draw(page: &mut Page, story: &PlanStory) {
    let names = |objects: &[ObjectRef]| list(objects.iter().map(|object| &object.name));
    page.paragraph(0, Tone::Strong, &format!("Plan {}: {}", story.plan.key(), story.phase));
    let made_for = match &story.made_for[..] {
        [] => "OLM; no Subscription refers to it now".into(),
        subscriptions => format!("OLM, for Subscription {}", names(subscriptions)),
    };
    field(page, 2, "Made by", &made_for);
    let changes = story.changes.iter().map(|change| match &change.replaces {
        Some(old) => format!("upgrades {old} to {}", change.csv),
        None => format!("installs {}", change.csv),
    });
    fields(page, 2, "Changes", changes);
    let forced = if story.manual_because_of.is_empty() {
        String::new()
    } else {
        format!(" because of {}", names(&story.manual_because_of))
    };
    field(
        page,
        2,
        "Approval",
        &format!(
            "{}{forced}, {}",
            story.approval,
            if story.approved { "approved" } else { "not approved" }
        ),
    );
    fields(
        page,
        2,
        "Bundles",
        story.unpacking.iter().map(|unpack| format!("{}: {}", unpack.image, unpack.state)),
    );

    let done = story.steps.iter().filter(|step| step.progress == Progress::Done).count();
    field(page, 2, "Steps", &format!("{done} of {} done", story.steps.len()));
    for step in &story.steps {
        let (tone, word) = match step.progress {
            Progress::Done => (Tone::Good, ""),
            Progress::Failed => (Tone::Bad, " (failed)"),
            Progress::Left => (Tone::Faint, ""),
        };
        page.marked(2 + LABELS, tone, Tone::Plain, &format!("{} {}{word}", step.kind, step.name));
    }
    field(page, 2, "Error", story.error.as_deref().unwrap_or_default());
    timeline(page, 2, &story.timeline);
    field(page, 2, "Next", story.outlook);
}
