//! Turns fixes into edits of the files. The next apply would undo a command against the cluster.

use serde_json::Value;

use super::written;
use crate::diagnosis::{Code, Finding, Fix};
use crate::model::text::list;
use crate::model::{Action, Kind, Manifest, ObjectRef, Patch};

/// A fix keeps its commands only if the cluster has the fault already, and the manifests have no
/// part in the fix.
pub fn as_edits(mut finding: Finding, manifests: &[Manifest], is_in_cluster: bool) -> Finding {
    let belongs_in_files = |action: &Action| {
        action.edits_manifest_of().is_some_and(|object| {
            written(manifests, &object).is_some()
                || (matches!(action, Action::Create { .. }) && object.kind == Kind::OperatorGroup)
        })
    };
    let last = finding.fixes.len().saturating_sub(1);
    for (index, fix) in std::mem::take(&mut finding.fixes).into_iter().enumerate() {
        if is_in_cluster && !fix.actions.iter().any(belongs_in_files) {
            let first =
                if finding.code == Code::CsvOrphaned { "Apply the manifests first." } else { "" };
            finding.fixes.push(fix.adding(first));
            continue;
        }
        let edits = fix.actions.iter().filter_map(|action| edit(action, manifests));
        let edits = edits.collect::<Vec<_>>().join(" ");
        let is_removal = |action: &Action| matches!(action, Action::Delete { .. });
        let only_looks = fix.actions.iter().all(|action| matches!(action, Action::Look(_)));
        let advice = match () {
            () if only_looks && (index < last || !finding.fixes.is_empty()) => continue,
            // The description is of how to do that safely in a cluster.
            () if fix.actions.iter().any(is_removal) && !edits.is_empty() => edits,
            () => format!("{} {edits}", fix.description),
        };
        finding.fixes.push(Fix::advice(advice.trim_end()).needs_input_if(fix.needs_input));
    }
    finding
}

/// A command about an object that only the simulation has would fail, so its fix becomes advice.
pub fn without_commands_for_simulated(
    mut finding: Finding,
    is_simulated: impl Fn(&ObjectRef) -> bool,
) -> Finding {
    for fix in &mut finding.fixes {
        let mut changed = fix.actions.iter().filter_map(Action::changes);
        if changed.any(|target| target.object().is_some_and(&is_simulated)) {
            *fix = Fix::advice(&fix.description);
        }
    }
    finding
}

/// One action as a sentence. `None` if it has no counterpart in a file.
fn edit(action: &Action, manifests: &[Manifest]) -> Option<String> {
    let object = action.edits_manifest_of()?;
    let manifest = written(manifests, &object);
    let mut changes = match action {
        Action::Create { manifest: new, .. } if manifest.is_none() => {
            let fields = fields(&new["spec"], "spec");
            let fields: Vec<_> = fields.iter().map(|(path, to)| format!("{path}: {to}")).collect();
            let with =
                if fields.is_empty() { String::new() } else { format!(", with {}", list(fields)) };
            return Some(format!("Add {object} to the manifests{with}."));
        }
        Action::CreateFromSaved { .. } if manifest.is_none() => {
            return Some(format!("Add {object} to the manifests."));
        }
        Action::Delete { .. } => {
            return Some(format!("Remove {object} from {}.", manifest?.location));
        }
        Action::Patch { patch, .. } => changed_fields(patch),
        _ => return None,
    };
    let mut place = object.to_string();
    if let Some(manifest) = manifest {
        let now = manifest.object.as_ref()?.to_value();
        let is_unset = |field: &str| !manifest.field_lines.contains_key(field);
        changes.retain(|(path, value)| match value {
            Value::Null => !path.strip_prefix("spec.").is_some_and(is_unset),
            _ => now.pointer(&format!("/{}", path.replace('.', "/"))) != Some(value),
        });
        place = manifest.location_of(changes.first()?.0.trim_start_matches("spec.")).to_string();
    }
    let words = changes.iter().map(|(path, value)| match value {
        Value::Null => format!("remove {path}"),
        _ => format!("set {path} to {value}"),
    });
    (!changes.is_empty()).then(|| format!("In {place}, {}.", list(words)))
}

/// Null stands for a field that is removed.
fn changed_fields(patch: &Patch) -> Vec<(String, Value)> {
    let operation = |one: &Value| {
        let path = one["path"].as_str()?.trim_start_matches('/').replace('/', ".");
        Some((path, one["value"].clone()))
    };
    match patch {
        Patch::Annotation(key, value) => {
            vec![(format!("the annotation {key}"), value.clone().into())]
        }
        Patch::Object(Value::Array(operations)) => {
            operations.iter().filter_map(operation).collect()
        }
        Patch::Object(patch) => fields(patch, ""),
        _ => Vec::new(),
    }
}

/// The values of a mapping, by dotted path.
fn fields(value: &Value, path: &str) -> Vec<(String, Value)> {
    let field = |(key, value): (&String, &Value)| {
        let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
        // The key of a label has dots of its own.
        let is_nested =
            value.as_object().is_some_and(|inner| !inner.keys().any(|key| key.contains('.')));
        if is_nested { fields(value, &path) } else { vec![(path, value.clone())] }
    };
    value.as_object().into_iter().flatten().flat_map(field).collect()
}
