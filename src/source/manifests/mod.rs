//! Reads the manifests that a user is about to apply, and lays them over a snapshot.

mod lines;
mod no_cluster;
mod overlay;
mod schema;

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde_json::Value;

pub use no_cluster::NoCluster;
pub use overlay::lay_over;

use super::text;
use crate::model::text::{list, nearest};
use crate::model::{AnyObject, Kind, Manifest, Mistake, ObjectRef, Place};
use lines::Lines;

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
                (file.display().to_string(), File::open(&file).and_then(text::read_bounded))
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
    let mut manifests = Vec::new();
    for (document, lines) in documents(&text)? {
        let items = document["items"].as_array().filter(|_| is_list(&document));
        let objects: Vec<(&Value, Lines)> = match items {
            Some(items) => (items.iter().enumerate())
                .map(|(index, item)| (item, lines.under(&format!("items.{index}"))))
                .collect(),
            None => vec![(&document, lines)],
        };
        manifests.extend(
            objects
                .into_iter()
                .filter_map(|(value, lines)| manifest(file, value, &lines, namespace)),
        );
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

fn documents(text: &str) -> Result<Vec<(Value, Lines)>> {
    if let Some(documents) = text::is_json(text).then(|| json_documents(text)).flatten() {
        return Ok(documents);
    }
    let parse = |piece: text::YamlPiece| match piece.parse() {
        Ok(document) => Ok((document, Lines::of(piece.text, piece.lines_before))),
        Err(why) if piece.text.contains("{{") => {
            Err(anyhow!("{why}. If it is a template, pipe `helm template` into `validate -f -`"))
        }
        Err(why) => Err(anyhow!(why)),
    };
    text::yaml_pieces(text).into_iter().map(parse).collect()
}

/// `None` if it is not JSON throughout, since YAML can start with a brace too.
fn json_documents(text: &str) -> Option<Vec<(Value, Lines)>> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter();
    let (mut documents, mut start, mut lines_before) = (Vec::new(), 0, 0);
    while let Some(document) = stream.next() {
        let piece = text.get(start..stream.byte_offset())?;
        documents.push((document.ok()?, Lines::of(piece, lines_before)));
        start = stream.byte_offset();
        lines_before += piece.matches('\n').count();
    }
    Some(documents)
}

fn is_list(document: &Value) -> bool {
    document["kind"].as_str().is_some_and(|kind| kind.ends_with("List"))
}

/// The kind that was meant, even if its name or group has a slip or the `apiVersion` is missing.
fn intended_kind(value: &Value) -> Option<Kind> {
    let api_version = value["apiVersion"].as_str().unwrap_or_default();
    let group = api_version.rsplit_once('/').map_or(api_version, |(group, _)| group);
    let written = value["kind"].as_str()?;
    KINDS.into_iter().find(|kind| match kind.endpoint().group {
        "" => written == kind.name() && !api_version.contains('/'),
        olm if nearest(group, [olm]).is_empty() => written == kind.name() && !group.contains('.'),
        _ => !nearest(written, [kind.name()]).is_empty(),
    })
}

fn manifest(file: &str, value: &Value, lines: &Lines, namespace: &str) -> Option<Manifest> {
    let kind = intended_kind(value)?;
    let place = |line| Place { file: file.to_owned(), line };
    let mut value = value.clone();
    let mistakes: Vec<Mistake> = (schema::mistakes(kind, &value, lines).into_iter())
        .map(|(path, what, remedy)| Mistake { place: place(lines.line(&path)), what, remedy })
        .collect();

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

    let start = place(lines.line(""));
    let (object, mistakes) = match AnyObject::parse(kind, value) {
        _ if !mistakes.is_empty() => (None, mistakes),
        Ok(object) => (Some(object), mistakes),
        Err(error) => {
            let (what, remedy) = (error.cause, "Correct the value.".to_owned());
            (None, vec![Mistake { place: start.clone(), what, remedy }])
        }
    };
    Some(Manifest { reference, place: start, field_lines: lines.of_spec(), object, mistakes })
}
