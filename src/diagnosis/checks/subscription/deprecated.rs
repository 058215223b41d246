//! A package, channel or version that its publisher has deprecated.

use super::request::each_subscription;
use crate::diagnosis::{Check, Code, Context, Evidence, Explanation, Finding, Fix};
use crate::model::text::list;
use crate::model::{Action, Object, Subscription};

static DEPRECATED: Explanation = Explanation {
    code: Code::SubscriptionDeprecated,
    on: "Subscription",
    title: "A Subscription follows something that is deprecated",
    meaning: "The catalog's publisher has marked the package, the channel or the installed version \
        as deprecated. It keeps working, but may get no more fixes and may leave the \
        catalog.",
    remedy: "Follow the publisher's notice. `kubectl olm upgrades` shows the channels that can be \
        reached.",
};

pub const CHECK: Check =
    Check { explanations: &[&DEPRECATED], run: |cx| each_subscription(cx, check) };

fn check(cx: &Context, subscription: &Subscription) -> Option<Finding> {
    let spec = &subscription.spec;
    let installed = subscription.installed_csv()?;
    // Releases before OpenShift 4.15 set no condition, so content that is at hand counts too.
    let package = cx
        .content_at_hand(&subscription.catalog())
        .and_then(|content| content.packages.get(&spec.package));
    let notices = [
        (
            "PackageDeprecated",
            format!("package {}", spec.package),
            package.and_then(|p| p.deprecation.as_deref()),
        ),
        (
            "ChannelDeprecated",
            format!("channel {}", spec.channel),
            package.and_then(|p| p.channels.get(&spec.channel)?.deprecation.as_deref()),
        ),
        (
            "BundleDeprecated",
            format!("version {installed}"),
            package.and_then(|p| p.bundles.get(installed)?.deprecation.as_deref()),
        ),
    ];
    let (subjects, notices): (Vec<String>, Vec<Evidence>) = (notices.into_iter())
        .filter_map(|(condition, subject, in_catalog)| {
            let notice = subscription
                .status
                .conditions
                .if_true(condition)
                .map(|c| &*c.message)
                .or(in_catalog)?;
            let notice = if notice.is_empty() { condition } else { notice };
            Some((subject, Evidence::new("Notice", subscription.reference(), notice)))
        })
        .unzip();
    (!notices.is_empty()).then(|| {
        let upgrades = Action::plugin(&["upgrades", "-n", subscription.namespace()]);
        Finding::new(
            Code::SubscriptionDeprecated,
            subscription.reference(),
            format!("Subscription {} is on the deprecated {}", subscription.key(), list(subjects)),
        )
        .evidence(notices)
        .fix(Fix::new(
            "Follow the publisher's notice. To see where the operator can go:",
            [upgrades],
        ))
        .affects([subscription])
    })
}
