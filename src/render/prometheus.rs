//! Reports in the text format of Prometheus.

use std::collections::BTreeMap;

use crate::diagnosis::{OperatorState, OperatorSummary, Report, Verdict};
use crate::model::text::printable;
use crate::resolver::upgrades::{UpgradeState, UpgradeStatus};

/// What is known of one cluster.
pub struct ClusterMetrics<'a> {
    /// Empty for a run against one cluster, which then has no such label.
    pub context: &'a str,
    /// `None` if it did not answer.
    pub report: Option<&'a Report>,
    pub upgrades: &'a [UpgradeStatus],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Metric {
    Verdict,
    Observed,
    Findings,
    Since,
    Operator,
    Ready,
    Hops,
    Ignored,
    Unused,
    Skipped,
}

impl Metric {
    fn name_and_help(self) -> (&'static str, &'static str) {
        match self {
            Self::Verdict => ("verdict", "1 for the report's verdict, 0 for the others."),
            Self::Observed => ("observed_timestamp_seconds", "When the cluster was read."),
            Self::Findings => ("findings", "Findings by code and object."),
            Self::Since => ("finding_since_timestamp_seconds", "When a finding began, if known."),
            Self::Operator => ("operator_info", "An operator and its installed version."),
            Self::Ready => ("operator_ready", "1 if the operator runs and no error affects it."),
            Self::Hops => (
                "operator_hops_to_head",
                "Upgrades from the installed version to its channel's head; +Inf if OLM stops short.",
            ),
            Self::Ignored => ("ignored_findings", "Findings declared as known."),
            Self::Unused => ("unused_entries", "Entries that have expired or match nothing."),
            Self::Skipped => ("skipped_checks", "What could not be checked."),
        }
    }
}

/// By metric and labels, since the format allows each series once and each family in one run.
#[derive(Default)]
struct Samples(BTreeMap<Metric, BTreeMap<String, f64>>);

pub fn prometheus<'a>(clusters: impl IntoIterator<Item = ClusterMetrics<'a>>) -> String {
    let mut samples = Samples::default();
    clusters.into_iter().for_each(|cluster| samples.add_cluster(&cluster));
    let mut text = String::new();
    for (metric, series) in samples.0 {
        let (name, help) = metric.name_and_help();
        text += &format!("# HELP kubectl_olm_{name} {help}\n# TYPE kubectl_olm_{name} gauge\n");
        for (labels, value) in series {
            let value = if value.is_finite() { value.to_string() } else { "+Inf".into() };
            text += &format!("kubectl_olm_{name}{labels} {value}\n");
        }
    }
    text
}

impl Samples {
    fn add_cluster(&mut self, cluster: &ClusterMetrics) {
        use Verdict::*;
        let mut add = |metric, labels: &[(&str, &str)], value: f64| {
            let labels = label_set([("context", cluster.context)].iter().chain(labels));
            let sample = self.0.entry(metric).or_default().entry(labels);
            let combine = |old: &mut f64| match metric {
                Metric::Findings => *old += value,
                _ => *old = old.min(value),
            };
            sample.and_modify(combine).or_insert(value);
        };
        let actual = cluster.report.map_or(Unknown, |report| report.verdict);
        for verdict in [Broken, Unknown, Waiting, Progressing, Healthy] {
            let name = format!("{verdict:?}").to_lowercase();
            add(Metric::Verdict, &[("verdict", &name)], f64::from(verdict == actual));
        }
        let Some(report) = cluster.report else { return };
        add(Metric::Observed, &[], report.observed_at.as_second() as f64);
        add(Metric::Ignored, &[], report.ignored.len() as f64);
        add(Metric::Unused, &[], report.unused.len() as f64);
        add(Metric::Skipped, &[], report.skipped.len() as f64);
        for finding in &report.findings {
            let labels = [
                ("code", finding.code.name()),
                ("severity", finding.severity.name()),
                ("kind", finding.object.kind.name()),
                ("namespace", &finding.object.namespace),
                ("name", &finding.object.name),
            ];
            add(Metric::Findings, &labels, 1.0);
            if let Some(since) = finding.since {
                add(Metric::Since, &labels, since.as_second() as f64);
            }
        }
        let upgrades: BTreeMap<_, _> =
            cluster.upgrades.iter().map(|one| (one.reference(), one)).collect();
        for OperatorSummary { subscription: object, package, version, state, .. } in
            &report.operators
        {
            let labels = [
                ("kind", object.kind.name()),
                ("namespace", &object.namespace),
                ("name", &object.name),
                ("package", package),
            ];
            add(Metric::Ready, &labels, f64::from(*state == OperatorState::Ready));
            let status = upgrades.get(object);
            if let Some(hops) = status.and_then(|status| hops_to_head(status)) {
                add(Metric::Hops, &labels, hops);
            }
            let head = status.and_then(|status| status.head.as_ref());
            let versions = [
                ("version", version.as_deref().unwrap_or_default()),
                ("channel", status.map_or("", |status| &status.channel)),
                ("head", head.map_or("", |head| &head.version)),
            ];
            add(Metric::Operator, &[&labels[..], &versions].concat(), 1.0);
        }
    }
}

fn hops_to_head(status: &UpgradeStatus) -> Option<f64> {
    let (installed, head) = status.installed.as_ref().zip(status.head.as_ref())?;
    match status.hops.last().unwrap_or(installed).is_before(head) {
        false => Some(status.hops.len() as f64),
        true => (status.standing != UpgradeState::Unknown).then_some(f64::INFINITY),
    }
}

/// Prometheus takes an empty label for an absent one.
fn label_set<'a>(labels: impl Iterator<Item = &'a (&'a str, &'a str)>) -> String {
    let labels = labels.map(|(name, value)| (name, printable(value)));
    let pairs: Vec<String> = (labels.filter(|(_, value)| !value.is_empty()))
        .map(|(name, value)| {
            format!("{name}=\"{}\"", value.replace('\\', r"\\").replace('"', "\\\""))
        })
        .collect();
    if pairs.is_empty() { String::new() } else { format!("{{{}}}", pairs.join(",")) }
}
