//! The table of upgrades, and below it what a table cannot hold.

use super::{footer, item, items};
use crate::model::text::{count, list};
use crate::render::{Page, Table, Tone};
use crate::resolver::upgrades::{BundleVersion, OpenShiftBlocker, UpgradeState, UpgradeStatus};
use crate::views::Envelope;
use crate::views::upgrades::Upgrades;

#[derive(Debug, Clone, Copy)]
pub struct Columns {
    pub namespace: bool,
    pub wide: bool,
    /// Without them only the rows are printed, for a script to read.
    pub headers: bool,
}

pub fn upgrade_names(page: &mut Page, upgrades: &Upgrades) {
    for status in &upgrades.operators {
        let operator = status.reference();
        page.raw(&Tone::Plain.paint(&operator.kind.qualified(&operator.name)));
    }
}

pub fn upgrades(page: &mut Page, envelope: &Envelope<Upgrades>, columns: Columns) {
    let Upgrades { operators, openshift, .. } = &envelope.body;
    if !operators.is_empty() {
        table(operators, openshift.is_some(), columns).write(page, columns.headers);
    }
    if !columns.headers {
        return;
    }
    for status in operators {
        details(page, status);
    }
    let with =
        |states: &[UpgradeState]| operators.iter().filter(|o| states.contains(&o.standing)).count();
    let stuck = with(&[UpgradeState::Blocked, UpgradeState::HeldBack, UpgradeState::NoPath]);
    let all = count(operators.len(), "operator");
    let (tone, result) = match openshift {
        Some(release) if operators.is_empty() => {
            (Tone::Good, format!("No operator blocks OpenShift {release}"))
        }
        Some(release) => (Tone::Bad, format!("OpenShift {release} is blocked by {all}")),
        None => {
            let (current, unknown) =
                (with(&[UpgradeState::UpToDate]), with(&[UpgradeState::Unknown]));
            let unknown = if unknown > 0 { format!(", {unknown} unknown") } else { String::new() };
            (
                if stuck > 0 { Tone::Warning } else { Tone::Plain },
                format!("{all}: {current} up to date, {stuck} stuck{unknown}"),
            )
        }
    };
    match envelope.body.is_complete {
        true => footer(page, envelope, tone, &result),
        false => footer(
            page,
            envelope,
            Tone::Warning,
            &format!("Incomplete. Of what could be read: {result}"),
        ),
    }
}

fn table(operators: &[UpgradeStatus], is_of_openshift: bool, columns: Columns) -> Table {
    type Column = (&'static str, fn(&UpgradeStatus) -> String);
    let namespace: Column = ("NAMESPACE", |o| o.namespace.clone());
    let identity: [Column; 2] = [
        ("PACKAGE", |o| if o.package.is_empty() { o.reference().name } else { o.package.clone() }),
        ("INSTALLED", |o| version(o.installed.as_ref())),
    ];
    let progress: [Column; 3] = [
        ("HEAD", |o| version(o.head.as_ref())),
        ("HOPS", |o| o.head.as_ref().map(|_| o.hops.len().to_string()).unwrap_or_default()),
        ("STATE", |o| format!("{:?}", o.standing)),
    ];
    let unblocking: [Column; 2] = [
        ("UNBLOCKED-BY", |o| {
            version(o.blocks_openshift.as_ref().and_then(|b| b.first_compatible.as_ref()))
        }),
        ("IN-CHANNEL", |o| {
            o.blocks_openshift.as_ref().and_then(|b| b.channel.clone()).unwrap_or_default()
        }),
    ];
    let wide: [Column; 3] = [
        ("SUBSCRIPTION", |o| o.subscription.clone().or(o.extension.clone()).unwrap_or_default()),
        ("CHANNEL", |o| o.channel.clone()),
        ("CATALOG", |o| o.catalog.as_ref().map(ToString::to_string).unwrap_or_default()),
    ];
    let mut shown: Vec<Column> =
        columns.namespace.then_some(namespace).into_iter().chain(identity).collect();
    shown.extend(if is_of_openshift { &unblocking[..] } else { &progress[..] });
    shown.extend(wide.into_iter().filter(|_| columns.wide));
    let mut table = Table::new(&shown.iter().map(|(header, _)| *header).collect::<Vec<_>>());
    operators.iter().for_each(|status| table.row(shown.iter().map(|(_, cell)| cell(status))));
    table
}

fn details(page: &mut Page, status: &UpgradeStatus) {
    let UpgradeStatus { hops, blockers, newer_channels, awaits_approval, blocks_openshift, .. } =
        status;
    // Why something is unknown is printed once, under what was not checked.
    let blockers = if status.head.is_none() && status.standing == UpgradeState::Unknown {
        &[][..]
    } else {
        blockers
    };
    if hops.is_empty()
        && blockers.is_empty()
        && newer_channels.is_empty()
        && awaits_approval.is_none()
        && blocks_openshift.is_none()
    {
        return;
    }
    let tone = match status.standing {
        _ if blocks_openshift.is_some() => Tone::Bad,
        UpgradeState::Blocked => Tone::Bad,
        UpgradeState::HeldBack | UpgradeState::NoPath => Tone::Warning,
        UpgradeState::NeedsApproval | UpgradeState::Upgrading | UpgradeState::NotInstalled => {
            Tone::Waiting
        }
        UpgradeState::UpToDate
        | UpgradeState::Pinned
        | UpgradeState::Unsubscribed
        | UpgradeState::Unknown => Tone::Plain,
    };
    page.blank();
    page.marked(
        0,
        tone,
        Tone::Strong,
        &format!("{}/{}", status.namespace, status.reference().name),
    );
    if let Some(blocker) = blocks_openshift {
        item(page, "Blocks", &openshift_blocker(status, blocker));
    }
    items(page, "Path", (!hops.is_empty()).then(|| path(status.installed.iter().chain(hops))));
    items(
        page,
        "Waits",
        awaits_approval.iter().map(|plan| format!("InstallPlan {plan} needs approval")),
    );
    items(page, "Stopped", blockers);
    let newer = newer_channels
        .iter()
        .map(|r| format!("{} ({} in {})", r.channel, r.head.version, count(r.hops.len(), "hop")));
    items(
        page,
        "Channels",
        (!newer_channels.is_empty())
            .then(|| format!("newer, with an upgrade path: {}", list(newer))),
    );
}

fn openshift_blocker(status: &UpgradeStatus, blocker: &OpenShiftBlocker) -> String {
    let OpenShiftBlocker { why, first_compatible, channel, reached_at } = blocker;
    let remedy = match (first_compatible, channel, reached_at) {
        (Some(first), Some(channel), Some(hop)) if hop != first => {
            format!(
                "{} in channel {channel} would not block; OLM goes past it to {}",
                first.csv, hop.csv
            )
        }
        (Some(first), Some(channel), _) => {
            format!("{} in channel {channel} would not block", first.csv)
        }
        _ if status.head.is_none() => "no later version was found".to_owned(),
        _ => "every version that it can upgrade to blocks too".to_owned(),
    };
    format!("{why}; {remedy}")
}

fn path<'a>(releases: impl Iterator<Item = &'a BundleVersion>) -> String {
    const SHOWN_AT_EACH_END: usize = 8;
    let mut versions: Vec<String> = releases.map(|release| version(Some(release))).collect();
    if let hidden @ 2.. = versions.len().saturating_sub(2 * SHOWN_AT_EACH_END) {
        versions
            .splice(SHOWN_AT_EACH_END..SHOWN_AT_EACH_END + hidden, [format!("({hidden} more)")]);
    }
    versions.join(" → ")
}

fn version(release: Option<&BundleVersion>) -> String {
    release
        .map(|r| if r.version.is_empty() { &r.csv } else { &r.version })
        .cloned()
        .unwrap_or_default()
}
