//! What all objects share: identity, metadata, conditions and selectors.

use std::collections::BTreeMap;
use std::fmt;

use jiff::Timestamp;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, LabelSelectorRequirement};
use kube::core::SelectorExt;
use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize};

use super::text::Masked;
use super::{Kind, api_structs};
use crate::pattern;

pub type Labels = BTreeMap<String, String>;

/// A namespace and a name. The namespace is empty for a cluster-scoped object.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(default)]
pub struct Key {
    pub namespace: String,
    pub name: String,
}

impl Key {
    pub fn new(namespace: &str, name: &str) -> Self {
        Self { namespace: namespace.into(), name: name.into() }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.namespace.as_str() {
            "" => f.write_str(&self.name),
            namespace => write!(f, "{namespace}/{}", self.name),
        }
    }
}

impl Serialize for Key {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Writes a [`Key`] as the API does, where reports have `namespace/name`.
pub(super) fn as_reference<'a, S: serde::Serializer, K>(
    key: &'a K,
    output: S,
) -> Result<S::Ok, S::Error>
where
    &'a K: Into<Option<&'a Key>>,
{
    let fields =
        |key: &'a Key| BTreeMap::from([("namespace", &key.namespace), ("name", &key.name)]);
    key.into().map(fields).serialize(output)
}

/// Names one object of the cluster.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
pub struct ObjectRef {
    #[schemars(with = "String")]
    pub kind: Kind,
    /// Absent for a cluster-scoped object.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub namespace: String,
    pub name: String,
}

impl ObjectRef {
    pub fn new(kind: Kind, namespace: &str, name: &str) -> Self {
        Self { kind, namespace: namespace.into(), name: name.into() }
    }

    pub fn of_namespace(name: &str) -> Self {
        Self::new(Kind::Namespace, "", name)
    }

    pub fn key(&self) -> Key {
        Key::new(&self.namespace, &self.name)
    }
}

impl fmt::Display for ObjectRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.key())
    }
}

/// An API object that a snapshot can hold.
pub trait Object {
    const KIND: Kind;

    fn meta(&self) -> &Meta;

    fn name(&self) -> &str {
        &self.meta().name
    }

    fn namespace(&self) -> &str {
        &self.meta().namespace
    }

    fn key(&self) -> Key {
        Key::new(self.namespace(), self.name())
    }

    fn reference(&self) -> ObjectRef {
        ObjectRef::new(Self::KIND, self.namespace(), self.name())
    }

    fn label(&self, name: &str) -> Option<&str> {
        self.meta().labels.get(name).map(String::as_str)
    }

    fn annotation(&self, name: &str) -> Option<&str> {
        self.meta().annotations.get(name).map(String::as_str)
    }

    fn created(&self) -> Option<Timestamp> {
        self.meta().creation_timestamp
    }

    fn is_being_deleted(&self) -> bool {
        self.meta().deletion_timestamp.is_some()
    }
}

api_structs! {
    struct Meta {
        name: String,
        namespace: String,
        uid: String,
        resource_version: String,
        generation: i64,
        creation_timestamp: Option<Timestamp>,
        deletion_timestamp: Option<Timestamp>,
        labels: Labels,
        #[serde(deserialize_with = "small_annotations")]
        annotations: Labels,
        owner_references: Vec<Owner>,
        finalizers: Vec<String>,
        /// When the object was last given a `spec`, if `managedFields` tells.
        #[serde(rename = "managedFields", deserialize_with = "last_spec_write", serialize_with = "as_spec_write")]
        spec_changed: Option<Timestamp>,
    }

    struct Owner {
        kind: String,
        name: String,
    }

    struct Condition {
        #[serde(rename = "type")]
        kind: String,
        status: String,
        reason: String,
        message: Masked,
        last_transition_time: Option<Timestamp>,
        observed_generation: Option<i64>,
    }

    /// The status of a kind that has nothing but conditions worth reading.
    struct ConditionStatus {
        conditions: Conditions,
    }

    struct Selector {
        match_labels: Labels,
        match_expressions: Vec<SelectorTerm>,
    }

    struct SelectorTerm {
        key: String,
        operator: String,
        values: Vec<String>,
    }

    struct Named {
        name: String,
    }
}

impl Meta {
    pub fn owner(&self, kind: &str) -> Option<&str> {
        let owner = self.owner_references.iter().find(|owner| owner.kind == kind)?;
        Some(&owner.name)
    }

    /// When the user last asked for something: creation or a later change of `spec`.
    pub fn last_edited(&self) -> Option<Timestamp> {
        self.creation_timestamp.max(self.spec_changed)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Conditions(pub Vec<Condition>);

impl Conditions {
    pub fn get(&self, kind: &str) -> Option<&Condition> {
        self.0.iter().find(|condition| condition.kind == kind)
    }

    pub fn set(&mut self, condition: Condition) {
        match self.0.iter_mut().find(|known| known.kind == condition.kind) {
            Some(known) => *known = condition,
            None => self.0.push(condition),
        }
    }

    /// Whether it was there.
    pub fn remove(&mut self, kind: &str) -> bool {
        self.0.extract_if(.., |condition| condition.kind == kind).count() > 0
    }

    pub fn if_true(&self, kind: &str) -> Option<&Condition> {
        self.get(kind).filter(|condition| condition.status == "True")
    }

    pub fn if_false(&self, kind: &str) -> Option<&Condition> {
        self.get(kind).filter(|condition| condition.status == "False")
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.kind, self.status)?;
        if !self.reason.is_empty() && self.reason != self.kind {
            write!(f, " ({})", self.reason)?;
        }
        if !self.message.is_empty() {
            write!(f, ": {}", self.message)?;
        }
        Ok(())
    }
}

impl Selector {
    pub fn is_empty(&self) -> bool {
        self.match_labels.is_empty() && self.match_expressions.is_empty()
    }

    /// What makes Kubernetes' libraries refuse it. A custom resource can hold such a selector.
    pub fn mistake(&self) -> Option<String> {
        let is_name = |text: &str| {
            pattern!(r"^[[:alnum:]]([[:alnum:]_.-]{0,61}[[:alnum:]])?$").is_match(text)
        };
        let terms = self.match_expressions.iter();
        let mut keys = self.match_labels.keys().chain(terms.clone().map(|term| &term.key));
        let mut values = self.match_labels.values().chain(terms.clone().flat_map(|t| &t.values));
        let bad_key = keys.find(|key| !is_name(key.split_once('/').map_or(key, |(_, name)| name)));
        let bad_label = bad_key.or(values.find(|value| !value.is_empty() && !is_name(value)));
        let bad_term = terms.clone().find_map(|term| match (&*term.operator, term.values.len()) {
            ("In" | "NotIn", 1..) | ("Exists" | "DoesNotExist", 0) => None,
            (operator @ ("In" | "NotIn"), _) => Some(format!("{operator} needs values")),
            (operator @ ("Exists" | "DoesNotExist"), _) => {
                Some(format!("{operator} takes no values"))
            }
            (other, _) => Some(format!("{other:?} is not In, NotIn, Exists or DoesNotExist")),
        });
        bad_term.or(bad_label.map(|text| format!("{text:?} cannot be part of a label")))
    }

    /// An invalid selector matches nothing.
    pub fn matches(&self, labels: &Labels) -> bool {
        self.parsed().is_some_and(|selector| selector.matches(labels))
    }

    fn parsed(&self) -> Option<kube::core::Selector> {
        let requirement = |term: &SelectorTerm| LabelSelectorRequirement {
            key: term.key.clone(),
            operator: term.operator.clone(),
            values: Some(term.values.clone()),
        };
        let match_expressions = Some(self.match_expressions.iter().map(requirement).collect());
        let match_labels = Some(self.match_labels.clone());
        LabelSelector { match_labels, match_expressions }.try_into().ok()
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.parsed() {
            Some(selector) => selector.fmt(f),
            None => f.write_str("(an invalid selector)"),
        }
    }
}

pub fn has_labels(labels: &Labels, wanted: &Labels) -> bool {
    wanted.iter().all(|(key, value)| labels.get(key) == Some(value))
}

/// Labels as kubectl takes them: `a=b,c=d`.
pub fn label_list(labels: &Labels) -> String {
    Selector { match_labels: labels.clone(), ..Selector::default() }.to_string()
}

/// Drops the annotations that hold whole objects, which are large and may hold credentials.
fn small_annotations<'de, D: Deserializer<'de>>(input: D) -> Result<Labels, D::Error> {
    let mut annotations = Labels::deserialize(input)?;
    annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
    annotations.remove("alm-examples");
    Ok(annotations)
}

fn as_spec_write<S: serde::Serializer>(
    time: &Option<Timestamp>,
    output: S,
) -> Result<S::Ok, S::Error> {
    output.collect_seq(
        time.map(|time| serde_json::json!({ "time": time, "fieldsV1": { "f:spec": {} } })),
    )
}

fn last_spec_write<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Timestamp>, D::Error> {
    #[derive(Deserialize)]
    struct Write {
        time: Option<Timestamp>,
        #[serde(default, rename = "fieldsV1")]
        fields: BTreeMap<String, IgnoredAny>,
    }
    // An entry that also covers the status is a controller's, and moves with every status update.
    let is_edit = |write: &&Write| {
        write.fields.contains_key("f:spec") && !write.fields.contains_key("f:status")
    };
    Ok(Vec::<Write>::deserialize(input)?.iter().filter(is_edit).filter_map(|w| w.time).max())
}
