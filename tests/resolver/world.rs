//! A small cluster, written in a few lines: namespace `team`, with global catalogs in `olm`.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use kubectl_olm::model::{Key, Reader, Snapshot};
use kubectl_olm::resolver::{self, Fetch, Resolution};
use kubectl_olm::source::{Scope, dump, fbc};
use serde_json::{Value, json};

#[derive(Debug, Clone)]
pub struct Release {
    package: String,
    version: String,
    channels: Vec<String>,
    entry: Value,
    properties: Vec<Value>,
}

/// `release("app.v1.0.0")`, in channel `stable`.
pub fn release(name: &str) -> Release {
    let (package, version) = name.split_once(".v").unwrap();
    let release = Release {
        package: package.into(),
        version: version.into(),
        channels: vec!["stable".into()],
        entry: json!({ "name": name }),
        properties: Vec::new(),
    };
    release.with("olm.package", json!({"packageName": package, "version": version}))
}

pub fn api(kind: &str) -> Value {
    json!({"group": "example.com", "version": "v1", "kind": kind})
}

impl Release {
    pub fn name(&self) -> String {
        format!("{}.v{}", self.package, self.version)
    }

    pub fn replaces(mut self, version: &str) -> Self {
        self.entry["replaces"] = format!("{}.v{version}", self.package).into();
        self
    }

    pub fn skips(mut self, version: &str) -> Self {
        self.entry["skips"] = json!([format!("{}.v{version}", self.package)]);
        self
    }

    pub fn skip_range(mut self, range: &str) -> Self {
        self.entry["skipRange"] = range.into();
        self
    }

    pub fn channels(mut self, channels: &[&str]) -> Self {
        self.channels = channels.iter().map(|channel| channel.to_string()).collect();
        self
    }

    pub fn with(mut self, kind: &str, value: Value) -> Self {
        self.properties.push(json!({"type": kind, "value": value}));
        self
    }

    pub fn needs(self, package: &str, range: &str) -> Self {
        self.with("olm.package.required", json!({"packageName": package, "versionRange": range}))
    }

    pub fn provides(self, kind: &str) -> Self {
        self.with("olm.gvk", api(kind))
    }

    pub fn needs_api(self, kind: &str) -> Self {
        self.with("olm.gvk.required", api(kind))
    }

    pub fn modes(self, modes: &[&str]) -> Self {
        let modes: Vec<Value> =
            modes.iter().map(|m| json!({"type": m, "supported": true})).collect();
        self.with("olm.csv.metadata", json!({ "installModes": modes }))
    }
}

#[derive(Debug, Clone, Default)]
pub struct World {
    objects: Vec<Value>,
    contents: BTreeMap<Key, String>,
}

impl World {
    /// With the catalog `olm/main`.
    pub fn offering(releases: &[Release]) -> Self {
        let group =
            json!({"spec": {"targetNamespaces": ["team"]}, "status": {"namespaces": ["team"]}});
        Self::default().object("OperatorGroup", "team/team", group).catalog("olm/main", 0, releases)
    }

    pub fn object(mut self, kind: &str, key: &str, mut object: Value) -> Self {
        let (namespace, name) = key.split_once('/').unwrap();
        let version = if kind == "OperatorGroup" { "v1" } else { "v1alpha1" };
        object["apiVersion"] = format!("operators.coreos.com/{version}").into();
        object["kind"] = kind.into();
        object["metadata"]["namespace"] = namespace.into();
        object["metadata"]["name"] = name.into();
        object["metadata"]["creationTimestamp"] =
            format!("2026-01-01T23:59:{:02}Z", self.objects.len() % 60).into();
        self.objects.push(object);
        self
    }

    /// Sets a field of the object that was added last.
    pub fn set(mut self, path: &str, value: impl Into<Value>) -> Self {
        let object = self.objects.last_mut().unwrap();
        *path.split('.').fold(object, |parent, key| &mut parent[key]) = value.into();
        self
    }

    pub fn unseen_catalog(self, key: &str, priority: i64) -> Self {
        let spec = json!({"sourceType": "grpc", "address": "registry:50051", "priority": priority});
        let status = json!({"connectionState": {"lastObservedState": "READY"}});
        self.object("CatalogSource", key, json!({"spec": spec, "status": status}))
    }

    pub fn catalog(mut self, key: &str, priority: i64, releases: &[Release]) -> Self {
        let (namespace, name) = key.split_once('/').unwrap();
        self.contents.insert(Key::new(namespace, name), blobs(releases));
        self.unseen_catalog(key, priority)
    }

    pub fn subscribe(self, package: &str) -> Self {
        let spec = json!({"name": package, "channel": "stable", "source": "main", "sourceNamespace": "olm"});
        self.object("Subscription", &format!("team/{package}"), json!({ "spec": spec }))
    }

    /// A CSV that no Subscription owns.
    pub fn csv(self, release: &Release) -> Self {
        let recorded = json!({ "properties": release.properties }).to_string();
        let csv = json!({
            "metadata": {"annotations": {"operatorframework.io/properties": recorded}},
            "spec": {"version": release.version},
            "status": {"phase": "Succeeded"},
        });
        self.object("ClusterServiceVersion", &format!("team/{}", release.name()), csv)
    }

    pub fn running(self, release: &Release) -> Self {
        let name = release.name();
        let status = json!({"state": "AtLatestKnown", "installedCSV": name, "currentCSV": name});
        self.csv(release).subscribe(&release.package).set("status", status)
    }

    fn lists(&self) -> Vec<Value> {
        let kinds = [
            "CatalogSource",
            "Subscription",
            "OperatorGroup",
            "ClusterServiceVersion",
            "InstallPlan",
        ];
        let list = |kind: &str| {
            let items: Vec<&Value> = self.objects.iter().filter(|o| o["kind"] == kind).collect();
            let kind = format!("{kind}List");
            json!({"apiVersion": "operators.coreos.com/v1alpha1", "kind": kind, "items": items})
        };
        kinds.map(list).into()
    }

    pub fn snapshot(&self) -> Snapshot {
        let (mut snapshot, _) =
            dump::from_documents(self.lists()).unwrap().read(&Scope::All).unwrap();
        for kind in kubectl_olm::model::Kind::OLM {
            snapshot.objects.coverage_mut(kind).mark_listed("");
        }
        snapshot.global_namespace = Some("olm".into());
        for (key, blobs) in &self.contents {
            let mut builder = fbc::CatalogBuilder::default();
            builder.add(Path::new("catalog.json"), blobs.as_bytes());
            let content = Some(Ok(Arc::new(builder.finish().unwrap())));
            snapshot.registries.entry(key.clone()).or_default().content = content;
        }
        snapshot
    }

    pub fn resolve(&self) -> Resolution {
        resolver::resolve(&Reader::new(&self.snapshot()), "team", Fetch::Everything)
    }

    /// The CSVs of a round that must succeed.
    pub fn installs(&self) -> Vec<String> {
        let resolution = self.resolve();
        assert_eq!(resolution.verdict, resolver::ResolutionVerdict::Resolved, "{resolution:#?}");
        resolution.install.into_iter().map(|install| install.csv).collect()
    }

    /// The transcript of a command, run beside this world's `dump` and the other files.
    pub fn run(&self, files: &[(&str, &str)], arguments: &str) -> String {
        let folder = tempfile::tempdir().unwrap();
        let write = |path: &str, text: &str| {
            let path = folder.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        };
        for list in self.lists() {
            let plural = list["kind"].as_str().unwrap().replace("List", "s").to_lowercase();
            for namespace in ["olm", "team", "other"] {
                let mut part = list.clone();
                part["items"]
                    .as_array_mut()
                    .unwrap()
                    .retain(|o| o["metadata"]["namespace"] == namespace);
                let path =
                    format!("dump/namespaces/{namespace}/operators.coreos.com/{plural}.json");
                write(&path, &part.to_string());
            }
        }
        write("dump/timestamp", "2026-01-02 00:00:00 +0000 UTC\n");
        for (key, blobs) in &self.contents {
            write(&format!("dump/catalogs/{key}/catalog.json"), blobs);
        }
        files.iter().for_each(|(path, text)| write(path, text));
        let output = Command::new(env!("CARGO_BIN_EXE_kubectl-olm"))
            .args(arguments.split(' '))
            .args(["--global-namespace", "olm"])
            .current_dir(&folder)
            .env_clear()
            .env("KUBECONFIG", folder.path().join("absent"))
            .output()
            .unwrap();
        let (out, err) =
            (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        format!("{out}{err}exit {}", output.status.code().unwrap())
    }
}

/// A file-based catalog. The first channel of a package's first release is its default.
pub fn blobs(releases: &[Release]) -> String {
    let mut defaults = BTreeMap::new();
    let mut channels: BTreeMap<_, Vec<&Value>> = BTreeMap::new();
    for release in releases {
        defaults.entry(&release.package).or_insert(&release.channels[0]);
        for channel in &release.channels {
            channels.entry((&release.package, channel)).or_default().push(&release.entry);
        }
    }
    let packages = (defaults.into_iter()).map(
        |(name, channel)| json!({"schema": "olm.package", "name": name, "defaultChannel": channel}),
    );
    let channels = channels.into_iter().map(|((package, name), entries)| {
        json!({"schema": "olm.channel", "package": package, "name": name, "entries": entries})
    });
    let bundles = releases.iter().map(|release| {
        json!({
            "schema": "olm.bundle", "package": release.package, "name": release.name(),
            "image": "example.com/bundle", "properties": release.properties,
        })
    });
    packages.chain(channels).chain(bundles).map(|blob| format!("{blob}\n")).collect()
}
