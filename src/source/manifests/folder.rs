//! The files under a path, without those that a kustomization changes before they are applied.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::model::Skipped;
use crate::source::{document, text};

const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// The files to read, and the kustomizations that were left out.
pub fn files_under(path: &Path) -> Result<(Vec<PathBuf>, Vec<Skipped>)> {
    if path == Path::new("-") {
        return Ok((vec![path.to_owned()], Vec::new()));
    }
    if path.is_file() && KUSTOMIZATIONS.iter().any(|name| path.ends_with(name)) {
        return Ok((Vec::new(), Vec::from_iter(path.parent().map(unrendered))));
    }
    let (mut files, within) =
        if path.is_dir() { walk(path)? } else { (vec![path.into()], Vec::new()) };
    files.retain(|file| !within.iter().any(|folder| file.starts_with(folder)));

    // The path as it was written comes first, so that a report names the folder in the same way.
    let real = fs::canonicalize(path).unwrap_or_default();
    let above = path.ancestors().skip(1).chain(real.ancestors().skip(1));
    let mut files: Vec<_> =
        files.into_iter().map(|file| (fs::canonicalize(&file).ok(), file)).collect();
    let mut left_out = Vec::new();
    for (index, folder) in within.iter().map(PathBuf::as_path).chain(above).enumerate() {
        let (named, before) = (paths_named_by(folder), files.len());
        files.retain(|(real, _)| real.as_ref().is_none_or(|real| !named.contains(real)));
        left_out.extend((index < within.len() || files.len() < before).then(|| unrendered(folder)));
    }
    Ok((files.into_iter().map(|(_, file)| file).collect(), left_out))
}

/// The YAML and JSON files, and the folders that have a kustomization.
fn walk(path: &Path) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let (mut files, mut kustomizations) = (Vec::new(), Vec::new());
    for entry in walkdir::WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_shown)
    {
        let file = entry.with_context(|| format!("cannot read {}", path.display()))?.into_path();
        let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
        if file.is_dir() && kustomization_in(&file).is_some() {
            kustomizations.push(file);
        } else if ["yaml", "yml", "json"].iter().any(|known| extension == *known) && file.is_file()
        {
            files.push(file);
        }
    }
    Ok((files, kustomizations))
}

fn kustomization_in(folder: &Path) -> Option<PathBuf> {
    KUSTOMIZATIONS.iter().map(|name| folder.join(name)).find(|file| file.is_file())
}

/// Each field of a kustomization has its own way to name a file, so every string is tried.
fn paths_named_by(folder: &Path) -> Vec<PathBuf> {
    let bytes = kustomization_in(folder).and_then(|file| text::read_file(&file).ok());
    let mut values = bytes.and_then(|bytes| document::values(&bytes).ok()).unwrap_or_default();
    let mut paths = Vec::new();
    while let Some(value) = values.pop() {
        match value {
            Value::String(name) if is_relative(&name) => {
                paths.extend(fs::canonicalize(folder.join(name)));
            }
            Value::Array(items) => values.extend(items),
            Value::Object(fields) => values.extend(fields.into_values()),
            _ => {}
        }
    }
    paths
}

/// On Windows, to look up an absolute path may be to call another host.
fn is_relative(name: &str) -> bool {
    !name.starts_with(['/', '\\']) && !name.contains(':')
}

fn unrendered(folder: &Path) -> Skipped {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    Skipped::new(
        format!("kustomization {}", folder.display()),
        "its files are not what is applied; run `kubectl kustomize DIR | kubectl olm validate -f -`",
    )
}
