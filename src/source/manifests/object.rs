//! One object of a file as a manifest.

use std::collections::BTreeMap;

use super::wrappers::Found;
use super::{schema, template};
use crate::catalog::Location;
use crate::model::text::{list, nearest};
use crate::model::{AnyObject, Kind, Manifest, Mistake, ObjectRef};
use crate::source::document::Node;

pub const OLM_KINDS: [Kind; 5] = [
    Kind::CatalogSource,
    Kind::OperatorGroup,
    Kind::Subscription,
    Kind::ClusterCatalog,
    Kind::ClusterExtension,
];

/// `None` for an object of another kind.
pub fn manifest(file: &Location, found: Found, namespace: Option<&str>) -> Option<Manifest> {
    let Found { node, wrapper, creation, may_be_partial, mistakes, unknown } = found;
    let kind = intended_kind(&node)?;
    let checked = schema::check(kind, &node, file);
    let mut mistakes = [mistakes, checked.wrong].concat();
    let mut field_lines = BTreeMap::new();
    node.field("spec").into_iter().for_each(|spec| note_lines(spec, "", &mut field_lines));
    let location = file.at(node.line);

    let (deciding, others) = template::templated_fields(&node);
    let is_templated = |fields: &[String]| format!("a template decides its {}", list(fields));
    let mut unknown = unknown.or_else(|| (!deciding.is_empty()).then(|| is_templated(&deciding)));
    if may_be_partial && !checked.missing.is_empty() {
        // Without a spec the policy only waits for a status.
        node.field("spec")?;
        unknown.get_or_insert("its policy gives only some of its fields".into());
    } else {
        mistakes.extend(checked.missing);
    }

    let mut value = node.into_json();
    let field = |name| value["metadata"][name].as_str().filter(|text| !text.is_empty());
    let is_namespaced = kind.endpoint().namespaced;
    let namespace = field("namespace").or(namespace).or(may_be_partial.then_some(""));
    let is_namespace_assumed = is_namespaced && namespace.is_none();
    let namespace = if is_namespaced { namespace.unwrap_or("default") } else { "" };
    let name = field("name").or(field("generateName")).unwrap_or_default();
    let reference = ObjectRef::new(kind, namespace, name);
    if let Some(metadata) = value.get_mut("metadata").and_then(|found| found.as_object_mut()) {
        metadata.insert("namespace".into(), reference.namespace.clone().into());
    }
    // The API server ignores a status that is applied with the object.
    value.as_object_mut()?.remove("status");

    let mut object = None;
    match AnyObject::parse(kind, value) {
        _ if !mistakes.is_empty() || unknown.is_some() => {}
        Ok(parsed) => object = Some(parsed),
        Err(_) if !others.is_empty() => unknown = Some(is_templated(&others)),
        Err(error) => {
            let (what, remedy) = (error.cause, "Correct the value.".to_owned());
            mistakes.push(Mistake { location: location.clone(), what, remedy });
        }
    }
    if kind == Kind::Namespace && unknown.is_some() {
        return None;
    }
    Some(Manifest {
        field_lines,
        object,
        mistakes,
        unknown,
        creation,
        is_namespace_assumed,
        wrapper,
        ..Manifest::new(reference, location)
    })
}

/// The kind that was meant, even if `kind` or `apiVersion` is misspelt or missing.
fn intended_kind(object: &Node) -> Option<Kind> {
    let api_version = object.text("apiVersion");
    let group = api_version.rsplit_once('/').map_or(api_version, |(group, _)| group);
    let written = object.text("kind");
    if written == Kind::Namespace.name() && !api_version.contains('/') {
        return Some(Kind::Namespace);
    }
    let is_of_group = |kind: &Kind| !nearest(group, [kind.endpoint().group]).is_empty();
    let by_name = OLM_KINDS.into_iter().find(|kind| match is_of_group(kind) {
        true => !nearest(written, [kind.name()]).is_empty(),
        false => written == kind.name() && !group.contains('.'),
    });
    let is_other_kind = Kind::identify(api_version, written).is_some()
        || ["OLMConfig", "ClusterExtensionRevision", "ClusterObjectSet"].contains(&written);
    let has = |field| object.field("spec").and_then(|spec| spec.field(field)).is_some();
    let by_fields = OLM_KINDS.into_iter().filter(is_of_group).find(|kind| match kind {
        Kind::CatalogSource => has("sourceType"),
        Kind::OperatorGroup => !has("source") && !has("name"),
        Kind::ClusterCatalog => !has("namespace"),
        _ => true,
    });
    by_name.or(by_fields.filter(|_| !is_other_kind && !template::is_templated(written)))
}

/// The line of each field below `object`, by dotted path. Findings point no deeper than a few levels.
fn note_lines(object: &Node, path: &str, lines: &mut BTreeMap<String, u32>) {
    const LONGEST_PATH: usize = 100;
    for (key, value) in object.fields().iter().filter(|_| path.len() < LONGEST_PATH) {
        let path = schema::child(path, key);
        note_lines(value, &path, lines);
        lines.insert(path, value.key_line);
    }
}
