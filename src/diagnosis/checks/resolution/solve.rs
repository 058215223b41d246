//! Runs the resolver for a namespace, once, and only where there is a question to answer.

use std::rc::Rc;

use super::orphaned;
use crate::catalog::requirement::Requirement;
use crate::diagnosis::Context;
use crate::model::{Object, Subscription};
use crate::resolver::{self, Fetch, InstalledCsv, Resolution};

pub fn resolve(cx: &Context, namespace: &str) -> Option<Rc<Resolution>> {
    let solve = || Some(Rc::new(resolver::resolve(cx, namespace, fetch(cx, namespace)?)));
    cx.memos.resolutions.get(namespace, solve)
}

/// Bundles are streamed only for a question that the cheaper calls have raised and cannot answer.
fn fetch(cx: &Context, namespace: &str) -> Option<Fetch> {
    let (subscriptions, failure) =
        (cx.subscriptions_in(namespace), cx.resolution_failure(namespace));
    let mut unresolved = subscriptions.clone().filter(|s| s.current_csv().is_none()).peekable();
    // Counting asks for every outline in one round.
    let is_behind = subscriptions.filter(|s| is_behind(cx, s)).count() > 0;
    let is_open = failure.is_some() || is_behind || unresolved.peek().is_some();
    if !(is_open || lacks_a_dependency(cx, namespace)) || orphaned::has_lost_status(cx, namespace) {
        return None;
    }
    let is_stuck = |s: &Subscription| failure.is_some() || !cx.is_young(s.created());
    let has_requirements = |subscription: &Subscription| {
        let head = cx.offered(subscription, None).found();
        head.is_some_and(|head| head.properties.iter().any(Requirement::is_stated_by))
    };
    let is_worth_streaming = is_behind
        || failure.as_ref().is_some_and(|f| !f.requirements.is_empty() || f.shared_api().is_some())
        || unresolved.filter(|s| is_stuck(s) && has_requirements(s)).count() > 0;
    Some(if is_worth_streaming { Fetch::WhenNeeded } else { Fetch::Nothing })
}

fn lacks_a_dependency(cx: &Context, namespace: &str) -> bool {
    let csvs = cx.objects.csvs.seen_in(namespace);
    let installed: Vec<InstalledCsv> =
        csvs.filter_map(|csv| InstalledCsv::read(csv, &[]).ok()).collect();
    InstalledCsv::any_lacks_a_dependency(&installed)
}

/// OLM has nothing more for it, yet it is not the head. That takes no more than the outline.
pub fn is_behind(cx: &Context, subscription: &Subscription) -> bool {
    let spec = &subscription.spec;
    let Some(csv) = cx.installed_csv(subscription).filter(|csv| cx.predecessor(csv).is_none())
    else {
        return false;
    };
    // A pending plan for a version that the channel no longer has is no upgrade.
    let is_upgrading = subscription.current_csv().is_some_and(|next| {
        let is_pending = cx.plan_of(subscription).found().is_some_and(|p| p.awaits_approval());
        next != csv.name() && !(is_pending && cx.offered(subscription, Some(next)).is_absent())
    });
    if is_upgrading || subscription.is_being_deleted() || cx.catalog_of(subscription).is_none() {
        return false;
    }
    let Some(outline) = cx.outline(&subscription.catalog(), &spec.package).found() else {
        return false;
    };
    let channels = outline.channels.iter();
    let followed = channels.filter(|(name, _)| spec.channel.is_empty() || **name == spec.channel);
    let heads: Vec<&str> = followed.filter_map(|(_, channel)| channel.head.as_deref()).collect();
    !heads.is_empty() && !heads.contains(&csv.name())
}
