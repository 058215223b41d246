//! A spec that the API server took and operator-controller cannot.

use serde_json::json;

use super::{Case, Fault};
use crate::diagnosis::{Check, Code, Context, Finding, Fix, Severity};
use crate::model::Object;

static INVALID: Code = Code {
    name: "extension-spec-invalid",
    severity: Severity::Error,
    on: "ClusterExtension",
    may_clear_by_itself: false,
    title: "An extension's version range, selector or config is invalid",
    meaning: "The CRD checks these fields only in part. operator-controller refuses a selector \
        with an unknown operator or a value that no label can have, a range that does not \
        parse, and a spec.config that does not fit the bundle.",
    remedy: "Correct the field. Never delete the ClusterExtension to start again: that deletes \
        its CRDs and all their objects.",
};

pub const CHECK: Check =
    Check { codes: &[&INVALID], run: |cx| super::each(cx, Fault::Spec, check) };

fn check<'a>(cx: &Context<'a>, case: &Case<'a>) -> Finding {
    let (object, message) = (case.extension.reference(), case.message());
    let (field, command) = match case.problem.filter.selector.mistake() {
        _ if case.miss.is_none() && message.contains("ClusterExtension configuration") => {
            let config =
                json!({ "config": { "configType": "Inline", "inline": { "<field>": "<value>" } } });
            ("config", cx.shell.patch_spec(&object, config))
        }
        None if !message.contains("catalog selector") => {
            ("version range", case.patch(cx, json!({ "version": "<range>" })))
        }
        _ => ("selector", case.select(cx, "<catalog>")),
    };
    let fix = Fix::safe(format!("Correct its {field}."), [command]).needs_input();
    case.finding(&INVALID, &format!("has an invalid {field}")).fix(case.may_upgrade(fix))
}
