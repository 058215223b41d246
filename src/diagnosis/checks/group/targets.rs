//! A group whose selector matches nothing.

use serde_json::json;

use crate::diagnosis::{Check, Code, Context, Finding, Fix, Severity, Subject};
use crate::model::{Namespace, Object, ObjectRef, OperatorGroup};

static NO_TARGETS: Code = Code {
    name: "operatorgroup-no-targets",
    severity: Severity::Error,
    on: "OperatorGroup",
    may_clear_by_itself: false,
    title: "An OperatorGroup selects no namespace",
    meaning: "A selector that matches no namespace leaves the group without targets. Plans then \
        wait as if there were no group at all, and CSVs fail with NoTargetNamespaces.",
    remedy: "Label the namespaces that the operators should watch, or correct the selector.",
};

pub const CHECK: Check = Check { codes: &[&NO_TARGETS], run: |cx| super::each_group(cx, check) };

fn check(cx: &Context, group: &OperatorGroup) -> Option<Finding> {
    let (namespace, selector) = (group.namespace(), &group.spec.selector);
    if selector.is_empty()
        || !group.spec.target_namespaces.is_empty()
        || !group.status.namespaces.is_empty()
    {
        return None;
    }
    // The status may only be behind.
    if cx.seen::<Namespace>("").any(|candidate| selector.matches(&candidate.metadata.labels)) {
        return None;
    }
    let labels: Vec<String> =
        selector.match_labels.iter().map(|(key, value)| format!("{key}={value}")).collect();
    let label = selector.match_expressions.is_empty().then(|| {
        let labels: Vec<&str> = labels.iter().map(String::as_str).collect();
        let command = cx.shell.on("label", &ObjectRef::of_namespace("<namespace>"), &labels);
        Fix::safe("Label each namespace that the operators should watch.", [command]).needs_input()
    });
    let retarget = cx.shell.patch_spec(
        &group.reference(),
        json!({ "selector": null, "targetNamespaces": ["<namespace>"] }),
    );
    let finding = Finding::new(
        &NO_TARGETS,
        group.reference(),
        format!("OperatorGroup {} selects no namespace", group.key()),
    )
    .note("Because", format!("no namespace matches its selector {selector}"))
    .evidence(super::complaint(cx, namespace, &["no operator group found", "no targetNamespaces"]))
    .fixes(label)
    .fix(Fix::safe("Name the namespaces in the group instead.", [retarget]).needs_input())
    .unless([Subject::OlmOperator]);
    Some(super::unusable(cx, namespace, finding))
}
