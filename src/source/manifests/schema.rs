//! What the API server would refuse or silently drop, by the fields of OLM's CRDs.

use super::template::is_templated;
use crate::catalog::Location;
use crate::model::text::{list, nearest};
use crate::model::{Kind, Mistake};
use crate::pattern;
use crate::source::document::{Data, Node};

type Fields = &'static [(&'static str, FieldType)];

enum FieldType {
    Text,
    Choice(&'static [&'static str]),
    Integer,
    Flag,
    Quantity,
    List(&'static FieldType),
    /// Any keys, with values of one type.
    Map(&'static FieldType),
    Object(Fields),
    Required(&'static FieldType),
    Unchecked,
}

use FieldType::{Choice, Flag, Integer, List, Map, Object, Quantity, Required, Text, Unchecked};

const METADATA: FieldType = Object(&[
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

const SELECTOR: FieldType = Object(&[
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

const TOLERATION: FieldType = Object(&[
    ("key", Text),
    ("operator", Text),
    ("value", Text),
    ("effect", Text),
    ("tolerationSeconds", Integer),
]);

const SUBSCRIPTION: FieldType = Object(&[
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
                Object(&[
                    ("claims", Unchecked),
                    ("limits", Map(&Quantity)),
                    ("requests", Map(&Quantity)),
                ]),
            ),
            ("selector", SELECTOR),
            ("tolerations", List(&TOLERATION)),
            ("volumeMounts", List(&Unchecked)),
            ("volumes", List(&Unchecked)),
        ]),
    ),
]);

const CATALOG_SOURCE: FieldType = Object(&[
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
    ("icon", Object(&[("base64data", Required(&Text)), ("mediatype", Required(&Text))])),
    ("updateStrategy", Object(&[("registryPoll", Object(&[("interval", Text)]))])),
    (
        "grpcPodConfig",
        Object(&[
            ("affinity", Unchecked),
            ("extractContent", Object(&[("catalogDir", Required(&Text)), ("cacheDir", Text)])),
            ("memoryTarget", Quantity),
            ("nodeSelector", Map(&Text)),
            ("priorityClassName", Text),
            ("securityContextConfig", Choice(&["legacy", "restricted"])),
            ("tolerations", List(&TOLERATION)),
        ]),
    ),
]);

const OPERATOR_GROUP: FieldType = Object(&[
    ("targetNamespaces", List(&Text)),
    ("selector", SELECTOR),
    ("serviceAccountName", Text),
    ("staticProvidedAPIs", Flag),
    ("upgradeStrategy", Choice(&["Default", "TechPreviewUnsafeFailForward"])),
]);

const CLUSTER_CATALOG: FieldType = Object(&[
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

const CATALOG_FILTER: FieldType = Object(&[
    ("packageName", Required(&Text)),
    ("version", Text),
    ("channels", List(&Text)),
    ("selector", SELECTOR),
    ("upgradeConstraintPolicy", Choice(&["CatalogProvided", "SelfCertified"])),
]);

const PREFLIGHT: FieldType =
    Object(&[("crdUpgradeSafety", Object(&[("enforcement", Choice(&["Strict", "None"]))]))]);

const CLUSTER_EXTENSION: FieldType = Object(&[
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

#[derive(Default)]
pub(super) struct Mistakes {
    pub wrong: Vec<Mistake>,
    /// Required fields that are not there.
    pub missing: Vec<Mistake>,
}

pub(super) fn check(kind: Kind, object: &Node, file: &Location) -> Mistakes {
    macro_rules! document {
        ($versions:expr, $kind:literal, $spec:expr) => {
            &[
                ("apiVersion", Required(&Choice(&$versions))),
                ("kind", Required(&Choice(&[$kind]))),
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
    let mut check = SchemaCheck { file, found: Mistakes::default() };
    check.check("", object, &Object(fields));
    object.field("metadata").into_iter().for_each(|metadata| check.check_names(kind, metadata));
    check.found
}

pub(super) struct SchemaCheck<'a> {
    file: &'a Location,
    found: Mistakes,
}

impl SchemaCheck<'_> {
    fn check(&mut self, path: &str, node: &Node, wanted: &FieldType) {
        match (wanted, &node.data) {
            (_, Data::Null) | (Unchecked, _) | (Text, Data::Text(_)) | (Flag, Data::Bool(..)) => {}
            (_, Data::Text(text)) if is_templated(text) => {}
            (Required(wanted), _) => self.check(path, node, wanted),
            (Quantity, Data::Text(text)) if is_quantity(text) => {}
            (Integer | Quantity, Data::Number(number, _)) if number.fract() == 0.0 => {}
            (Choice(allowed), Data::Text(text)) if allowed.contains(&&**text) => {}
            (Choice(allowed), _) => {
                let allowed = list(*allowed).replace(" and ", " or ");
                let value = serde_json::to_string(node).unwrap_or_default();
                self.note(node, format!("{path} cannot be {value}"), format!("Write {allowed}."));
            }
            (Text, data @ (Data::Number(_, written) | Data::Bool(_, written))) => {
                let what = format!("{path} must be text, but {written} is read as {}", data.kind());
                self.note(node, what, format!("Put it in quotes: \"{written}\"."));
            }
            (List(wanted), Data::List(items)) => {
                for (index, item) in items.iter().enumerate() {
                    self.check(&child(path, &index.to_string()), item, wanted);
                }
            }
            (Map(wanted), Data::Object(values)) => {
                values.iter().for_each(|(key, value)| self.check(&child(path, key), value, wanted));
            }
            (Object(fields), Data::Object(_)) => self.check_fields(path, node, fields),
            (Text | Integer | Flag | Quantity | List(_) | Map(_) | Object(_), _) => {
                let wanted = match wanted {
                    Text => "text",
                    Integer => "a whole number",
                    Flag => "true or false",
                    Quantity => "a quantity such as 2, 500m or 1Gi",
                    List(_) => "a list",
                    _ => "a mapping",
                };
                self.note(node, format!("{path} must be {wanted}"), format!("Write {wanted}."));
            }
        }
    }

    fn check_fields(&mut self, path: &str, object: &Node, fields: Fields) {
        let names = || fields.iter().map(|(name, _)| *name);
        let mut misspelled = Vec::new();
        for (key, value) in object.fields() {
            let path = child(path, key);
            if let Some((_, wanted)) = fields.iter().find(|(name, _)| name == key) {
                self.check(&path, value, wanted);
                continue;
            }
            let meant = nearest(key, names());
            let remedy = match meant.first() {
                Some(name) => format!("Rename it to {name}."),
                None => format!("Remove or move it. The fields here are {}.", list(names())),
            };
            misspelled.extend(meant);
            self.note(value, format!("{path} is no field, so it is refused or dropped"), remedy);
        }
        let is_set = |name| object.field(name).is_some_and(|v| !matches!(v.data, Data::Null));
        let is_required = |(name, wanted): &&(&str, FieldType)| {
            matches!(wanted, Required(_))
                || (path == "metadata" && *name == "name" && !is_set("generateName"))
        };
        for (name, _) in fields.iter().filter(is_required) {
            if !is_set(name) && !misspelled.contains(name) {
                let what = format!("{} is missing", child(path, name));
                let location = self.file.at(object.field(name).unwrap_or(object).key_line);
                self.found.missing.push(Mistake { location, what, remedy: "Add it.".into() });
            }
        }
    }

    pub(super) fn note(&mut self, node: &Node, what: String, remedy: String) {
        self.found.wrong.push(Mistake { location: self.file.at(node.key_line), what, remedy });
    }
}

fn is_quantity(text: &str) -> bool {
    pattern!(r"^[+-]?(\d+\.?\d*|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d+)?$").is_match(text)
}

pub(super) fn child(path: &str, key: &str) -> String {
    if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") }
}
