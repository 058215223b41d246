//! Patches of an object, applied to the JSON of the fields that the model holds.

use serde_json::{Value, json};

use crate::model::{AnyObject, EnvVar, Patch};

pub struct Patched {
    pub object: AnyObject,
    /// The fields that the patch names and the model does not hold, as JSON pointers.
    pub unread: Vec<String>,
}

/// The error says why the API server would refuse it.
pub fn apply(object: &AnyObject, patch: &Patch) -> Result<Patched, String> {
    let merge = |patch: Value| apply_json(object, &patch, false);
    match patch {
        Patch::Object(patch) => apply_json(object, patch, false),
        Patch::Status(patch) => apply_json(object, patch, true),
        Patch::Annotation(key, value) => {
            merge(json!({ "metadata": { "annotations": { key: value } } }))
        }
        Patch::Labels(labels) => merge(json!({ "metadata": { "labels": labels } })),
        Patch::Replicas(replicas) => merge(json!({ "spec": { "replicas": replicas } })),
        Patch::Env(..) | Patch::Restart => {
            let AnyObject::Deployment(mut deployment) = object.clone() else {
                return Err("it is not a Deployment".into());
            };
            if let Patch::Env(name, value) = patch {
                let variable =
                    EnvVar { name: name.clone(), value: value.clone(), ..EnvVar::default() };
                for container in &mut deployment.spec.template.spec.containers {
                    set_variable(&mut container.env, &variable);
                }
            }
            Ok(Patched { object: AnyObject::Deployment(deployment), unread: Vec::new() })
        }
    }
}

pub fn set_variable(env: &mut Vec<EnvVar>, variable: &EnvVar) {
    match env.iter_mut().find(|known| known.name == variable.name) {
        Some(known) => known.clone_from(variable),
        None => env.push(variable.clone()),
    }
}

/// An object and its status subresource each ignore changes to the other.
fn apply_json(object: &AnyObject, patch: &Value, is_status: bool) -> Result<Patched, String> {
    let mut old = object.to_value();
    let mut new = old.clone();
    let mut named = Vec::new();
    match patch {
        Value::Array(operations) => {
            for operation in operations {
                named.push(apply_operation(&mut new, operation)?);
            }
        }
        _ => {
            json_patch::merge(&mut new, patch);
            leaves(patch, "", &mut named);
        }
    }
    named.retain(|path| path.starts_with("/spec/") && old.pointer(path).is_none());
    if !new.is_object() {
        return Err("the patch leaves no object".into());
    }
    let (mut kept, mut status_from) = if is_status { (old.take(), new) } else { (new, old.take()) };
    kept["status"] = status_from["status"].take();
    let patched = AnyObject::parse(object.kind(), kept).map_err(|error| error.cause)?;
    if patched.reference() != object.reference() {
        return Err("its name and namespace cannot be changed".into());
    }

    let held = patched.to_value();
    named.retain(|path| held.pointer(path).is_none() && !path.ends_with("/-"));
    Ok(Patched { object: patched, unread: named })
}

/// Returns its path. An operation below a field that the model does not hold is passed over.
fn apply_operation(object: &mut Value, operation: &Value) -> Result<String, String> {
    let parsed: json_patch::PatchOperation =
        serde_json::from_value(operation.clone()).map_err(|error| error.to_string())?;
    let path = parsed.path().to_string();
    let ancestors = path.rmatch_indices('/').map(|(end, _)| &path[..end]);
    let deepest = ancestors.filter_map(|ancestor| object.pointer(ancestor)).next();
    let is_unread = object.pointer(&path).is_none() && !deepest.is_some_and(Value::is_array);
    match json_patch::patch(object, &[parsed]) {
        Err(error) if !is_unread => Err(error.to_string()),
        _ => Ok(path),
    }
}

fn leaves(value: &Value, path: &str, found: &mut Vec<String>) {
    let Value::Object(fields) = value else { return found.push(path.into()) };
    for (name, field) in fields {
        leaves(field, &format!("{path}/{}", name.replace('~', "~0").replace('/', "~1")), found);
    }
}
