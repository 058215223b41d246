//! An operator that keeps OpenShift from its next minor version.

use crate::catalog::version::Version;
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix};
use crate::model::{Action, Csv, Object};
use crate::resolver::upgrades::OpenShift;

static BLOCKS: Explanation = Explanation {
    code: Code::CsvBlocksClusterUpgrade,
    on: "ClusterServiceVersion",
    title: "An operator blocks the next OpenShift minor upgrade",
    meaning: "Its olm.maxOpenShiftVersion is below the cluster's next minor version, or is \
        malformed, so OLM reports Upgradeable=False. Patch updates are not blocked, and the \
        operator itself works.",
    remedy: "Upgrade the operator to a version that allows the next release, or remove it. Do not \
        force the cluster upgrade or edit the property out of the CSV.",
};

pub const CHECK: Check = Check { explanations: &[&BLOCKS], run: |cx| super::each(cx, check) };

fn check<'a>(cx: &Context<'a>, csv: &'a Csv) -> Option<Finding> {
    let next = cx
        .objects
        .cluster_versions
        .seen()
        .find_map(|version| next_minor(&version.status.desired.version));
    let operator = cx.objects.cluster_operators.get("", "operator-lifecycle-manager").found();
    let said = operator
        .and_then(|operator| Some((operator, operator.status.conditions.if_false("Upgradeable")?)));
    let said = said.filter(|(_, condition)| condition.message.contains(&format!("{} ", csv.key())));
    let because = next.and_then(|next| {
        let objection = next.objection(&csv.properties()?.ok()?)?;
        Some(format!("{objection}, and the next minor version is {next}"))
    });
    let because = because.or(said.map(|_| String::new()))?;
    let target = next.map_or("<next version>".into(), |next| next.to_string());
    let options = Action::plugin(&["upgrades", "-n", csv.namespace(), "--openshift", &target]);
    let mut finding = Finding::new(Code::CsvBlocksClusterUpgrade, csv.reference(), format!("Operator {} blocks the cluster's next minor upgrade", csv.key()))
        .note("Because", because)
        .fix(Fix::new("Upgrade or remove the operator first; patch updates are not blocked. To see the first version that would do:", [options]).needs_input_if(next.is_none()))
        .affects(cx.subscriptions_of_csv(csv));
    if let Some((operator, condition)) = said {
        finding = finding.cite("OLM says", operator, &condition.message);
    }
    Some(finding)
}

fn next_minor(version: &str) -> Option<OpenShift> {
    let version = Version::parse_tolerant(version).ok()?;
    format!("{}.{}", version.major(), version.minor().saturating_add(1)).parse().ok()
}
