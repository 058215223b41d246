//! Reads a file-based catalog the way `opm` does, one document at a time.

mod blob;
mod bundle;
mod folder;
mod ignore;
mod schema;
mod shape;
mod template;

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::document::{self, ReadError, ReadErrorKind};
use crate::catalog::blobs::Blobs;
use crate::catalog::rules::{Problem, Rule};
use crate::catalog::{Catalog, Location};

pub use folder::read_folder;

/// What was found in some files, and what kept parts of them from being read.
#[derive(Debug, Default)]
pub struct CatalogFiles {
    pub blobs: Blobs,
    pub problems: Vec<Problem>,
}

impl CatalogFiles {
    pub fn of_file(name: &str, content: impl Read) -> Self {
        let mut files = Self::default();
        let file = Location::start_of(name);
        document::stream(content, &mut |document| match document {
            Ok(node) => match template::type_of(node.text("schema")) {
                Some(kind) => files.problems.extend(template::check(node, kind, &file)),
                None => blob::read(node, &file, &mut files),
            },
            Err(error) => files.problems.push(problem(error, &file)),
        });
        files
    }

    fn of_problem(problem: Problem) -> Self {
        Self { problems: vec![problem], ..Self::default() }
    }

    fn append(&mut self, mut other: Self) {
        self.blobs.append(other.blobs);
        self.problems.append(&mut other.problems);
    }

    /// Broken rules are let through, so that they can be diagnosed. Lost content is not.
    pub fn into_catalog(self) -> Result<Catalog> {
        let is_fatal = |rule: Rule| match rule {
            Rule::TemplateUnrendered => self.blobs.packages.is_empty(),
            _ => rule.loses_content() || rule == Rule::FieldInvalid,
        };
        match self.problems.iter().find(|problem| is_fatal(problem.rule)) {
            Some(Problem { location: Some(location), message, .. }) => {
                bail!("{location}: {message}")
            }
            Some(Problem { message, .. }) => bail!("{message}"),
            None => Ok(self.blobs.into_catalog()),
        }
    }
}

fn problem(error: ReadError, file: &Location) -> Problem {
    let (rule, usual_fix) = match error.kind {
        ReadErrorKind::Io => (Rule::FileUnreadable, "Make it readable, or remove it."),
        ReadErrorKind::Syntax => (
            Rule::Syntax,
            "Fix the text. If the file is not catalog content, list it in .indexignore.",
        ),
        ReadErrorKind::Limit => (
            Rule::LimitExceeded,
            "Make it smaller. If the file is not catalog content, list it in .indexignore.",
        ),
        ReadErrorKind::Ignored => (Rule::ContentIgnored, "Put a line of --- before each blob."),
    };
    Problem::new(rule, error.message, error.fix.unwrap_or(usual_fix)).at(file.at(error.line))
}

fn unreadable(file: &str, error: &io::Error) -> Problem {
    problem(ReadError::unreadable(1, error), &Location::start_of(file))
}

/// The catalog in a folder or a file, even if it breaks rules. Fails on a file that cannot be read.
pub fn load_folder(root: &Path) -> Result<Catalog> {
    read_folder(root)?.into_catalog()
}

/// Builds a catalog from files that come in any order, as those of an archive do.
#[derive(Debug, Default)]
pub struct CatalogBuilder {
    ignore_files: Vec<(PathBuf, Vec<u8>)>,
    files: Vec<(PathBuf, CatalogFiles)>,
}

impl CatalogBuilder {
    /// `path` is relative to the catalog's root. The content is streamed; a `&[u8]` will do.
    pub fn add(&mut self, path: impl AsRef<Path>, content: impl Read) {
        let path = path.as_ref().to_owned();
        let name = path.to_string_lossy();
        let files = if ignore::is_ignore_file(&path) {
            match ignore::read(content) {
                Ok(text) => return self.ignore_files.push((path, text)),
                Err(error) => CatalogFiles::of_problem(unreadable(&name, &error)),
            }
        } else {
            CatalogFiles::of_file(&name, content)
        };
        self.files.push((path, files));
    }

    /// A file that is there, but whose content cannot be had.
    pub fn add_unreadable(&mut self, path: &Path, error: &io::Error) {
        let problem = unreadable(&path.to_string_lossy(), error);
        self.files.push((path.to_owned(), CatalogFiles::of_problem(problem)));
    }

    pub fn append(&mut self, mut other: Self) {
        self.ignore_files.append(&mut other.ignore_files);
        self.files.append(&mut other.files);
    }

    /// As [`load_folder`].
    pub fn finish(self) -> Result<Catalog> {
        self.into_files().into_catalog()
    }

    /// As [`read_folder`].
    pub fn into_files(mut self) -> CatalogFiles {
        let ignored = ignore::IgnorePatterns::new(self.ignore_files);
        self.files.sort_by(|a, b| a.0.cmp(&b.0));
        let mut all = CatalogFiles::default();
        for (path, files) in self.files {
            if !ignored.matches(&path) {
                all.append(files);
            }
        }
        all
    }
}
