//! The objects of a small, healthy cluster, to vary from.

use serde_json::{Value, json};

pub const LONG_AGO: &str = "2026-01-01T00:00:00Z";
pub const GLOBAL: &str = "olm";
pub const CATALOG: &str = "partners";
const OLM: &str = "operators.coreos.com/v1alpha1";

pub fn object(api_version: &str, kind: &str, namespace: &str, name: &str, rest: Value) -> Value {
    let mut object = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "creationTimestamp": LONG_AGO}});
    if !namespace.is_empty() {
        object["metadata"]["namespace"] = namespace.into();
    }
    with(object, rest)
}

/// A merge patch.
pub fn with(base: Value, patch: Value) -> Value {
    let (Value::Object(mut fields), Value::Object(changes)) = (base, patch.clone()) else {
        return patch;
    };
    for (name, change) in changes {
        let old = fields.remove(&name).unwrap_or_default();
        if !change.is_null() {
            fields.insert(name, with(old, change));
        }
    }
    fields.into()
}

pub fn list(items: impl IntoIterator<Item = Value>) -> Value {
    json!({"apiVersion": "v1", "kind": "List", "items": Vec::from_iter(items), "metadata": {}})
}

pub fn namespace(name: &str) -> Value {
    object("v1", "Namespace", "", name, json!({"status": {"phase": "Active"}}))
}

pub fn catalog() -> Value {
    let address = format!("{CATALOG}.{GLOBAL}.svc:50051");
    object(
        OLM,
        "CatalogSource",
        GLOBAL,
        CATALOG,
        json!({
            "spec": {"sourceType": "grpc", "image": "registry.example.com/partners:v1"},
            "status": {
                "connectionState": {"address": address, "lastObservedState": "READY"},
                "registryService": {"serviceName": CATALOG, "serviceNamespace": GLOBAL, "port": "50051"},
            },
        }),
    )
}

pub fn catalog_pod(digest: &str) -> Value {
    let image = "registry.example.com/partners:v1";
    object(
        "v1",
        "Pod",
        GLOBAL,
        "partners-x7k2p",
        json!({
            "metadata": {"labels": {"olm.catalogSource": CATALOG}},
            "spec": {"containers": [{"name": "registry-server", "image": image}]},
            "status": {
                "phase": "Running",
                "conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": LONG_AGO}],
                "containerStatuses": [{
                    "name": "registry-server", "ready": true, "restartCount": 0, "image": image,
                    "imageID": format!("registry.example.com/partners@sha256:{digest}"),
                    "state": {"running": {"startedAt": LONG_AGO}},
                }],
            },
        }),
    )
}

pub fn catalog_service() -> Value {
    object(
        "v1",
        "Service",
        GLOBAL,
        CATALOG,
        json!({
            "spec": {"selector": {"olm.catalogSource": CATALOG}, "ports": [{"port": 50051, "targetPort": 50051}]},
        }),
    )
}

pub fn deployment(namespace: &str, name: &str) -> Value {
    let labels = json!({"app": name});
    object(
        "apps/v1",
        "Deployment",
        namespace,
        name,
        json!({
            "spec": {
                "replicas": 1,
                "selector": {"matchLabels": labels},
                "template": {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "main", "image": "registry.example.com/main:v1"}]}},
            },
            "status": {"replicas": 1, "readyReplicas": 1, "availableReplicas": 1, "updatedReplicas": 1},
        }),
    )
}

pub fn group(namespace: &str) -> Value {
    object(
        "operators.coreos.com/v1",
        "OperatorGroup",
        namespace,
        "group",
        json!({
            "spec": {"targetNamespaces": [namespace]},
            "status": {"namespaces": [namespace], "lastUpdated": LONG_AGO},
        }),
    )
}

/// A Subscription that OLM has not resolved.
pub fn new_subscription(namespace: &str, package: &str) -> Value {
    let health =
        json!({"catalogSourceRef": {"name": CATALOG, "namespace": GLOBAL}, "healthy": true});
    object(
        OLM,
        "Subscription",
        namespace,
        package,
        json!({
            "spec": {"name": package, "channel": "stable", "source": CATALOG, "sourceNamespace": GLOBAL},
            "status": {"catalogHealth": [health], "lastUpdated": LONG_AGO},
        }),
    )
}

pub fn csv(namespace: &str, package: &str) -> Value {
    object(
        OLM,
        "ClusterServiceVersion",
        namespace,
        &format!("{package}.v1.0.0"),
        json!({
            "metadata": {"annotations": {"olm.operatorNamespace": namespace, "olm.operatorGroup": "group"}},
            "spec": {
                "version": "1.0.0",
                "installModes": [{"type": "OwnNamespace", "supported": true}],
                "install": {"strategy": "deployment", "spec": {"deployments": [{"name": package, "spec": {"replicas": 1}}]}},
            },
            "status": {"phase": "Succeeded", "reason": "InstallSucceeded", "lastTransitionTime": LONG_AGO},
        }),
    )
}

pub fn copy_of(csv: &Value, namespace: &str) -> Value {
    with(
        csv.clone(),
        json!({
            "metadata": {"namespace": namespace, "labels": {"olm.copiedFrom": csv["metadata"]["namespace"]}},
            "status": {"reason": "Copied"},
        }),
    )
}

/// A running operator, without its OperatorGroup.
pub fn operator(namespace: &str, package: &str) -> Vec<Value> {
    let (name, plan) = (format!("{package}.v1.0.0"), format!("install-{package}"));
    let status = json!({"state": "AtLatestKnown", "currentCSV": name, "installedCSV": name, "installPlanRef": {"name": plan, "namespace": namespace}});
    let owner = json!({"olm.owner": name, "olm.owner.kind": "ClusterServiceVersion", "olm.owner.namespace": namespace});
    vec![
        with(new_subscription(namespace, package), json!({"status": status})),
        object(
            OLM,
            "InstallPlan",
            namespace,
            &plan,
            json!({
                "spec": {"approval": "Automatic", "approved": true, "clusterServiceVersionNames": [name]},
                "status": {"phase": "Complete"},
            }),
        ),
        csv(namespace, package),
        with(deployment(namespace, package), json!({"metadata": {"labels": owner}})),
    ]
}

/// OLM, with one global catalog.
pub fn platform() -> Vec<Value> {
    let controllers = ["catalog-operator", "olm-operator"].map(|name| deployment(GLOBAL, name));
    let own = [namespace(GLOBAL), group(GLOBAL), catalog(), catalog_pod("01"), catalog_service()];
    own.into_iter().chain(controllers).collect()
}

/// The platform, and the operator `queue` in `team`.
pub fn healthy() -> Vec<Value> {
    [platform(), vec![namespace("team"), group("team")], operator("team", "queue")].concat()
}

/// As [`healthy`], with a Subscription in `lab` that lacks an OperatorGroup.
pub fn broken() -> Vec<Value> {
    [healthy(), vec![namespace("lab"), new_subscription("lab", "certs")]].concat()
}

pub fn text<'a>(object: &'a Value, pointer: &str) -> &'a str {
    object.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

pub fn plural(object: &Value) -> String {
    match text(object, "/kind").to_lowercase() {
        kind if kind.ends_with("policy") => kind.replace("policy", "policies"),
        kind if kind.ends_with('s') => kind,
        kind => kind + "s",
    }
}

/// The API path of the list that an object is in.
pub fn list_path(object: &Value) -> String {
    let version = text(object, "/apiVersion");
    let root = if version.contains('/') { "apis" } else { "api" };
    match text(object, "/metadata/namespace") {
        "" => format!("/{root}/{version}/{}", plural(object)),
        namespace => format!("/{root}/{version}/namespaces/{namespace}/{}", plural(object)),
    }
}
