//! An upgrade that OLM sees and cannot satisfy.

use super::conflict::with_conflict;
use super::solve::is_behind;
use crate::diagnosis::{Code, Context, Explanation, Finding, Fix, Subject};
use crate::model::{Action, Kind, Object, ObjectRef};
use crate::resolver::{HeldBack, Resolution};

pub static HELD_BACK: Explanation = Explanation {
    code: Code::UpgradeHeldBack,
    on: "Subscription",
    title: "An operator's next version cannot be installed",
    meaning: "The channel has an upgrade, but it needs something that no visible catalog offers, \
        or a neighbour needs the present version or provides one of its APIs. OLM then keeps \
        the installed CSV, says AtLatestKnown and sets no condition.",
    remedy: "Add what the new version needs to the catalog, or move the neighbour first. `kubectl \
        olm upgrades` shows the path of each.",
};

pub fn check(cx: &Context, resolution: &Resolution, held: &HeldBack) -> Option<Finding> {
    let HeldBack { wanted, gets, reason, .. } = held;
    let namespace = &resolution.namespace;
    let subscription = cx.objects.subscriptions.get(namespace, &held.subscription).found()?;
    // A neighbour that is upgrading may remove the conflict.
    let mut moving = resolution.install.iter().flat_map(|install| &install.subscriptions);
    let may_pass = moving.any(|name| reason.subscriptions.contains(name));
    if subscription.installed_csv() != Some(gets) || !is_behind(cx, subscription) || may_pass {
        return None;
    }
    let summary = format!(
        "Subscription {} stays at {gets}, because {wanted} cannot be installed",
        subscription.key()
    );
    let look = reason.changes.is_empty().then(|| {
        let upgrades = Action::plugin(&["upgrades", "-n", namespace]);
        Fix::new(
            "Upgrade or remove the operator that blocks it. To see where each operator can go:",
            [upgrades],
        )
    });
    // If the neighbour that blocks it is stuck too, that is the one cause.
    let way_of =
        |name: &String| Subject::Upgrade(ObjectRef::new(Kind::Subscription, namespace, name));
    let finding = with_conflict(
        cx,
        namespace,
        Finding::new(Code::UpgradeHeldBack, subscription.reference(), summary),
        reason,
    );
    Some(
        finding
            .fixes(look)
            .affects([subscription])
            .depends_on(reason.subscriptions.iter().map(way_of))
            .explains([way_of(&held.subscription)]),
    )
}
