//! Each operator's way to its head, with the findings that stand in it.

use serde::Serialize;

use crate::diagnosis::{Context, Finding, Options, Verdict};
use crate::model::{Kind, ObjectRef, Reader};
use crate::resolver::upgrades::{OpenShift, Outlook, Standing, outlooks};

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Upgrades {
    /// The release that was asked about. Then only the operators that block it are listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub openshift: Option<OpenShift>,
    pub operators: Vec<Outlook>,
    /// `false` if the Subscriptions or CSVs of the scope could not all be read.
    pub is_complete: bool,
}

impl Upgrades {
    pub fn has_blocked(&self) -> bool {
        let is_blocked =
            |o: &Outlook| o.standing == Standing::Blocked || o.blocks_openshift.is_some();
        self.operators.iter().any(is_blocked)
    }
}

pub fn upgrades(reader: &Reader, options: &Options, openshift: Option<OpenShift>) -> Upgrades {
    let report = super::diagnose_aside(reader, options);
    let mut operators: Vec<Outlook> = (Context::new(reader, options).namespaces())
        .flat_map(|namespace| outlooks(reader, namespace, openshift.as_ref()))
        .filter(|outlook| openshift.is_none() || outlook.blocks_openshift.is_some())
        .collect();
    for outlook in &mut operators {
        add_findings(outlook, &report.findings);
    }
    Upgrades { openshift, operators, is_complete: report.verdict != Verdict::Unknown }
}

/// The resolver knows nothing of failed plans, crashing pods or an operator that refuses to go.
fn add_findings(outlook: &mut Outlook, findings: &[Finding]) {
    let Some(name) = &outlook.subscription else { return };
    let subscription = ObjectRef::new(Kind::Subscription, &outlook.namespace, name);
    let stops_it = |finding: &&Finding| {
        (finding.is_error() || finding.code.name == "csv-not-upgradeable")
            && (finding.object == subscription || finding.affects.contains(&subscription))
    };
    let blockers: Vec<String> = findings
        .iter()
        .filter(stops_it)
        .map(|f| format!("{} ({})", f.summary, f.code.name))
        .collect();
    match outlook.standing {
        _ if blockers.is_empty() => {}
        Standing::UpToDate | Standing::HeldBack | Standing::NoPath | Standing::Unsubscribed => {}
        Standing::Blocked
        | Standing::Unknown
        | Standing::Upgrading
        | Standing::NeedsApproval
        | Standing::NotInstalled => {
            (outlook.standing, outlook.blockers) = (Standing::Blocked, blockers);
        }
    }
}
