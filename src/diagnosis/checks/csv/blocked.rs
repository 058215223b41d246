//! What the checks of CSVs share: which CSVs they look at, and what a blocked one affects.

use crate::diagnosis::{Context, Finding, Subject};
use crate::model::{Csv, Object};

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
