//! Turns the fixes that checks propose into those that are printed.

mod managed;

use crate::diagnosis::{Command, Context, Options, Report, Risk, checks, diagnose, diagnose_with};
use crate::model::{Action, Reader};

/// A diagnosis whose fixes are ready to print.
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

pub fn rehearse(reader: &Reader, _: &Options, report: &mut Report) {
    let client = &report.client;
    for fix in report.findings.iter_mut().chain(&mut report.ignored).flat_map(|f| &mut f.fixes) {
        let runnable = fix.actions.iter().filter(|action| !matches!(action, Action::Manual(_)));
        fix.commands = runnable
            .map(|action| Command { action: action.clone(), client: client.clone() })
            .collect();
        // Nothing shows yet that a change is safe.
        fix.risk = if fix.changes_something() { Risk::Disruptive } else { Risk::Safe };
        fix.effects.extend(managed::effects(&reader.snapshot.objects, &fix.actions));
    }
}
