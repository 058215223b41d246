//! Dumps as collectors write them, and the containers that they travel in.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use serde_json::{Value, json};

use super::objects::{plural, text};

pub type Files = BTreeMap<String, Vec<u8>>;

pub const CAPTURED: &str = "2026-01-02T08:00:00Z";

/// In kubectl's style, with a list's dashes level with its key.
pub fn yaml(value: &Value) -> String {
    serde_saphyr::to_string_with_options(
        value,
        serde_saphyr::ser_options! { compact_list_indent: true },
    )
    .unwrap()
}

/// The layout of `oc adm inspect`.
pub fn inspect(objects: &[Value]) -> Files {
    let mut documents: BTreeMap<String, Value> = BTreeMap::new();
    for object in objects {
        let (namespace, name) =
            (text(object, "/metadata/namespace"), text(object, "/metadata/name"));
        let group = text(object, "/apiVersion").split_once('/').map_or("core", |(group, _)| group);
        let shelf = format!("namespaces/{namespace}/{group}/{}", plural(object));
        let path = match (text(object, "/kind"), group) {
            ("Namespace", _) => format!("namespaces/{name}/{name}.yaml"),
            _ if namespace.is_empty() => {
                format!("cluster-scoped-resources/{group}/{}/{name}.yaml", plural(object))
            }
            (_, "operators.coreos.com") => format!("{shelf}/{name}.yaml"),
            (kind, _) => {
                let empty = json!({"apiVersion": object["apiVersion"], "kind": format!("{kind}List"), "items": []});
                let list = documents.entry(format!("{shelf}.yaml")).or_insert(empty);
                list["items"].as_array_mut().unwrap().push(object.clone());
                continue;
            }
        };
        documents.insert(path, object.clone());
    }
    let files =
        documents.into_iter().map(|(path, one)| (path, format!("---\n{}", yaml(&one)).into()));
    let time = "2026-01-02 09:59:00.5 +0200 EET m=+0.1\n2026-01-02 10:00:00 +0200 EET m=+60.1\n";
    files.chain([("timestamp".into(), time.into())]).collect()
}

pub fn under(folder: &str, files: Files) -> Files {
    files.into_iter().map(|(path, content)| (format!("{folder}/{path}"), content)).collect()
}

pub fn write(root: &Path, files: &Files) {
    for (path, content) in files {
        let path = root.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
}

pub fn tar(files: &Files) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (path, content) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        header.set_mtime(CAPTURED.parse::<jiff::Timestamp>().unwrap().as_second() as u64);
        archive.append_data(&mut header, path, &content[..]).unwrap();
    }
    archive.into_inner().unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

pub fn xz(bytes: &[u8]) -> Vec<u8> {
    let mut packer =
        lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(0)).unwrap();
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

pub fn zip(files: &Files) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (path, content) in files {
        archive.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
