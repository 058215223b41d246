//! While OpenShift upgrades, components of OLM are down for a while.

use jiff::{SignedDuration, Timestamp};

use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix, Verdict};

static UPGRADING: Explanation = Explanation {
    code: Code::ClusterUpgrading,
    on: "Deployment, APIService or ClusterOperator",
    title: "A component of OLM is down while the cluster upgrades",
    meaning: "OpenShift replaces OLM and marketplace during a cluster upgrade, and drains the \
        nodes that they run on. For the first ten minutes such an outage is expected.",
    remedy: "Wait. After ten minutes the same state is reported as an error.",
};

/// The checks of OLM's components raise the code, through [`unless_upgrading`].
pub const CHECK: Check = Check { explanations: &[&UPGRADING], run: |_| Vec::new() };

/// Turns an outage that began at `since` into `cluster-upgrading`, if an upgrade explains it.
pub fn unless_upgrading(cx: &Context, since: Option<Timestamp>, mut outage: Finding) -> Finding {
    let mut versions = cx.objects.cluster_versions.seen();
    let upgrade = versions
        .find_map(|version| Some((version, version.status.conditions.if_true("Progressing")?)));
    let Some((version, progress)) =
        upgrade.filter(|_| cx.age(since) < SignedDuration::from_mins(10))
    else {
        return outage;
    };
    (outage.code, outage.severity) = (Code::ClusterUpgrading, Code::ClusterUpgrading.severity());
    outage.summary += ", while the cluster upgrades";
    outage.fixes = vec![Fix::advice("Wait: this is normal for the first ten minutes.")];
    outage.cite("Upgrade", version, &progress.message).calls_for(Verdict::Progressing)
}
