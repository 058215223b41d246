//! The way from an installed version through each channel, by the edges alone.

use serde::Serialize;

use crate::catalog::{Channel, Entry, Package};
use crate::model::Subscription;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Release {
    pub csv: String,
    pub version: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Route {
    pub channel: String,
    pub head: Release,
    pub hops: Vec<Release>,
    /// The head is installed, or the hops end there.
    #[serde(skip)]
    pub arrives: bool,
}

impl Release {
    pub(super) fn of(package: &Package, entry: &Entry) -> Self {
        let version = package.bundles.get(&entry.name).map(|bundle| bundle.version.clone());
        Self { csv: entry.name.clone(), version: version.unwrap_or_default() }
    }
}

impl Route {
    /// One for each channel that can be ordered: the Subscription's own, the default, the rest.
    pub fn all(package: &Package, subscription: &Subscription, installed: &Release) -> Vec<Self> {
        let route = |channel: &Channel| {
            let hops = package.hops(channel, &installed.csv, &installed.version).ok()?;
            let head = Release::of(package, channel.head()?);
            let hops: Vec<Release> =
                hops.into_iter().map(|hop| Release::of(package, hop)).collect();
            let arrives = hops.last().unwrap_or(installed).csv == head.csv;
            Some(Self { channel: channel.name.clone(), head, hops, arrives })
        };
        let mut routes: Vec<Self> =
            package.channels_for("").into_iter().filter_map(route).collect();
        routes.sort_by_key(|route| route.channel != subscription.spec.channel);
        routes
    }

    /// A Subscription that names no channel takes the first that has an upgrade for it.
    pub fn taken<'r>(routes: &'r [Self], subscription: &Subscription) -> Option<&'r Self> {
        let named = &subscription.spec.channel;
        let open = routes.iter().filter(|route| named.is_empty() || route.channel == *named);
        open.min_by_key(|route| route.hops.is_empty())
    }

    pub(super) fn head(
        package: &Package,
        subscription: &Subscription,
        routes: &[Self],
    ) -> Option<Release> {
        Self::taken(routes, subscription).map(|route| route.head.clone()).or_else(|| {
            let channel = *package.channels_for(&subscription.spec.channel).first()?;
            Some(Release::of(package, channel.head()?))
        })
    }

    pub(super) fn newer(
        routes: &[Self],
        subscription: &Subscription,
        head: Option<&Release>,
    ) -> Vec<Self> {
        let is_newer = |route: &&Self| {
            route.arrives
                && !route.hops.is_empty()
                && route.channel != subscription.spec.channel
                && head.is_none_or(|head| head.is_before(&route.head))
        };
        routes.iter().filter(is_newer).cloned().collect()
    }
}
