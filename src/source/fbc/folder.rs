//! Finds the files of a catalog's folder and reads them in parallel.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;
use walkdir::WalkDir;

use super::{CatalogFiles, ignore, unreadable};
use crate::catalog::Location;
use crate::catalog::rules::{Problem, Rule};

/// A folder, or one file. Fails only if `root` cannot be read: what is wrong in it becomes a problem.
pub fn read_folder(root: &Path) -> Result<CatalogFiles> {
    let context = || format!("cannot read the catalog {}", root.display());
    if !fs::metadata(root).with_context(context)?.is_dir() {
        // The user named it, so it may be a pipe, as in `lint <(opm render IMAGE)`.
        let file = File::open(root).with_context(context)?;
        return Ok(CatalogFiles::of_file(&root.to_string_lossy(), file));
    }
    fs::read_dir(root).with_context(context)?;

    let mut all = CatalogFiles::default();
    let mut files = Vec::new();
    let mut ignore_files = Vec::new();
    let relative = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
    for entry in WalkDir::new(root).min_depth(1).sort_by_file_name() {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if ignore::is_ignore_file(entry.path()) => {
                let name = entry.path().to_string_lossy();
                let text = open(entry.path())
                    .and_then(|file| ignore::read(file).map_err(|e| unreadable(&name, &e).into()));
                match text {
                    Ok(text) => ignore_files.push((relative(entry.path()), text)),
                    Err(problem) => all.problems.push(*problem),
                }
            }
            Ok(entry) => files.push(entry.into_path()),
            Err(error) => {
                let name = error.path().unwrap_or(root).to_string_lossy().into_owned();
                let cause = error.into_io_error().unwrap_or_else(|| io::ErrorKind::Other.into());
                all.problems.push(unreadable(&name, &cause));
            }
        }
    }
    let ignored = ignore::IgnorePatterns::new(ignore_files);
    files.retain(|path| !ignored.matches(&relative(path)));

    // Files differ in size a hundredfold, so each is a job of its own.
    let parts: Vec<CatalogFiles> = files.into_par_iter().with_max_len(1).map(read_file).collect();
    parts.into_iter().for_each(|part| all.append(part));
    Ok(all)
}

fn read_file(path: PathBuf) -> CatalogFiles {
    let name = path.to_string_lossy();
    match open(&path) {
        Ok(file) => CatalogFiles::of_file(&name, file),
        Err(problem) => CatalogFiles::of_problem(*problem),
    }
}

/// Follows a link to a file, as opm does. A pipe or a device is never opened: it might not end.
fn open(path: &Path) -> Result<File, Box<Problem>> {
    let name = path.to_string_lossy();
    let message: String = match fs::metadata(path) {
        Ok(target) if target.is_file() => {
            return File::open(path).map_err(|error| unreadable(&name, &error).into());
        }
        Ok(target) if target.is_dir() => {
            "this is a link to a folder, which opm does not follow".into()
        }
        Ok(_) => "this is a pipe, a socket or a device".into(),
        Err(error) if path.is_symlink() => format!("this link leads to no file: {error}"),
        Err(error) => return Err(unreadable(&name, &error).into()),
    };
    let fix = "Replace it with a regular file, remove it, or list it in .indexignore.";
    Err(Problem::new(Rule::FileNotRegular, message, fix).at(Location::start_of(&name)).into())
}
