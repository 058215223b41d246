//! Each operator's way to its head, with the findings that stand in it.

use serde::Serialize;

use crate::diagnosis::readable::scope_is_readable;
use crate::diagnosis::{Code, Context, Finding, Options, Verdict};
use crate::model::{Gates, Kind, Object, ObjectRef, Reader};
use crate::resolver::extension::V1Support;
use crate::resolver::upgrades::{
    OpenShiftVersion, UpgradeState, UpgradeStatus, of_extension, of_namespace,
};

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Upgrades {
    /// The release that was asked about. Then only the operators that block it are listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub openshift: Option<OpenShiftVersion>,
    pub operators: Vec<UpgradeStatus>,
    /// `false` if the Subscriptions or CSVs of the scope could not all be read.
    pub is_complete: bool,
}

impl Upgrades {
    pub fn has_blocked(&self) -> bool {
        let is_blocked =
            |o: &UpgradeStatus| o.standing == UpgradeState::Blocked || o.blocks_openshift.is_some();
        self.operators.iter().any(is_blocked)
    }
}

pub fn upgrades(
    reader: &Reader,
    options: &Options,
    openshift: Option<OpenShiftVersion>,
) -> Upgrades {
    let report = super::diagnose_aside(reader, options);
    let cx = Context::new(reader, options);
    let mut operators: Vec<UpgradeStatus> = (cx.namespaces())
        .flat_map(|namespace| of_namespace(reader, namespace, openshift.as_ref()))
        .chain(cx.extensions().map(|one| of_extension(reader, one, openshift.as_ref())))
        .filter(|status| openshift.is_none() || status.blocks_openshift.is_some())
        .collect();
    for status in &mut operators {
        add_findings(status, &report.findings);
    }
    Upgrades { openshift, operators, is_complete: report.verdict != Verdict::Unknown }
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct V1Readiness {
    pub operators: Vec<V1Support>,
    /// No operator-controller is in sight, so the defaults of current releases were taken.
    pub gates_are_assumed: bool,
    pub is_complete: bool,
}

/// Whether OLM v1 could install each operator that OLM v0 has installed.
pub fn v1_support(reader: &Reader, options: &Options) -> V1Readiness {
    let cx = Context::new(reader, options);
    let operators =
        cx.csvs().filter(|csv| !csv.is_being_replaced() && csv.name() != "packageserver");
    V1Readiness {
        operators: operators.map(|csv| V1Support::of(reader, csv)).collect(),
        gates_are_assumed: !Gates::detect(cx.objects).is_seen,
        is_complete: scope_is_readable(&cx),
    }
}

/// The resolver knows nothing of failed plans, crashing pods or an operator that refuses to go.
fn add_findings(status: &mut UpgradeStatus, findings: &[Finding]) {
    let operator = match (&status.subscription, &status.extension) {
        (Some(name), _) => ObjectRef::new(Kind::Subscription, &status.namespace, name),
        (None, Some(name)) => ObjectRef::new(Kind::ClusterExtension, "", name),
        (None, None) => return,
    };
    let stops_it = |finding: &&Finding| {
        (finding.is_error() || finding.code == Code::CsvNotUpgradeable)
            && (finding.object == operator || finding.affects.contains(&operator))
    };
    let blockers: Vec<String> =
        findings.iter().filter(stops_it).map(|f| format!("{} ({})", f.summary, f.code)).collect();
    match status.standing {
        _ if blockers.is_empty() => {}
        UpgradeState::UpToDate
        | UpgradeState::Pinned
        | UpgradeState::HeldBack
        | UpgradeState::NoPath
        | UpgradeState::Unsubscribed => {}
        UpgradeState::Blocked
        | UpgradeState::Unknown
        | UpgradeState::Upgrading
        | UpgradeState::NeedsApproval
        | UpgradeState::NotInstalled => {
            (status.standing, status.blockers) = (UpgradeState::Blocked, blockers);
        }
    }
}
