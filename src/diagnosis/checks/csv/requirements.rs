//! A CSV whose CRDs, accounts, rights or Kubernetes version are not there.

use jiff::SignedDuration;

use crate::diagnosis::{Check, Code, Context, Finding, Fix, Severity, Subject};
use crate::model::{Csv, Kind, Object, ObjectRef, RequirementStatus, Step};

static UNMET: Code = Code {
    name: "csv-requirements-unmet",
    severity: Severity::Error,
    on: "ClusterServiceVersion",
    may_clear_by_itself: true,
    title: "A CSV lacks something that it requires",
    meaning: "OLM holds a CSV at Pending until its CRDs, APIs, ServiceAccounts and their rights \
        exist and the cluster meets its minKubeVersion. It fails a running one when any of \
        them goes away. While a plan is under way or has failed, this is only the plan's \
        symptom.",
    remedy: "Bring back what is missing; running the completed plan's steps again does so without \
        touching the operator. For a newer Kubernetes, upgrade the cluster or use an older \
        version of the operator.",
};

pub const CHECK: Check = Check { codes: &[&UNMET], run: |cx| super::each(cx, check) };

fn check<'a>(cx: &Context<'a>, csv: &'a Csv) -> Option<Finding> {
    let unmet: Vec<&RequirementStatus> =
        csv.status.requirements.iter().filter(|requirement| !requirement.is_met()).collect();
    if csv.status.reason != "RequirementsNotMet" {
        return None;
    }
    let subscriptions = cx.subscriptions_of_csv(csv);
    let plan = subscriptions
        .iter()
        .filter_map(|s| cx.plan_of(s).found())
        .find(|plan| plan.csv_names().contains(&csv.name()));
    // No plan can bring these about.
    let is_lasting =
        unmet.iter().any(|r| r.kind == "ClusterServiceVersion" || r.message.contains("Native API"));
    let is_being_built = plan.is_some_and(|plan| plan.status.phase == "Installing");
    let settled = csv.created().max(plan.and_then(|plan| plan.last_transition()));
    let has_run = csv.status.history.iter().any(|step| step.phase == "Succeeded");
    if !is_lasting
        && (is_being_built || (!has_run && cx.age(settled) < SignedDuration::from_secs(20)))
    {
        return None;
    }

    let what = match unmet.first() {
        Some(first) if first.kind == "ClusterServiceVersion" => "a newer Kubernetes".into(),
        Some(first) if first.message.contains("Policy rule") => {
            format!("rights for ServiceAccount {}", first.name)
        }
        Some(first) => format!("{} {}", first.kind, first.name),
        None => "something that it does not name".into(),
    };
    let finding =
        Finding::new(&UNMET, csv.reference(), format!("CSV {} waits for {what}", csv.key()));
    let finding = unmet.iter().fold(finding, |finding, r| {
        finding.note(
            "Needs",
            format!(
                "{} {}: {}",
                r.kind,
                r.name,
                if r.message.is_empty() { &r.status } else { &*r.message }
            ),
        )
    });
    let finding = finding.note("OLM says", if unmet.is_empty() { &csv.status.message } else { "" });

    let restores = |step: &Step, r: &RequirementStatus| {
        let resource = &step.resource;
        let is_rbac = r.kind == "ServiceAccount" && resource.kind.contains("Role");
        step.resolving == csv.name()
            && (is_rbac || (resource.kind == r.kind && resource.name == r.name))
    };
    let is_absent = |r: &RequirementStatus| {
        r.status == "NotPresent" && !r.message.contains("not served")
            || r.message.contains("Policy rule")
    };
    let rerun = plan.filter(|plan| {
        plan.is_complete()
            && !unmet.is_empty()
            && unmet
                .iter()
                .all(|r| is_absent(r) && plan.status.steps.iter().any(|step| restores(step, r)))
    });
    let rerun = rerun.map(|plan| {
        let description = format!(
            "Run those steps of plan {} again; they create what is missing and touch nothing else.",
            plan.name()
        );
        Fix::safe(description, [cx.rerun(plan, |step| unmet.iter().any(|r| restores(step, r)))])
    });
    let direct = unmet.iter().filter_map(|requirement| remedy(cx, csv, requirement));
    let reinstall = subscriptions
        .first()
        .filter(|_| !is_lasting)
        .map(|subscription| cx.reinstall(subscription, csv.name()));
    let look = Fix::safe("Read the CSV's requirementStatus.", [cx.shell.show(&csv.reference())]);
    let mut fixes: Vec<Fix> = rerun.into_iter().chain(direct).chain(reinstall).collect();
    if fixes.is_empty() {
        fixes.push(look);
    }
    let finding =
        finding.fixes(fixes).unless((!is_lasting).then(|| Subject::Requirements(csv.reference())));
    Some(super::stuck(cx, csv, finding))
}

fn remedy(cx: &Context, csv: &Csv, requirement: &RequirementStatus) -> Option<Fix> {
    let RequirementStatus { kind, name, message, .. } = requirement;
    let is_owned = csv.spec.crds.owned.iter().any(|crd| crd.name == *name);
    Some(match kind.as_str() {
        "ClusterServiceVersion" => Fix::advice(
            "Upgrade the cluster, or install a version of the operator that supports it.",
        ),
        "ServiceAccount" if requirement.status == "NotPresent" => Fix::safe(
            "Create the ServiceAccount; its role bindings still name it.",
            [cx.shell.run(&["create", "serviceaccount", name, "-n", csv.namespace()])],
        ),
        "ServiceAccount" if message.contains("owned by another") => {
            let words = [
                "patch",
                "serviceaccount",
                name,
                "-n",
                csv.namespace(),
                "--type=merge",
                "-p",
                r#"{"metadata":{"ownerReferences":null}}"#,
            ];
            Fix::safe(
                "Release the ServiceAccount from the other CSV, so that both can use it.",
                [cx.shell.run(&words)],
            )
        }
        "CustomResourceDefinition"
            if requirement.status != "NotPresent" || message.contains("not served") =>
        {
            Fix::safe(
                "The CRD is not as this version needs it; another install may have changed it. To see it:",
                [cx.shell.describe(&ObjectRef::new(Kind::Crd, "", name))],
            )
        }
        "CustomResourceDefinition" if is_owned => return None,
        "ServiceAccount" => return None,
        _ => Fix::advice(format!("Install whatever provides {kind} {name}.")),
    })
}
