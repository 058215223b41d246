//! A Subscription whose CSV was deleted.

use jiff::SignedDuration;

use super::request::{each_subscription, set_back};
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix, Subject};
use crate::model::{Lookup, Object, Subscription};

static DELETED: Explanation = Explanation {
    code: Code::SubscriptionCsvDeleted,
    on: "Subscription",
    title: "A Subscription's CSV was deleted",
    meaning: "The plan has completed, so OLM makes no new one, and the Subscription stays at \
        UpgradePending for ever. The operator does not run. Its CRDs and custom resources \
        are still there. Deleting the plan does not help.",
    remedy: "Delete the Subscription and create it again, with startingCSV set to the version \
        that it had.",
};

pub const CHECK: Check =
    Check { explanations: &[&DELETED], run: |cx| each_subscription(cx, check) };

fn check(cx: &Context, subscription: &Subscription) -> Option<Finding> {
    let name = subscription.current_csv().filter(|_| cx.csv_of(subscription).is_absent())?;
    let was_installed = subscription.installed_csv() == Some(name);
    let plan = cx.plan_of(subscription);
    let is_gone = match plan {
        // The list of CSVs can be a moment older than the list of plans.
        Lookup::Found(plan) if plan.is_complete() => {
            was_installed || cx.age(plan.last_transition()) > SignedDuration::from_secs(20)
        }
        Lookup::Found(plan) => was_installed && !plan.csv_names().contains(&name),
        Lookup::Absent | Lookup::Unknown => was_installed,
    };
    // AtLatestKnown says that OLM sees a CSV of that name, which can be a copy.
    let may_be_copy = subscription.status.state == "AtLatestKnown"
        && !cx.objects.csvs.coverage.is_complete("")
        && cx.snapshot.is_live();
    if !is_gone || may_be_copy {
        return None;
    }
    let summary = format!("Subscription {} has lost its CSV {name}", subscription.key());
    let finding = Finding::new(Code::SubscriptionCsvDeleted, subscription.reference(), summary)
        .note(
            "Because",
            format!(
                "{name} was installed and no longer exists; OLM does not install it a second time"
            ),
        )
        .affects([subscription]);
    let package = Some(&subscription.spec.package);
    let mut csvs = cx.objects.csvs.seen_in(subscription.namespace());
    let finding = match csvs.find(|csv| csv.package().as_ref() == package) {
        // The deleted CSV was an unfinished upgrade, and what is left now counts as an orphan.
        Some(older) => finding
            .cite("Left", older, format!("{} is {}", older.name(), older.status.phase))
            .fix(set_back(cx, subscription, older.name()))
            .explains([Subject::of(older), Subject::Orphan(older.reference())])
            .stops_resolution(cx, subscription.namespace()),
        None => finding.fix(resubscribe(cx, subscription, name)),
    };
    Some(finding.claims_object().depends_on([Subject::Request(subscription.reference())]))
}

fn resubscribe(cx: &Context, subscription: &Subscription, name: &str) -> Fix {
    match (cx.offered(subscription, Some(name)), cx.offered(subscription, None)) {
        (Lookup::Absent, head) => {
            let head = head.found().map_or("the channel's head", |head| &head.name);
            let description = format!(
                "Save the Subscription and create it again. The channel no longer offers {name}, so {head} is installed over its data."
            );
            Fix::new(description, cx.resubscribe(subscription, None, &[]))
        }
        _ => Fix::new(
            format!("Save the Subscription and create it again, starting at {name}."),
            cx.resubscribe(subscription, Some(name), &[]),
        ),
    }
}
