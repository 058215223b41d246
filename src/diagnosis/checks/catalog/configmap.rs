//! A ConfigMap catalog without its ConfigMap.

use serde_json::json;

use super::outage::{each_catalog, outage, registry_error};
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix};
use crate::messages::Message;
use crate::messages::registry_reconciler::RegistryError;
use crate::model::text::nearest;
use crate::model::{Action, Backing, CatalogSource, ConfigMap, Kind, Lookup, Object, ObjectRef};

static MISSING: Explanation = Explanation {
    code: Code::CatalogConfigMapMissing,
    on: "CatalogSource",
    title: "A catalog's ConfigMap does not exist",
    meaning: "A catalog of the type configmap is served from a ConfigMap in its own namespace. \
        Without it OLM starts no pod, and a pod that still runs cannot start again.",
    remedy: "Create the ConfigMap with the keys customResourceDefinitions, clusterServiceVersions \
        and packages, or correct spec.configMap.",
};

pub const CHECK: Check = Check { explanations: &[&MISSING], run: |cx| each_catalog(cx, check) };

fn check(cx: &Context, catalog: &CatalogSource) -> Option<Finding> {
    let (namespace, name) = (catalog.namespace(), catalog.spec.config_map.as_str());
    let status = &catalog.status;
    // The message is out of date if it names another ConfigMap.
    let is_reported = registry_error(catalog) == Some(RegistryError::ConfigMapMissing)
        && RegistryError::parse(&status.message).is_some_and(|error| error.name("name") == name);
    if catalog.backing() != Some(Backing::ConfigMap) || (catalog.is_ready() && !is_reported) {
        return None;
    }
    let present: Vec<&str> = cx.seen::<ConfigMap>(namespace).map(Object::name).collect();
    match cx.objects.config_maps.get(namespace, name) {
        Lookup::Absent => {}
        Lookup::Unknown if is_reported => {}
        _ => return None,
    }
    let rename = match nearest(name, present)[..] {
        [near] => Some(Fix::new(
            format!("Use ConfigMap {near}."),
            [Action::patch_spec(&catalog.reference(), json!({ "configMap": near }))],
        )),
        _ => None,
    };
    let data = json!({
        "customResourceDefinitions": "<list of CRDs>",
        "clusterServiceVersions": "<list of CSVs>",
        "packages": "<list of packages>",
    });
    let config_map = ObjectRef::new(Kind::ConfigMap, namespace, name);
    let create = Action::create(&config_map, json!({ "data": data }));
    let description =
        "Create it, with the keys customResourceDefinitions, clusterServiceVersions and packages.";
    let summary = format!("Catalog {} has no ConfigMap {name}", catalog.key());
    let finding = Finding::new(Code::CatalogConfigMapMissing, catalog.reference(), summary)
        .note("Because", format!("namespace {namespace} has no ConfigMap {name}"))
        .note("OLM says", &status.message)
        .fixes(rename)
        .fix(Fix::new(description, [create]).needs_input());
    Some(outage(cx, catalog, finding))
}
