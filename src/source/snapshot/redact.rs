//! Takes credentials out of a whole object, including the fields that no check reads.

use serde_json::{Map, Value};

use crate::model::text::{MASK, is_secret_name, mask};

/// Each holds a whole manifest in one string, where a name and its value can no longer be paired.
const EMBEDDED: [&str; 4] = [
    "kubectl.kubernetes.io/last-applied-configuration",
    "alm-examples",
    "operatorframework.io/initialization-resource",
    "kapp.k14s.io/original",
];

pub fn object(object: &mut Value) {
    // A server that cannot send metadata alone sends a ConfigMap whole.
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|name, _| name != "data" && name != "binaryData");
    }
    walk(object);
}

fn walk(value: &mut Value) {
    match value {
        Value::String(text) => *text = mask(std::mem::take(text)),
        Value::Array(items) => {
            flags(items);
            items.iter_mut().for_each(walk);
        }
        Value::Object(fields) => {
            // A step of an InstallPlan has its manifest inline, and that may be a Secret's.
            fields.retain(|name, field| name != "manifest" || !field.is_string());
            if let Some(Value::Object(annotations)) = fields.get_mut("annotations") {
                self::annotations(annotations);
            }
            variable(fields);
            fields.values_mut().for_each(walk);
        }
        _ => {}
    }
}

/// An environment variable, or an HTTP header of a probe.
fn variable(fields: &mut Map<String, Value>) {
    if fields.get("name").and_then(Value::as_str).is_some_and(is_secret_name) {
        fields.get_mut("value").into_iter().for_each(hide);
    }
}

fn annotations(annotations: &mut Map<String, Value>) {
    annotations.retain(|name, _| !EMBEDDED.contains(&name.as_str()));
    for (name, value) in annotations {
        // The prefix is a domain, and a domain such as `keycloak.org` names no credential.
        let own_name = name.rsplit('/').next().unwrap_or(name);
        if is_secret_name(own_name) && !matches!(value.as_str(), Some("true" | "false")) {
            hide(value);
        }
    }
}

/// `--password`, `hunter2` as two words of a command.
fn flags(words: &mut [Value]) {
    let mut follows_secret_flag = false;
    for word in words {
        let text = word.as_str().unwrap_or_default();
        let is_flag = text.starts_with('-');
        let is_secret_flag = is_flag && !text.contains('=') && is_secret_name(text);
        if follows_secret_flag && !is_flag {
            hide(word);
        }
        follows_secret_flag = is_secret_flag;
    }
}

fn hide(value: &mut Value) {
    if value.as_str().is_some_and(|text| !text.is_empty()) {
        *value = MASK.into();
    }
}
