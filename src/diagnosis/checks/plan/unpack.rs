//! The Jobs that unpack bundles, in the catalog's namespace.

use std::collections::BTreeMap;

use crate::diagnosis::pod::{PodCause, PodProblem};
use crate::diagnosis::{Check, Code, Context, Evidence, Explanation, Finding, Fix, Subject};
use crate::model::{
    Action, Condition, Event, Job, Kind, Object, ObjectRef, Phase, Pod, Subscription,
};

pub static FAILED: Explanation = Explanation {
    code: Code::BundleUnpackFailed,
    on: "Subscription or ClusterExtension",
    title: "A bundle cannot be unpacked",
    meaning: "OLM unpacks each bundle with a Job, named by a hash, in the catalog's namespace. \
        When its pod cannot run, OLM says nothing for ten minutes and then reports only \
        DeadlineExceeded. The usual causes are a bundle image that was not mirrored, a quota \
        and a NetworkPolicy. A failed Job blocks every later try, also from a new \
        Subscription. OLM v1 has no Job: operator-controller pulls the image, and keeps trying.",
    remedy: "Mend the cause, then delete that Job. Do not delete all Jobs and ConfigMaps of the \
        namespace, and do not uninstall a running operator.",
};

pub const CHECK: Check = Check {
    explanations: &[&FAILED],
    run: |cx| cx.namespaces().flat_map(|namespace| check(cx, namespace)).collect(),
};

/// A Job that has not completed, and the Subscription that waits for it.
pub struct Unpacking<'a> {
    pub job: &'a Job,
    pub subscription: &'a Subscription,
}

/// What says that the Subscription's namespace is unpacking, or failed to.
fn sign<'a>(cx: &Context<'a>, subscription: &'a Subscription) -> Option<&'a Condition> {
    let conditions = &subscription.status.conditions;
    // Before OpenShift 4.14 the plan came first, and the progress is there.
    let in_plan = |kind| {
        let plan = cx.plan_of(subscription).found().filter(|plan| !plan.is_complete())?;
        plan.status.bundle_lookups.iter().find_map(|lookup| lookup.conditions.if_true(kind))
    };
    (conditions.if_true("BundleUnpackFailed").or_else(|| in_plan("BundleLookupFailed")))
        .or_else(|| conditions.if_true("BundleUnpacking"))
        .or_else(|| in_plan("BundleLookupPending"))
}

/// OLM stamps every Subscription of the namespace, so the bundle has to tell whose Job it is.
pub fn unfinished<'a>(cx: &Context<'a>, namespace: &str) -> Vec<Unpacking<'a>> {
    let stamped: Vec<&Subscription> =
        cx.subscriptions_in(namespace).filter(|s| sign(cx, s).is_some()).collect();
    if stamped.is_empty() {
        return Vec::new();
    }
    let mut latest: BTreeMap<(&str, &str), &Job> = BTreeMap::new();
    for place in cx.layout.catalog_namespaces(cx.snapshot, namespace) {
        for (job, image) in cx.seen::<Job>(place).filter_map(|job| Some((job, job.bundle_image()?)))
        {
            let held = latest.entry((job.namespace(), image)).or_insert(job);
            if (job.is_complete(), job.created()) > (held.is_complete(), held.created()) {
                *held = job;
            }
        }
    }
    let open = latest.into_iter().filter(|(_, job)| !job.is_complete());
    open.filter_map(|((_, image), job)| {
        Some(Unpacking { job, subscription: owner(cx, &stamped, job, image)? })
    })
    .collect()
}

fn owner<'a>(
    cx: &Context<'a>,
    stamped: &[&'a Subscription],
    job: &Job,
    image: &str,
) -> Option<&'a Subscription> {
    cx.want_list::<Pod>(job.namespace());
    cx.want_list::<Event>(job.namespace());
    let first = stamped.first()?;
    let by_plan = stamped.iter().find(|s| {
        let lookups = cx
            .plan_of(s)
            .found()
            .filter(|plan| !plan.is_complete())
            .into_iter()
            .flat_map(|plan| &plan.status.bundle_lookups);
        lookups
            .into_iter()
            .any(|lookup| &*lookup.path == image && s.current_csv() == Some(&lookup.identifier))
    });
    let catalogs = cx.objects.catalogs.seen_in(job.namespace());
    let packages = catalogs
        .filter_map(|catalog| cx.content_at_hand(&catalog.key()))
        .flat_map(|content| content.packages.values());
    let bundle = packages
        .flat_map(|p| p.bundles.values().map(move |bundle| (p, bundle)))
        .find(|(_, bundle)| bundle.image == image);
    let is_of = |s: &Subscription| match bundle {
        Some((package, _)) => package.name == s.spec.package,
        None => image
            .split('@')
            .next()
            .is_some_and(|name| name.contains(s.spec.package.trim_end_matches("-operator"))),
    };
    let is_old_news = |s: &Subscription| match bundle {
        Some((_, bundle)) => s.installed_csv() == Some(&bundle.name),
        None => cx.installed_csv(s).is_some_and(|csv| job.created() < csv.created()),
    };
    if let Some(named) = by_plan.or_else(|| stamped.iter().find(|s| is_of(s))) {
        return (by_plan.is_some() || !is_old_news(named)).then_some(*named);
    }
    // It may be a dependency's, unless it is plainly for a Subscription somewhere else.
    let is_foreign = job.namespace() != first.namespace()
        && cx
            .objects
            .catalogs
            .seen_in(job.namespace())
            .flat_map(|catalog| cx.subscribers(&catalog.key()))
            .any(|s| is_of(s));
    let has_failed = |s: &'a Subscription| {
        sign(cx, s).is_some_and(|sign| {
            sign.kind.ends_with("Failed") || sign.message.contains("pull failed")
        })
    };
    let is_waiting = |s: &Subscription| {
        cx.csv_of(s).found().is_none()
            && cx.plan_of(s).found().is_none_or(|plan| plan.status.steps.is_empty())
    };
    let could_be = |s: &&&'a Subscription| {
        !is_foreign
            && s.spec.source_namespace == job.namespace()
            && (is_waiting(s) || has_failed(s))
    };
    stamped.iter().filter(could_be).max_by_key(|s| is_waiting(s)).copied()
}

fn check(cx: &Context, namespace: &str) -> Vec<Finding> {
    let jobs = unfinished(cx, namespace);
    let mut findings: Vec<Finding> =
        jobs.iter().filter_map(|unpacking| from_job(cx, unpacking)).collect();
    if jobs.is_empty() {
        findings.extend(from_condition(cx, namespace));
    }
    let plans =
        cx.subscriptions_in(namespace).filter_map(|s| cx.plan_of(s).found()).filter(|plan| {
            plan.status
                .bundle_lookups
                .iter()
                .any(|lookup| lookup.conditions.0.iter().any(|c| c.status == "True"))
        });
    let plans: Vec<Subject> = plans.map(Subject::of).collect();
    findings
        .into_iter()
        .map(|finding| finding.stops_resolution(cx, namespace).explains(plans.clone()))
        .collect()
}

fn trouble<'a>(cx: &Context<'a>, job: &Job, image: &str) -> Option<PodProblem<'a>> {
    let pods = cx
        .seen::<Pod>(job.namespace())
        .filter(|pod| job.owns(pod) && pod.status.phase != Phase::Succeeded);
    let of_pods = PodProblem::of_pods(cx, pods.clone());
    if of_pods
        .as_ref()
        .is_some_and(|trouble| !trouble.is_starting() && trouble.cause != PodCause::Ended)
    {
        return of_pods;
    }
    // At its deadline a Job loses its pods, and only their events are left.
    let last =
        cx.events(&job.reference()).into_iter().rfind(|event| event.reason.ends_with("Create"));
    let refusal = last.filter(|event| event.reason == "FailedCreate" && pods.count() == 0);
    refusal.and_then(|event| PodProblem::of_refusal(&job.reference(), &event.message)).or_else(
        || {
            let failed_pull = format!("Failed to pull image \"{image}\"");
            let events = cx.seen::<Event>(job.namespace()).filter(|event| {
                event.message.starts_with(&failed_pull) && event.time() >= job.created()
            });
            let event = events.max_by_key(|event| event.time()).filter(|_| of_pods.is_none())?;
            Some(PodProblem::of_pull(
                cx,
                &ObjectRef::new(Kind::Pod, job.namespace(), &event.involved_object.name),
                image,
                &event.message,
            ))
        },
    )
}

fn from_job(cx: &Context, &Unpacking { job, subscription }: &Unpacking) -> Option<Finding> {
    let image = job.bundle_image()?;
    let end = job.status.conditions.if_true("Failed");
    let trouble = trouble(cx, job, image);
    // A pod that failed once is tried again, unless its cause is one that stays.
    if end.is_none() && trouble.is_none() {
        return None;
    }
    let how = trouble.as_ref().map_or("has failed".into(), PodProblem::headline);
    let summary =
        format!("Subscription {} cannot unpack its bundle: the Job {how}", subscription.key());
    let state = end.map_or("is still trying".into(), |end| {
        format!("has given up ({}: {})", end.reason, end.message)
    });
    let is_pull = matches!(&trouble, Some(PodProblem { cause: PodCause::Pull(pull), .. }) if pull.image == image);
    let advice = trouble.as_ref().map(|trouble| trouble.advice()).unwrap_or_default();
    let retry = end.map(|_| {
        let delete = [Action::delete(&job.reference())];
        retry(cx, subscription, "Delete the failed Job, and OLM unpacks again. If the cause is still there, it shows within seconds.", delete)
    });
    let finding = Finding::new(Code::BundleUnpackFailed, subscription.reference(), summary)
        .cite("Bundle", job, if is_pull { "" } else { image })
        .evidence(trouble.into_iter().flat_map(|trouble| trouble.evidence))
        .cite("Job", job, format!("{} {state}", job.key()))
        .fixes(retry)
        .fixes(advice);
    Some(finding)
}

/// Where the plan came first it has Failed with the Job, and has to go too.
fn retry(
    cx: &Context,
    subscription: &Subscription,
    description: &str,
    commands: impl IntoIterator<Item = Action>,
) -> Fix {
    let plan = cx
        .plan_of(subscription)
        .found()
        .filter(|plan| plan.has_failed() && cx.csv_of(subscription).found().is_none());
    let again = plan.map_or_else(|| vec![cx.nudge(subscription)], |plan| cx.delete_plan(plan));
    Fix::new(description, commands.into_iter().chain(again))
}

/// With no Job in sight, OLM's words are all there is.
fn from_condition(cx: &Context, namespace: &str) -> Option<Finding> {
    let is_failure = |sign: &Condition| {
        sign.kind.ends_with("Failed")
            || sign.message.contains("pull failed")
            || sign.message.contains("ImagePull")
    };
    let failed = cx
        .subscriptions_in(namespace)
        .filter_map(|s| Some((s, sign(cx, s).filter(|sign| is_failure(sign))?)));
    let (subscription, said) = failed.min_by_key(|(s, _)| cx.is_settled(s))?;
    let place = subscription.spec.source_namespace.as_str();
    let is_listed = cx.objects.jobs.coverage.is_complete(place);
    // While a Job only tries, it exists; so without one, words about a pull are left over.
    if is_listed && !said.kind.ends_with("Failed") {
        return None;
    }
    let fix = if is_listed {
        retry(
            cx,
            subscription,
            "The failed Job is gone. Have OLM unpack again; if the cause is still there, it shows within seconds.",
            [],
        )
    } else {
        Fix::new(
            "Mend what the unpack Job's pods and events show, then delete that Job. To find it:",
            [Action::list(Kind::Job, place)],
        )
    };
    let lookups = cx.plan_of(subscription).found().into_iter().filter(|plan| !plan.is_complete());
    let bundles = lookups.flat_map(|plan| {
        plan.status
            .bundle_lookups
            .iter()
            .map(|lookup| Evidence::new("Bundle", plan.reference(), &lookup.path))
    });
    let finding = Finding::new(
        Code::BundleUnpackFailed,
        subscription.reference(),
        format!("Subscription {} cannot unpack its bundle", subscription.key()),
    )
    .evidence(bundles)
    .note("OLM says", said)
    .fix(fix)
    .depends_on([Subject::resolution(namespace)]);
    Some(finding.likely())
}
