//! ClusterServiceVersions and the operators' own pods.

mod cluster_upgrade;
mod deployment;
mod not_upgradeable;
mod pods;
mod requirements;

use crate::diagnosis::{Check, Context, Finding, Subject};
use crate::model::{Csv, Object};

pub static CHECKS: &[Check] = &[
    not_upgradeable::CHECK,
    requirements::CHECK,
    deployment::CHECK,
    pods::CHECK,
    cluster_upgrade::CHECK,
];

fn each(
    cx: &Context,
    check: impl for<'a> Fn(&Context<'a>, &'a Csv) -> Option<Finding>,
) -> Vec<Finding> {
    cx.csvs().filter(|csv| !csv.is_being_deleted()).filter_map(|csv| check(cx, csv)).collect()
}

/// Completes the finding for a CSV that does not reach Succeeded, or does not stay there.
fn stuck<'a>(cx: &Context<'a>, csv: &'a Csv, finding: Finding) -> Finding {
    finding.affects(cx.subscriptions_of_csv(csv)).claims(Subject::of(csv))
}
