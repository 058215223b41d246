//! Which unpack Job belongs to which Subscription. OLM sets its conditions on every Subscription of
//! the namespace, and shares a Job between namespaces, so only the bundle can tell.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::diagnosis::{Context, Finding, Subject};
use crate::messages::Message;
use crate::messages::unpacker::UnpackStatus;
use crate::model::{BundleLookup, Condition, Event, Job, Object, Pod, Subscription};

pub const FAILED: &str = "BundleUnpackFailed";
pub const UNPACKING: &str = "BundleUnpacking";
const LOOKUP_FAILED: &str = "BundleLookupFailed";

/// Before OpenShift 4.14 the plan comes first, and has the progress.
pub fn lookups<'a>(cx: &Context<'a>, subscription: &Subscription) -> &'a [BundleLookup] {
    let plan = cx.plan_of(subscription).found().filter(|plan| !plan.is_complete());
    plan.map_or(&[], |plan| &plan.status.bundle_lookups)
}

/// What says that the Subscription's namespace is unpacking, or failed to.
pub fn condition<'a>(cx: &Context<'a>, subscription: &'a Subscription) -> Option<&'a Condition> {
    let conditions = &subscription.status.conditions;
    let in_plan = |kind| lookups(cx, subscription).iter().find_map(|l| l.conditions.if_true(kind));
    (conditions.if_true(FAILED).or_else(|| in_plan(LOOKUP_FAILED)))
        .or_else(|| conditions.if_true(UNPACKING))
        .or_else(|| in_plan("BundleLookupPending"))
}

pub fn is_final(condition: &Condition) -> bool {
    [FAILED, LOOKUP_FAILED].contains(&condition.kind.as_str())
}

pub fn is_failure(condition: &Condition) -> bool {
    is_final(condition) || UnpackStatus::PullFailed.is_in(&condition.message)
}

/// The Subscription that a condition is likeliest to be about, unless the condition is left over.
/// Once it has made a plan, `syncResolvingNamespace` clears it on all but the plan's Subscriptions.
pub fn waiting_on<'a>(cx: &Context<'a>, namespace: &str, kind: &str) -> Option<&'a Subscription> {
    let has_it = |s: &&Subscription| s.status.conditions.if_true(kind).is_some();
    let mut all = cx.subscriptions_in(namespace);
    if let Some(unresolved) = all.clone().filter(has_it).find(|s| s.current_csv().is_none()) {
        return Some(unresolved);
    }
    let may_upgrade = |s: &&Subscription| {
        let head = || cx.offered(s, None).found().map(|head| head.name.as_str());
        cx.is_settled(s) && head() != s.installed_csv()
    };
    all.clone().all(|s| has_it(&s)).then(|| all.find(may_upgrade)).flatten()
}

/// The image that OLM asked for. A webhook that rewrites images leaves the variable as it is.
pub fn requested_image(job: &Job) -> Option<&str> {
    let pulled = job.bundle_image()?;
    let variable = job.spec.template.spec.env("CONTAINER_IMAGE").map(|variable| &*variable.value);
    Some(variable.filter(|image| !image.is_empty()).unwrap_or(pulled))
}

/// For each bundle the Job that counts: a complete one, or else the newest.
fn latest<'a>(cx: &Context<'a>, namespace: &str) -> impl Iterator<Item = &'a Job> + use<'a> {
    let mut latest: BTreeMap<(&str, &str), &Job> = BTreeMap::new();
    for place in cx.layout.catalog_namespaces(cx.snapshot, namespace) {
        for job in cx.seen::<Job>(place) {
            let Some(image) = requested_image(job) else { continue };
            let best = latest.entry((job.namespace(), image)).or_insert(job);
            if (job.is_complete(), job.created()) > (best.is_complete(), best.created()) {
                *best = job;
            }
        }
    }
    latest.into_values()
}

/// The Jobs that have not completed, each with the Subscription that waits for it.
pub fn unfinished<'a>(cx: &Context<'a>, namespace: &str) -> Rc<[(&'a Job, &'a Subscription)]> {
    cx.memos.unpack_jobs.get(namespace, || {
        let subscriptions = cx.subscriptions_in(namespace);
        let candidates: Vec<_> = subscriptions.filter(|s| condition(cx, s).is_some()).collect();
        if candidates.is_empty() {
            return Rc::default();
        }
        let open = latest(cx, namespace).filter(|job| !job.is_complete());
        open.filter_map(|job| Some((job, owner(cx, &candidates, job)?))).collect()
    })
}

/// The Job that has unpacked a bundle which the Subscription has yet to install.
pub fn completed<'a>(cx: &Context<'a>, subscription: &Subscription) -> Option<&'a Job> {
    let mut complete = latest(cx, subscription.namespace()).filter(|job| job.is_complete());
    complete.find(|job| {
        let bundle = UnpackedBundle::of(cx, job);
        bundle.is_for(subscription) && !bundle.is_installed_by(cx, subscription)
    })
}

struct UnpackedBundle<'a> {
    job: &'a Job,
    /// Its package and its name, if the catalog's content is at hand.
    listed: Option<(&'a str, &'a str)>,
}

impl<'a> UnpackedBundle<'a> {
    fn of(cx: &Context<'a>, job: &'a Job) -> Self {
        let catalogs = cx.objects.catalogs.seen_in(job.namespace());
        let contents = catalogs.filter_map(|catalog| cx.content_at_hand(&catalog.key()));
        let image = requested_image(job);
        let listed = contents.flat_map(|content| content.packages.values()).find_map(|package| {
            let bundle = package.bundles.values().find(|bundle| Some(&*bundle.image) == image)?;
            Some((&*package.name, &*bundle.name))
        });
        Self { job, listed }
    }

    fn is_for(&self, subscription: &Subscription) -> bool {
        let wanted = &subscription.spec.package;
        let repository = requested_image(self.job).and_then(|image| image.split('@').next());
        let by_image = repository.is_some_and(|r| r.contains(wanted.trim_end_matches("-operator")));
        self.listed.map_or(by_image, |(package, _)| package == wanted)
    }

    fn is_installed_by(&self, cx: &Context, subscription: &Subscription) -> bool {
        match self.listed {
            Some((_, name)) => subscription.installed_csv() == Some(name),
            None => {
                cx.installed_csv(subscription).is_some_and(|c| self.job.created() < c.created())
            }
        }
    }
}

fn owner<'a>(
    cx: &Context<'a>,
    candidates: &[&'a Subscription],
    job: &'a Job,
) -> Option<&'a Subscription> {
    cx.want_list::<Pod>(job.namespace());
    cx.want_list::<Event>(job.namespace());
    let (image, candidates) = (requested_image(job)?, candidates.iter().copied());
    let is_planned = |s: &&Subscription| {
        let mut lookups = lookups(cx, s).iter();
        lookups.any(|lookup| &*lookup.path == image && s.current_csv() == Some(&lookup.identifier))
    };
    if let Some(planned) = candidates.clone().find(is_planned) {
        return Some(planned);
    }
    let bundle = UnpackedBundle::of(cx, job);
    if let Some(named) = candidates.clone().find(|s| bundle.is_for(s)) {
        return (!bundle.is_installed_by(cx, named)).then_some(named);
    }
    // It may be a dependency's, unless it is plainly for a Subscription somewhere else.
    let catalogs = cx.objects.catalogs.seen_in(job.namespace());
    let mut subscribers = catalogs.flat_map(|catalog| cx.subscribers(&catalog.key()));
    if job.namespace() != candidates.clone().next()?.namespace()
        && subscribers.any(|s| bundle.is_for(s))
    {
        return None;
    }
    let is_waiting = |s: &Subscription| {
        cx.csv_of(s).found().is_none()
            && cx.plan_of(s).found().is_none_or(|plan| plan.status.steps.is_empty())
    };
    let could_be = |s: &&'a Subscription| {
        s.spec.source_namespace == job.namespace()
            && (is_waiting(s) || condition(cx, s).is_some_and(is_failure))
    };
    candidates.filter(could_be).max_by_key(|s| is_waiting(s))
}

/// A bundle that is not unpacked stops its namespace, and any plan that waits for it.
pub fn blocks_unpacking(cx: &Context, namespace: &str, finding: Finding) -> Finding {
    let is_pending = |lookup: &BundleLookup| lookup.conditions.0.iter().any(|c| c.status == "True");
    let waiting = cx.subscriptions_in(namespace).filter(|s| lookups(cx, s).iter().any(is_pending));
    let plans = waiting.filter_map(|s| cx.plan_of(s).found()).map(Subject::of);
    finding.explains(plans).stops_resolution(cx, namespace)
}
