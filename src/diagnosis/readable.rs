//! Whether enough of the scope was read to reach a verdict.

use super::Context;
use crate::model::{
    CatalogSource, ClusterCatalog, ClusterExtension, Coverage, Csv, InstallPlan, Object,
    OperatorGroup, Stored, Subscription, Unavailable,
};

/// Also notes each of OLM's lists that has a gap.
pub fn scope_is_readable(cx: &Context) -> bool {
    let is_in_scope = |namespace: &String| {
        namespace == Coverage::EVERYWHERE || cx.scope().is_none_or(|scope| scope == namespace)
    };
    let is_whole = !cx.snapshot.is_paste && !cx.snapshot.unread_in.iter().any(is_in_scope);
    subscriptions_are_readable(cx) & extensions_are_readable(cx) & is_whole
}

fn subscriptions_are_readable(cx: &Context) -> bool {
    if cx.snapshot.is_dump_of_v1_alone() {
        let damage = cx.objects.subscriptions.coverage.damage(Coverage::EVERYWHERE);
        if !cx.objects.subscriptions.coverage.is_complete(Coverage::EVERYWHERE) {
            cx.skip("OLM v0", "the dump has none of its objects");
        }
        return damage.is_none();
    }
    let place = cx.scope().unwrap_or(Coverage::EVERYWHERE);
    let busy: Vec<&str> =
        cx.namespaces().filter(|ns| cx.subscriptions_in(ns).next().is_some()).collect();
    is_readable::<CatalogSource>(cx, &cx.layout.global_namespace);
    for namespace in &busy {
        is_readable::<OperatorGroup>(cx, namespace);
    }
    if cx.layout.global_is_guess && !busy.is_empty() {
        let guess = &cx.layout.global_namespace;
        cx.skip(
            "the global catalog namespace",
            format!("{guess} is a guess; --global-namespace sets it"),
        );
    }
    let mut readable = is_readable::<Subscription>(cx, place) & is_readable::<Csv>(cx, place);
    for subscription in cx.subscriptions() {
        let namespace = subscription.namespace();
        if cx.csv_of(subscription).is_unknown() {
            // A CSV that is yet to be created is no gap.
            readable &=
                is_readable::<Csv>(cx, namespace) && subscription.status.state == "UpgradePending";
            note_gap::<Csv>(cx, namespace);
        }
        if cx.plan_of(subscription).is_unknown()
            || cx.objects.plans.coverage.failure(namespace).is_some()
        {
            readable &= is_readable::<InstallPlan>(cx, namespace) && cx.is_settled(subscription);
            note_gap::<InstallPlan>(cx, namespace);
        }
    }
    readable
}

/// Few users of OLM v0 may list the cluster-scoped kinds of v1, so that alone decides nothing.
fn extensions_are_readable(cx: &Context) -> bool {
    let extensions = &cx.objects.extensions;
    let failure = match cx.snapshot.is_live() {
        true => extensions.coverage.failure(Coverage::EVERYWHERE),
        false => extensions.coverage.damage(Coverage::EVERYWHERE),
    };
    if cx.objects.has_olm_v1() {
        is_readable::<ClusterCatalog>(cx, Coverage::EVERYWHERE);
        is_readable::<ClusterExtension>(cx, Coverage::EVERYWHERE);
    }
    failure.is_none_or(|why| why.starts_with("forbidden") && cx.subscriptions().next().is_some())
}

/// A dump of single objects has no lists, yet what it holds can be judged.
fn is_readable<T: Stored>(cx: &Context, place: &str) -> bool {
    let table = T::table(cx.objects);
    let holds_some = match place {
        Coverage::EVERYWHERE => {
            table.coverage.is_listed_anywhere() || table.seen().next().is_some()
        }
        _ => table.seen_in(place).next().is_some(),
    };
    let has_failed = if cx.snapshot.is_live() {
        table.coverage.failure(place)
    } else {
        table.coverage.damage(place)
    };
    let readable = table.coverage.is_complete(place) || (holds_some && has_failed.is_none());
    if !readable {
        note_gap::<T>(cx, place);
    }
    readable
}

fn note_gap<T: Stored>(cx: &Context, place: &str) {
    let why = T::table(cx.objects).coverage.unavailable(place).unwrap_or(Unavailable::NotInDump);
    cx.skip_list(T::KIND, place, why);
}
