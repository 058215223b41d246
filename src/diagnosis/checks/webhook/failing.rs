//! A webhook that does not answer, and so makes OLM's own requests fail.

use std::borrow::Cow;
use std::collections::BTreeMap;

use jiff::SignedDuration;

use super::call::FailedCall;
use super::removal::{disable_conversion, remove_webhook};
use crate::diagnosis::checks::csv::{deleting, pods};
use crate::diagnosis::checks::plan::stopped::plans;
use crate::diagnosis::checks::plan::sync::sync_error;
use crate::diagnosis::pod::PodProblem;
use crate::diagnosis::{Check, Code, Context, Evidence, Explanation, Finding, Fix, Subject};
use crate::messages::api_server::WebhookError;
use crate::messages::catalog_operator::plan_error;
use crate::model::text::list;
use crate::model::{Action, InstallPlan, Kind, Look, Object, ObjectRef, Show, Target};

static FAILING: Explanation = Explanation {
    code: Code::WebhookFailing,
    on: "webhook configuration or CRD",
    title: "A webhook does not answer, so OLM's requests fail",
    meaning: "The API server calls an admission webhook for the objects that OLM creates, and a \
        conversion webhook for the objects that OLM checks against a new CRD. When the call \
        fails, the error shows on a plan, a CSV or a catalog, often of an unrelated operator. \
        If the webhook's configuration cannot be read, the finding is on that object.",
    remedy: "Repair what serves the webhook. If its operator was removed, delete the webhook \
        configuration, or set the CRD's conversion to None; never delete the CRD. A Failed plan \
        must then be retried.",
};

pub const CHECK: Check =
    Check { explanations: &[&FAILING], run: |cx| findings(cx, of_installs(cx)) };

pub const CATALOG_CHECK: Check =
    Check { explanations: &[], run: |cx| findings(cx, of_catalogs(cx)) };

/// A request that OLM made for an object.
struct FailedRequest<'a> {
    object: ObjectRef,
    call: FailedCall<'a>,
    evidence: Evidence,
    failed_plan: Option<Cow<'a, InstallPlan>>,
}

impl<'a> FailedRequest<'a> {
    fn new(
        cx: &Context<'a>,
        object: ObjectRef,
        message: &str,
        from: Option<Evidence>,
    ) -> Option<Self> {
        let call = FailedCall::find(cx, message, None)?;
        let evidence = from.unwrap_or_else(|| Evidence::new("OLM says", object.clone(), message));
        Some(Self { object, call, evidence, failed_plan: None })
    }
}

fn of_installs<'a>(cx: &Context<'a>) -> Vec<FailedRequest<'a>> {
    let plans = plans(cx).into_iter().filter_map(|plan| {
        let (object, message) = (plan.reference(), plan_error(&plan)?);
        if !plan.has_failed() {
            // OLM retries for a minute, which a webhook that restarts needs.
            let age = cx.age(plan.status.start_time.or(plan.created()));
            return FailedRequest::new(cx, object, message, None)
                .filter(|_| age > SignedDuration::from_mins(1));
        }
        let call = FailedCall::find(cx, message, plan.last_transition())?;
        let evidence = Evidence::new("OLM says", object.clone(), message);
        Some(FailedRequest { object, call, evidence, failed_plan: Some(plan) })
    });
    let namespaces = cx.namespaces().filter_map(|namespace| {
        let error = sync_error(cx, namespace)?;
        let subscription = error.subscription.reference();
        FailedRequest::new(cx, subscription, &error.message, Some(error.evidence.clone()))
    });
    let csvs = cx.csvs().filter_map(|csv| match deleting::cleanup_error(cx, csv) {
        Some(logged) => {
            FailedRequest::new(cx, csv.reference(), &logged.sync.error, Some(logged.evidence()))
        }
        None => FailedRequest::new(cx, csv.reference(), csv.failure()?.1, None),
    });
    plans.chain(namespaces).chain(csvs).collect()
}

/// Without the webhook's configuration, the catalog's own finding says more.
fn of_catalogs<'a>(cx: &Context<'a>) -> Vec<FailedRequest<'a>> {
    let down = cx.catalogs().into_iter().filter(|c| !c.is_ready() && !c.status.reason.is_empty());
    let requests =
        down.filter_map(|c| FailedRequest::new(cx, c.reference(), &c.status.message, None));
    requests.filter(|request| request.call.object.is_some()).collect()
}

fn findings<'a>(cx: &Context<'a>, requests: Vec<FailedRequest<'a>>) -> Vec<Finding> {
    let mut by_webhook: BTreeMap<ObjectRef, Vec<FailedRequest>> = BTreeMap::new();
    for request in requests {
        let object = request.call.object.as_ref().unwrap_or(&request.object);
        by_webhook.entry(object.clone()).or_default().push(request);
    }
    by_webhook.into_iter().filter_map(|(object, requests)| finding(cx, object, &requests)).collect()
}

fn finding<'a>(
    cx: &Context<'a>,
    object: ObjectRef,
    requests: &[FailedRequest<'a>],
) -> Option<Finding> {
    let FailedRequest { call, evidence, .. } = requests.first()?;
    let webhook = match (call.name.as_str(), object.kind) {
        ("", Kind::Crd) => format!("The conversion webhook of CRD {}", object.name),
        ("", _) => "A conversion webhook".into(),
        (name, _) => format!("Webhook {name}"),
    };
    let operator = call.csv.map(|csv| format!(" of operator {}", csv.key())).unwrap_or_default();
    let error = call.error.map(|error| format!(": {error}")).unwrap_or_default();
    let summary = format!("{webhook}{operator} does not answer{error}");
    let finding = Finding::new(Code::WebhookFailing, object, summary)
        .note("Stops", list(requests.iter().map(|request| &request.object)))
        .evidence([evidence.clone()])
        .explains(requests.iter().map(|request| Subject::Object(request.object.clone())))
        .claims_object();
    let mut finding = with_server(cx, call, finding);

    let plans = requests.iter().filter_map(|request| request.failed_plan.as_deref());
    let retry = |when| plans.clone().map(|plan| cx.retry_plan(plan, when)).reduce(Fix::followed_by);
    for fix in finding.fixes.iter_mut().filter(|fix| fix.is_runnable()) {
        *fix = retry("Then").into_iter().fold(fix.clone(), Fix::followed_by);
    }
    let has_retry = finding.fixes.first().is_some_and(Fix::is_runnable);
    let afterwards = retry("After that,").filter(|_| !has_retry);
    Some(finding.fixes(afterwards.map(|fix| fix.after("Repair the webhook."))))
}

/// Adds the state of what serves the webhook, and the fixes for it.
fn with_server<'a>(cx: &Context<'a>, call: &FailedCall<'a>, finding: Finding) -> Finding {
    let Some(service) = &call.service else {
        return finding.fix(Fix::advice("Repair the server at the webhook's URL."));
    };
    // The operator's own finding is part of this one, since both have one cause.
    let of_operator = call.csv.and_then(|csv| pods::findings(cx, csv).into_iter().next());
    if let Some(operator) = of_operator {
        return finding
            .note("Because", operator.summary)
            .evidence(operator.evidence)
            .fixes(operator.fixes)
            .explains([Subject::Pods(operator.object, operator.code)]);
    }
    if call.is_service_missing {
        let removal = call.object.as_ref().filter(|_| call.csv.is_none()).map(|o| match o.kind {
            Kind::Crd => disable_conversion(o),
            _ => remove_webhook(o, &call.name, call.has_others),
        });
        let restore = format!("Restore Service {service}, or the operator that it belongs to.");
        return finding
            .note("Because", format!("Service {service} does not exist"))
            .fixes(removal)
            .fix(Fix::advice(restore));
    }
    let pods = call.pods.as_deref().unwrap_or_default();
    let list_pods = Action::get(Target::every_in("pods", &service.namespace), Show::Wide);
    let Some(ready) = pods.iter().find(|pod| pod.is_ready()) else {
        let Some(problem) = PodProblem::of_pods(cx, pods.iter().copied()) else {
            let state = match call.pods {
                Some(_) => format!("Service {service} selects no pod"),
                None => format!("the pods of Service {service} could not be listed"),
            };
            let description = format!("Start the pods behind Service {service}. To list them:");
            return finding.note("Pods", state).fix(Fix::new(description, [list_pods]));
        };
        return finding
            .note("Because", format!("Service {service} {}", problem.headline()))
            .fixes(problem.advice())
            .evidence(problem.evidence);
    };
    let advice = match call.error {
        Some(WebhookError::Certificate) => {
            "Make the webhook's caBundle match the certificate that its pod serves."
        }
        Some(WebhookError::Timeout) => {
            "Let the API server reach the pod: check NetworkPolicies and the firewall between the \
             control plane and the nodes."
        }
        _ => "Find out why the pod does not serve the webhook on the Service's target port.",
    };
    let log = Look::Log { target: (&ready.reference()).into(), container: None, previous: false };
    finding
        .cite("Pod", *ready, format!("{} behind Service {service} is ready", ready.name()))
        .fix(Fix::new(format!("{advice} To read its log:"), [Action::Look(log)]))
}
