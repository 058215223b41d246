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
    if let Some(folder) = kustomization_above(path) {
        return Ok((Vec::new(), vec![unrendered(folder)]));
    }
    if !path.is_dir() {
        return Ok((vec![path.to_owned()], Vec::new()));
    }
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
    let named: Vec<PathBuf> = kustomizations.iter().flat_map(|one| paths_named_by(one)).collect();
    files.retain(|file| {
        !kustomizations.iter().any(|folder| file.starts_with(folder))
            && !fs::canonicalize(file).is_ok_and(|file| named.contains(&file))
    });
    Ok((files, kustomizations.iter().map(|folder| unrendered(folder)).collect()))
}

fn kustomization_in(folder: &Path) -> Option<PathBuf> {
    KUSTOMIZATIONS.iter().map(|name| folder.join(name)).find(|file| file.is_file())
}

/// The folder of the kustomization that a file is, or is named by.
fn kustomization_above(file: &Path) -> Option<&Path> {
    let real = fs::canonicalize(file).ok().filter(|real| real.is_file())?;
    if KUSTOMIZATIONS.iter().any(|name| file.ends_with(name)) {
        return file.parent();
    }
    file.ancestors().skip(1).find(|folder| paths_named_by(folder).contains(&real))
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
