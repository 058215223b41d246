//! Every check. Their order means nothing.

mod catalog;
mod csv;
mod csv_name;
mod extension;
mod group;
mod manifest;
mod mirror;
mod olm;
mod operator;
mod plan;
mod recreation;
mod refusal;
mod resolution;
mod subscription;
mod unexplained;
mod unpack;
pub(super) mod version;
mod webhook;

pub use extension::ExtensionState;
pub use plan::approval::forcing_manual;
pub use resolution::stale::is_stale;
pub use unpack::jobs::unfinished as unfinished_unpacking;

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
        unpack::CHECKS,
        webhook::CHECKS,
    ];
    areas.into_iter().flatten().chain([&version::CHECK, &manifest::CHECK, &mirror::CHECK])
}

/// The checks that can speak of a catalog.
pub fn of_catalogs() -> impl Iterator<Item = &'static Check> {
    [&olm::controller::CHECK]
        .into_iter()
        .chain(catalog::CHECKS)
        .chain([&extension::CATALOG_CHECK, &webhook::CATALOG_CHECK])
}

pub fn explanations() -> impl Iterator<Item = &'static Explanation> {
    Code::ALL.iter().filter_map(|&code| explanation(code))
}

pub fn explanation(code: Code) -> Option<&'static Explanation> {
    all().flat_map(|check| check.explanations).copied().find(|found| found.code == code)
}
