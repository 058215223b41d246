//! Reads the manifests that a user is about to apply.

mod no_cluster;
mod schema;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

pub use no_cluster::NoCluster;

use super::document::{self, Data, Node};
use super::text;
use crate::catalog::Location;
use crate::model::text::{list, nearest};
use crate::model::{AnyObject, Kind, Manifest, Mistake, ObjectRef};

const KINDS: [Kind; 6] = [
    Kind::Namespace,
    Kind::CatalogSource,
    Kind::OperatorGroup,
    Kind::Subscription,
    Kind::ClusterCatalog,
    Kind::ClusterExtension,
];

/// Files, folders and `-`. An object that names no namespace gets `namespace`, as with kubectl.
pub fn read(paths: &[PathBuf], namespace: &str) -> Result<Vec<Manifest>> {
    let mut manifests = Vec::new();
    for path in paths {
        for file in files_under(path)? {
            let (name, bytes) = if file == Path::new("-") {
                ("standard input".to_owned(), text::read_bounded(std::io::stdin()))
            } else {
                (file.display().to_string(), text::read_file(&file))
            };
            let read = bytes.map_err(Into::into).and_then(|bytes| parse(&name, &bytes, namespace));
            manifests.extend(read.with_context(|| format!("cannot read {name}"))?);
        }
    }
    if manifests.is_empty() {
        bail!("the files hold no {}", list(KINDS).replace(" and ", " or "));
    }
    Ok(manifests)
}

/// The objects of one file. Those of other kinds are left out.
pub fn parse(file: &str, bytes: &[u8], namespace: &str) -> Result<Vec<Manifest>> {
    let decoded = text::decode(bytes);
    let text = text::without_warnings(&decoded);
    let file = Location::start_of(file);
    let mut manifests = Vec::new();
    for section in document::sections(&text) {
        for document in section.documents() {
            let document = document.map_err(|error| match section.text.contains("{{") {
                true => anyhow!(
                    "{error}. If it is a template, pipe `helm template` into `validate -f -`"
                ),
                false => anyhow!(error),
            })?;
            let objects = match document.field("items").map(|items| &items.data) {
                Some(Data::List(items)) if document.text("kind").ends_with("List") => &items[..],
                _ => std::slice::from_ref(&document),
            };
            manifests.extend(objects.iter().filter_map(|node| manifest(&file, node, namespace)));
        }
    }
    Ok(manifests)
}

fn files_under(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_shown)
    {
        let file = entry.with_context(|| format!("cannot read {}", path.display()))?.into_path();
        let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
        if ["yaml", "yml", "json"].iter().any(|known| extension == *known) && file.is_file() {
            files.push(file);
        }
    }
    Ok(files)
}

/// The kind that was meant, even if its name or group is misspelled or the `apiVersion` is missing.
fn intended_kind(object: &Node) -> Option<Kind> {
    let api_version = object.text("apiVersion");
    let group = api_version.rsplit_once('/').map_or(api_version, |(group, _)| group);
    let written = Some(object.text("kind")).filter(|kind| !kind.is_empty())?;
    KINDS.into_iter().find(|kind| match kind.endpoint().group {
        "" => written == kind.name() && !api_version.contains('/'),
        olm if nearest(group, [olm]).is_empty() => written == kind.name() && !group.contains('.'),
        _ => !nearest(written, [kind.name()]).is_empty(),
    })
}

fn manifest(file: &Location, node: &Node, namespace: &str) -> Option<Manifest> {
    let kind = intended_kind(node)?;
    let mistakes = schema::mistakes(kind, node, file);
    let mut value = node.clone().into_json();
    let field = |name| value["metadata"][name].as_str().filter(|text| !text.is_empty());
    let namespace =
        if kind.endpoint().namespaced { field("namespace").unwrap_or(namespace) } else { "" };
    let generated = field("generateName").map(|prefix| format!("{prefix}xxxxx"));
    let name = field("name").map(str::to_owned).or(generated).unwrap_or_default();
    let reference = ObjectRef::new(kind, namespace, &name);
    if let Some(metadata) = value["metadata"].as_object_mut() {
        metadata.insert("name".into(), name.into());
        metadata.insert("namespace".into(), reference.namespace.clone().into());
    }
    // The API server ignores a status that is applied with the object.
    value.as_object_mut()?.remove("status");

    let location = file.at(node.line);
    let (object, mistakes) = match AnyObject::parse(kind, value) {
        _ if !mistakes.is_empty() => (None, mistakes),
        Ok(object) => (Some(object), mistakes),
        Err(error) => {
            let (what, remedy) = (error.cause, "Correct the value.".to_owned());
            (None, vec![Mistake { location: location.clone(), what, remedy }])
        }
    };
    let mut field_lines = BTreeMap::new();
    node.field("spec").into_iter().for_each(|spec| note_lines(spec, "", &mut field_lines));
    Some(Manifest { reference, location, field_lines, object, mistakes })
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
