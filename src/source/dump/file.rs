//! A file that waits to be parsed.

use std::io;

use super::content::FileContent;
use super::layout::{self, Collector, ExpectedList};
use super::loose::{self, Relevance};
use super::parse::{ListId, ParsedFile};
use super::yaml_list;
use crate::model::Kind;

/// Kubernetes allows 256 KiB of annotations, and YAML indents them. Most CSVs have far less.
const CSV_HEAD_BYTES: [u64; 2] = [8 << 10, 512 << 10];

pub struct DumpFile {
    pub path: String,
    pub source: FileSource,
    pub content: FileContent,
}

pub enum FileSource {
    /// A collector wrote it.
    Layout(ExpectedList),
    /// It is in a folder or an archive, outside any layout.
    Loose,
    /// It is the input.
    Given,
}

impl DumpFile {
    /// The list that the file is, going by its name.
    pub fn whole_list(&self) -> Option<ListId> {
        let FileSource::Layout(list) = &self.source else { return None };
        let name = format!("{}/{}.yaml", layout::folder_of(list.kind), list.kind.endpoint().plural);
        self.path.replace('\\', "/").ends_with(&name).then(|| list.id())
    }

    pub fn parse(self) -> ParsedFile {
        let Self { path, source, content } = self;
        let (list, parsed) = match &source {
            FileSource::Layout(list) => (Some(list), parse_expected(&path, list, content)),
            FileSource::Loose => (None, parse_loose(&path, content)),
            FileSource::Given => {
                (None, content.read().map(|bytes| ParsedFile::of_loose(&path, &bytes, true)))
            }
        };
        parsed.unwrap_or_else(|error| ParsedFile::of_unreadable(&path, list, error.to_string()))
    }
}

fn parse_expected(path: &str, list: &ExpectedList, content: FileContent) -> io::Result<ParsedFile> {
    if (list.kind, list.collector) == (Kind::Csv, Collector::Inspect) {
        // The label that marks a copy comes after the annotations.
        for length in CSV_HEAD_BYTES {
            if yaml_list::is_copy(&content.head(length)?) {
                return Ok(ParsedFile::of_copy(list));
            }
        }
    }
    Ok(ParsedFile::of_expected(path, list, &content.read()?))
}

fn parse_loose(path: &str, content: FileContent) -> io::Result<ParsedFile> {
    Ok(match loose::relevance(path, &content.head(loose::HEAD_BYTES)?) {
        Relevance::Parse => ParsedFile::of_loose(path, &content.read()?, false),
        Relevance::Irrelevant => ParsedFile::default(),
        Relevance::Unreadable(why) => ParsedFile::of_unreadable(path, None, why.into()),
        Relevance::Archive => {
            let why = "it is an archive inside the input; give it to --from itself".into();
            let unread = ParsedFile::of_unreadable(path, None, why);
            ParsedFile { archive: Some(path.into()), ..unread }
        }
    })
}
