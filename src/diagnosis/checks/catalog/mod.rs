//! CatalogSources, layer by layer. The first layer that fails is the cause.

mod address;
mod clock;
mod configmap;
mod connection;
mod content;
mod outage;
mod pod;
mod polling;
mod recreated;
mod removal;
mod spec;
mod unlisted;

pub(super) use clock::clock;
pub(super) use removal::switch;

use crate::diagnosis::Check;

pub static CHECKS: &[Check] = &[
    spec::CHECK,
    configmap::CHECK,
    recreated::CHECK,
    pod::CHECK,
    address::CHECK,
    connection::CHECK,
    unlisted::CHECK,
    content::CHECK,
    polling::CHECK,
];
