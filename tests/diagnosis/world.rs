//! A small healthy cluster that each test breaks in its own way.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use kubectl_olm::diagnosis::{Options, Report};
use kubectl_olm::model::{
    AnyObject, Key, Kind, LogKey, ProbeCall, ProbeRecord, ProbeStep, Reader, Snapshot,
};
use kubectl_olm::repair;
use kubectl_olm::source::fbc;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const NOW: &str = "2026-12-01T12:00:00Z";
const LONG_AGO: i64 = 86_400;

/// The time so many seconds before now.
pub fn ago(seconds: i64) -> String {
    (NOW.parse::<Timestamp>().unwrap() - SignedDuration::from_secs(seconds)).to_string()
}

pub fn condition(kind: &str, status: &str, reason: &str, message: &str, seconds_ago: i64) -> Value {
    json!({ "type": kind, "status": status, "reason": reason, "message": message, "lastTransitionTime": ago(seconds_ago) })
}

/// A bundle in the form of a file-based catalog, with further properties.
pub fn bundle(package: &str, version: &str, properties: &[Value]) -> Value {
    let modes = json!({ "installModes": [{ "type": "OwnNamespace", "supported": true }] });
    let usual = [
        json!({ "type": "olm.package", "value": { "packageName": package, "version": version } }),
        json!({ "type": "olm.csv.metadata", "value": modes }),
    ];
    let properties = [&usual, properties].concat();
    json!({
        "schema": "olm.bundle", "package": package, "name": format!("{package}.v{version}"),
        "image": format!("example.com/{package}-bundle:v{version}"), "properties": properties,
    })
}

/// A package with one channel, in which each version replaces the one before.
pub fn package(name: &str, channel: &str, versions: &[&str]) -> Vec<Value> {
    let csv = |version: &&str| format!("{name}.v{version}");
    let before = [None].into_iter().chain(versions.iter().map(Some));
    let entries: Vec<Value> = (versions.iter().zip(before))
        .map(|(version, before)| json!({ "name": csv(version), "replaces": before.map(csv) }))
        .collect();
    let head = [
        json!({ "schema": "olm.package", "name": name, "defaultChannel": channel }),
        json!({ "schema": "olm.channel", "package": name, "name": channel, "entries": entries }),
    ];
    head.into_iter().chain(versions.iter().map(|version| bundle(name, version, &[]))).collect()
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct World {
    now: Timestamp,
    pub objects: Vec<Value>,
    #[serde(default)]
    catalogs: BTreeMap<String, Vec<Value>>,
    /// By `namespace/pod/container`.
    #[serde(default)]
    logs: BTreeMap<String, String>,
    /// The ClusterCatalogs for which catalogd answers 404.
    #[serde(default)]
    not_found: Vec<String>,
    #[serde(default)]
    pub global_namespace: Option<String>,
    #[serde(skip)]
    pub hidden: Vec<Kind>,
    /// The namespace in which the hidden kinds can be listed all the same.
    #[serde(default)]
    pub home: Option<String>,
}

impl World {
    /// OLM in `olm` with the catalog `community`, and the operator `queue` running in `team-a`.
    pub fn healthy() -> Self {
        let empty = Self {
            now: NOW.parse().unwrap(),
            objects: Vec::new(),
            catalogs: BTreeMap::new(),
            not_found: Vec::new(),
            logs: BTreeMap::new(),
            global_namespace: None,
            hidden: Vec::new(),
            home: None,
        };
        let controller = json!({ "spec": { "template": { "spec": { "containers": [{ "args": ["-namespace", "olm"] }] } } } });
        let step = |kind, name| json!({ "resolving": "queue.v1.0.0", "status": "Created", "resource": { "kind": kind, "name": name } });
        let properties = json!({ "properties": [{ "type": "olm.package", "value": { "packageName": "queue", "version": "1.0.0" } }] });
        empty
            .deployment("olm/catalog-operator")
            .set(Kind::Deployment, "olm/catalog-operator", controller)
            .deployment("olm/olm-operator")
            .catalog("olm/community")
            .content("olm/community", [package("queue", "stable", &["1.0.0"]), package("certs", "stable", &["2.0.0"])].concat())
            .set(Kind::Namespace, "team-a", json!({}))
            .group("team-a/main")
            .subscribe("team-a/queue", json!({}))
            .set(Kind::Subscription, "team-a/queue", json!({ "status": {
                "state": "AtLatestKnown", "currentCSV": "queue.v1.0.0", "installedCSV": "queue.v1.0.0",
                "installPlanRef": { "name": "install-first" },
            } }))
            .set(Kind::InstallPlan, "team-a/install-first", json!({
                "spec": { "approval": "Automatic", "approved": true, "clusterServiceVersionNames": ["queue.v1.0.0"] },
                "status": {
                    "phase": "Complete", "conditions": [condition("Installed", "True", "", "", LONG_AGO)],
                    "plan": [step("ClusterServiceVersion", "queue.v1.0.0"), step("CustomResourceDefinition", "queues.example.com")],
                },
            }))
            .set(Kind::Csv, "team-a/queue.v1.0.0", json!({
                "metadata": { "annotations": {
                    "olm.operatorGroup": "main", "olm.targetNamespaces": "team-a", "operatorframework.io/properties": properties.to_string(),
                } },
                "spec": {
                    "version": "1.0.0", "installModes": [{ "type": "OwnNamespace", "supported": true }],
                    "customresourcedefinitions": { "owned": [{ "name": "queues.example.com", "kind": "Queue", "version": "v1" }] },
                    "install": { "spec": { "deployments": [{ "name": "queue" }] } },
                },
            }))
            .phase("Succeeded", "InstallSucceeded", "", LONG_AGO)
            .deployment("team-a/queue")
    }

    /// Merges `patch` into an object, which is created a day old if it is not there.
    pub fn set(mut self, kind: Kind, key: &str, patch: Value) -> Self {
        let index = self.position(kind, key).unwrap_or_else(|| {
            let (namespace, name) = key.split_once('/').unwrap_or(("", key));
            let endpoint = kind.endpoint();
            self.objects.push(json!({
                "apiVersion": format!("{}/{}", endpoint.group, endpoint.version).trim_start_matches('/'), "kind": kind,
                "metadata": { "name": name, "namespace": namespace, "creationTimestamp": ago(LONG_AGO) },
            }));
            self.objects.len() - 1
        });
        merge(&mut self.objects[index], patch);
        self
    }

    pub fn spec(self, kind: Kind, key: &str, spec: Value) -> Self {
        self.set(kind, key, json!({ "spec": spec }))
    }

    pub fn status(self, kind: Kind, key: &str, status: Value) -> Self {
        self.set(kind, key, json!({ "status": status }))
    }

    pub fn annotate(self, kind: Kind, key: &str, name: &str, value: &str) -> Self {
        self.set(kind, key, json!({ "metadata": { "annotations": { name: value } } }))
    }

    pub fn aged(self, kind: Kind, key: &str, seconds: i64) -> Self {
        self.set(kind, key, json!({ "metadata": { "creationTimestamp": ago(seconds) } }))
    }

    pub fn remove(mut self, kind: Kind, key: &str) -> Self {
        self.objects.remove(self.position(kind, key).unwrap());
        self
    }

    /// The user may not list the kind.
    pub fn hide(mut self, kind: Kind) -> Self {
        self.hidden.push(kind);
        self
    }

    /// The user may list the kind in one namespace only.
    pub fn hide_outside(mut self, kind: Kind, namespace: &str) -> Self {
        self.home = Some(namespace.into());
        self.hide(kind)
    }

    pub fn content(mut self, catalog: &str, blobs: Vec<Value>) -> Self {
        self.catalogs.insert(catalog.into(), blobs);
        self
    }

    /// As in a must-gather.
    pub fn without_content(mut self) -> Self {
        self.catalogs.clear();
        self
    }

    pub fn log(mut self, container: &str, text: &str) -> Self {
        self.logs.insert(container.into(), text.into());
        self
    }

    /// A ready pod with one container, `main`.
    pub fn pod(self, key: &str, labels: Value) -> Self {
        self.set(Kind::Pod, key, json!({
            "metadata": { "labels": labels },
            "spec": { "containers": [{ "name": "main", "image": "example.com/image:v1" }] },
            "status": { "phase": "Running", "podIP": "10.0.0.7", "conditions": [condition("Ready", "True", "", "", LONG_AGO)] },
        }))
    }

    /// The pod has not been ready for ten minutes, and `status` is that of its container.
    pub fn unready(self, pod: &str, mut status: Value) -> Self {
        status["name"] = "main".into();
        self.status(Kind::Pod, pod, json!({ "conditions": [condition("Ready", "False", "", "", 600)], "containerStatuses": [status] }))
    }

    pub fn waiting(self, pod: &str, reason: &str, message: &str) -> Self {
        self.unready(
            pod,
            json!({ "state": { "waiting": { "reason": reason, "message": message } } }),
        )
    }

    pub fn crashing(self, pod: &str, reason: &str, message: &str) -> Self {
        let died = json!({ "terminated": { "exitCode": 1, "reason": reason, "message": message } });
        self.unready(pod, json!({ "restartCount": 5, "state": { "waiting": { "reason": "CrashLoopBackOff" } }, "lastState": died }))
    }

    pub fn unschedulable(self, pod: &str, seconds: i64) -> Self {
        let refused =
            condition("PodScheduled", "False", "Unschedulable", "0/3 nodes are available", seconds);
        self.aged(Kind::Pod, pod, seconds).status(
            Kind::Pod,
            pod,
            json!({ "phase": "Pending", "conditions": [refused] }),
        )
    }

    pub fn event(self, kind: Kind, key: &str, reason: &str, message: &str) -> Self {
        let (namespace, name) = key.split_once('/').unwrap_or(("default", key));
        let event = json!({ "involvedObject": { "kind": kind, "name": name }, "reason": reason, "message": message, "lastTimestamp": ago(5) });
        self.set(Kind::Event, &format!("{namespace}/{name}.{reason}"), event)
    }

    /// A Deployment that has rolled out, with its pod `NAME-pod`.
    pub fn deployment(self, key: &str) -> Self {
        let labels = json!({ "app": key.split_once('/').unwrap().1 });
        self.set(Kind::Deployment, key, json!({
            "spec": { "replicas": 1, "selector": { "matchLabels": labels }, "template": { "metadata": { "labels": labels } } },
            "status": { "replicas": 1, "updatedReplicas": 1, "availableReplicas": 1 },
        }))
        .pod(&format!("{key}-pod"), labels)
    }

    pub fn unavailable(self, deployment: &str, seconds: i64) -> Self {
        let conditions =
            [condition("Available", "False", "MinimumReplicasUnavailable", "", seconds)];
        self.status(
            Kind::Deployment,
            deployment,
            json!({ "availableReplicas": 0, "conditions": conditions }),
        )
    }

    /// A READY catalog with its Service and its pod `NAME-pod`.
    pub fn catalog(self, key: &str) -> Self {
        let (namespace, name) = key.split_once('/').unwrap();
        let labels = json!({ "olm.catalogSource": name });
        self.spec(Kind::CatalogSource, key, json!({ "sourceType": "grpc", "image": "example.com/image:v1" }))
            .status(Kind::CatalogSource, key, json!({ "registryService": { "serviceName": name, "serviceNamespace": namespace, "port": "50051" } }))
            .state(key, "READY")
            .spec(Kind::Service, key, json!({ "selector": labels, "ports": [{ "port": 50051 }] }))
            .pod(&format!("{key}-pod"), labels)
    }

    pub fn state(self, catalog: &str, state: &str) -> Self {
        self.status(
            Kind::CatalogSource,
            catalog,
            json!({ "connectionState": { "lastObservedState": state } }),
        )
    }

    /// A group that watches its own namespace.
    pub fn group(self, key: &str) -> Self {
        let own = [key.split_once('/').unwrap().0];
        self.set(
            Kind::OperatorGroup,
            key,
            json!({ "spec": { "targetNamespaces": own }, "status": { "namespaces": own } }),
        )
    }

    /// A Subscription, without a status, to the package of its own name in `community`.
    pub fn subscribe(self, key: &str, spec: Value) -> Self {
        let name = key.split_once('/').unwrap().1;
        self.spec(Kind::Subscription, key, json!({ "name": name, "channel": "stable", "source": "community", "sourceNamespace": "olm" }))
            .spec(Kind::Subscription, key, spec)
    }

    pub fn says(self, subscription: &str, kind: &str, message: &str) -> Self {
        self.status(
            Kind::Subscription,
            subscription,
            json!({ "conditions": [condition(kind, "True", "", message, 600)] }),
        )
    }

    pub fn fails_to_resolve(self, subscription: &str, message: &str) -> Self {
        self.says(subscription, "ResolutionFailed", message)
    }

    /// Puts the CSV of `queue` into a phase.
    pub fn phase(self, phase: &str, reason: &str, message: &str, seconds_ago: i64) -> Self {
        let mut status = json!({ "phase": phase, "reason": reason, "message": message, "lastTransitionTime": ago(seconds_ago) });
        status["conditions"] = json!([status]);
        self.status(Kind::Csv, "team-a/queue.v1.0.0", status)
    }

    /// The plan `install-next` is to upgrade `queue` to 1.1.0, and has created nothing yet.
    pub fn planning_upgrade(self, status: Value) -> Self {
        let steps = json!([{ "resolving": "queue.v1.1.0", "status": "Unknown", "resource": { "kind": "ClusterServiceVersion", "name": "queue.v1.1.0" } }]);
        let pending = json!({ "state": "UpgradePending", "currentCSV": "queue.v1.1.0", "installPlanRef": { "name": "install-next" } });
        self.content(
            "olm/community",
            [
                package("queue", "stable", &["1.0.0", "1.1.0"]),
                package("certs", "stable", &["2.0.0"]),
            ]
            .concat(),
        )
        .status(Kind::Subscription, "team-a/queue", pending)
        .spec(
            Kind::InstallPlan,
            "team-a/install-next",
            json!({ "approved": status["phase"] != "RequiresApproval" }),
        )
        .status(Kind::InstallPlan, "team-a/install-next", json!({ "plan": steps }))
        .status(Kind::InstallPlan, "team-a/install-next", status)
    }

    pub fn failed_upgrade(self, message: &str) -> Self {
        let conditions = [condition("Installed", "False", "InstallComponentFailed", message, 600)];
        self.planning_upgrade(json!({ "phase": "Failed", "conditions": conditions }))
    }

    pub fn snapshot(&self) -> Snapshot {
        let mut snapshot = Snapshot {
            now: self.now,
            global_namespace: self.global_namespace.clone(),
            ..Snapshot::default()
        };
        for &kind in Kind::ALL {
            match self.hidden.contains(&kind) {
                true => snapshot.objects.coverage_mut(kind).mark_refused("", "forbidden".into()),
                false => snapshot.objects.coverage_mut(kind).mark_listed(""),
            }
            self.home.iter().for_each(|home| snapshot.objects.coverage_mut(kind).mark_listed(home));
        }
        for object in &self.objects {
            let kind = Kind::identify(
                object["apiVersion"].as_str().unwrap(),
                object["kind"].as_str().unwrap(),
            )
            .unwrap();
            let is_home = self.home.as_ref().is_some_and(|h| object["metadata"]["namespace"] == *h);
            if is_home || !self.hidden.contains(&kind) {
                snapshot.objects.insert(AnyObject::parse(kind, object.clone()).unwrap());
            }
        }
        for (catalog, blobs) in &self.catalogs {
            let (namespace, name) = catalog.split_once('/').unwrap();
            let mut builder = fbc::CatalogBuilder::default();
            builder.add(
                "catalog.json",
                blobs.iter().map(Value::to_string).collect::<String>().as_bytes(),
            );
            snapshot.registries.entry(Key::new(namespace, name)).or_default().content =
                Some(Ok(Arc::new(builder.finish().unwrap())));
        }
        for name in &self.not_found {
            let outcome = Err("it answers 404 Not Found".into());
            let calls =
                vec![ProbeCall { step: ProbeStep::Health, took: Default::default(), outcome }];
            snapshot.registries.entry(Key::new("", name)).or_default().probe =
                Some(Ok(ProbeRecord { calls }));
        }
        for (place, text) in &self.logs {
            let [namespace, pod, container] = place.split('/').collect::<Vec<_>>()[..] else {
                panic!("{place}")
            };
            for previous in [false, true] {
                let (pod, container) = (Key::new(namespace, pod), container.into());
                snapshot.logs.insert(LogKey { pod, container, previous }, Ok(text.clone().into()));
            }
        }
        snapshot
    }

    pub fn report(&self) -> Report {
        self.report_with(&Options::default())
    }

    pub fn report_with(&self, options: &Options) -> Report {
        repair::report(&Reader::new(&self.snapshot()), options)
    }

    /// Every finding, as `code name`.
    pub fn findings(&self) -> Vec<String> {
        names(&self.report())
    }

    fn position(&self, kind: Kind, key: &str) -> Option<usize> {
        let (namespace, name) = key.split_once('/').unwrap_or(("", key));
        self.objects.iter().position(|o| {
            o["kind"] == kind.name()
                && o["metadata"]["name"] == name
                && o["metadata"]["namespace"].as_str().unwrap_or_default() == namespace
        })
    }
}

pub fn names(report: &Report) -> Vec<String> {
    report
        .findings
        .iter()
        .map(|finding| format!("{} {}", finding.code.name(), finding.object.name))
        .collect()
}

/// The report as a terminal of 80 columns shows it, less the colour.
pub fn text(draw: impl FnOnce(&mut kubectl_olm::render::Page)) -> String {
    let mut page = kubectl_olm::render::Page::new(80);
    draw(&mut page);
    anstream::adapter::strip_str(&page.finish()).to_string()
}

fn merge(target: &mut Value, patch: Value) {
    match patch {
        Value::Object(fields) => {
            if !target.is_object() {
                *target = json!({});
            }
            fields.into_iter().for_each(|(name, value)| merge(&mut target[name], value));
        }
        value => *target = value,
    }
}
