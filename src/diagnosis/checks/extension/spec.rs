//! A spec that the API server accepts and operator-controller does not.

use serde_json::json;

use super::state::ExtensionState;
use crate::diagnosis::{Code, Explanation, Finding, Fix};
use crate::messages::operator_controller::ReconcileError;
use crate::model::{Action, Object};

pub static INVALID: Explanation = Explanation {
    code: Code::ExtensionSpecInvalid,
    on: "ClusterExtension",
    title: "An extension's version range, selector or config is invalid",
    meaning: "The CRD checks these fields only in part. operator-controller refuses a selector \
        with an unknown operator or a value that no label can have, a range that does not \
        parse, and a spec.config that does not fit the bundle.",
    remedy: "Correct the field. Never delete the ClusterExtension to start again: that deletes \
        its CRDs and all their objects.",
};

pub fn check(state: &ExtensionState) -> Finding {
    let object = state.extension.reference();
    let (field, command) = match state.problem.filter.selector.mistake() {
        _ if state.miss.is_none() && state.reported == Some(ReconcileError::InvalidConfig) => {
            let config =
                json!({ "config": { "configType": "Inline", "inline": { "<field>": "<value>" } } });
            ("config", Action::patch_spec(&object, config))
        }
        None if state.reported != Some(ReconcileError::InvalidSelector) => {
            ("version range", state.patch(json!({ "version": "<range>" })))
        }
        _ => ("selector", state.select("<catalog>")),
    };
    let fix = Fix::new(format!("Correct its {field}."), [command]).needs_input();
    state.finding(Code::ExtensionSpecInvalid, &format!("has an invalid {field}")).fix(fix)
}
