//! Two Subscriptions to one package.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::request::unsatisfiable;
use crate::diagnosis::{Check, Code, Context, Evidence, Explanation, Finding, Fix, Subject};
use crate::model::{Action, Object, Subscription};

static DUPLICATE: Explanation = Explanation {
    code: Code::SubscriptionDuplicate,
    on: "Subscription",
    title: "Two Subscriptions in a namespace ask for one package",
    meaning: "A namespace can hold one version of a package. The second Subscription wants to \
        install it again while the first one's CSV is there, so nothing resolves. It \
        happens when both the console and Git subscribe, or when OLM has already subscribed \
        to a dependency.",
    remedy: "Delete the Subscription that has installed nothing. The operator keeps running under \
        the other.",
};

pub const CHECK: Check = Check { explanations: &[&DUPLICATE], run };

fn run(cx: &Context) -> Vec<Finding> {
    let mut by_package: BTreeMap<(&str, &str), Vec<&Subscription>> = BTreeMap::new();
    for subscription in cx.subscriptions().filter(|subscription| !subscription.is_being_deleted()) {
        by_package
            .entry((subscription.namespace(), &subscription.spec.package))
            .or_default()
            .push(subscription);
    }
    let mut findings = Vec::new();
    for mut subscribers in by_package.into_values() {
        subscribers.sort_by_key(|s| {
            (
                Reverse((
                    cx.is_installed(s),
                    s.current_csv().is_some(),
                    cx.catalog_of(s).is_some(),
                )),
                s.created(),
            )
        });
        if let Some((kept, surplus)) = subscribers.split_first() {
            findings.extend(surplus.iter().filter_map(|other| conflict(cx, kept, other)));
        }
    }
    findings
}

fn conflict(cx: &Context, kept: &Subscription, surplus: &Subscription) -> Option<Finding> {
    let failure = cx
        .resolution_failure(kept.namespace())
        .filter(|f| [kept, surplus].iter().all(|s| f.subscriptions.contains(s.name())));
    // OLM lets one bundle serve both if it fits both. No channel means any.
    let channels = [&kept.spec.channel, &surplus.spec.channel];
    let ask_alike = kept.catalog() == surplus.catalog()
        && kept.current_csv() == surplus.current_csv()
        && (channels[0] == channels[1] || channels.iter().any(|channel| channel.is_empty()));
    let share_csv =
        kept.installed_csv().is_some() && kept.installed_csv() == surplus.installed_csv();
    if failure.is_none() && (share_csv || ask_alike) {
        return None;
    }
    let describe = |s: &Subscription| {
        let state = s
            .installed_csv()
            .map_or("has installed nothing".into(), |csv| format!("has installed {csv}"));
        Evidence::new(
            "Asks",
            s.reference(),
            format!(
                "{} follows channel {} of {} and {state}",
                s.name(),
                s.spec.channel,
                s.catalog()
            ),
        )
    };
    let summary = format!(
        "Subscription {} asks for {}, as {} already does",
        surplus.key(),
        surplus.spec.package,
        kept.name()
    );
    let delete = Action::save_and_delete(&surplus.reference());
    let finding = Finding::new(Code::SubscriptionDuplicate, surplus.reference(), summary)
        .evidence([describe(kept), describe(surplus)])
        .evidence(failure.map(|failure| failure.evidence()))
        .fix(Fix::new(
            format!(
                "Keep {}, and save and delete {}. Carry over any setting of it that you want.",
                kept.name(),
                surplus.name()
            ),
            delete,
        ))
        .explains([Subject::of(surplus), Subject::Conflict(kept.namespace().into())]);
    Some(unsatisfiable(cx, surplus, finding))
}
