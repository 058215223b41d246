//! An operator that keeps OpenShift from its next minor version.

use crate::diagnosis::{Check, Code, Context, Finding, Fix, Severity};
use crate::model::{Csv, Object};
use crate::pattern;

static BLOCKS: Code = Code {
    name: "csv-blocks-cluster-upgrade",
    severity: Severity::Warning,
    on: "ClusterServiceVersion",
    may_clear_by_itself: false,
    title: "An operator blocks the next OpenShift minor upgrade",
    meaning: "Its olm.maxOpenShiftVersion is below the cluster's next minor version, or is \
        malformed, so OLM reports Upgradeable=False. Patch updates are not blocked, and the \
        operator itself works.",
    remedy: "Upgrade the operator to a version that allows the next release, or remove it. Do not \
        force the cluster upgrade or edit the property out of the CSV.",
};

pub const CHECK: Check = Check { codes: &[&BLOCKS], run: |cx| super::each(cx, check) };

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
    let because = match next {
        Some(next) => obstacle(csv, next)?,
        None => said.map(|_| String::new())?,
    };
    let target = next.map_or("<next version>".into(), |(major, minor)| format!("{major}.{minor}"));
    let options = cx.shell.run(&["olm", "upgrades", "-n", csv.namespace(), "--openshift", &target]);
    let mut finding = Finding::new(&BLOCKS, csv.reference(), format!("Operator {} blocks the cluster's next minor upgrade", csv.key()))
        .note("Because", because)
        .fix(Fix::safe("Upgrade or remove the operator first; patch updates are not blocked. To see the first version that would do:", [options]).needs_input_if(next.is_none()))
        .affects(cx.subscriptions_of_csv(csv));
    if let Some((operator, condition)) = said {
        finding = finding.cite("OLM says", operator, &condition.message);
    }
    Some(finding)
}

fn next_minor(version: &str) -> Option<(u32, u32)> {
    let [major, minor] = pattern!(r"^(\d{1,4})\.(\d{1,4})").groups(version)?;
    Some(counted((major.parse().ok()?, minor.parse::<u32>().ok()? + 1)))
}

/// OpenShift 4.23 is 5.0.
fn counted(version: (u32, u32)) -> (u32, u32) {
    if version == (4, 23) { (5, 0) } else { version }
}

fn obstacle(csv: &Csv, next: (u32, u32)) -> Option<String> {
    csv.annotation("operatorframework.io/properties")
        .filter(|text| text.contains("olm.maxOpenShiftVersion"))?;
    let properties = csv.properties()?.ok()?;
    let values: Vec<&str> = properties
        .iter()
        .filter(|p| p.kind == "olm.maxOpenShiftVersion")
        .map(|p| p.value.trim_matches('"'))
        .collect();
    let [value] = values[..] else {
        return (!values.is_empty())
            .then(|| "it has olm.maxOpenShiftVersion more than once".into());
    };
    let parts = pattern!(r"^\s*v?(\d{1,4})(?:\.(\d{1,4})(?:\.0)?)?\s*$").groups(value);
    match parts
        .map(|[major, minor]| counted((major.parse().unwrap_or(0), minor.parse().unwrap_or(0))))
    {
        Some(most) if most >= next => None,
        Some(_) => Some(format!(
            "its olm.maxOpenShiftVersion is {value}, and the next minor version is {}.{}",
            next.0, next.1
        )),
        None => {
            Some(format!("its olm.maxOpenShiftVersion \"{value}\" is not of the form major.minor"))
        }
    }
}
