//! A group that installs as an account that does not exist.

use serde_json::json;

use super::unusable::{each_group, reported, unusable};
use crate::diagnosis::{Check, Code, Context, Evidence, Explanation, Finding, Fix, Subject};
use crate::messages::catalog_operator::InstallError;
use crate::model::{Action, Object, OperatorGroup};

static MISSING: Explanation = Explanation {
    code: Code::OperatorGroupServiceAccountMissing,
    on: "OperatorGroup",
    title: "An OperatorGroup's ServiceAccount does not exist",
    meaning: "With spec.serviceAccountName, OLM installs with that account's rights. Until the \
        account exists the group is unusable, and plans wait with the misleading words that \
        no operator group was found.",
    remedy: "Create the account and grant it what the operator needs. Removing the field also \
        works, but then OLM installs with its own cluster-wide rights.",
};

pub const CHECK: Check = Check { explanations: &[&MISSING], run: |cx| each_group(cx, check) };

fn check(cx: &Context, group: &OperatorGroup) -> Option<Finding> {
    let (namespace, account) = (group.namespace(), group.spec.service_account_name.as_str());
    if account.is_empty() {
        return None;
    }
    let condition = group.status.conditions.if_true("OperatorGroupServiceAccount");
    let said = condition
        .map(|condition| Evidence::new("OLM says", group.reference(), &condition.message))
        .or_else(|| {
            // OLM's `queryServiceAccountFromStatus` takes a group that is not synced for none.
            let errors = [InstallError::ServiceAccountMissing, InstallError::NoOperatorGroup];
            reported(cx, namespace, &errors, None)
                .filter(|_| group.status.service_account_ref.is_none())
        })?;
    let create = Action::create_service_account(namespace, account);
    let remove = Action::patch_spec(&group.reference(), json!({ "serviceAccountName": null }));
    let summary = format!(
        "OperatorGroup {} installs as ServiceAccount {account}, which does not exist",
        group.key()
    );
    let finding = Finding::new(Code::OperatorGroupServiceAccountMissing, group.reference(), summary)
        .evidence([said])
        .fix(Fix::new("Create the account. It also needs the rights to install the operator; doctor names the one that it lacks.", [create]))
        .fix(Fix::new("Let OLM install with its own rights, which lifts the limit on what operators here may be granted.", [remove]));
    Some(unusable(
        cx,
        namespace,
        finding.depends_on(condition.is_none().then_some(Subject::OlmOperator)),
    ))
}
