//! The fixes for a webhook whose Service is gone.

use serde_json::json;

use crate::diagnosis::Fix;
use crate::model::{Action, ObjectRef};

pub fn disable_conversion(crd: &ObjectRef) -> Fix {
    let conversion = json!({ "conversion": { "strategy": "None", "webhook": null } });
    Fix::new(
        "Switch the conversion off. Objects are then served as they are stored, in every version.",
        [Action::patch_spec(crd, conversion)],
    )
}

pub fn remove_webhook(configuration: &ObjectRef, name: &str, has_others: bool) -> Fix {
    match has_others {
        true => Fix::advice(format!("Remove {name} from it; its other webhooks still work.")),
        false => Fix::new("Save and delete it.", Action::save_and_delete(configuration)),
    }
}
