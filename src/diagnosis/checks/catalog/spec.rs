//! A spec that OLM refuses.

use serde_json::json;

use super::outage::{each_catalog, outage, registry_error};
use crate::diagnosis::{Check, Code, Context, Explanation, Finding, Fix};
use crate::messages::registry_reconciler::RegistryError;
use crate::model::text::nearest;
use crate::model::{Action, CatalogSource, Object};

static INVALID: Explanation = Explanation {
    code: Code::CatalogSpecInvalid,
    on: "CatalogSource",
    title: "A catalog's spec is not one that OLM accepts",
    meaning: "sourceType must be grpc, with an image or an address, or configmap, with a \
        ConfigMap. It is case-sensitive. The catalog's name must also be a valid name for a Service. \
        OLM starts nothing for such a catalog, and cannot resolve any namespace that sees \
        it.",
    remedy: "Correct the field. A name cannot be changed: create the catalog under a new one.",
};

pub const CHECK: Check = Check { explanations: &[&INVALID], run: |cx| each_catalog(cx, check) };

fn check(cx: &Context, catalog: &CatalogSource) -> Option<Finding> {
    let finding =
        if catalog.backing().is_none() { bad_source(catalog) } else { bad_name(catalog)? };
    Some(outage(cx, catalog, finding.note("OLM says", &catalog.status.message)))
}

/// OLM's `validateSourceType` refuses these.
fn bad_source(catalog: &CatalogSource) -> Finding {
    let (spec, object) = (&catalog.spec, catalog.reference());
    let written = &spec.source_type;
    let fitting =
        match (!spec.image.is_empty() || !spec.address.is_empty(), !spec.config_map.is_empty()) {
            (true, false) => Some("grpc"),
            (false, true) => Some("configmap"),
            (true, true) => nearest(written, ["grpc", "configmap"]).first().copied(),
            (false, false) => None,
        };
    let because = match written.as_str() {
        "grpc" => "sourceType grpc needs spec.image or spec.address".into(),
        "configmap" | "internal" => format!("sourceType {written} needs spec.configMap"),
        _ => format!("sourceType is \"{written}\"; OLM knows grpc and configmap, in lower case"),
    };
    let patch = |spec| [Action::patch_spec(&object, spec)];
    let fix = match (fitting, written.as_str()) {
        (Some(kind), _) => {
            Fix::new(format!("Set sourceType to {kind}."), patch(json!({ "sourceType": kind })))
        }
        (None, "configmap" | "internal") => {
            Fix::new("Name its ConfigMap.", patch(json!({ "configMap": "<name>" }))).needs_input()
        }
        (None, _) => {
            Fix::new("Name its image.", patch(json!({ "sourceType": "grpc", "image": "<image>" })))
                .needs_input()
        }
    };
    Finding::new(
        Code::CatalogSpecInvalid,
        object.clone(),
        format!("Catalog {} has an invalid spec", catalog.key()),
    )
    .note("Because", because)
    .fix(fix)
}

fn bad_name(catalog: &CatalogSource) -> Option<Finding> {
    registry_error(catalog).filter(|error| *error == RegistryError::NameInvalid)?;
    let summary = format!("Catalog {} has a name that is not valid for its Service", catalog.key());
    let advice = "Create it under a name of at most 63 lower-case letters, digits and dashes that \
        begins with a letter, point its Subscriptions there, and delete this one.";
    Some(
        Finding::new(Code::CatalogSpecInvalid, catalog.reference(), summary)
            .fix(Fix::advice(advice)),
    )
}
