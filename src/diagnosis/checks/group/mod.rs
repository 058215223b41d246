//! OperatorGroups. OLM reports little about them, so they are judged from structure.

mod annotation;
mod install_mode;
mod missing;
mod modes;
mod multiple;
mod overlap;
mod service_account;
mod targets;
mod unread;
mod unusable;

use crate::diagnosis::Check;

pub static CHECKS: &[Check] = &[
    missing::CHECK,
    multiple::CHECK,
    service_account::CHECK,
    targets::CHECK,
    annotation::CHECK,
    install_mode::CHECK,
    overlap::CHECK,
    unread::CHECK,
];
