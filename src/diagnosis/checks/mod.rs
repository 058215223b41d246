//! Every check, from causes to effects. A finding can be folded only into one of an earlier check.

mod catalog;
mod csv;
mod extension;
mod group;
mod olm;
mod operator;
mod plan;
mod resolution;
mod rest;
mod subscription;

pub(super) use extension::Case;
pub(super) use plan::approval::forcing_manual;
pub(super) use plan::unpack::unfinished as unfinished_unpacking;
pub(super) use resolution::is_stale;
pub use rest::{IN_PROGRESS, UNEXPLAINED};

use super::{Check, Code};
use crate::model::text::nearest;

pub fn all() -> impl Iterator<Item = &'static Check> {
    let areas = [
        olm::CHECKS,
        catalog::CHECKS,
        group::CHECKS,
        subscription::CHECKS,
        resolution::CHECKS,
        plan::CHECKS,
        csv::CHECKS,
        extension::CHECKS,
        rest::CHECKS,
    ];
    areas.into_iter().flatten()
}

/// The checks that can speak of a catalog.
pub(super) fn of_catalogs() -> impl Iterator<Item = &'static Check> {
    [&olm::controller::CHECK].into_iter().chain(catalog::CHECKS).chain([&extension::CATALOG_CHECK])
}

pub fn codes() -> impl Iterator<Item = &'static Code> {
    all().flat_map(|check| check.codes).copied().chain([&super::forecast::INVALID])
}

/// The error suggests the nearest code.
pub fn code(name: &str) -> Result<&'static Code, String> {
    codes().find(|code| code.name == name).ok_or_else(|| {
        match nearest(name, codes().map(|code| code.name))[..] {
            [near, ..] => format!("there is no code {name}; did you mean {near}?"),
            [] => format!("there is no code {name}; `kubectl olm explain codes` lists them"),
        }
    })
}
