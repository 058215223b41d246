//! A plan that runs as an account without the rights for it.

use crate::diagnosis::{Check, Code, Context, Finding, Fix, Severity};
use crate::model::{InstallPlan, Object};
use crate::pattern;

static FORBIDDEN: Code = Code {
    name: "installplan-forbidden",
    severity: Severity::Error,
    on: "InstallPlan",
    may_clear_by_itself: false,
    title: "A plan is not allowed to create what it must",
    meaning: "When the OperatorGroup names a ServiceAccount, the plan runs with that account's \
        rights. The account must be able to create every object of the bundle, and must \
        itself hold each right that it grants. Recent releases retry for ever; older ones \
        fail the plan and restart it when a Role or RoleBinding changes.",
    remedy: "Grant the account what the message names. It names one right at a time.",
};

pub const CHECK: Check = Check { codes: &[&FORBIDDEN], run: |cx| super::each_error(cx, check) };

fn check(cx: &Context, plan: &InstallPlan, error: &str) -> Option<Finding> {
    let [user] =
        pattern!(r#"(?i-u:user) "([^"]+)".*(?:cannot |attempting to grant)"#).groups(error)?;
    let namespace = plan.namespace();
    let account = user.strip_prefix("system:serviceaccount:");
    let name = account.and_then(|account| account.rsplit(':').next()).unwrap_or(user);
    let mut finding =
        super::stopped(cx, &FORBIDDEN, plan, &format!("is forbidden to install as {name}"));
    if let Some(group) = cx.group(namespace).filter(|group| group.spec.service_account_name == name)
    {
        finding = finding.cite(
            "Because",
            group,
            format!(
                "OperatorGroup {} installs with the rights of ServiceAccount {name}",
                group.name()
            ),
        );
    }
    let subject =
        account.map_or(format!("--user={user}"), |account| format!("--serviceaccount={account}"));
    let binding = format!("{name}-installs-operators");
    let is_cluster_wide = error.contains("at the cluster scope")
        || plan.next_step().is_some_and(|step| step.resource.kind.starts_with("ClusterRole"));
    let grant = match is_cluster_wide {
        true => cx.shell.run(&[
            "create",
            "clusterrolebinding",
            &binding,
            "--clusterrole=<role>",
            &subject,
        ]),
        false => cx.shell.run(&[
            "create",
            "rolebinding",
            &binding,
            "--clusterrole=<role>",
            &subject,
            "-n",
            namespace,
        ]),
    };
    let description = "Bind the account to a role that may create the plan's objects and holds the rights that the operator asks for.";
    let restarts_itself = plan.status.attenuated_service_account_ref.is_some() && !is_cluster_wide;
    let retries = super::afterwards(cx, plan).filter(|_| !restarts_itself);
    Some(finding.fix(Fix::safe(description, [grant]).needs_input()).fixes(retries))
}
