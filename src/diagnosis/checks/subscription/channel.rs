//! A channel that the package does not have.

use serde_json::json;

use super::request::{
    clause, each_subscription, has_upgrade_path, other_sources, redirect, unsatisfiable, use_source,
};
use crate::catalog::Outline;
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix};
use crate::messages::resolution::NoOperators;
use crate::model::text::{list, nearest};
use crate::model::{Action, Lookup, Object, Subscription};

static MISSING: Explanation = Explanation {
    code: Code::SubscriptionChannelMissing,
    on: "Subscription",
    title: "A Subscription names a channel that its package does not have",
    meaning: "The channel is misspelt or was retired. Default catalogs differ between OpenShift \
        versions, so a cluster upgrade can break a Subscription that nobody touched. The \
        operator keeps running, but the whole namespace stops resolving.",
    remedy: "Choose a channel that the package has. For a running operator it must hold the \
        installed version or an upgrade from it.",
};

pub const CHECK: Check =
    Check { explanations: &[&MISSING], run: |cx| each_subscription(cx, check) };

fn check(cx: &Context, subscription: &Subscription) -> Option<Finding> {
    let (key, spec) = (subscription.catalog(), &subscription.spec);
    let said = clause(cx, subscription, |clause| clause == NoOperators::InChannel(&spec.channel));
    let has_catalog = !spec.channel.is_empty() && cx.catalog_of(subscription).is_some();
    let outline = match if has_catalog { cx.outline(&key, &spec.package) } else { Lookup::Unknown }
    {
        Lookup::Found(outline) if !outline.channels.contains_key(&spec.channel) => Some(outline),
        Lookup::Unknown if said.is_some() => None,
        _ => return None,
    };
    let summary = format!(
        "Subscription {} asks for channel {}, which {} does not have",
        subscription.key(),
        spec.channel,
        spec.package
    );
    let mut finding =
        Finding::new(Code::SubscriptionChannelMissing, subscription.reference(), summary);
    let switch_to = |channel: &str| {
        redirect(
            subscription,
            &format!("Switch to channel {channel}."),
            json!({ "channel": channel }),
        )
    };
    let mut choice = None;
    if let Some(outline) = &outline {
        let described = outline.channels.iter().map(|(name, channel)| {
            let default = if *name == outline.default_channel { ", the default" } else { "" };
            format!("{name} ({}{default})", channel.head.as_deref().unwrap_or("no head"))
        });
        finding = finding.note(
            "Offered",
            format!("catalog {key} has {}", described.collect::<Vec<_>>().join(", ")),
        );
        let usable = usable(cx, subscription, outline);
        if let Some(installed) =
            subscription.installed_csv().filter(|_| cx.is_installed(subscription))
        {
            finding = finding.note(
                "Running",
                format!("channels that have {installed} or an upgrade from it: {}", list(&usable)),
            );
        }
        choice = match (&nearest(&spec.channel, usable.iter().copied())[..], &usable[..]) {
            ([only], _) | (_, [only]) => Some(*only),
            _ => usable.iter().copied().find(|name| *name == outline.default_channel),
        };
    }
    let elsewhere = other_sources(cx, subscription);
    let other_catalog = elsewhere
        .first()
        .map(|catalog| use_source(subscription, catalog).adding("It has that channel."));
    let look = outline.is_none().then(|| {
        let command = Action::plugin(&["packages", &spec.package, "-n", subscription.namespace()]);
        Fix::new("To see the channels:", [command])
    });
    let fix = choice.map_or_else(|| switch_to("<channel>").needs_input(), switch_to);
    Some(unsatisfiable(
        cx,
        subscription,
        finding.evidence(said).fix(fix).fixes(other_catalog).fixes(look),
    ))
}

/// The channels that the Subscription could move to with nothing else changed.
fn usable<'a>(cx: &Context, subscription: &Subscription, outline: &'a Outline) -> Vec<&'a str> {
    let (key, spec) = (subscription.catalog(), &subscription.spec);
    let channels = outline.channels.keys().map(String::as_str);
    if cx.is_installed(subscription) {
        return channels
            .filter(|channel| {
                has_upgrade_path(cx, subscription, &key, &spec.package, channel) == Some(true)
            })
            .collect();
    }
    let has_start = |channel: &&str| {
        let mut moved = subscription.clone();
        moved.spec.channel = channel.to_string();
        !spec.starting_csv.is_empty()
            && cx.offered(&moved, Some(&spec.starting_csv)).found().is_some()
    };
    let with_start: Vec<&str> = channels.clone().filter(has_start).collect();
    if with_start.is_empty() { channels.collect() } else { with_start }
}
