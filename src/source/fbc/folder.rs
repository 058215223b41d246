//! Finds the files of a catalog's folder and reads them in parallel.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use walkdir::WalkDir;

use super::node::Fault;
use super::{Reading, ignore};
use crate::catalog::blobs::Place;
use crate::catalog::rules::Rule;

/// Fails only if `root` is no readable folder. What is wrong inside it becomes a problem.
pub fn read_folder(root: &Path) -> Result<Reading> {
    let unreadable = || format!("cannot read the catalog folder {}", root.display());
    let is_folder = fs::metadata(root).with_context(unreadable)?.is_dir();
    ensure!(is_folder, "{} is a file: name the folder that holds the catalog", root.display());
    fs::read_dir(root).with_context(unreadable)?;

    let mut all = Reading::default();
    let mut files = Vec::new();
    let mut ignore_files = Vec::new();
    let relative = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
    for entry in WalkDir::new(root).min_depth(1).sort_by_file_name() {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if ignore::is_ignore_file(entry.path()) => {
                let text = open(entry.path())
                    .and_then(|file| ignore::read(file).map_err(|e| Fault::unreadable(1, &e)));
                match text {
                    Ok(text) => ignore_files.push((relative(entry.path()), text)),
                    Err(fault) => all.append(failure(&entry.path().to_string_lossy(), fault)),
                }
            }
            Ok(entry) => files.push(entry.into_path()),
            Err(error) => {
                let name = error.path().unwrap_or(root).to_string_lossy().into_owned();
                let cause = error.into_io_error().unwrap_or_else(|| io::ErrorKind::Other.into());
                all.append(failure(&name, Fault::unreadable(1, &cause)));
            }
        }
    }
    let ignored = ignore::Patterns::new(ignore_files);
    files.retain(|path| !ignored.matches(&relative(path)));

    // Files differ in size a hundredfold, so each is a job of its own.
    let readings: Vec<Reading> = files.into_par_iter().with_max_len(1).map(read_file).collect();
    readings.into_iter().for_each(|reading| all.append(reading));
    Ok(all)
}

fn read_file(path: PathBuf) -> Reading {
    let name = path.to_string_lossy();
    match open(&path) {
        Ok(file) => Reading::of_file(&name, file),
        Err(fault) => failure(&name, fault),
    }
}

/// Follows a link to a file, as opm does. A pipe or a device is never opened: it might not end.
fn open(path: &Path) -> Result<File, Fault> {
    let message = match fs::metadata(path) {
        Ok(target) if target.is_file() => {
            return File::open(path).map_err(|error| Fault::unreadable(1, &error));
        }
        Ok(target) if target.is_dir() => {
            "this is a link to a folder, which opm does not follow".into()
        }
        Ok(_) => "this is a pipe, a socket or a device".into(),
        Err(error) if path.is_symlink() => format!("this link leads to no file: {error}"),
        Err(error) => return Err(Fault::unreadable(1, &error)),
    };
    let fix = "Replace it by the content it stands for, remove it, or list it in .indexignore.";
    Err(Fault { rule: Rule::FileNotRegular, line: 1, message, fix })
}

pub(super) fn failure(name: &str, fault: Fault) -> Reading {
    let problem = fault.into_problem(&Place { file: name.into(), line: 1 });
    Reading { problems: vec![problem], ..Reading::default() }
}
