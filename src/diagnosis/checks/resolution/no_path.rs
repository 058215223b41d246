//! An operator from which no edge leads to a newer head.

use serde_json::json;

use crate::diagnosis::{Code, Context, Explanation, Finding, Fix, Subject};
use crate::model::text::list;
use crate::model::{Action, Object, Subscription};
use crate::resolver::upgrades::{Release, Route};

pub static NO_PATH: Explanation = Explanation {
    code: Code::UpgradeNoPath,
    on: "Subscription or ClusterExtension",
    title: "An operator has no path to the head of its channel",
    meaning: "OLM upgrades only along replaces, skips and skipRange; it never compares versions. \
        The channel has a newer head, but none of its bundles names the installed version, so \
        the Subscription says AtLatestKnown and will never move. A mirror that was cut down \
        to its newest versions is the usual reason; another is a channel switch that jumped \
        too far. A ClusterExtension gets this code when no ClusterCatalog matches its selector \
        any more, which OLM v1 does not report.",
    remedy: "Mirror the versions in between, or go through a channel that upgrades from the \
        installed version. Reinstalling at the head skips migrations that the publisher may \
        rely on.",
};

/// OLM has nothing more for it, yet it is not the head. That takes no more than the outline.
pub fn is_behind(cx: &Context, subscription: &Subscription) -> bool {
    let spec = &subscription.spec;
    let Some(csv) = cx.installed_csv(subscription).filter(|csv| cx.predecessor(csv).is_none())
    else {
        return false;
    };
    if subscription.current_csv() != Some(csv.name())
        || subscription.is_being_deleted()
        || cx.catalog_of(subscription).is_none()
    {
        return false;
    }
    let Some(outline) = cx.outline(&subscription.catalog(), &spec.package).found() else {
        return false;
    };
    let followed = outline
        .channels
        .iter()
        .filter(|(name, _)| spec.channel.is_empty() || **name == spec.channel);
    let heads: Vec<&str> = followed.filter_map(|(_, channel)| channel.head.as_deref()).collect();
    !heads.is_empty() && !heads.contains(&csv.name())
}

pub fn check<'a>(cx: &Context<'a>, subscription: &'a Subscription) -> Option<Finding> {
    let installed =
        Release::installed(cx.installed_csv(subscription).filter(|_| is_behind(cx, subscription))?);
    let catalog = subscription.catalog();
    let package = cx.content(&catalog)?.packages.get(&subscription.spec.package)?;
    let routes = Route::all(package, subscription, &installed);
    let Route { channel, head, .. } = Route::taken(&routes, subscription)
        .filter(|route| route.hops.is_empty() && installed.is_before(&route.head))?;

    let summary = format!(
        "Subscription {} stays at {}, with no path to {}",
        subscription.key(),
        installed.csv,
        head.csv
    );
    let oldest = package.channels.get(channel)?.order().ok()?.last()?.name.clone();
    let detours: Vec<&Route> =
        routes.iter().filter(|route| route.arrives && installed.is_before(&route.head)).collect();
    let mirror = Fix::advice(format!(
        "Add the versions after {} to catalog {catalog}; in a filtered mirror, lower the channel's minVersion to {}.",
        installed.csv, installed.version
    ));
    let finding = Finding::new(Code::UpgradeNoPath, subscription.reference(), summary)
        .note("Because", format!("nothing that OLM chooses from in channel {channel} replaces or skips {}, or has it in its skipRange", installed.csv))
        .note("Channel", format!("{channel} in {catalog} runs from {oldest} to its head, version {}", head.version))
        .fixes(detour(subscription, &detours, &package.default_channel))
        .fix(mirror)
        .fix(cx.reinstall(subscription, &head.csv).adding("First ask the publisher whether that jump is safe."))
        .affects([subscription]);
    let object = subscription.reference();
    Some(
        finding.depends_on([Subject::Request(object.clone())]).explains([Subject::Upgrade(object)]),
    )
}

/// Runnable only if there is one such channel, or the default is among them.
fn detour(subscription: &Subscription, routes: &[&Route], default: &str) -> Option<Fix> {
    let clear = match routes {
        [] => return None,
        [only] => Some(only),
        several => several.iter().find(|route| route.channel == default),
    };
    let description = match clear {
        Some(Route { channel, head, .. }) => {
            format!("Go through channel {channel}; OLM then upgrades the operator to {}.", head.csv)
        }
        None => format!(
            "Go through one of the channels {}; OLM then upgrades the operator to its head.",
            list(routes.iter().map(|route| &route.channel))
        ),
    };
    let channel = clear.map_or("<channel>", |route| &route.channel);
    let patch = Action::patch_spec(&subscription.reference(), json!({ "channel": channel }));
    Some(Fix::new(description, [patch]).needs_input_if(clear.is_none()))
}
