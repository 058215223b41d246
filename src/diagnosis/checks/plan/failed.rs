//! A plan that stopped at any other error, or at one that has since gone away.

use jiff::SignedDuration;

use super::stopped::{plans, retry_afterwards, stopped};
use crate::diagnosis::checks::refusal;
use crate::diagnosis::checks::webhook::call::FailedCall;
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix, Subject};
use crate::messages::api_server::ApiError;
use crate::messages::catalog_operator::{InnermostError, InstallError, plan_error};
use crate::model::{Action, InstallPlan, Kind, Object, ObjectRef, Target};

static FAILED: Explanation = Explanation {
    code: Code::InstallPlanFailed,
    on: "InstallPlan",
    title: "A plan has failed",
    meaning: "A plan fails once an error has lasted a minute, and OLM never runs it again, even \
        when the cause goes away. A refusal by a quota is retried for ever instead. The plan \
        creates its CSV first, so the Subscription can say AtLatestKnown beside it. Failed plans \
        that no Subscription refers to are history. When OLM may not create the plan at all, \
        the finding is on the Subscription.",
    remedy: "Remove the cause. Then, if the plan created no CSV, delete it and OLM makes a new \
        one. Otherwise set its status.phase to Installing, which keeps an older version running. \
        No retry helps with a manifest that is not valid: that takes a corrected bundle.",
};

pub const CHECK: Check = Check { explanations: &[&FAILED], run };

/// The default of catalog-operator's `--install-plan-retry-timeout`.
const RETRY_TIMEOUT: SignedDuration = SignedDuration::from_mins(1);

fn run(cx: &Context) -> Vec<Finding> {
    plans(cx).iter().filter_map(|plan| check(cx, plan)).collect()
}

fn check(cx: &Context, plan: &InstallPlan) -> Option<Finding> {
    let message = plan_error(plan).unwrap_or_default();
    let error = InnermostError::parse(message);
    let advice = refusal::advice(&error, plan.namespace());
    let is_lasting = error.api().is_some_and(ApiError::is_forbidden)
        || error.is_bundle_defect()
        || advice.is_some() && cx.age(plan.status.start_time.or(plan.created())) > RETRY_TIMEOUT;
    if !plan.has_failed() && !is_lasting {
        return None;
    }
    let state = if plan.has_failed() { "has failed" } else { "cannot continue" };
    let finding = |cause: Option<&str>| {
        let what = cause.map_or(state.into(), |cause| format!("{state}: {cause}"));
        stopped(cx, Code::InstallPlanFailed, plan, &what)
    };
    if let Some(because) = passed(cx, plan, message, &error).filter(|_| plan.has_failed()) {
        let group = error.is_about_operator_group().then(|| Subject::group(plan.namespace()));
        let finding = finding(Some("the cause has passed, but OLM does not retry it"))
            .note("Because", because)
            .fix(cx.retry_plan(plan, "To retry,"));
        return Some(finding.fixes(reinstall(cx, plan)).depends_on(group));
    }
    if let Some((cause, fix)) = immutable_field(cx, plan, &error) {
        let advice = Fix::advice("Ask the publisher for a corrected release that keeps the field.");
        return Some(finding(Some(&cause)).fixes(fix).fix(advice));
    }
    let cause = match (error.olm(), plan.next_step()) {
        (Some(InstallError::UnsupportedKind), Some(step)) => {
            Some(format!("this release of OLM does not install a {}", step.resource.kind))
        }
        _ => error.meaning(),
    };
    let fixes = match (error.olm(), advice) {
        (Some(InstallError::UnpackedBundleMissing | InstallError::CsvDeleted), _) => {
            let fixes = reinstall(cx, plan);
            if fixes.is_empty() { vec![cx.retry_plan(plan, "To retry,")] } else { fixes }
        }
        (Some(InstallError::CrdHasOtherOwner), _) => vec![Fix::advice(
            "Uninstall the operator that owns the CRD now and keep the CRD, or install this \
             operator in another namespace.",
        )],
        (_, Some(advice)) => [advice].into_iter().chain(retry_afterwards(cx, plan)).collect(),
        _ if is_withdrawn(cx, plan) => {
            vec![cx.retry_plan(plan, "The catalog now offers another version, so")]
        }
        _ if error.is_bundle_defect() => vec![refusal::report_to_publisher()],
        _ => vec![Fix::new(
            "Remove the cause that OLM's message names; `kubectl olm explain installplan-failed` \
             then says how to retry. To see the plan's steps:",
            [Action::plugin(&["explain", "installplan", plan.name(), "-n", plan.namespace()])],
        )],
    };
    Some(finding(cause.as_deref()).fixes(fixes))
}

/// Why the error no longer holds. If it does, the check for its cause claims the plan first.
fn passed(
    cx: &Context,
    plan: &InstallPlan,
    message: &str,
    error: &InnermostError,
) -> Option<&'static str> {
    match (error.olm(), error.api()) {
        _ if error.is_about_operator_group() => {
            Some("the namespace had no usable OperatorGroup at the time")
        }
        (Some(InstallError::ApiNotServed), _) | (_, Some(ApiError::ResourceNotServed)) => {
            plan.next_step().map(|_| "the API that it lacked is served now")
        }
        (Some(InstallError::StoredVersionRemoved), _)
        | (_, Some(ApiError::StoredVersionRemoved)) => {
            Some("the CRD no longer lists that stored version")
        }
        _ if error.is_webhook_failure() => FailedCall::find(cx, message, plan.last_transition())
            .is_none()
            .then_some("the webhook has since been removed, or has a new ready pod"),
        _ => error.is_transient().then_some("an error of this kind usually passes"),
    }
}

/// A new plan, for the operators whose CSV this one has already created.
fn reinstall(cx: &Context, plan: &InstallPlan) -> Vec<Fix> {
    let subscriptions = cx.subscriptions_of_plan(plan).into_iter();
    subscriptions.filter_map(|s| Some(cx.reinstall(s, cx.csv_of(s).found()?.name()))).collect()
}

/// Whether a new plan would hold another bundle.
fn is_withdrawn(cx: &Context, plan: &InstallPlan) -> bool {
    let subscriptions = cx.subscriptions_of_plan(plan);
    subscriptions.iter().all(|s| cx.csv_of(s).is_absent())
        && subscriptions.iter().any(|s| cx.offered(s, s.current_csv()).is_absent())
}

/// The cause, and a fix if the object holds no data, so that the plan can create it again.
fn immutable_field(
    cx: &Context,
    plan: &InstallPlan,
    error: &InnermostError,
) -> Option<(String, Option<Fix>)> {
    error.api().filter(|error| *error == ApiError::ImmutableField)?;
    let (kind, name, field) = (error.get("kind")?, error.get("name")?, error.get("field")?);
    let namespace = plan.namespace();
    let target = match kind {
        "RoleBinding" => {
            Some(Target::other("rolebindings.rbac.authorization.k8s.io", namespace, name))
        }
        "ClusterRoleBinding" => Some((&ObjectRef::new(Kind::ClusterRoleBinding, "", name)).into()),
        "Service" => Some((&ObjectRef::new(Kind::Service, namespace, name)).into()),
        "PodDisruptionBudget" => {
            Some(Target::other("poddisruptionbudgets.policy", namespace, name))
        }
        "PriorityClass" => Some(Target::other("priorityclasses.scheduling.k8s.io", "", name)),
        _ => None,
    };
    let fix = target.map(|target| {
        let description =
            format!("Save and delete {kind} {name}, so that the plan can create the new one.");
        let delete = Fix::new(description, Action::save_and_delete(target));
        if plan.has_failed() { delete.followed_by(cx.retry_plan(plan, "Then")) } else { delete }
    });
    Some((format!("it changes {field} of {kind} {name}, which is immutable"), fix))
}
