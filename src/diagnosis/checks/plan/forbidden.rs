//! A plan that runs as an account without the rights for it.

use serde_json::json;

use super::stopped::{each_error, retry_afterwards, stopped};
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix};
use crate::messages::api_server::ApiError;
use crate::messages::catalog_operator::InnermostError;
use crate::model::{Action, InstallPlan, Object};

static FORBIDDEN: Explanation = Explanation {
    code: Code::InstallPlanForbidden,
    on: "InstallPlan",
    title: "A plan is not allowed to create what it must",
    meaning: "When the OperatorGroup names a ServiceAccount, the plan runs with that account's \
        rights. The account must be able to create every object of the bundle, and must \
        itself hold each right that it grants. Recent releases retry for ever; older ones \
        fail the plan and restart it when a Role or RoleBinding changes.",
    remedy: "Grant the account what the message names. It names one right at a time.",
};

pub const CHECK: Check = Check { explanations: &[&FORBIDDEN], run: |cx| each_error(cx, check) };

fn check(cx: &Context, plan: &InstallPlan, error: &InnermostError) -> Option<Finding> {
    error.api().filter(|error| *error == ApiError::Forbidden)?;
    let (namespace, user) = (plan.namespace(), error.get("user")?);
    let account = user.strip_prefix("system:serviceaccount:");
    let name = account.and_then(|account| account.rsplit(':').next()).unwrap_or(user);
    let mut finding = stopped(
        cx,
        Code::InstallPlanForbidden,
        plan,
        &format!("is forbidden to install as {name}"),
    );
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
    let subject = match account.and_then(|account| account.split_once(':')) {
        Some((namespace, name)) => {
            json!({ "kind": "ServiceAccount", "namespace": namespace, "name": name })
        }
        None => json!({ "kind": "User", "name": user }),
    };
    let binding = format!("{name}-installs-operators");
    let is_cluster_wide = error.get("cluster_scope").is_some()
        || plan.next_step().is_some_and(|step| step.resource.kind.starts_with("ClusterRole"));
    let place = if is_cluster_wide { "" } else { namespace };
    let grant = Action::create_binding(place, &binding, "<role>", subject);
    let description = "Bind the account to a role that may create the plan's objects and holds the rights that the operator asks for.";
    // OLM's `triggerInstallPlanRetry` watches only the roles and bindings of the namespace.
    let restarts_itself = plan.status.attenuated_service_account_ref.is_some() && !is_cluster_wide;
    let retries = retry_afterwards(cx, plan).filter(|_| !restarts_itself);
    Some(finding.fix(Fix::new(description, [grant]).needs_input()).fixes(retries))
}
