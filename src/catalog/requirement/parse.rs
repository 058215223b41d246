//! Turns properties into requirements, refusing what OLM refuses.

use serde_json::Value;

use super::fields::{JsonFields, json};
use super::{CelRule, Gvk, Requirement};
use crate::catalog::Property;
use crate::catalog::range::Range;

const LARGEST_CONSTRAINT: usize = 128 * 1024;

/// `opm validate` lets most of these pass, yet one fails every namespace that considers the bundle.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("its {kind} property is invalid: {cause}")]
pub struct RequirementError {
    pub kind: String,
    pub cause: String,
}

type ParseFn = fn(&Value) -> Result<Requirement, String>;

impl Requirement {
    pub fn is_stated_by(property: &Property) -> bool {
        reader(property).is_some()
    }

    /// `None` for a property that requires nothing.
    pub fn from_property(property: &Property) -> Option<Result<Self, RequirementError>> {
        let read = reader(property)?;
        let requirement = match json(&property.value) {
            // Go's parser goes far deeper than ours.
            Err(why) if why.contains("recursion limit") => Ok(Self::Cel(CelRule::too_deep())),
            value => value.and_then(|value| read(&value)),
        };
        Some(requirement.map_err(|cause| RequirementError { kind: property.kind.clone(), cause }))
    }
}

fn reader(property: &Property) -> Option<ParseFn> {
    Some(match property.kind.as_str() {
        "olm.gvk.required" => {
            |value| Ok(Requirement::Api(Gvk::from_fields(JsonFields::of(value)?)?))
        }
        "olm.package.required" => |value| package(JsonFields::of(value)?),
        "olm.label.required" => {
            |value| Ok(Requirement::Label(JsonFields::of(value)?.text("label")?))
        }
        "olm.constraint" if property.value.len() > LARGEST_CONSTRAINT => {
            |_| Err(format!("it is larger than {LARGEST_CONSTRAINT} bytes"))
        }
        "olm.constraint" => constraint,
        _ => return None,
    })
}

fn package(fields: JsonFields) -> Result<Requirement, String> {
    let range = Range::parse(&fields.text("versionRange")?).map_err(|error| error.to_string())?;
    Ok(Requirement::Package { name: fields.text("packageName")?, range })
}

/// If several kinds are set, the first in this order counts.
fn constraint(value: &Value) -> Result<Requirement, String> {
    let fields =
        JsonFields::only(value, &["failureMessage", "gvk", "package", "all", "any", "not", "cel"])?;
    let message = fields.text("failureMessage")?;
    if let Some(api) = fields.get("gvk") {
        Ok(Requirement::Api(Gvk::from_fields(JsonFields::only(
            api,
            &["group", "version", "kind"],
        )?)?))
    } else if let Some(required) = fields.get("package") {
        package(JsonFields::only(required, &["packageName", "versionRange"])?)
    } else if let Some(compound) = fields.get("all") {
        members(compound).map(Requirement::All)
    } else if let Some(compound) = fields.get("any") {
        members(compound).map(Requirement::Any)
    } else if let Some(compound) = fields.get("not") {
        members(compound).map(Requirement::Not)
    } else if let Some(cel) = fields.get("cel") {
        CelRule::compile(JsonFields::only(cel, &["rule"])?.text("rule")?, message)
            .map(Requirement::Cel)
    } else {
        Err("it has none of gvk, package, all, any, not and cel".to_owned())
    }
}

fn members(compound: &Value) -> Result<Vec<Requirement>, String> {
    JsonFields::only(compound, &["constraints"])?
        .list("constraints")?
        .iter()
        .map(constraint)
        .collect()
}
