//! A bundle that cannot be unpacked.

use serde_json::json;

use super::jobs::{self, blocks_unpacking};
use crate::diagnosis::checks::plan::sync::sync_error;
use crate::diagnosis::checks::refusal;
use crate::diagnosis::controller_log::WORTH_READING;
use crate::diagnosis::network::{allow_egress, denied_egress};
use crate::diagnosis::pod::{PodCause, PodProblem};
use crate::diagnosis::{Check, Code, Context, Evidence, Explanation, Finding, Fix, Subject};
use crate::messages::Message;
use crate::messages::catalog_operator::{InstallError, InstallStage};
use crate::messages::job_controller::JobEventReason;
use crate::messages::runtime::PullWrapper;
use crate::messages::unpacker::UnpackError;
use crate::model::text::list;
use crate::model::{Action, Event, Job, Kind, LogKey, Object, ObjectRef, Phase, Pod, Subscription};

static FAILED: Explanation = Explanation {
    code: Code::BundleUnpackFailed,
    on: "Subscription or ClusterExtension",
    title: "A bundle cannot be unpacked",
    meaning: "OLM unpacks each bundle with a Job, named by a hash, in the catalog's namespace. \
        When its pod cannot run, OLM says nothing for ten minutes and then reports only \
        DeadlineExceeded. The usual causes are a bundle image that was not mirrored, a quota \
        and a NetworkPolicy. A failed Job blocks every later try, also from a new \
        Subscription. OLM v1 has no Job: operator-controller pulls the image, and keeps trying.",
    remedy: "Remove the cause, then delete that Job. A bundle that is too large for a \
        ConfigMap (1 MiB) or has no manifests never unpacks, and takes another version. Do not delete all Jobs and ConfigMaps of the \
        namespace, and do not uninstall a running operator.",
};

pub const CHECK: Check = Check {
    explanations: &[&FAILED],
    run: |cx| cx.namespaces().flat_map(|namespace| check(cx, namespace)).collect(),
};

/// The port of the `kubernetes` Service, and the usual one behind it.
const API_SERVER_PORTS: [u16; 2] = [443, 6443];

fn check(cx: &Context, namespace: &str) -> Vec<Finding> {
    let unfinished = jobs::unfinished(cx, namespace);
    let mut findings: Vec<Finding> =
        unfinished.iter().filter_map(|(job, owner)| from_job(cx, job, owner)).collect();
    if unfinished.is_empty() {
        findings.extend(from_sync_error(cx, namespace).or_else(|| from_condition(cx, namespace)));
    }
    findings.into_iter().map(|finding| blocks_unpacking(cx, namespace, finding)).collect()
}

fn cannot_unpack(subscription: &Subscription, cause: Option<String>) -> Finding {
    let cause = cause.map(|cause| format!(": {cause}")).unwrap_or_default();
    let summary = format!("Subscription {} cannot unpack its bundle{cause}", subscription.key());
    Finding::new(Code::BundleUnpackFailed, subscription.reference(), summary)
}

fn from_job(cx: &Context, job: &Job, subscription: &Subscription) -> Option<Finding> {
    let image = job.bundle_image()?;
    let end = job.status.conditions.if_true("Failed");
    let problem = pod_problem(cx, job, image);
    let exit = problem.as_ref().and_then(|problem| unpack_error(cx, problem));
    let delete = |description: &str| {
        end.map(|_| retry(cx, subscription, description, [Action::delete(&job.reference())]))
    };
    let may_be_network = match (&exit, &problem) {
        (Some((error, _)), _) => !error.is_permanent(),
        (None, Some(problem)) => problem.is_starting() && cx.age(job.created()) > WORTH_READING,
        (None, None) => end.is_some(),
    };
    let policy = may_be_network.then(|| network_policy(cx, job)).flatten();
    let finding = match (policy, &exit, &problem) {
        (Some((evidence, allow)), ..) => {
            let cause = "a NetworkPolicy keeps the Job from the API server".into();
            let again = [Action::delete(&job.reference())];
            let fix = allow.followed_by(retry(cx, subscription, "Then delete the Job.", again));
            cannot_unpack(subscription, Some(cause))
                .evidence([evidence])
                .fix(fix)
                .certain_if(exit.is_some())
        }
        (None, Some((error, _)), _) => {
            let advice = match error {
                UnpackError::BundleTooLarge => Fix::advice(
                    "Use a release of the operator with a smaller bundle, and report the size to \
                     its publisher. Another attempt ends the same way.",
                ),
                UnpackError::ApiServerUnreachable => Fix::advice(
                    "Let the Job's pod reach the API server: check firewalls, proxy settings and \
                     the pod network.",
                ),
                UnpackError::NotABundle | UnpackError::FilesUnreadable => {
                    refusal::report_to_publisher()
                }
            };
            let again =
                delete("After that, delete the failed Job.").filter(|_| !error.is_permanent());
            cannot_unpack(subscription, Some(error.to_string()))
                .fix(advice)
                .fixes(again.map(|fix| fix.after("Remove the cause.")))
        }
        // A pod that starts, or that failed once for no known cause, may yet succeed.
        (None, None, problem)
            if end.is_none() && problem.as_ref().is_none_or(|p| p.is_starting()) =>
        {
            return None;
        }
        (None, None, problem) => {
            let how = problem.as_ref().map_or("has failed".into(), PodProblem::headline);
            let again = delete(
                "Delete the failed Job, and OLM unpacks again. If the cause is still there, it \
                 shows within seconds.",
            );
            let mut fixes = problem.as_ref().map(PodProblem::advice).unwrap_or_default();
            // A container that exits does so again, while a registry or a quota may have changed.
            let exits = problem.as_ref().is_some_and(|problem| problem.container.is_some());
            match again {
                Some(again) if exits => fixes.push(again.after("Remove the cause.")),
                Some(again) => fixes.insert(0, again),
                None => {}
            }
            cannot_unpack(subscription, Some(format!("the Job {how}"))).fixes(fixes)
        }
    };
    let names_image = matches!(&problem, Some(PodProblem { cause: PodCause::Pull(pull), .. }) if pull.image == image);
    let state = end.map_or("is still trying".into(), |end| {
        format!("has failed ({}: {})", end.reason, end.message)
    });
    let evidence = match exit {
        Some((_, line)) => vec![line],
        None => problem.map(|problem| problem.evidence).unwrap_or_default(),
    };
    let finding = finding.cite("Bundle", job, if names_image { "" } else { image });
    Some(finding.evidence(evidence).cite("Job", job, format!("{} {state}", job.key())))
}

fn pod_problem<'a>(cx: &Context<'a>, job: &Job, image: &str) -> Option<PodProblem<'a>> {
    let pods = cx.seen::<Pod>(job.namespace());
    let mut pods = pods.filter(|pod| job.owns(pod) && pod.status.phase != Phase::Succeeded);
    let of_pods = PodProblem::of_pods(cx, pods.clone());
    if pods.next().is_some() {
        return of_pods.filter(|problem| problem.cause != PodCause::Ended);
    }
    // At its deadline a Job loses its pods, and only events are left.
    let events = cx.events(&job.reference());
    let last = events.into_iter().rfind(|event| JobEventReason::of(&event.reason).is_some());
    if let Some(event) = last.filter(|event| JobEventReason::PodRefused.is_in(&event.reason)) {
        return PodProblem::of_refusal(&job.reference(), &event.message);
    }
    let failed_pulls = cx.seen::<Event>(job.namespace()).filter(|event| {
        event.time() >= job.created()
            && PullWrapper::Kubelet
                .find(&event.message)
                .is_some_and(|pull| pull.name("image") == image)
    });
    let event = failed_pulls.max_by_key(|event| event.time())?;
    let pod = ObjectRef::new(Kind::Pod, job.namespace(), &event.involved_object.name);
    Some(PodProblem::of_pull(cx, &pod, image, &event.message))
}

/// The last line of the container that exited which says why.
fn unpack_error(cx: &Context, problem: &PodProblem) -> Option<(UnpackError, Evidence)> {
    let (pod, container) = problem.pod.zip(problem.container)?;
    let message = container.state.terminated.as_ref().map(|exit| &*exit.message);
    let log = cx.log(LogKey { pod: pod.key(), container: container.name.clone(), previous: false });
    let mut lines = log.into_iter().chain(message).flat_map(|text| text.lines().rev());
    lines.find_map(|line| {
        Some((UnpackError::of(line)?, Evidence::new("Log", pod.reference(), line)))
    })
}

/// The pod writes the bundle to a ConfigMap. Recent releases create a policy that allows this.
fn network_policy(cx: &Context, job: &Job) -> Option<(Evidence, Fix)> {
    const UNPACK_LABEL: &str = "operatorframework.io/bundle-unpack-ref";
    let (namespace, labels) = (job.namespace(), &job.spec.template.metadata.labels);
    let policies = denied_egress(cx, namespace, labels, &API_SERVER_PORTS);
    let names = list(policies.iter().map(|policy| policy.name()));
    let text = format!("{names} in {namespace} allows the Job's pod no egress to the API server");
    let evidence = Evidence::new("Policy", policies.first()?.reference(), text);
    let key = if labels.contains_key(UNPACK_LABEL) { UNPACK_LABEL } else { "job-name" };
    let selector = json!({ "matchExpressions": [{ "key": key, "operator": "Exists" }] });
    let allow = allow_egress("allow-bundle-unpack", namespace, selector, &API_SERVER_PORTS);
    Some((evidence, Fix::new("Allow egress from unpack pods to the API server.", [allow])))
}

/// Where the plan came first it has Failed with the Job, and has to go too.
fn retry(
    cx: &Context,
    subscription: &Subscription,
    description: &str,
    actions: impl IntoIterator<Item = Action>,
) -> Fix {
    let plan = cx.plan_of(subscription).found();
    let plan = plan.filter(|plan| plan.has_failed() && cx.csv_of(subscription).found().is_none());
    let again = plan.map_or_else(|| vec![cx.nudge(subscription)], |plan| cx.delete_plan(plan));
    Fix::new(description, actions.into_iter().chain(again))
}

/// OLM cannot create the Job and its ConfigMap, or cannot use what was unpacked.
fn from_sync_error(cx: &Context, namespace: &str) -> Option<Finding> {
    let error = sync_error(cx, namespace)?;
    let (inner, subscription) = (error.innermost(), error.subscription);
    let is_invalid = inner.olm() == Some(InstallError::BundleInvalid);
    if !is_invalid && (error.stage() != Some(InstallStage::Unpacking) || inner.is_transient()) {
        return None;
    }
    let fixes = match refusal::advice(&inner, &subscription.spec.source_namespace) {
        _ if is_invalid => vec![refusal::report_to_publisher()],
        Some(advice) => {
            let again = retry(cx, subscription, "After that, have OLM try again at once.", []);
            vec![advice, again.after("Remove the cause.")]
        }
        None => vec![cx.read_olm_log("catalog-operator")],
    };
    let finding = cannot_unpack(subscription, inner.meaning()).evidence([error.evidence.clone()]);
    Some(finding.fixes(fixes).claims_object())
}

/// Without a Job, OLM's words are all there is.
fn from_condition(cx: &Context, namespace: &str) -> Option<Finding> {
    let is_in_plan = |s: &&Subscription| {
        let mut conditions = jobs::lookups(cx, s).iter().flat_map(|lookup| &lookup.conditions.0);
        conditions.any(|condition| condition.status == "True" && jobs::is_failure(condition))
    };
    let subscription = (cx.subscriptions_in(namespace).find(is_in_plan))
        .or_else(|| jobs::waiting_on(cx, namespace, jobs::FAILED))
        .or_else(|| jobs::waiting_on(cx, namespace, jobs::UNPACKING))?;
    let condition = jobs::condition(cx, subscription).filter(|c| jobs::is_failure(c))?;
    let place = subscription.spec.source_namespace.as_str();
    let is_listed = cx.objects.jobs.coverage.is_complete(place);
    // A Job that still tries exists, and so does the failed one of an upgrade until it is retried.
    let may_be_behind =
        !cx.is_settled(subscription) || !cx.offered(subscription, None).is_unknown();
    let is_left_over = is_listed && !(jobs::is_final(condition) && may_be_behind);
    let has_failed_plan = cx.plan_of(subscription).found().is_some_and(|plan| plan.has_failed());
    if is_left_over
        || (jobs::completed(cx, subscription).is_some() && !has_failed_plan)
        || sync_error(cx, namespace).is_some()
    {
        return None;
    }
    let fix = if is_listed {
        let description = "The failed Job is gone. Have OLM unpack again; if the cause is still \
            there, it shows within seconds.";
        retry(cx, subscription, description, [])
    } else {
        Fix::new(
            "Fix what the unpack Job's pods and events show, then delete that Job. To find it:",
            [Action::list(Kind::Job, place)],
        )
    };
    let bundles = jobs::lookups(cx, subscription).iter().map(|lookup| &lookup.path);
    let finding = cannot_unpack(subscription, None)
        .evidence(bundles.map(|image| Evidence::new("Bundle", subscription.reference(), image)))
        .note("OLM says", condition)
        .fix(fix)
        .depends_on([Subject::resolution(namespace)]);
    Some(finding.likely())
}
