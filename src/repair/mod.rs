//! Rehearses the fixes that checks propose, derives their effects, and puts them in order.

mod access;
mod effects;
mod fixes;
mod managed;
mod merge;
mod order;
pub mod procedure;
mod rehearsal;
mod sequence;
mod trial;

pub use sequence::Sequence;
pub use trial::{Objection, Trial};

use crate::diagnosis::{Context, Options, Report, checks, diagnose, diagnose_with};
use crate::model::Reader;
use rehearsal::Rehearser;

/// A diagnosis with its fixes rehearsed, and its repair.
pub fn report(reader: &Reader, options: &Options) -> Report {
    let mut report = diagnose(reader, options);
    rehearse(reader, options, &mut report);
    report
}

/// The same, by the checks that can speak of a catalog.
pub fn report_on_catalogs(cx: &Context, options: &Options) -> Report {
    let mut report = diagnose_with(cx, options, checks::of_catalogs());
    rehearse(cx, options, &mut report);
    report
}

/// Turns the fixes that the checks proposed into those that are printed, and adds the repair.
pub fn rehearse(reader: &Reader, options: &Options, report: &mut Report) {
    if report.findings.is_empty() && report.ignored.is_empty() {
        return;
    }
    // What only a rehearsal lacks is said beside its fix, and not under `skipped`.
    reader.with_copy(reader.snapshot, |reader| {
        let rehearser = Rehearser::new(reader, options, report);
        for finding in report.findings.iter_mut().chain(&mut report.ignored) {
            finding.fixes = fixes::printable(&rehearser, finding);
        }
        merge::share_operator_hub_patch(reader, &mut report.findings);
        report.repair = order::repair(&rehearser, &report.findings);
    });
}
