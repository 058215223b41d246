//! One round of resolution: what would be installed, or what prevents it.

use super::{footer, item, items};
use crate::model::text::{count, list};
use crate::render::{Page, Tone};
use crate::resolver::extension::ExtensionResolution;
use crate::resolver::{Conflict, Install, Resolution, ResolutionVerdict};
use crate::views::Envelope;
use crate::views::resolution::Resolutions;

pub fn rounds(page: &mut Page, envelope: &Envelope<Resolutions>) {
    let Resolutions { verdict, namespaces, extensions, other_errors } = &envelope.body;
    namespaces.iter().for_each(|resolution| round(page, resolution));
    extensions.iter().for_each(|resolution| extension(page, resolution));
    if !other_errors.is_empty() {
        page.blank();
        let heading =
            "Apart from resolution there are errors. `kubectl olm doctor` shows their fixes.";
        page.marked(0, Tone::Bad, Tone::Strong, heading);
        items(page, "Error", other_errors);
    }
    let failed = extensions
        .iter()
        .filter(|resolution| resolution.verdict == ResolutionVerdict::Failed)
        .count();
    let conflicts =
        failed + namespaces.iter().map(|resolution| resolution.conflicts.len()).sum::<usize>();
    let (tone, result) = match verdict {
        ResolutionVerdict::Resolved => {
            let resolves = format!("Resolves: {} to install", amount(namespaces, extensions));
            match other_errors.len() {
                0 => (Tone::Good, resolves),
                errors => {
                    (Tone::Warning, format!("{resolves}, but {}", count(errors, "other error")))
                }
            }
        }
        ResolutionVerdict::Unknown => {
            (Tone::Warning, "Unknown: not enough could be read".to_owned())
        }
        ResolutionVerdict::Failed => {
            (Tone::Bad, format!("Fails: {}", count(conflicts, "conflict")))
        }
    };
    footer(page, envelope, tone, &result);
}

/// How much would be installed, in the words of each OLM.
pub(super) fn amount(namespaces: &[Resolution], extensions: &[ExtensionResolution]) -> String {
    let csvs = count(namespaces.iter().map(|resolution| resolution.install.len()).sum(), "CSV");
    let bundles =
        count(extensions.iter().filter_map(ExtensionResolution::change).count(), "bundle");
    match (namespaces, extensions) {
        (_, []) => csvs,
        ([], _) => bundles,
        _ => format!("{csvs} and {bundles}"),
    }
}

pub(super) fn extension(page: &mut Page, resolution: &ExtensionResolution) {
    let name = &resolution.extension;
    let (tone, heading) = match (resolution.verdict, resolution.change()) {
        (ResolutionVerdict::Resolved, None) => {
            (Tone::Good, format!("Extension {name} stays as it is"))
        }
        (ResolutionVerdict::Resolved, _) => {
            (Tone::Good, format!("Extension {name} would get a bundle"))
        }
        (ResolutionVerdict::Unknown, _) => {
            (Tone::Warning, format!("What extension {name} would get is unknown"))
        }
        (ResolutionVerdict::Failed, _) => (Tone::Bad, format!("Extension {name} gets no bundle")),
    };
    page.blank();
    page.marked(0, tone, Tone::Strong, &heading);
    match (resolution.change(), &resolution.installed) {
        (Some(new), Some(old)) => {
            item(page, "Upgrade", &format!("{old} to {} from {}", new.name, new.catalog))
        }
        (Some(new), None) => item(page, "Install", &format!("{} from {}", new.name, new.catalog)),
        (None, _) => items(page, "Because", &resolution.reason),
    }
}

pub(super) fn installs(page: &mut Page, resolution: &Resolution) {
    let namespace = &resolution.namespace;
    let (tone, heading) = match resolution.verdict {
        ResolutionVerdict::Resolved if resolution.install.is_empty() => {
            (Tone::Good, format!("OLM has nothing to install in {namespace}"))
        }
        ResolutionVerdict::Resolved => (Tone::Good, format!("OLM would install in {namespace}")),
        ResolutionVerdict::Unknown => {
            (Tone::Warning, format!("What OLM would do in {namespace} is unknown"))
        }
        ResolutionVerdict::Failed => {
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
