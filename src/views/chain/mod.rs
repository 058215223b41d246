//! One operator's chain, from what asks for it to its pods.

mod extension;
mod subscription;

use serde::Serialize;

use super::{Status, TimelineEntry};
use crate::diagnosis::{Context, Finding, Options, Report};
use crate::model::{Deployment, Object, ObjectRef, Reader};
use crate::repair;

/// The report, with a chain for each operator that it is about.
#[derive(Debug, Clone, Serialize)]
pub struct Validation {
    #[serde(flatten)]
    pub report: Report,
    pub chains: Vec<Chain>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Chain {
    /// A Subscription, or in OLM v1 a ClusterExtension.
    pub subscription: ObjectRef,
    pub links: Vec<ChainLink>,
    /// Only from `explain`.
    #[serde(flatten)]
    pub history: Option<History>,
}

#[derive(Debug, Clone, Serialize)]
pub struct ChainLink {
    pub link: LinkKind,
    pub status: Status,
    pub detail: String,
    /// Indexes into the report's findings.
    pub findings: Vec<usize>,
}

#[derive(Debug, Clone, Serialize)]
pub struct History {
    /// The conditions that are True, each with a word on whether to believe it.
    pub conditions: Vec<String>,
    pub timeline: Vec<TimelineEntry>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LinkKind {
    Subscription,
    Extension,
    Catalog,
    Package,
    Channel,
    OperatorGroup,
    Plan,
    Csv,
    Bundle,
    Install,
    Pods,
}

/// How a link stands by itself, and what was seen.
type LinkState = (Status, String);

pub fn validate(reader: &Reader, options: &Options, with_history: bool) -> Validation {
    let report = repair::report(reader, options);
    let cx = Context::new(reader, options);
    let chain = |operator: &ObjectRef| {
        let (links, history) = match cx.objects.extensions.at(&operator.key()).found() {
            Some(found) => (
                extension::links(&cx, found, &report),
                with_history.then(|| extension::history(&cx, found)),
            ),
            None => {
                let found = cx.objects.subscriptions.at(&operator.key()).found()?;
                (
                    subscription::links(&cx, found, &report),
                    with_history.then(|| subscription::history(&cx, found, &report)),
                )
            }
        };
        Some(Chain { subscription: operator.clone(), links, history })
    };
    let chains =
        report.operators.iter().filter_map(|operator| chain(&operator.subscription)).collect();
    Validation { report: Report { skipped: reader.skipped(), ..report }, chains }
}

/// Puts each finding under its link. What lies behind a link that is stuck is not reached.
fn join(
    operator: &ObjectRef,
    report: &Report,
    states: impl IntoIterator<Item = (LinkKind, LinkState)>,
    link_of: impl Fn(&Finding) -> LinkKind,
) -> Vec<ChainLink> {
    let own = report.findings.iter().enumerate().filter(|(_, finding)| finding.concerns(operator));
    let own: Vec<(usize, &Finding)> = own.collect();
    let mut is_stopped = false;
    let link = |(stage, (status, detail)): (LinkKind, LinkState)| {
        let here: Vec<_> = own.iter().filter(|(_, finding)| link_of(finding) == stage).collect();
        let is_content = matches!(stage, LinkKind::Package | LinkKind::Channel | LinkKind::Bundle);
        let status = match status {
            _ if here.iter().any(|(_, finding)| finding.is_error()) => Status::Broken,
            _ if here.iter().any(|(_, finding)| finding.is_waiting()) => Status::Waiting,
            Status::Waiting if is_stopped => Status::NotReached,
            Status::NotVisible if is_stopped && is_content => Status::NotReached,
            status => status,
        };
        is_stopped |= matches!(status, Status::Broken | Status::Waiting);
        ChainLink {
            link: stage,
            status,
            detail,
            findings: here.iter().map(|(index, _)| *index).collect(),
        }
    };
    states.into_iter().map(link).collect()
}

fn availability(deployments: &[&Deployment]) -> LinkState {
    let describe = |d: &&Deployment| {
        format!("{} {}/{} available", d.name(), d.status.available_replicas, d.wanted_replicas())
    };
    let all_run = deployments.iter().all(|deployment| deployment.status.available_replicas > 0);
    let detail = deployments.iter().map(describe).collect::<Vec<_>>().join(", ");
    (if all_run { Status::Sound } else { Status::Waiting }, detail)
}
