//! One list of properties from the several fields in which registries, old and new, send them.

use serde_json::{Value, json};

use super::api;

/// Folds the older fields into `properties` as OLM does, but adds nothing that is already there.
pub fn fold(bundle: &mut api::Bundle) {
    let sent = std::mem::take(&mut bundle.properties);
    let provided = std::mem::take(&mut bundle.provided_apis);
    let required = std::mem::take(&mut bundle.required_apis);
    let dependencies = std::mem::take(&mut bundle.dependencies);

    let mut derived: Vec<api::Property> = Vec::new();
    if sent.is_empty() {
        derived.extend(provided.iter().map(|api| gvk("olm.gvk", api)));
    }
    if dependencies.is_empty() {
        let mut apis: Vec<_> = required.iter().map(|api| gvk("olm.gvk.required", api)).collect();
        apis.sort_by(|a, b| a.value.cmp(&b.value));
        derived.extend(apis);
    }
    derived.extend(dependencies.iter().filter_map(requirement));
    if !sent.iter().any(|property| property.r#type == "olm.package") {
        let value = json!({"packageName": bundle.package_name, "version": bundle.version});
        derived.push(property("olm.package", value));
    }

    let is_bulk = |kind: &str| matches!(kind, "olm.bundle.object" | "olm.csv.metadata");
    bundle.properties = sent.into_iter().filter(|p| !is_bulk(&p.r#type)).map(canonical).collect();
    for property in derived {
        if !bundle.properties.contains(&property) {
            bundle.properties.push(property);
        }
    }
}

fn requirement(dependency: &api::Property) -> Option<api::Property> {
    let value: Value = serde_json::from_str(&dependency.value).ok()?;
    Some(match dependency.r#type.as_str() {
        "olm.gvk" => property(
            "olm.gvk.required",
            json!({"group": value["group"], "kind": value["kind"], "version": value["version"]}),
        ),
        "olm.package" => property(
            "olm.package.required",
            json!({"packageName": value["packageName"], "versionRange": value["version"]}),
        ),
        "olm.label" => property("olm.label.required", value),
        "olm.constraint" => property("olm.constraint", value),
        _ => return None,
    })
}

fn gvk(kind: &str, api: &api::GroupVersionKind) -> api::Property {
    property(kind, json!({"group": api.group, "kind": api.kind, "version": api.version}))
}

/// Sorted keys and no needless escapes, so that equal values are equal text.
fn canonical(sent: api::Property) -> api::Property {
    serde_json::from_str(&sent.value).map(|value| property(&sent.r#type, value)).unwrap_or(sent)
}

fn property(kind: &str, mut value: Value) -> api::Property {
    value.sort_all_objects();
    api::Property { r#type: kind.into(), value: value.to_string() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sent(kind: &str, value: &str) -> api::Property {
        api::Property { r#type: kind.into(), value: value.into() }
    }

    fn folded(mut bundle: api::Bundle) -> Vec<String> {
        (bundle.package_name, bundle.version) = ("a".into(), "1.0.0".into());
        fold(&mut bundle);
        bundle.properties.iter().map(|p| format!("{} {}", p.r#type, p.value)).collect()
    }

    #[test]
    fn an_old_registry_s_api_lists_become_properties() {
        let api = |kind: &str| api::GroupVersionKind {
            group: "g".into(),
            version: "v1".into(),
            kind: kind.into(),
        };
        let (provided_apis, required_apis) = (vec![api("A")], vec![api("C"), api("B")]);
        assert_eq!(
            folded(api::Bundle { provided_apis, required_apis, ..Default::default() }),
            [
                r#"olm.gvk {"group":"g","kind":"A","version":"v1"}"#,
                r#"olm.gvk.required {"group":"g","kind":"B","version":"v1"}"#,
                r#"olm.gvk.required {"group":"g","kind":"C","version":"v1"}"#,
                r#"olm.package {"packageName":"a","version":"1.0.0"}"#,
            ]
        );
    }

    #[test]
    fn a_dependency_that_repeats_a_property_is_not_added() {
        let properties = vec![
            sent("olm.package", r#"{"version": "1.0.0", "packageName": "a"}"#),
            sent("olm.package.required", r#"{"packageName":"b","versionRange":"\u003e1.0.0"}"#),
        ];
        let dependencies = vec![
            sent("olm.package", r#"{"packageName":"b","version":">1.0.0"}"#),
            sent("olm.label", r#"{"label":"lts"}"#),
            sent("vendor.other", "{}"),
        ];
        assert_eq!(
            folded(api::Bundle { properties, dependencies, ..Default::default() }),
            [
                r#"olm.package {"packageName":"a","version":"1.0.0"}"#,
                r#"olm.package.required {"packageName":"b","versionRange":">1.0.0"}"#,
                r#"olm.label.required {"label":"lts"}"#,
            ]
        );
    }
}
