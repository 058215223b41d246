//! Diagnoses of what has not happened yet: manifests before they are applied, and upgrades.

mod arrivals;
mod located;
mod manifests;
mod upgrades;

pub use manifests::{Preview, ask_for_surroundings, preview, scope};
pub use upgrades::{Portabilities, Upgrades, portabilities, upgrades};

use super::{Options, Report, diagnose};
use crate::model::Reader;

/// A diagnosis whose needs are met, but whose gaps stay out of a forecast's `skipped`: most of them
/// are about things that have no bearing on it.
fn diagnose_aside(reader: &Reader, options: &Options) -> Report {
    let aside = Reader::new(reader.snapshot);
    let report = diagnose(&aside, options);
    aside.needs().into_iter().for_each(|need| reader.need(need));
    report
}
