//! An extension whose package, channel or bundle its publisher has deprecated.

use crate::diagnosis::{Check, Code, Context, Finding, Fix, Severity};
use crate::model::text::list;
use crate::model::{ClusterExtension, Object};

static DEPRECATED: Code = Code {
    name: "extension-deprecated",
    severity: Severity::Warning,
    on: "ClusterExtension",
    may_clear_by_itself: false,
    title: "An extension's package, channel or bundle is deprecated",
    meaning: "The catalog says so. OLM v1 still installs it, and only prefers a bundle that is not \
        deprecated where its filters leave one.",
    remedy: "Follow the publisher's notice: move to another channel, version or package.",
};

pub const CHECK: Check = Check {
    codes: &[&DEPRECATED],
    run: |cx| cx.extensions().filter_map(|extension| check(cx, extension)).collect(),
};

fn check(cx: &Context, extension: &ClusterExtension) -> Option<Finding> {
    let notices = ["Package", "Channel", "Bundle"].into_iter().filter_map(|part| {
        Some((part, extension.status.conditions.if_true(&format!("{part}Deprecated"))?))
    });
    let notices: Vec<_> = notices.collect();
    let parts = list(notices.iter().map(|(part, _)| part.to_lowercase()));
    let summary = format!("Extension {} uses a deprecated {parts}", extension.name());
    let look = cx.shell.run(&["olm", "packages", &extension.filter().package, "--olm-v1"]);
    let finding = Finding::new(&DEPRECATED, extension.reference(), summary)
        .fix(Fix::safe("Follow the notice. To see what else is on offer:", [look]))
        .affects([extension]);
    let finding =
        notices.iter().fold(finding, |finding, (part, notice)| finding.note(part, &notice.message));
    (!notices.is_empty()).then_some(if finding.evidence.is_empty() {
        finding.note("OLM says", "Deprecated=True")
    } else {
        finding
    })
}
