//! What `doctor --wait` still waits for.

use std::collections::BTreeSet;

use jiff::SignedDuration;

use crate::diagnosis::{Context, OperatorState, Options, Report};
use crate::model::text::list;
use crate::model::{Kind, Object, Reader, Subscription};
use crate::resolver::extension::ExtensionResolution;
use crate::resolver::upgrades::{UpgradeState, of_namespace};

/// How long OLM is given to act on a change, when the catalog's content cannot show whether it will.
const REACTION_TIME: SignedDuration = SignedDuration::from_secs(60);

/// Completes "waiting for …". `None` once every operator is ready and OLM has no upgrade to make.
pub fn awaited(reader: &Reader, options: &Options, report: &Report) -> Option<String> {
    if report.operators.is_empty() {
        return Some("a Subscription or a ClusterExtension to be created".into());
    }
    if report.all_ready() {
        // A status still describes the old spec until OLM has seen the new one.
        let upgrades = upcoming_upgrades(&Context::new(reader, options), report);
        return (!upgrades.is_empty()).then(|| list(upgrades));
    }
    let pending = report.operators.iter().filter(|operator| operator.state != OperatorState::Ready);
    let reason = (report.findings.iter())
        .find(|finding| pending.clone().any(|operator| finding.concerns(&operator.subscription)))
        .map(|finding| format!(": {}", finding.summary));
    Some(list(pending.map(|operator| operator.subscription.key())) + &reason.unwrap_or_default())
}

fn upcoming_upgrades(cx: &Context, report: &Report) -> Vec<String> {
    let in_report: BTreeSet<_> = report.operators.iter().map(|o| &o.subscription).collect();
    let mut upgrades = Vec::new();
    for namespace in cx.namespaces() {
        let behind: Vec<&Subscription> = (cx.subscriptions_in(namespace))
            .filter(|s| in_report.contains(&s.reference()) && !is_at_head(cx, s))
            .collect();
        if behind.is_empty() {
            continue;
        }
        for status in of_namespace(cx, namespace, None) {
            let named = |s: &&&Subscription| status.subscription.as_deref() == Some(s.name());
            let Some(subscription) = behind.iter().find(named) else { continue };
            let key = subscription.key();
            upgrades.extend(match (status.standing, status.hops.first()) {
                _ if status.awaits_approval.is_some() => None,
                (UpgradeState::Unknown, None) if changed_recently(cx, subscription) => {
                    Some(format!("OLM to resolve {key}, which changed less than a minute ago"))
                }
                (_, next) => next.map(|next| format!("{key} to upgrade to {}", next.csv)),
            });
        }
    }
    for extension in cx.extensions().filter(|found| in_report.contains(&found.reference())) {
        let resolution = ExtensionResolution::of(cx, extension);
        let name = Kind::ClusterExtension.qualified(extension.name());
        upgrades
            .extend(resolution.change().map(|new| format!("{name} to upgrade to {}", new.name)));
    }
    upgrades
}

/// The package's channel heads show this, so no bundle has to be streamed.
fn is_at_head(cx: &Context, subscription: &Subscription) -> bool {
    let spec = &subscription.spec;
    cx.outline(&subscription.catalog(), &spec.package).found().is_some_and(|outline| {
        (outline.channels.iter())
            .filter(|(name, _)| spec.channel.is_empty() || **name == spec.channel)
            .all(|(_, channel)| channel.head.as_deref() == subscription.installed_csv())
    })
}

/// An edit of the Subscription and the end of an upgrade both make OLM resolve again.
fn changed_recently(cx: &Context, subscription: &Subscription) -> bool {
    let succeeded = cx.installed_csv(subscription).and_then(|csv| csv.status.last_transition_time);
    let changed = subscription.metadata.last_edited().max(succeeded);
    changed.is_some() && cx.age(changed) < REACTION_TIME
}
