//! An object as a snapshot holds it: the fields of the model, and of those that take any text only
//! the values that a check reads.

use serde_json::{Map, Value};

use crate::model::AnyObject;
use crate::model::text::{MASK, mask};

const VARIABLES: [&str; 6] = [
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "NO_PROXY",
    "GRPC_PROXY",
    "GLOBAL_CATALOG_NAMESPACE",
    "CONTAINER_IMAGE",
];

/// The Deployments whose flags are read, and those flags.
const CONTROLLERS: [&str; 4] =
    ["catalog-operator", "olm-operator", "packageserver", "operator-controller-controller-manager"];
const FLAGS: [&str; 3] = ["namespace", "kubeconfig", "feature-gates"];

/// The prefixes of the annotations of OLM and OpenShift. Of others only the names are read.
const ANNOTATIONS: [&str; 7] = [
    "olm.",
    "operatorframework.io/",
    "operators.operatorframework.io/",
    "operators.coreos.com/",
    "release.openshift.io/",
    "include.release.openshift.io/",
    "kubectl-olm/",
];

/// Each holds a whole manifest.
const MANIFESTS: [&str; 2] = [
    "operatorframework.io/initialization-resource",
    "operatorframework.io/suggested-namespace-template",
];

/// Maps in which an empty value means something.
const LABELS: [&str; 5] = ["labels", "annotations", "matchLabels", "selector", "nodeSelector"];

pub fn object(object: &AnyObject) -> Value {
    let (kind, whole) = (object.kind(), object.to_value());
    let mut value = whole.clone();
    drop_empty_fields(&mut value);
    if !AnyObject::parse(kind, value.clone()).is_ok_and(|again| again.to_value() == whole) {
        value = whole;
    }
    hide_unread(&mut value, CONTROLLERS.contains(&object.meta().name.as_str()));
    value["apiVersion"] = kind.endpoint().api_version().into();
    value["kind"] = kind.name().into();
    value
}

fn drop_empty_fields(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_empty_fields),
        Value::Object(fields) => fields.retain(|name, field| {
            if !LABELS.contains(&name.as_str()) {
                drop_empty_fields(field);
            }
            !(field.is_null() || field == "" || field.as_array().is_some_and(Vec::is_empty))
        }),
        _ => {}
    }
}

fn hide_unread(value: &mut Value, is_controller: bool) {
    match value {
        Value::String(text) => *text = mask(std::mem::take(text)),
        Value::Array(items) => items.iter_mut().for_each(|item| hide_unread(item, is_controller)),
        Value::Object(fields) => {
            let referenced = keep_flags(fields, is_controller);
            let variables = fields.get_mut("env").and_then(Value::as_array_mut);
            for variable in variables.into_iter().flatten() {
                let name = variable["name"].as_str().unwrap_or_default();
                let is_read = VARIABLES.contains(&name.to_uppercase().as_str())
                    || referenced.contains(&format!("$({name})"));
                variable.get_mut("value").filter(|_| !is_read).into_iter().for_each(hide);
            }
            let annotations = fields.get_mut("annotations").and_then(Value::as_object_mut);
            for (name, value) in annotations.into_iter().flatten() {
                let is_read = ANNOTATIONS.iter().any(|prefix| name.starts_with(prefix));
                if !is_read || MANIFESTS.contains(&name.as_str()) {
                    hide(value);
                }
            }
            // A certificate is public, but has the form of a key.
            let others = fields.iter_mut().filter(|(name, _)| *name != "caBundle");
            others.for_each(|(_, field)| hide_unread(field, is_controller));
        }
        _ => {}
    }
}

/// Drops the other words of a container's command. Returns those that stay.
fn keep_flags(container: &mut Map<String, Value>, is_controller: bool) -> String {
    let (mut kept, mut is_value) = (String::new(), false);
    for field in ["command", "args"] {
        let Some(Value::Array(words)) = container.get_mut(field) else { continue };
        words.retain(|word| {
            let word = word.as_str().unwrap_or_default();
            let flag = word.strip_prefix('-').unwrap_or_default().trim_start_matches('-');
            let is_read = FLAGS.contains(&flag.split('=').next().unwrap_or_default());
            let stays = is_controller && (is_read || is_value);
            is_value = is_read && !flag.contains('=');
            kept += if stays { word } else { "" };
            stays
        });
    }
    kept
}

fn hide(value: &mut Value) {
    if value.as_str().is_some_and(|text| !text.is_empty()) {
        *value = MASK.into();
    }
}
