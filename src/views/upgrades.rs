//! Each operator's upgrade path, with the findings that block it.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::diagnosis::readable::scope_is_readable;
use crate::diagnosis::{Code, Context, Finding, Options};
use crate::model::{Gates, Object, ObjectRef, Reader};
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
    // A finding on the operator itself comes before those that it shares with others.
    let own = report.findings.iter().map(|finding| (&finding.object, finding));
    let shared = report.findings.iter().flat_map(|finding| {
        finding.affects.iter().filter(|o| **o != finding.object).map(move |o| (o, finding))
    });
    let mut findings: BTreeMap<&ObjectRef, Vec<&Finding>> = BTreeMap::new();
    own.chain(shared)
        .for_each(|(object, finding)| findings.entry(object).or_default().push(finding));
    for status in &mut operators {
        if let Some(findings) = findings.get(&status.reference()) {
            add_findings(status, findings);
        }
    }
    Upgrades { openshift, operators, is_complete: scope_is_readable(&cx) }
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct V1Readiness {
    pub operators: Vec<V1Support>,
    /// operator-controller was not found, so the defaults of current releases are assumed.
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

/// The resolver knows nothing of failed plans, crashing pods or OperatorConditions.
fn add_findings(status: &mut UpgradeStatus, findings: &[&Finding]) {
    let headlines = |test: fn(&Finding) -> bool| -> Vec<String> {
        findings.iter().filter(|finding| test(finding)).map(|f| super::headline(f)).collect()
    };
    let errors = headlines(Finding::is_error);
    let holds = headlines(|finding| finding.code == Code::CsvNotUpgradeable);
    let waits = headlines(Finding::is_waiting);
    (status.standing, status.blockers) = match status.standing {
        _ if !errors.is_empty() => (UpgradeState::Blocked, errors),
        UpgradeState::UpToDate | UpgradeState::Unsubscribed => return,
        _ if !holds.is_empty() => (UpgradeState::HeldBack, holds),
        // OLM cannot resolve while a catalog starts, for example, and that passes.
        UpgradeState::Blocked if !waits.is_empty() => (UpgradeState::Unknown, waits),
        _ => return,
    };
}
