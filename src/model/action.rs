//! One step of a fix or a procedure, as data. `simulation` applies it and `render` prints it.

use serde_json::{Value, json};

use super::{Key, Kind, Labels, ObjectRef};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    Create {
        target: Target,
        manifest: Value,
    },
    /// Creates an object from the file of an earlier `Save`, so that none of its values passes
    /// through a report. `changes` is a merge patch, and may name another namespace.
    CreateFromSaved {
        saved: ObjectRef,
        changes: Value,
    },
    Patch {
        target: Target,
        patch: Patch,
    },
    Delete {
        target: Target,
        /// Leaves the objects that it owns in place.
        orphan: bool,
    },
    /// Waits until OLM has chosen `csv`, approves the plan in the Subscription's `installPlanRef` if
    /// it holds exactly `csvs`, which are sorted, and waits until that plan is Complete.
    Approve {
        subscription: ObjectRef,
        csv: String,
        csvs: Vec<String>,
    },
    /// Deletes the plans that are not approved. OLM makes anew those that are still due.
    DeletePlans {
        namespace: String,
    },
    /// Writes the object to a file in the working directory.
    Save(Target),
    Wait {
        target: Target,
        until: Until,
    },
    Look(Look),
    /// Something that only a person can do.
    Manual(String),
}

/// What an action is applied to.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    Object(ObjectRef),
    /// An object of a kind that snapshots do not hold. `resource` is its plural, with its group.
    Other {
        resource: String,
        key: Key,
    },
    /// Every object of a resource that has the labels.
    Every {
        resource: String,
        within: Within,
        labels: Labels,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Within {
    /// The resource has no namespace.
    Cluster,
    AllNamespaces,
    Namespace(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Patch {
    /// A JSON merge patch for a JSON object, a JSON patch for an array.
    Object(Value),
    /// The same, sent to the status subresource.
    Status(Value),
    /// Sets an annotation, or removes it.
    Annotation(String, Option<String>),
    Labels(Labels),
    Replicas(i64),
    /// Sets a variable in every container of a Deployment.
    Env(String, String),
    /// Replaces the pods of a Deployment.
    Restart,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Until {
    /// The object exists, and the field at a JSONPath such as `.status.phase` has the value.
    Field {
        path: &'static str,
        value: String,
    },
    RolledOut,
    Deleted,
}

/// A read that shows the user something.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Look {
    Get(Target, Show),
    Describe(Target),
    Log {
        target: Target,
        container: Option<String>,
        previous: bool,
    },
    /// This plugin, with these arguments.
    Plugin(Vec<String>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Show {
    Table,
    Wide,
    Labels,
    /// A column for one label.
    Label(&'static str),
    Yaml,
    /// The field at a JSONPath.
    Field(&'static str),
}

/// Fields of an object, by JSONPath, with the values that they had when the cluster was read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Precondition {
    pub object: ObjectRef,
    pub fields: Vec<(&'static str, String)>,
}

impl From<&ObjectRef> for Target {
    fn from(object: &ObjectRef) -> Self {
        Self::Object(object.clone())
    }
}

impl Target {
    pub fn other(resource: &str, namespace: &str, name: &str) -> Self {
        Self::Other { resource: resource.into(), key: Key::new(namespace, name) }
    }

    pub fn every(resource: &str, within: Within) -> Self {
        Self::Every { resource: resource.into(), within, labels: Labels::new() }
    }

    pub fn every_in(resource: &str, namespace: &str) -> Self {
        Self::every(resource, Within::Namespace(namespace.into()))
    }

    pub fn labelled(kind: Kind, namespace: &str, label: &str, value: &str) -> Self {
        Self::Every {
            resource: kind.resource(),
            within: Within::Namespace(namespace.into()),
            labels: [(label.into(), value.into())].into(),
        }
    }

    /// The one object, if it is of a kind that snapshots hold.
    pub fn object(&self) -> Option<&ObjectRef> {
        match self {
            Self::Object(object) => Some(object),
            Self::Other { .. } | Self::Every { .. } => None,
        }
    }

    pub fn resource(&self) -> String {
        match self {
            Self::Object(object) => object.kind.resource(),
            Self::Other { resource, .. } | Self::Every { resource, .. } => resource.clone(),
        }
    }

    /// Empty unless it lies in one namespace.
    pub fn namespace(&self) -> &str {
        match self {
            Self::Object(object) => &object.namespace,
            Self::Other { key, .. } => &key.namespace,
            Self::Every { within: Within::Namespace(namespace), .. } => namespace,
            Self::Every { .. } => "",
        }
    }

    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Object(object) => Some(&object.name),
            Self::Other { key, .. } => Some(&key.name),
            Self::Every { .. } => None,
        }
    }
}

impl Action {
    /// An annotation that means nothing. Changing it makes OLM look at the object again.
    pub const RESYNC: &str = "kubectl-olm/retried";

    /// `fields` are those beside `apiVersion`, `kind` and `metadata`.
    pub fn create(object: &ObjectRef, fields: Value) -> Self {
        let api_version = object.kind.endpoint().api_version();
        Self::create_as(object.into(), &api_version, object.kind.name(), fields)
    }

    pub fn create_as(target: Target, api_version: &str, kind: &str, fields: Value) -> Self {
        let mut manifest = json!({ "apiVersion": api_version, "kind": kind, "metadata": { "name": target.name() } });
        if !target.namespace().is_empty() {
            manifest["metadata"]["namespace"] = target.namespace().into();
        }
        json_patch::merge(&mut manifest, &fields);
        Self::Create { target, manifest }
    }

    pub fn create_service_account(namespace: &str, name: &str) -> Self {
        let target = Target::other("serviceaccounts", namespace, name);
        Self::create_as(target, "v1", "ServiceAccount", json!({}))
    }

    /// Binds `subject` to a ClusterRole, in one namespace or, if that is empty, in all.
    pub fn create_binding(namespace: &str, name: &str, role: &str, subject: Value) -> Self {
        const RBAC: &str = "rbac.authorization.k8s.io";
        let kind = if namespace.is_empty() { "ClusterRoleBinding" } else { "RoleBinding" };
        let target = Target::other(&format!("{}s.{RBAC}", kind.to_lowercase()), namespace, name);
        let role = json!({ "apiGroup": RBAC, "kind": "ClusterRole", "name": role });
        let fields = json!({ "roleRef": role, "subjects": [subject] });
        Self::create_as(target, &format!("{RBAC}/v1"), kind, fields)
    }

    pub fn change(target: impl Into<Target>, patch: Patch) -> Self {
        Self::Patch { target: target.into(), patch }
    }

    pub fn patch(target: impl Into<Target>, patch: Value) -> Self {
        Self::change(target, Patch::Object(patch))
    }

    pub fn patch_spec(object: &ObjectRef, spec: Value) -> Self {
        Self::patch(object, json!({ "spec": spec }))
    }

    /// Replaces a whole field, where a merge patch would keep its other keys.
    pub fn set_field(object: &ObjectRef, path: &str, value: Value) -> Self {
        Self::patch(object, json!([{ "op": "add", "path": path, "value": value }]))
    }

    pub fn patch_status(object: &ObjectRef, patch: Value) -> Self {
        Self::change(object, Patch::Status(patch))
    }

    pub fn annotate(target: impl Into<Target>, key: &str, value: Option<&str>) -> Self {
        Self::change(target, Patch::Annotation(key.into(), value.map(Into::into)))
    }

    pub fn scale(object: &ObjectRef, replicas: i64) -> Self {
        Self::change(object, Patch::Replicas(replicas))
    }

    pub fn delete(target: impl Into<Target>) -> Self {
        Self::Delete { target: target.into(), orphan: false }
    }

    pub fn save_and_delete(target: impl Into<Target>) -> [Self; 2] {
        let target = target.into();
        [Self::Save(target.clone()), Self::delete(target)]
    }

    pub fn wait_for(object: &ObjectRef, path: &'static str, value: &str) -> Self {
        Self::Wait { target: object.into(), until: Until::Field { path, value: value.into() } }
    }

    pub fn get(target: impl Into<Target>, show: Show) -> Self {
        Self::Look(Look::Get(target.into(), show))
    }

    pub fn show(object: &ObjectRef) -> Self {
        Self::get(object, Show::Yaml)
    }

    pub fn list(kind: Kind, namespace: &str) -> Self {
        Self::get(Target::every_in(&kind.resource(), namespace), Show::Table)
    }

    pub fn describe(target: impl Into<Target>) -> Self {
        Self::Look(Look::Describe(target.into()))
    }

    pub fn deployment_log(namespace: &str, name: &str) -> Self {
        let target = Target::Object(ObjectRef::new(Kind::Deployment, namespace, name));
        Self::Look(Look::Log { target, container: None, previous: false })
    }

    pub fn plugin(arguments: &[&str]) -> Self {
        Self::Look(Look::Plugin(arguments.iter().map(|&word| word.into()).collect()))
    }

    pub fn is_resync(&self) -> bool {
        matches!(self, Self::Patch { patch: Patch::Annotation(key, _), .. } if key == Self::RESYNC)
    }

    /// What it is applied to, if it names that.
    pub fn target(&self) -> Option<&Target> {
        match self {
            Self::Create { target, .. }
            | Self::Patch { target, .. }
            | Self::Delete { target, .. }
            | Self::Save(target)
            | Self::Wait { target, .. } => Some(target),
            Self::CreateFromSaved { .. }
            | Self::Approve { .. }
            | Self::DeletePlans { .. }
            | Self::Look(_)
            | Self::Manual(_) => None,
        }
    }

    /// What it creates, edits or deletes.
    pub fn changes(&self) -> Option<Target> {
        match self {
            Self::Create { target, .. }
            | Self::Patch { target, .. }
            | Self::Delete { target, .. } => Some(target.clone()),
            Self::CreateFromSaved { saved, changes } => {
                let moved = changes["metadata"]["namespace"].as_str();
                let namespace = moved.unwrap_or(&saved.namespace);
                Some(Target::Object(ObjectRef::new(saved.kind, namespace, &saved.name)))
            }
            Self::Approve { subscription: ObjectRef { namespace, .. }, .. }
            | Self::DeletePlans { namespace } => {
                Some(Target::every_in(&Kind::InstallPlan.resource(), namespace))
            }
            Self::Save(_) | Self::Wait { .. } | Self::Look(_) | Self::Manual(_) => None,
        }
    }

    /// The object whose manifest, as a deployment tool holds it, would have to change with it.
    pub fn edits_manifest_of(&self) -> Option<ObjectRef> {
        match self {
            Self::Patch { patch: Patch::Status(_) | Patch::Restart, .. } => None,
            _ if self.is_resync() => None,
            _ => self.changes()?.object().cloned(),
        }
    }
}
