//! Writes catalog content as a file-based catalog, one blob to a line.

use serde_json::{Value, json};

use crate::catalog::{Bundle, Catalog, Entry, Package};

pub fn write(catalog: &Catalog) -> String {
    catalog.packages.values().flat_map(blobs).map(|blob| format!("{blob}\n")).collect()
}

fn blobs(package: &Package) -> Vec<Value> {
    let name = &package.name;
    let mut blobs = vec![
        json!({"schema": "olm.package", "name": name, "defaultChannel": package.default_channel}),
    ];
    blobs.extend(package.channels.values().map(|channel| {
        let entries: Vec<Value> = channel.entries.iter().map(entry).collect();
        json!({"schema": "olm.channel", "package": name, "name": channel.name, "entries": entries})
    }));
    blobs.extend(package.bundles.values().map(|bundle| {
        json!({
            "schema": "olm.bundle",
            "package": name,
            "name": bundle.name,
            "image": bundle.image,
            "properties": properties(bundle),
        })
    }));
    let entries = deprecations(package);
    if !entries.is_empty() {
        blobs.push(json!({"schema": "olm.deprecations", "package": name, "entries": entries}));
    }
    blobs
}

fn entry(entry: &Entry) -> Value {
    let fields = [
        ("name", Some(json!(entry.name))),
        ("replaces", entry.replaces.as_ref().map(|name| json!(name))),
        ("skips", (!entry.skips.is_empty()).then(|| json!(entry.skips))),
        ("skipRange", entry.skip_range.as_ref().map(|range| json!(range))),
    ];
    fields.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

fn properties(bundle: &Bundle) -> Vec<Value> {
    let own = bundle.properties.iter().map(|property| {
        let value = serde_json::from_str(&property.value).unwrap_or_else(|_| json!(property.value));
        json!({"type": property.kind, "value": value})
    });
    let metadata = bundle.install_modes.as_ref().map(|modes| {
        let modes: Value =
            modes.iter().map(|mode| json!({"type": mode, "supported": true})).collect();
        let mut value = json!({"installModes": modes});
        if !bundle.min_kube_version.is_empty() {
            value["minKubeVersion"] = json!(bundle.min_kube_version);
        }
        if bundle.has_api_services {
            // Only their presence is kept.
            value["apiServiceDefinitions"] = json!({"owned": [{}]});
        }
        json!({"type": "olm.csv.metadata", "value": value})
    });
    own.chain(metadata).collect()
}

fn deprecations(package: &Package) -> Vec<Value> {
    let notice = |reference: Value, message: &Option<String>| {
        Some(json!({"reference": reference, "message": message.as_ref()?}))
    };
    let channels = (package.channels.values())
        .map(|c| notice(json!({"schema": "olm.channel", "name": c.name}), &c.deprecation));
    let bundles = (package.bundles.values())
        .map(|b| notice(json!({"schema": "olm.bundle", "name": b.name}), &b.deprecation));
    let whole = notice(json!({"schema": "olm.package"}), &package.deprecation);
    [whole].into_iter().chain(channels).chain(bundles).flatten().collect()
}
