//! Every question about upgrade paths, for OLM v0 and v1.
//!
//! | Question | Answer |
//! |---|---|
//! | Where do the edges lead from this version? | [`UpgradeGraph`] |
//! | Which channels lead from it to their head? | [`UpgradePath`] |
//! | How is OLM led to one version, across channels? | [`Reachable`] |
//! | What will OLM do with a cluster's operators, dependencies included? | [`of_namespace`], [`of_extension`] |
//! | Which operators block an upgrade of OpenShift? | [`OpenShiftVersion`] |

mod channels;
mod extension;
mod graph;
mod namespace;
mod openshift;
mod path;
mod releases;
mod subscriber;

use serde::Serialize;

pub use channels::{ChannelHop, Reachable};
pub use extension::of_extension;
pub use graph::UpgradeGraph;
pub use namespace::of_namespace;
pub use openshift::{OpenShiftBlocker, OpenShiftVersion};
pub use path::{BundleVersion, UpgradePath};
pub use releases::{ReleaseMove, ReleasePackage, ReleasePath, ReleaseStep};
pub use subscriber::{Subscriber, SubscriberPath};

use crate::model::{Key, Kind, ObjectRef};

/// Where one operator is on its way to the head of its channel.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct UpgradeStatus {
    pub namespace: String,
    /// `None` for a CSV that no Subscription owns, and for an extension.
    pub subscription: Option<String>,
    /// The ClusterExtension, in OLM v1.
    pub extension: Option<String>,
    pub package: String,
    pub channel: String,
    pub catalog: Option<Key>,
    pub standing: UpgradeState,
    pub installed: Option<BundleVersion>,
    pub head: Option<BundleVersion>,
    /// What OLM installs, one after another. If something blocks, they stop short of the head.
    pub hops: Vec<BundleVersion>,
    /// The InstallPlan that waits for approval.
    pub awaits_approval: Option<String>,
    /// The other channels that lead from the installed version to a newer head than this one's.
    pub newer_channels: Vec<UpgradePath>,
    pub blockers: Vec<String>,
    /// Set if it blocks the OpenShift release that was asked about.
    pub blocks_openshift: Option<OpenShiftBlocker>,
}

impl UpgradeStatus {
    /// Its Subscription or ClusterExtension, or else its CSV.
    pub fn reference(&self) -> ObjectRef {
        let csv = self.installed.as_ref().map_or("", |installed| &installed.csv);
        match (&self.subscription, &self.extension) {
            (Some(name), _) => ObjectRef::new(Kind::Subscription, &self.namespace, name),
            (None, Some(name)) => ObjectRef::new(Kind::ClusterExtension, "", name),
            (None, None) => ObjectRef::new(Kind::Csv, &self.namespace, csv),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub enum UpgradeState {
    UpToDate,
    Upgrading,
    NeedsApproval,
    /// An extension's own version range keeps it from the head.
    Pinned,
    /// A dependency, another operator or its own OperatorCondition keeps it from the head.
    HeldBack,
    /// No edge leads on to the head.
    NoPath,
    /// Resolution fails, or an error affects the operator.
    Blocked,
    NotInstalled,
    Unsubscribed,
    #[default]
    Unknown,
}
