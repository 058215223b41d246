//! `upgrades --openshift` across releases.

use super::{footer, item};
use crate::model::text::count;
use crate::render::{Page, Table, Tone};
use crate::resolver::upgrades::{BundleVersion, ReleaseMove, ReleaseStep};
use crate::views::Envelope;
use crate::views::releases::{OperatorReleases, ReleasePlan, ReleaseStanding};

pub fn releases(page: &mut Page, envelope: &Envelope<ReleasePlan>, with_headers: bool) {
    let plan = &envelope.body;
    let steps = plan.releases.get(1..).unwrap_or_default();
    let headers = ["NAMESPACE", "NAME", "INSTALLED"].map(String::from).into_iter();
    let headers = headers
        .chain(steps.iter().map(|release| format!("BEFORE-{release}")))
        .chain(["STATE".into()]);
    let headers: Vec<String> = headers.collect();
    let mut table = Table::new(&Vec::from_iter(headers.iter().map(String::as_str)));
    for operator in &plan.operators {
        let OperatorReleases { object, installed, standing, .. } = operator;
        let cell = |index: usize| match (operator.steps.get(index), standing) {
            (Some(step), _) if step.channel.is_empty() => version(&step.version).to_owned(),
            (Some(step), _) => format!("{}@{}", step.channel, version(&step.version)),
            (None, ReleaseStanding::Unknown) => "?".to_owned(),
            (None, _) => "none".to_owned(),
        };
        let start = [&*object.namespace, &object.name, version(installed)].map(String::from);
        table.row(
            start.into_iter().chain((0..steps.len()).map(cell)).chain([format!("{standing:?}")]),
        );
    }
    if !plan.operators.is_empty() {
        table.write(page, with_headers);
    }
    if !with_headers {
        return;
    }
    for operator in plan.operators.iter().filter(|one| one.standing != ReleaseStanding::Ready) {
        page.blank();
        page.paragraph(0, Tone::Strong, &operator.object.to_string());
        for (release, step) in plan.releases.iter().zip(&operator.steps) {
            if !step.moves.is_empty() {
                item(page, &format!("On {release}"), &moves(step));
            }
            if let Some(channel) = &step.channel_after {
                let text = format!(
                    "switch to channel {channel} at once: its own channel does not go on there"
                );
                item(page, &format!("On {}", step.before), &text);
            }
        }
        if let Some(blocker) = &operator.blocker {
            item(page, &format!("{:?}", operator.standing), blocker);
        }
    }
    use ReleaseStanding::*;
    let [ready, changes, blocked, unknown] =
        [Ready, NeedsChanges, Blocked, Unknown].map(|one| plan.count(one));
    let target = plan.releases.last().map(ToString::to_string).unwrap_or_default();
    let unknown = if unknown > 0 { format!(", {unknown} unknown") } else { String::new() };
    let partial = if plan.is_complete { "" } else { "; the operators could not all be read" };
    let all = count(plan.operators.len(), "operator");
    let result = format!(
        "OpenShift {target}, {all}: {ready} ready, {changes} to change, {blocked} blocked{unknown}{partial}"
    );
    let tone = match ready == plan.operators.len() && plan.is_complete {
        true => Tone::Good,
        false if blocked > 0 => Tone::Bad,
        false => Tone::Warning,
    };
    footer(page, envelope, tone, &result);
}

/// Upgrades in a row are told by their last.
fn moves(step: &ReleaseStep) -> String {
    let runs = step
        .moves
        .chunk_by(|a, b| matches!((a, b), (ReleaseMove::Upgrade(_), ReleaseMove::Upgrade(_))));
    let words = runs.filter_map(|run| match run.last()? {
        ReleaseMove::Switch(channel) => Some(format!("switch to channel {channel}")),
        ReleaseMove::Upgrade(bundle) if run.len() == 1 => {
            Some(format!("upgrade to {}", version(bundle)))
        }
        ReleaseMove::Upgrade(bundle) => {
            Some(format!("upgrade to {} in {} steps", version(bundle), run.len()))
        }
    });
    words.collect::<Vec<_>>().join(", then ")
}

fn version(bundle: &BundleVersion) -> &str {
    if bundle.version.is_empty() { &bundle.csv } else { &bundle.version }
}
