//! A spec that the API server took and operator-controller cannot.

use serde_json::json;

use super::{Case, Fault};
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix};
use crate::model::{Action, Object};

static INVALID: Explanation = Explanation {
    code: Code::ExtensionSpecInvalid,
    on: "ClusterExtension",
    title: "An extension's version range, selector or config is invalid",
    meaning: "The CRD checks these fields only in part. operator-controller refuses a selector \
        with an unknown operator or a value that no label can have, a range that does not \
        parse, and a spec.config that does not fit the bundle.",
    remedy: "Correct the field. Never delete the ClusterExtension to start again: that deletes \
        its CRDs and all their objects.",
};

pub const CHECK: Check =
    Check { explanations: &[&INVALID], run: |cx| super::each(cx, Fault::Spec, check) };

fn check<'a>(_: &Context<'a>, case: &Case<'a>) -> Finding {
    let (object, message) = (case.extension.reference(), case.message());
    let (field, command) = match case.problem.filter.selector.mistake() {
        _ if case.miss.is_none() && message.contains("ClusterExtension configuration") => {
            let config =
                json!({ "config": { "configType": "Inline", "inline": { "<field>": "<value>" } } });
            ("config", Action::patch_spec(&object, config))
        }
        None if !message.contains("catalog selector") => {
            ("version range", case.patch(json!({ "version": "<range>" })))
        }
        _ => ("selector", case.select("<catalog>")),
    };
    let fix = Fix::new(format!("Correct its {field}."), [command]).needs_input();
    case.finding(Code::ExtensionSpecInvalid, &format!("has an invalid {field}")).fix(fix)
}
