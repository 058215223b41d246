//! An extension whose package, channel or bundle its publisher has deprecated.

use crate::diagnosis::{Check, Code, Explanation, Finding, Fix};
use crate::model::text::list;
use crate::model::{Action, ClusterExtension, Object};

static DEPRECATED: Explanation = Explanation {
    code: Code::ExtensionDeprecated,
    on: "ClusterExtension",
    title: "An extension's package, channel or bundle is deprecated",
    meaning: "The catalog says so. OLM v1 still installs it, and only prefers a bundle that is not \
        deprecated where its filters leave one.",
    remedy: "Follow the publisher's notice: move to another channel, version or package.",
};

pub const CHECK: Check =
    Check { explanations: &[&DEPRECATED], run: |cx| cx.extensions().filter_map(check).collect() };

fn check(extension: &ClusterExtension) -> Option<Finding> {
    let notices = ["Package", "Channel", "Bundle"].into_iter().filter_map(|part| {
        Some((part, extension.status.conditions.if_true(&format!("{part}Deprecated"))?))
    });
    let notices: Vec<_> = notices.collect();
    let parts = list(notices.iter().map(|(part, _)| part.to_lowercase()));
    let summary = format!("Extension {} uses a deprecated {parts}", extension.name());
    let look = Action::plugin(&["packages", &extension.filter().package, "--olm-v1"]);
    let finding = Finding::new(Code::ExtensionDeprecated, extension.reference(), summary)
        .fix(Fix::new("Follow the notice. To see the other channels and versions:", [look]))
        .affects([extension]);
    let finding =
        notices.iter().fold(finding, |finding, (part, notice)| finding.note(part, &notice.message));
    (!notices.is_empty()).then_some(if finding.evidence.is_empty() {
        finding.note("OLM says", "Deprecated=True")
    } else {
        finding
    })
}
