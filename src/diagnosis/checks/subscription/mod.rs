//! What a Subscription asks for, and its links to its plan and its CSV.

mod approval;
mod catalog;
mod channel;
mod csv_deleted;
mod deprecated;
mod duplicate;
mod package;
mod plan_missing;
mod request;
mod stalled;
mod starting_csv;
mod unread;

use crate::diagnosis::Check;

pub static CHECKS: &[Check] = &[
    duplicate::CHECK,
    catalog::CHECK,
    package::CHECK,
    channel::CHECK,
    starting_csv::CHECK,
    plan_missing::CHECK,
    csv_deleted::CHECK,
    approval::CHECK,
    deprecated::CHECK,
    unread::CHECK,
    stalled::CHECK,
];
