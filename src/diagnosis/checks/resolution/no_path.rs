//! An operator from which no edge leads to a newer head.

use serde_json::json;

use super::solve::is_behind;
use crate::catalog::Channel;
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix, Subject};
use crate::model::text::list;
use crate::model::{Action, Object, Subscription};
use crate::resolver::upgrades::{BundleVersion, UpgradePath};

static NO_PATH: Explanation = Explanation {
    code: Code::UpgradeNoPath,
    on: "Subscription or ClusterExtension",
    title: "An operator has no path to the head of its channel",
    meaning: "OLM upgrades only along replaces, skips and skipRange; it never compares versions. \
        The channel has a newer head, but none of its bundles names the installed version, so \
        the Subscription says AtLatestKnown and will never move. A mirror that was cut down \
        to its newest versions is the usual reason; others are a channel switch that jumped \
        too far, and a successor that a later bundle skips. A ClusterExtension gets this code when no ClusterCatalog matches its selector \
        any more, which OLM v1 does not report.",
    remedy: "Mirror the versions in between, or go through a channel that upgrades from the \
        installed version. Reinstalling at the head skips migrations that the publisher may \
        rely on.",
};

pub const CHECK: Check = Check {
    explanations: &[&NO_PATH],
    run: |cx| cx.subscriptions().filter_map(|subscription| check(cx, subscription)).collect(),
};

fn check<'a>(cx: &Context<'a>, subscription: &'a Subscription) -> Option<Finding> {
    let installed = BundleVersion::installed(
        cx.installed_csv(subscription).filter(|_| is_behind(cx, subscription))?,
    );
    let catalog = subscription.catalog();
    let package = cx.content(&catalog)?.packages.get(&subscription.spec.package)?;
    let paths = UpgradePath::all(package, subscription, &installed);
    let UpgradePath { channel, head, .. } = UpgradePath::taken(&paths, subscription)
        .filter(|path| path.hops.is_empty() && installed.is_before(&path.head))?;

    let summary = format!(
        "Subscription {} stays at {}, with no path to {}",
        subscription.key(),
        installed.csv,
        head.csv
    );
    let oldest = package.channels.get(channel)?.order().ok()?.last()?.name.clone();
    let other_channels: Vec<&UpgradePath> =
        paths.iter().filter(|path| path.arrives && installed.is_before(&path.head)).collect();
    let (because, advice) = match skipped_successor(package.channels.get(channel)?, &installed) {
        Some((successor, skipper)) => (
            format!(
                "only {successor} upgrades from {}, and OLM never installs it because {skipper} skips it",
                installed.csv
            ),
            format!(
                "Ask the publisher to add {} to the skips or the skipRange of {skipper}.",
                installed.csv
            ),
        ),
        None => (
            format!(
                "nothing that OLM chooses from in channel {channel} replaces or skips {}, or has it in its skipRange",
                installed.csv
            ),
            format!(
                "Add the versions after {} to catalog {catalog}; in a filtered mirror, lower the channel's minVersion to {}.",
                installed.csv, installed.version
            ),
        ),
    };
    let range =
        format!("{channel} in {catalog} runs from {oldest} to its head, version {}", head.version);
    let reinstall = cx.reinstall(subscription, &head.csv);
    let finding = Finding::new(Code::UpgradeNoPath, subscription.reference(), summary)
        .note("Because", because)
        .note("Channel", range)
        .fixes(switch_channel(subscription, &other_channels, &package.default_channel))
        .fix(Fix::advice(advice))
        .fix(reinstall.adding("First ask the publisher whether that jump is safe."))
        .affects([subscription]);
    let object = subscription.reference();
    Some(
        finding.depends_on([Subject::Request(object.clone())]).explains([Subject::Upgrade(object)]),
    )
}

/// An upgrade from the installed version, and the entry that skips it. OLM's `sortChannel` drops it.
fn skipped_successor<'c>(channel: &'c Channel, from: &BundleVersion) -> Option<(&'c str, &'c str)> {
    let entries = || channel.entries.iter();
    entries().filter(|entry| entry.upgrades_from(&from.csv, &from.version)).find_map(|successor| {
        let skipper = entries().find(|entry| entry.skips.contains(&successor.name))?;
        Some((&*successor.name, &*skipper.name))
    })
}

/// Runnable only if there is one such channel, or the default is among them.
fn switch_channel(
    subscription: &Subscription,
    paths: &[&UpgradePath],
    default: &str,
) -> Option<Fix> {
    let clear = match paths {
        [] => return None,
        [only] => Some(only),
        several => several.iter().find(|path| path.channel == default),
    };
    let description = match clear {
        Some(UpgradePath { channel, head, .. }) => {
            format!("Go through channel {channel}; OLM then upgrades the operator to {}.", head.csv)
        }
        None => format!(
            "Go through one of the channels {}; OLM then upgrades the operator to its head.",
            list(paths.iter().map(|path| &path.channel))
        ),
    };
    let channel = clear.map_or("<channel>", |path| &path.channel);
    let patch = Action::patch_spec(&subscription.reference(), json!({ "channel": channel }));
    Some(Fix::new(description, [patch]).needs_input_if(clear.is_none()))
}
