//! A startingCSV that the channel does not have.

use serde_json::json;

use super::request::{clause, each_subscription, unsatisfiable};
use crate::catalog::Package;
use crate::catalog::version::Version;
use crate::diagnosis::checks::csv_name;
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix, Subject};
use crate::messages::resolution::NoOperators;
use crate::model::text::{list, nearest};
use crate::model::{Action, Lookup, Object, Subscription};

static MISSING: Explanation = Explanation {
    code: Code::SubscriptionStartingCsvMissing,
    on: "Subscription",
    title: "A Subscription's startingCSV is not in its channel",
    meaning: "startingCSV must be the exact name of a CSV in the subscribed channel, such as \
        example.v1.2.3. It may lack the v, belong to another channel, or have been pruned \
        from the catalog. It counts only while nothing is installed.",
    remedy: "Correct the name or the channel, or remove the field to install the channel's head.",
};

pub const CHECK: Check =
    Check { explanations: &[&MISSING], run: |cx| each_subscription(cx, check) };

fn check(cx: &Context, subscription: &Subscription) -> Option<Finding> {
    let spec = &subscription.spec;
    let wanted = spec.starting_csv.as_str();
    let said = clause(cx, subscription, |clause| clause == NoOperators::WithName(wanted));
    // OLM's `getSubscriptionVariables` reads the field only while nothing is installed.
    let has_chosen = said.is_none() && subscription.current_csv().is_some();
    if wanted.is_empty() || has_chosen || cx.is_installed(subscription) {
        return None;
    }
    match cx.offered(subscription, Some(wanted)) {
        Lookup::Absent => {}
        Lookup::Unknown if said.is_some() => {}
        _ => return None,
    }
    let place = if spec.channel.is_empty() {
        format!("package {}", spec.package)
    } else {
        format!("channel {}", spec.channel)
    };
    let summary =
        format!("Subscription {} starts at {wanted}, which is not in {place}", subscription.key());
    let mut finding =
        Finding::new(Code::SubscriptionStartingCsvMissing, subscription.reference(), summary);
    let patch = |description: &str, spec| {
        Fix::new(description, [Action::patch_spec(&subscription.reference(), spec)])
    };
    let start_at = |name: &str| patch(&format!("Start at {name}."), json!({ "startingCSV": name }));

    let mut correction = None;
    if let Some(package) =
        cx.content(&subscription.catalog()).and_then(|content| content.packages.get(&spec.package))
    {
        let names = newest_first(package, &spec.channel);
        let holders: Vec<&String> = package
            .channels
            .values()
            .filter(|c| c.entry(wanted).is_some())
            .map(|c| &c.name)
            .collect();
        finding = finding.note("Offered", format!("{place} has {}", list(&names)));
        if !holders.is_empty() {
            finding =
                finding.note("Elsewhere", format!("{wanted} is in channel {}", list(&holders)));
        } else if let near @ [_, ..] = &nearest(wanted, names.iter().copied())[..] {
            finding = finding.note("Nearest", list(near));
        }
        // A near spelling can be another version, which is not for a guess to choose.
        let same_version: Vec<&str> = names
            .into_iter()
            .filter(|name| version_in(name).is_some_and(|v| version_in(wanted) == Some(v)))
            .collect();
        correction = match (&same_version[..], &holders[..]) {
            ([only], _) => Some(start_at(only)),
            (_, [channel]) => Some(patch(
                &format!("Switch to channel {channel}, which has it."),
                json!({ "channel": channel }),
            )),
            _ => None,
        };
    }
    let finding = finding
        .evidence(said)
        .depends_on([Subject::Orphan(subscription.reference())])
        .fix(correction.unwrap_or_else(|| start_at("<csv>").needs_input()))
        .fix(patch(
            "Or remove startingCSV, to install the newest version of the channel.",
            json!({ "startingCSV": null }),
        ));
    Some(unsatisfiable(cx, subscription, finding))
}

fn version_in(name: &str) -> Option<Version> {
    csv_name::split(name).map(|(_, version)| version)
}

fn newest_first<'a>(package: &'a Package, channel: &str) -> Vec<&'a str> {
    let channels = package.channels_for(channel).into_iter();
    let mut names: Vec<&str> =
        channels.flat_map(|c| &c.entries).map(|entry| entry.name.as_str()).collect();
    names.sort_by_cached_key(|name| {
        let version =
            package.bundles.get(*name).and_then(|b| Version::parse_tolerant(&b.version).ok());
        std::cmp::Reverse((version, *name))
    });
    names.dedup();
    names
}
