//! One round of resolution: what would be installed, or what prevents it.

use super::{footer, item, items};
use crate::model::text::{count, list};
use crate::render::{Page, Tone};
use crate::resolver::{Conflict, Install, Observed, Resolution, Verdict};

pub fn rounds<T>(
    page: &mut Page,
    observed: &Observed<T>,
    resolutions: &[Resolution],
    verdict: Verdict,
) {
    for resolution in resolutions {
        round(page, resolution);
    }
    let total = |of: fn(&Resolution) -> usize| resolutions.iter().map(of).sum::<usize>();
    let (tone, result) = match verdict {
        Verdict::Resolved => (
            Tone::Good,
            format!("Resolves: {} to install", count(total(|r| r.install.len()), "CSV")),
        ),
        Verdict::Unknown => (Tone::Warning, "Unknown: too little is in sight".to_owned()),
        Verdict::Failed => {
            (Tone::Bad, format!("Fails: {}", count(total(|r| r.conflicts.len()), "conflict")))
        }
    };
    footer(page, observed, tone, &result);
}

pub(super) fn installs(page: &mut Page, resolution: &Resolution) {
    let namespace = &resolution.namespace;
    let (tone, heading) = match resolution.verdict {
        Verdict::Resolved if resolution.install.is_empty() => {
            (Tone::Good, format!("OLM has nothing to install in {namespace}"))
        }
        Verdict::Resolved => (Tone::Good, format!("OLM would install in {namespace}")),
        Verdict::Unknown => (Tone::Warning, format!("What OLM would do in {namespace} is unknown")),
        Verdict::Failed => {
            (Tone::Bad, format!("OLM can install or upgrade nothing in {namespace}"))
        }
    };
    page.blank();
    page.marked(0, tone, Tone::Strong, &heading);
    for install in &resolution.install {
        item(page, if install.replaces.is_some() { "Upgrade" } else { "Install" }, &step(install));
    }
    items(page, "Tie", &resolution.ties);
    items(page, "Note", &resolution.notes);
    items(page, "Unknown", &resolution.unknown);
}

fn round(page: &mut Page, resolution: &Resolution) {
    installs(page, resolution);
    for conflict in &resolution.conflicts {
        page.blank();
        page.marked(2, Tone::Bad, Tone::Plain, &conflict.summary);
        reasons(page, conflict);
    }
    for held in &resolution.held_back {
        let heading =
            format!("Subscription {} gets {}, not {}", held.subscription, held.gets, held.wanted);
        page.blank();
        page.marked(2, Tone::Warning, Tone::Plain, &heading);
        reasons(page, &held.reason);
    }
}

fn step(install: &Install) -> String {
    let Install { csv, channel, catalog, .. } = install;
    let change = match &install.replaces {
        Some(old) => format!("{old} to {csv}"),
        None => csv.clone(),
    };
    let reason = match install.subscriptions.is_empty() {
        true => format!(", as a dependency of {}", list(&install.required_by)),
        false => String::new(),
    };
    format!("{change} from channel {channel} of {catalog}{reason}")
}

fn reasons(page: &mut Page, conflict: &Conflict) {
    items(page, "Because", conflict.chain().into_iter().map(|fact| fact + "."));
    for (index, change) in conflict.changes.iter().enumerate() {
        item(page, if index == 0 { "Change" } else { "Or" }, &format!("{change}."));
    }
}
