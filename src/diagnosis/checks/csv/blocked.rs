//! What the checks of CSVs share: which CSVs they look at, and what a blocked one affects.

use crate::diagnosis::{Context, Finding, Fix, Subject};
use crate::messages::Message;
use crate::messages::olm_operator::CsvReason;
use crate::model::{Action, Csv, Object, Phase};

/// Runs `check` on the CSVs that are not being deleted.
pub fn each_csv(
    cx: &Context,
    check: impl for<'a> Fn(&Context<'a>, &'a Csv) -> Option<Finding>,
) -> Vec<Finding> {
    cx.csvs().filter(|csv| !csv.is_being_deleted()).filter_map(|csv| check(cx, csv)).collect()
}

/// Completes the finding for a CSV that does not reach Succeeded, or does not stay there.
pub fn blocks_csv<'a>(cx: &Context<'a>, csv: &'a Csv, finding: Finding) -> Finding {
    finding.affects(cx.subscriptions_of_csv(csv)).claims(Subject::of(csv))
}

/// Only a Succeeded CSV hands over to its successor, so a broken one blocks the upgrade that fixes it.
pub fn replace_by_successor(cx: &Context, csv: &Csv) -> Option<Fix> {
    let next = cx.successor(csv).filter(|_| !csv.is_being_replaced())?;
    let description = format!(
        "{} is ready to take over, but waits for this version to succeed. Save and delete this \
         CSV, and {0} is installed in its place.",
        next.name()
    );
    // OLM's `transitionCSVState` leaves this reason only on a CSV whose requirements are met.
    let is_ready = next.status.phase == Phase::Pending
        && CsvReason::RequirementsUnknown.is_in(&next.status.reason);
    is_ready.then(|| Fix::new(description, Action::save_and_delete(&csv.reference())))
}
