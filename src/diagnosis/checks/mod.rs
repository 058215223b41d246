//! Every check. Their order means nothing.

mod catalog;
mod csv;
mod extension;
mod group;
mod manifest;
mod olm;
mod operator;
mod plan;
mod recreation;
mod resolution;
mod rest;
mod subscription;
pub(super) mod version;

pub use extension::ExtensionState;
pub use plan::approval::forcing_manual;
pub use plan::unpack::unfinished as unfinished_unpacking;
pub use resolution::is_stale;

use super::{Check, Code, Explanation};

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
    areas.into_iter().flatten().chain([&version::CHECK, &manifest::CHECK])
}

/// The checks that can speak of a catalog.
pub fn of_catalogs() -> impl Iterator<Item = &'static Check> {
    [&olm::controller::CHECK].into_iter().chain(catalog::CHECKS).chain([&extension::CATALOG_CHECK])
}

pub fn explanations() -> impl Iterator<Item = &'static Explanation> {
    Code::ALL.iter().filter_map(|&code| explanation(code))
}

pub fn explanation(code: Code) -> Option<&'static Explanation> {
    all().flat_map(|check| check.explanations).copied().find(|found| found.code == code)
}
