//! An operator that keeps OpenShift from its next minor version.

use super::blocked::each_csv;
use crate::diagnosis::{Check, Code, Context, Evidence, Explanation, Finding, Fix};
use crate::messages::Message;
use crate::messages::cluster_operator::UpgradeBlock;
use crate::model::{Action, Csv, Object};
use crate::resolver::upgrades::OpenShiftVersion;

static BLOCKS: Explanation = Explanation {
    code: Code::CsvBlocksClusterUpgrade,
    on: "ClusterServiceVersion",
    title: "An operator blocks the next OpenShift minor upgrade",
    meaning: "Its olm.maxOpenShiftVersion is below the cluster's next minor version, or is \
        malformed, so OLM reports Upgradeable=False. Patch updates are not blocked, and the \
        operator itself works. OLM counts 4.23 as 5.0, so the next version of either is 5.1.",
    remedy: "Upgrade the operator to a version that allows the next release, or remove it. Do not \
        force the cluster upgrade or edit the property out of the CSV.",
};

pub const CHECK: Check = Check { explanations: &[&BLOCKS], run: |cx| each_csv(cx, check) };

fn check<'a>(cx: &Context<'a>, csv: &'a Csv) -> Option<Finding> {
    let next = cx.snapshot.openshift_release().and_then(next_minor);
    let operator = cx.objects.cluster_operators.get("", "operator-lifecycle-manager").found();
    let said = operator.and_then(|operator| {
        let message = &operator.status.conditions.if_false("Upgradeable")?.message;
        let mut blocks = UpgradeBlock::parse_all(message).into_iter();
        let is_named =
            blocks.any(|b| b.name("namespace") == csv.namespace() && b.name("csv") == csv.name());
        is_named.then(|| Evidence::new("OLM says", operator.reference(), message))
    });
    let because = next.and_then(|next| {
        let objection = next.objection(&csv.properties()?.ok()?)?;
        Some(format!("{objection}, and the next minor version is {next}"))
    });
    if because.is_none() && said.is_none() {
        return None;
    }
    let target = next.map_or("<next version>".into(), |next| next.to_string());
    let look = Action::plugin(&["upgrades", "-n", csv.namespace(), "--openshift", &target]);
    let description = "Upgrade or remove the operator first; patch updates are not blocked. To see \
        the first version that allows the upgrade:";
    let summary = format!("Operator {} blocks the cluster's next minor upgrade", csv.key());
    let finding = Finding::new(Code::CsvBlocksClusterUpgrade, csv.reference(), summary)
        .note("Because", because.unwrap_or_default())
        .evidence(said)
        .fix(Fix::new(description, [look]).needs_input_if(next.is_none()));
    Some(finding.affects(cx.subscriptions_of_csv(csv)))
}

/// OLM's `incompatibleOperators` counts 4.23 as 5.0 before it adds one, so there is no 4.24.
fn next_minor(release: (u64, u64)) -> Option<OpenShiftVersion> {
    let (major, minor) = if release == (4, 23) { (5, 0) } else { release };
    format!("{major}.{}", minor.saturating_add(1)).parse().ok()
}
