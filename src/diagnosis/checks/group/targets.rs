//! A group whose selector matches nothing.

use serde_json::json;

use super::unusable::{each_group, reported, unusable};
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix, Subject};
use crate::messages::catalog_operator::InstallError;
use crate::messages::olm_operator::CsvMessage;
use crate::model::{Action, Namespace, Object, ObjectRef, OperatorGroup, Patch};

static NO_TARGETS: Explanation = Explanation {
    code: Code::OperatorGroupNoTargets,
    on: "OperatorGroup",
    title: "An OperatorGroup selects no namespace",
    meaning: "A selector that matches no namespace leaves the group without targets. Plans then \
        wait as if there were no group at all, and CSVs fail with NoTargetNamespaces.",
    remedy: "Label the namespaces that the operators should watch, or correct the selector.",
};

pub const CHECK: Check = Check { explanations: &[&NO_TARGETS], run: |cx| each_group(cx, check) };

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
    let label = selector.match_expressions.is_empty().then(|| {
        let labels = Patch::Labels(selector.match_labels.clone());
        let command = Action::change(&ObjectRef::of_namespace("<namespace>"), labels);
        Fix::new("Label each namespace that the operators should watch.", [command]).needs_input()
    });
    let retarget = Action::patch_spec(
        &group.reference(),
        json!({ "selector": null, "targetNamespaces": ["<namespace>"] }),
    );
    let finding = Finding::new(
        Code::OperatorGroupNoTargets,
        group.reference(),
        format!("OperatorGroup {} selects no namespace", group.key()),
    )
    .note("Because", format!("no namespace matches its selector {selector}"))
    .evidence(reported(
        cx,
        namespace,
        &[InstallError::NoOperatorGroup],
        Some(CsvMessage::NoTargetNamespaces),
    ))
    .fixes(label)
    .fix(Fix::new("Name the namespaces in the group instead.", [retarget]).needs_input())
    .depends_on([Subject::OlmOperator]);
    Some(unusable(cx, namespace, finding))
}
