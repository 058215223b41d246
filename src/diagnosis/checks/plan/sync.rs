//! Finds the error with which `syncResolvingNamespace` ends before it has made a plan.

use std::rc::Rc;

use crate::diagnosis::checks::resolution::solve::resolve;
use crate::diagnosis::checks::unpack::jobs;
use crate::diagnosis::controller_log::WORTH_READING;
use crate::diagnosis::sync_error::SyncError;
use crate::diagnosis::{Context, Evidence};
use crate::messages::Message;
use crate::messages::unpacker::UnpackStatus;
use crate::model::{Key, Object, Phase};

pub fn sync_error<'a>(cx: &Context<'a>, namespace: &str) -> Option<Rc<SyncError<'a>>> {
    let read = || from_condition(cx, namespace).or_else(|| from_log(cx, namespace)).map(Rc::new);
    cx.memos.sync_errors.get(namespace, read)
}

/// `BundleUnpackFailed` also carries the errors that have nothing to do with an unpack Job.
fn from_condition<'a>(cx: &Context<'a>, namespace: &str) -> Option<SyncError<'a>> {
    let subscription = jobs::waiting_on(cx, namespace, jobs::FAILED)?;
    let message = &subscription.status.conditions.if_true(jobs::FAILED)?.message;
    (!message.is_empty() && UnpackStatus::of(message).is_none()).then(|| SyncError {
        subscription,
        message: message.to_string(),
        evidence: Evidence::new("OLM says", subscription.reference(), message),
    })
}

fn from_log<'a>(cx: &Context<'a>, namespace: &str) -> Option<SyncError<'a>> {
    let subscriptions = cx.subscriptions_in(namespace);
    let edited = subscriptions.clone().map(|s| s.metadata.last_edited()).max()?;
    if cx.age(edited) < WORTH_READING || cx.resolution_failure(namespace).is_some() {
        return None;
    }
    let has_no_plan = |s: &&_| cx.plan_of(s).found().is_none_or(|plan| plan.is_complete());
    let mut waiting = subscriptions.filter(has_no_plan);
    let subscription = waiting.clone().find(|s| s.current_csv().is_none()).or_else(|| {
        let resolution = resolve(cx, namespace)?;
        let mut upgraded = resolution.install.iter().flat_map(|install| &install.subscriptions);
        let name = upgraded.next()?;
        waiting.find(|s| s.name() == name)
    })?;
    // A plan or a Job that came later shows that OLM got past the error.
    let plans = cx.objects.plans.seen_in(namespace).filter(|plan| plan.status.phase != Phase::None);
    let jobs = jobs::unfinished(cx, namespace);
    let created = plans.map(Object::created).chain(jobs.iter().map(|(job, _)| job.created()));
    let since = created.max().flatten().max(edited);
    let logged = cx.catalog_operator_log().failure_since(&Key::new("", namespace), since)?;
    let message = logged.sync.error.to_string();
    Some(SyncError { subscription, message, evidence: logged.evidence() })
}
