//! An unpack Job that OLM replaces without end.

use std::collections::{BTreeMap, BTreeSet};

use jiff::SignedDuration;

use super::jobs::{self, blocks_unpacking, requested_image};
use crate::diagnosis::checks::recreation::{self, Difference};
use crate::diagnosis::{Check, Context, Finding, Subject};
use crate::messages::Message;
use crate::messages::job_controller::JobEventReason;
use crate::model::text::count;
use crate::model::{Event, Job, Kind, Object, ObjectRef, Pod, PodSpec, Scalar, Subscription};
use crate::pattern;

pub const CHECK: Check = Check {
    explanations: &[],
    run: |cx| cx.namespaces().filter_map(|namespace| check(cx, namespace)).collect(),
};

/// One Job has at most four pods, and OLM's own retry starts five minutes after the last.
const MOST_PODS: usize = 5;

fn check(cx: &Context, namespace: &str) -> Option<Finding> {
    let finding = with_job(cx, namespace).or_else(|| between_jobs(cx, namespace))?;
    Some(blocks_unpacking(cx, namespace, finding.depends_on([Subject::CatalogOperator])))
}

fn with_job(cx: &Context, namespace: &str) -> Option<Finding> {
    jobs::unfinished(cx, namespace).iter().find_map(|&(job, subscription)| {
        // OLM looks every five seconds, so it has accepted an older one.
        if cx.age(job.created()) > SignedDuration::from_mins(1) {
            return None;
        }
        let differences = differences(&job.spec.template.spec, requested_image(job));
        let pods = recent_pods(cx, job.namespace()).get(job.name()).map_or(0, BTreeSet::len);
        (!differences.is_empty() || pods > MOST_PODS)
            .then(|| finding(cx, subscription, &job.reference(), &differences, pods))
    })
}

/// Most of the time the Job has just been deleted, and only its pods and events are left.
fn between_jobs(cx: &Context, namespace: &str) -> Option<Finding> {
    let subscription = jobs::waiting_on(cx, namespace, jobs::UNPACKING)?;
    let place = subscription.spec.source_namespace.as_str();
    let has_job = |name: &str| cx.objects.jobs.get(place, name).found().is_some();
    if !jobs::unfinished(cx, namespace).is_empty() {
        return None;
    }
    let mut recent = recent_pods(cx, place).into_iter();
    let (name, pods) = recent.find(|(name, pods)| pods.len() > MOST_PODS && !has_job(name))?;
    let pod = pods.iter().find_map(|name| cx.objects.pods.get(place, name).found());
    let image = pod.and_then(|pod| pod.spec.env("CONTAINER_IMAGE")).map(|image| &*image.value);
    // A running operator often has the condition left over, and the Job may be for another one.
    let package = subscription.spec.package.trim_end_matches("-operator");
    if cx.is_settled(subscription) && !image.is_some_and(|image| image.contains(package)) {
        return None;
    }
    let differences = pod.map(|pod| differences(&pod.spec, image)).unwrap_or_default();
    let job = ObjectRef::new(Kind::Job, place, name);
    Some(finding(cx, subscription, &job, &differences, pods.len()))
}

fn finding(
    cx: &Context,
    subscription: &Subscription,
    job: &ObjectRef,
    differences: &[Difference],
    pods: usize,
) -> Finding {
    let summary =
        format!("OLM keeps replacing the unpack Job of Subscription {}", subscription.key());
    let pods = match pods {
        0 | 1 => String::new(),
        pods => format!(", with {} in the last five minutes", count(pods, "pod")),
    };
    recreation::finding(cx, subscription.reference(), job, &summary, differences)
        .note("Job", format!("{}{pods}", job.key()))
}

/// The pods of the last five minutes, by the name of their unpack Job. Events tell of deleted ones.
fn recent_pods<'a>(cx: &Context<'a>, place: &str) -> BTreeMap<&'a str, BTreeSet<&'a str>> {
    cx.want_list::<Job>(place);
    let pods = cx.seen::<Pod>(place).filter(|pod| cx.is_young(pod.created()));
    let pods = pods.filter_map(|pod| {
        pod.spec.container("extract")?;
        Some((pod.label("job-name")?, pod.name()))
    });
    // OLM names the Job by 63 digits of a hash.
    let events = cx.seen::<Event>(place).filter(|event| {
        cx.is_young(event.time())
            && JobEventReason::PodCreated.is_in(&event.reason)
            && pattern!(r"^[0-9a-f]{63}$").is_match(&event.involved_object.name)
    });
    let events = events.filter_map(|event| {
        Some((&*event.involved_object.name, event.message.rsplit(' ').next()?))
    });
    let mut by_job: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for (job, pod) in pods.chain(events) {
        by_job.entry(job).or_default().insert(pod);
    }
    by_job
}

/// What fails `DeepDerivative` in OLM's `ensureJob`: a value that OLM set has changed. Added keys,
/// and items at the end of a list, do not count. The images of OLM's own tools are not known.
fn differences(spec: &PodSpec, image: Option<&str>) -> Vec<Difference> {
    let mut found = Vec::new();
    if let Some((pull, image)) = spec.container("pull").zip(image) {
        found.extend(Difference::of("the image of container pull", image, &pull.image));
    }
    if let Some(first) = spec.containers.first() {
        found.extend(Difference::of("the first container", "extract", &first.name));
    }
    if let Some(first) = spec.init_containers.first().filter(|_| spec.container("util").is_some()) {
        found.extend(Difference::of("the first init container", "util", &first.name));
    }
    for (resource, wanted) in [("cpu", "10m"), ("memory", "50Mi")] {
        let own = ["extract", "util", "pull"].into_iter().filter_map(|name| spec.container(name));
        let mut requests = own.filter_map(|c| Some((c, c.resources.requests.get(resource)?)));
        let wanted_amount = Scalar::Text(wanted.into()).millis();
        if let Some((container, amount)) = requests.find(|(_, it)| it.millis() != wanted_amount) {
            let field = format!("resources.requests.{resource} of container {}", container.name);
            found.extend(Difference::of(&field, wanted, amount));
        }
    }
    found
}
