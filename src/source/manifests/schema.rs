//! What the API server would refuse or silently drop, by the fields of OLM's CRDs.

use serde_json::Value;

use super::lines::Lines;
use crate::model::Kind;
use crate::model::text::{list, nearest};

type Fields = &'static [(&'static str, Shape)];

enum Shape {
    Text,
    Choice(&'static [&'static str]),
    Integer,
    Flag,
    List(&'static Shape),
    /// Any keys, with values of one shape.
    Map(&'static Shape),
    Object(Fields),
    Required(&'static Shape),
    Unchecked,
}

use Shape::{Choice, Flag, Integer, List, Map, Object, Required, Text, Unchecked};

const METADATA: Shape = Object(&[
    ("name", Text),
    ("generateName", Text),
    ("namespace", Text),
    ("labels", Map(&Text)),
    ("annotations", Map(&Text)),
    ("finalizers", List(&Text)),
    ("ownerReferences", Unchecked),
    ("creationTimestamp", Unchecked),
    ("deletionGracePeriodSeconds", Unchecked),
    ("deletionTimestamp", Unchecked),
    ("generation", Unchecked),
    ("managedFields", Unchecked),
    ("resourceVersion", Unchecked),
    ("selfLink", Unchecked),
    ("uid", Unchecked),
]);

const SELECTOR: Shape = Object(&[
    ("matchLabels", Map(&Text)),
    (
        "matchExpressions",
        List(&Object(&[
            ("key", Required(&Text)),
            ("operator", Required(&Choice(&["In", "NotIn", "Exists", "DoesNotExist"]))),
            ("values", List(&Text)),
        ])),
    ),
]);

const SUBSCRIPTION: Shape = Object(&[
    ("name", Required(&Text)),
    ("source", Required(&Text)),
    ("sourceNamespace", Required(&Text)),
    ("channel", Text),
    ("startingCSV", Text),
    ("installPlanApproval", Text),
    (
        "config",
        Object(&[
            ("affinity", Unchecked),
            ("annotations", Map(&Text)),
            (
                "env",
                List(&Object(&[
                    ("name", Required(&Text)),
                    ("value", Text),
                    ("valueFrom", Unchecked),
                ])),
            ),
            ("envFrom", List(&Unchecked)),
            ("nodeSelector", Map(&Text)),
            (
                "resources",
                Object(&[("claims", Unchecked), ("limits", Unchecked), ("requests", Unchecked)]),
            ),
            ("selector", SELECTOR),
            ("tolerations", List(&Unchecked)),
            ("volumeMounts", List(&Unchecked)),
            ("volumes", List(&Unchecked)),
        ]),
    ),
]);

const CATALOG_SOURCE: Shape = Object(&[
    ("sourceType", Required(&Text)),
    ("image", Text),
    ("address", Text),
    ("configMap", Text),
    ("priority", Integer),
    ("secrets", List(&Text)),
    ("runAsRoot", Flag),
    ("displayName", Text),
    ("description", Text),
    ("publisher", Text),
    ("icon", Unchecked),
    ("updateStrategy", Object(&[("registryPoll", Object(&[("interval", Text)]))])),
    (
        "grpcPodConfig",
        Object(&[
            ("affinity", Unchecked),
            ("extractContent", Object(&[("catalogDir", Required(&Text)), ("cacheDir", Text)])),
            ("memoryTarget", Unchecked),
            ("nodeSelector", Map(&Text)),
            ("priorityClassName", Text),
            ("securityContextConfig", Choice(&["legacy", "restricted"])),
            ("tolerations", List(&Unchecked)),
        ]),
    ),
]);

const OPERATOR_GROUP: Shape = Object(&[
    ("targetNamespaces", List(&Text)),
    ("selector", SELECTOR),
    ("serviceAccountName", Text),
    ("staticProvidedAPIs", Flag),
    ("upgradeStrategy", Choice(&["Default", "TechPreviewUnsafeFailForward"])),
]);

const CLUSTER_CATALOG: Shape = Object(&[
    ("priority", Integer),
    ("availabilityMode", Choice(&["Available", "Unavailable"])),
    (
        "source",
        Required(&Object(&[
            ("type", Required(&Choice(&["Image"]))),
            (
                "image",
                Required(&Object(&[("ref", Required(&Text)), ("pollIntervalMinutes", Integer)])),
            ),
        ])),
    ),
]);

const CATALOG_FILTER: Shape = Object(&[
    ("packageName", Required(&Text)),
    ("version", Text),
    ("channels", List(&Text)),
    ("selector", SELECTOR),
    ("upgradeConstraintPolicy", Choice(&["CatalogProvided", "SelfCertified"])),
]);

const PREFLIGHT: Shape =
    Object(&[("crdUpgradeSafety", Object(&[("enforcement", Choice(&["Strict", "None"]))]))]);

const CLUSTER_EXTENSION: Shape = Object(&[
    ("namespace", Required(&Text)),
    ("serviceAccount", Object(&[("name", Required(&Text))])),
    (
        "source",
        Required(&Object(&[
            ("sourceType", Required(&Choice(&["Catalog"]))),
            ("catalog", Required(&CATALOG_FILTER)),
        ])),
    ),
    ("install", Object(&[("preflight", PREFLIGHT)])),
    ("config", Unchecked),
    ("progressDeadlineMinutes", Integer),
]);

/// The path of each mistake, what it is, and what to do.
pub(super) fn mistakes(kind: Kind, object: &Value, lines: &Lines) -> Vec<(String, String, String)> {
    macro_rules! document {
        ($versions:expr, $kind:literal, $spec:expr) => {
            &[
                ("apiVersion", Required(&Choice(&$versions))),
                ("kind", Choice(&[$kind])),
                ("metadata", Required(&METADATA)),
                ("spec", $spec),
                ("status", Unchecked),
            ]
        };
    }
    const V1ALPHA1: [&str; 1] = ["operators.coreos.com/v1alpha1"];
    const V1: [&str; 2] = ["operators.coreos.com/v1", "operators.coreos.com/v1alpha2"];
    const OLM_V1: [&str; 1] = ["olm.operatorframework.io/v1"];
    let fields: Fields = match kind {
        Kind::ClusterCatalog => document!(OLM_V1, "ClusterCatalog", Required(&CLUSTER_CATALOG)),
        Kind::ClusterExtension => {
            document!(OLM_V1, "ClusterExtension", Required(&CLUSTER_EXTENSION))
        }
        Kind::Subscription => document!(V1ALPHA1, "Subscription", Required(&SUBSCRIPTION)),
        Kind::CatalogSource => document!(V1ALPHA1, "CatalogSource", Required(&CATALOG_SOURCE)),
        Kind::OperatorGroup => document!(V1, "OperatorGroup", OPERATOR_GROUP),
        _ => document!(["v1"], "Namespace", Unchecked),
    };
    let mut checker = Checker { lines, found: Vec::new() };
    checker.check("", object, &Object(fields));
    checker.found
}

struct Checker<'a> {
    lines: &'a Lines,
    found: Vec<(String, String, String)>,
}

impl Checker<'_> {
    fn check(&mut self, path: &str, value: &Value, shape: &Shape) {
        match (shape, value) {
            (_, Value::Null)
            | (Unchecked, _)
            | (Text, Value::String(_))
            | (Flag, Value::Bool(_)) => {}
            (Required(shape), _) => self.check(path, value, shape),
            (Integer, Value::Number(number)) if number.is_i64() => {}
            (Choice(allowed), Value::String(text)) if allowed.contains(&&**text) => {}
            (Choice(allowed), _) => {
                let allowed = list(*allowed).replace(" and ", " or ");
                self.note(path, format!("{path} cannot be {value}"), format!("Write {allowed}."));
            }
            (Text, Value::Number(_) | Value::Bool(_)) => {
                let written = self.lines.text(path).map_or_else(|| value.to_string(), Into::into);
                let read_as = if value.is_number() { "a number" } else { "a boolean" };
                let what = format!("{path} must be text, but {written} is read as {read_as}");
                self.note(path, what, format!("Put it in quotes: \"{written}\"."));
            }
            (List(item), Value::Array(items)) => {
                for (index, value) in items.iter().enumerate() {
                    self.check(&child(path, &index.to_string()), value, item);
                }
            }
            (Map(item), Value::Object(values)) => {
                values.iter().for_each(|(key, value)| self.check(&child(path, key), value, item));
            }
            (Object(fields), Value::Object(values)) => self.check_fields(path, values, fields),
            (Text | Integer | Flag | List(_) | Map(_) | Object(_), _) => {
                let wanted = match shape {
                    Text => "text",
                    Integer => "a whole number",
                    Flag => "true or false",
                    List(_) => "a list",
                    _ => "a mapping",
                };
                self.note(path, format!("{path} must be {wanted}"), format!("Write {wanted}."));
            }
        }
    }

    fn check_fields(
        &mut self,
        path: &str,
        values: &serde_json::Map<String, Value>,
        fields: Fields,
    ) {
        let names = || fields.iter().map(|(name, _)| *name);
        let mut misspelt = Vec::new();
        for (key, value) in values {
            let path = child(path, key);
            if let Some((_, shape)) = fields.iter().find(|(name, _)| name == key) {
                self.check(&path, value, shape);
                continue;
            }
            let meant = nearest(key, names());
            let remedy = match meant.first() {
                Some(name) => format!("Rename it to {name}."),
                None => format!("Remove or move it. The fields here are {}.", list(names())),
            };
            misspelt.extend(meant);
            self.note(&path, format!("{path} is no field, so it is refused or dropped"), remedy);
        }
        let is_set = |name: &str| values.get(name).is_some_and(|value| !value.is_null());
        let is_required = |(name, shape): &&(&str, Shape)| {
            matches!(shape, Required(_))
                || (path == "metadata" && *name == "name" && !is_set("generateName"))
        };
        for (name, _) in fields.iter().filter(is_required) {
            if !is_set(name) && !misspelt.contains(name) {
                let path = child(path, name);
                self.note(&path, format!("{path} is missing"), "Add it.".to_owned());
            }
        }
    }

    fn note(&mut self, path: &str, what: String, remedy: String) {
        self.found.push((path.to_owned(), what, remedy));
    }
}

fn child(path: &str, key: &str) -> String {
    if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") }
}
