//! Builds the commands of fixes: real names, full resource names, everything quoted.

use std::borrow::Cow;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::Tools;
use crate::model::text::printable;
use crate::model::{Kind, ObjectRef};

/// One line for a POSIX shell.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Command {
    pub text: String,
    /// The object that it creates, edits or deletes.
    pub(super) changes: Option<ObjectRef>,
}

impl Serialize for Command {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

impl Command {
    /// Runs `next` only if this succeeded, also when pasted into a shell without `set -e`.
    pub fn then(self, next: Self) -> Self {
        Self {
            text: format!("{} && {}", self.text, next.text),
            changes: next.changes.or(self.changes),
        }
    }

    pub fn into_file(self, file: &str) -> Self {
        Self { text: format!("{} > {}", self.text, quote(file)), ..self }
    }

    fn changing(self, object: &ObjectRef) -> Self {
        Self { changes: Some(object.clone()), ..self }
    }
}

#[derive(Debug, Clone)]
pub struct Shell {
    pub program: &'static str,
    flags: Vec<String>,
}

impl Shell {
    /// `oc` on OpenShift and `kubectl` elsewhere, unless only the other one is at hand.
    pub fn new(tools: &Tools, is_openshift: bool) -> Self {
        let use_oc = if tools.has_oc == tools.has_kubectl { is_openshift } else { tools.has_oc };
        Self { program: if use_oc { "oc" } else { "kubectl" }, flags: tools.flags.clone() }
    }

    pub fn run(&self, words: &[&str]) -> Command {
        let words = words.iter().copied().chain(self.flags.iter().map(String::as_str));
        let words: Vec<Cow<str>> = words.map(quote).collect();
        Command { text: format!("{} {}", self.program, words.join(" ")), changes: None }
    }

    /// `kubectl VERB… RESOURCE NAME -n NAMESPACE REST…`
    pub fn on(&self, verb: &str, object: &ObjectRef, rest: &[&str]) -> Command {
        let resource = object.kind.resource();
        let mut words: Vec<&str> =
            verb.split(' ').chain([resource.as_str(), &object.name]).collect();
        if !object.namespace.is_empty() {
            words.extend(["-n", &object.namespace]);
        }
        words.extend(rest);
        self.run(&words)
    }

    pub fn describe(&self, object: &ObjectRef) -> Command {
        self.on("describe", object, &[])
    }

    pub fn show(&self, object: &ObjectRef) -> Command {
        self.on("get", object, &["-o", "yaml"])
    }

    pub fn list(&self, kind: Kind, namespace: &str) -> Command {
        self.run(&["get", &kind.resource(), "-n", namespace])
    }

    pub fn deployment_log(&self, namespace: &str, name: &str) -> Command {
        self.run(&["logs", &format!("deployment/{name}"), "-n", namespace, "--tail=100"])
    }

    pub fn patch(&self, object: &ObjectRef, patch: &Value) -> Command {
        self.on("patch", object, &["--type=merge", "-p", &patch.to_string()]).changing(object)
    }

    pub fn patch_spec(&self, object: &ObjectRef, spec: Value) -> Command {
        self.patch(object, &json!({ "spec": spec }))
    }

    /// Replaces a whole field, where a merge patch would keep its other keys.
    pub fn set_field(&self, object: &ObjectRef, path: &str, value: Value) -> Command {
        let patch = json!([{ "op": "add", "path": path, "value": value }]).to_string();
        self.on("patch", object, &["--type=json", "-p", &patch]).changing(object)
    }

    /// A merge patch for an object, a JSON patch for an array. No deployment tool holds a status.
    pub fn patch_status(&self, object: &ObjectRef, patch: &Value) -> Command {
        let style = if patch.is_array() { "--type=json" } else { "--type=merge" };
        self.on("patch", object, &["--subresource=status", style, "-p", &patch.to_string()])
    }

    /// Sets an annotation, or removes it.
    pub fn annotate(&self, object: &ObjectRef, key: &str, value: Option<&str>) -> Command {
        match value {
            Some(value) => self.on("annotate", object, &["--overwrite", &format!("{key}={value}")]),
            None => self.on("annotate", object, &[&format!("{key}-")]),
        }
        .changing(object)
    }

    pub fn scale(&self, object: &ObjectRef, replicas: i64) -> Command {
        self.on("scale", object, &[&format!("--replicas={replicas}")]).changing(object)
    }

    pub fn delete(&self, object: &ObjectRef) -> Command {
        self.on("delete", object, &[]).changing(object)
    }

    pub fn save(&self, object: &ObjectRef) -> Command {
        self.show(object).into_file(&file_for(object, "saved"))
    }

    /// Deletes only once the copy is on disk.
    pub fn save_and_delete(&self, object: &ObjectRef, flags: &[&str]) -> Command {
        self.save(object).then(self.on("delete", object, flags).changing(object))
    }

    /// Writes what [`Self::save`] saved again, as a new object with `changes` merged in.
    pub fn prepare_copy(&self, object: &ObjectRef, changes: &Value) -> Command {
        let mut patch = changes.clone();
        for field in ["uid", "resourceVersion", "creationTimestamp", "ownerReferences"] {
            patch["metadata"][field] = Value::Null;
        }
        patch["status"] = Value::Null;
        let saved = file_for(object, "saved");
        self.run(&[
            "patch",
            "--local",
            "-f",
            &saved,
            "--type=merge",
            "-p",
            &patch.to_string(),
            "-o",
            "yaml",
        ])
        .into_file(&file_for(object, "new"))
    }

    /// Creates what [`Self::prepare_copy`] wrote.
    pub fn create_copy(&self, object: &ObjectRef) -> Command {
        self.run(&["create", "-f", &file_for(object, "new")])
    }

    pub fn create(&self, object: &ObjectRef, spec: &Value) -> Command {
        let endpoint = object.kind.endpoint();
        let mut manifest = json!({
            "apiVersion": format!("{}/{}", endpoint.group, endpoint.version),
            "kind": object.kind,
            "metadata": { "name": object.name },
            "spec": spec,
        });
        if endpoint.namespaced {
            manifest["metadata"]["namespace"] = object.namespace.as_str().into();
        }
        let create = self.run(&["create", "-f", "-"]).text;
        Command {
            text: format!("printf %s {} | {create}", quote(&manifest.to_string())),
            changes: Some(object.clone()),
        }
    }
}

/// A file in the working directory, whatever the object is called.
fn file_for(object: &ObjectRef, stage: &str) -> String {
    let name = format!(
        "{}-{}-{}.{stage}.yaml",
        object.kind.name().to_lowercase(),
        object.namespace,
        object.name
    );
    name.replace(|c: char| !c.is_ascii_alphanumeric() && !".-".contains(c), "_").replace("--", "-")
}

fn quote(word: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./:@=,+".contains(c);
    if !word.is_empty() && !word.starts_with('=') && word.chars().all(is_plain) {
        return Cow::Borrowed(word);
    }
    // Only a NUL cannot be quoted, and printable text has none.
    Cow::Owned(shlex::try_quote(&printable(word)).unwrap_or_default().into_owned())
}
