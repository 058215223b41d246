//! Reads a file-based catalog the way `opm` does, one document at a time.

mod blob;
mod bundle;
mod dialect;
mod documents;
mod folder;
mod ignore;
mod json;
mod node;
mod scalar;
mod schema;
mod shape;
mod yaml;

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::catalog::Catalog;
use crate::catalog::blobs::{Blobs, Place};
use crate::catalog::rules::{Problem, Rule};

pub use folder::read_folder;

/// What was found in some files, and what kept parts of them from being read.
#[derive(Debug, Default)]
pub struct Reading {
    pub blobs: Blobs,
    pub problems: Vec<Problem>,
}

impl Reading {
    fn of_file(name: &str, content: impl Read) -> Self {
        let mut reading = Self::default();
        let file = Place { file: name.into(), line: 1 };
        documents::for_each(content, &mut |document| match document {
            Ok(node) => blob::read(node, &file, &mut reading),
            Err(fault) => reading.problems.push(fault.into_problem(&file)),
        });
        reading
    }

    fn append(&mut self, mut other: Self) {
        self.blobs.append(other.blobs);
        self.problems.append(&mut other.problems);
    }

    /// Broken rules are let through, so that they can be diagnosed. Lost content is not.
    fn into_catalog(self) -> Result<Catalog> {
        let is_fatal = |rule: Rule| rule.loses_content() || rule == Rule::FieldInvalid;
        match self.problems.iter().find(|problem| is_fatal(problem.rule)) {
            Some(Problem { place: Some(place), message, .. }) => bail!("{place}: {message}"),
            Some(Problem { message, .. }) => bail!("{message}"),
            None => Ok(self.blobs.into_catalog()),
        }
    }
}

/// The catalog in a folder, even if it breaks rules. Fails on a file that cannot be read.
pub fn load_folder(root: &Path) -> Result<Catalog> {
    read_folder(root)?.into_catalog()
}

/// Builds a catalog from files that come in any order, as those of an archive do.
#[derive(Debug, Default)]
pub struct Builder {
    ignore_files: Vec<(PathBuf, Vec<u8>)>,
    readings: Vec<(PathBuf, Reading)>,
}

impl Builder {
    /// `path` is relative to the catalog's root. The content is streamed; a `&[u8]` will do.
    pub fn add(&mut self, path: impl AsRef<Path>, content: impl Read) {
        let path = path.as_ref().to_owned();
        let name = path.to_string_lossy();
        let reading = if ignore::is_ignore_file(&path) {
            match ignore::read(content) {
                Ok(text) => return self.ignore_files.push((path, text)),
                Err(error) => folder::failure(&name, node::Fault::unreadable(1, &error)),
            }
        } else {
            Reading::of_file(&name, content)
        };
        self.readings.push((path, reading));
    }

    /// As [`load_folder`].
    pub fn finish(mut self) -> Result<Catalog> {
        let ignored = ignore::Patterns::new(self.ignore_files);
        self.readings.sort_by(|a, b| a.0.cmp(&b.0));
        let mut all = Reading::default();
        for (path, reading) in self.readings {
            if !ignored.matches(&path) {
                all.append(reading);
            }
        }
        all.into_catalog()
    }
}
