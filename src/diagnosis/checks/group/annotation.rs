//! Unpack settings that OLM cannot read.

use super::unusable::each_group;
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix};
use crate::model::{Action, Object, OperatorGroup, duration};

static INVALID: Explanation = Explanation {
    code: Code::OperatorGroupAnnotationInvalid,
    on: "OperatorGroup",
    title: "An OperatorGroup's unpack annotation is not a duration",
    meaning: "The annotations bundle-unpack-timeout and bundle-unpack-min-retry-interval are Go \
        durations, which need a unit and have none for days. With one that does not parse, \
        OLM stops resolving the namespace and sets no condition.",
    remedy: "Write it as 10m or 24h, or remove it.",
};

pub const CHECK: Check = Check { explanations: &[&INVALID], run: |cx| each_group(cx, check) };

/// Read by OLM's `OperatorGroupBundleUnpackTimeout` and `OperatorGroupBundleUnpackRetryInterval`.
const ANNOTATIONS: [&str; 2] = [
    "operatorframework.io/bundle-unpack-timeout",
    "operatorframework.io/bundle-unpack-min-retry-interval",
];

fn check(cx: &Context, group: &OperatorGroup) -> Option<Finding> {
    let written = ANNOTATIONS.into_iter().filter_map(|key| Some((key, group.annotation(key)?)));
    let invalid: Vec<(&str, &str)> =
        written.filter(|(_, value)| duration::parse_go(value).is_none()).collect();
    if invalid.is_empty() || cx.subscriptions_in(group.namespace()).next().is_none() {
        return None;
    }
    let corrections = invalid.iter().map(|(key, value)| {
        Action::annotate(&group.reference(), key, duration::correct(value).as_deref())
    });
    let finding = Finding::new(
        Code::OperatorGroupAnnotationInvalid,
        group.reference(),
        format!("OperatorGroup {} has an annotation that stops OLM", group.key()),
    )
    .fix(Fix::new("Give it a unit that Go knows, or remove it to get the default.", corrections));
    let finding = invalid.iter().fold(finding, |finding, (key, value)| {
        let because = format!(
            "{key} is \"{value}\", which is not a Go duration; OLM then stops resolving and sets no condition"
        );
        finding.note("Because", because)
    });
    Some(finding.stops_resolution(cx, group.namespace()))
}
