//! Reads the file of `--expect`.

use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use jiff::civil::Date;

use crate::catalog::Location;
use crate::diagnosis::{Expectations, ExpectedOperator, Ignore};
use crate::model::text::{list, nearest};
use crate::source::document::{self, Data, Node};
use crate::source::text;

/// An error names the file and the line.
pub fn read(path: &Path) -> Result<Expectations> {
    let file = Location::start_of(&path.display().to_string());
    let bytes = text::read_file(path).with_context(|| format!("cannot read {}", file.file))?;
    let mut all = Expectations::default();
    let text = text::decode(&bytes);
    let text = text::without_warnings(&text);
    let documents = Vec::from_iter(document::parse(&text));
    // A failed export leaves such a file, and no version would be checked.
    ensure!(!documents.is_empty(), "{file}: the file is empty; `operators: []` declares nothing");
    for root in documents {
        let root = root.map_err(|error| anyhow!("{}: {}", file.at(error.line), error.message))?;
        let root = Mapping::new(&file, &root, &["operators", "known"])?;
        for node in root.list("operators")? {
            let entry = Mapping::new(&file, node, &["namespace", "package", "version", "context"])?;
            all.operators.push(ExpectedOperator {
                namespace: entry.optional("namespace")?,
                package: entry.required("package")?,
                version: entry.required("version")?,
                context: entry.optional("context")?,
                location: file.at(node.line),
            });
        }
        for node in root.list("known")? {
            let entry =
                Mapping::new(&file, node, &["code", "object", "reason", "until", "context"])?;
            all.known.push(Ignore {
                code: entry.required("code")?,
                object: entry.optional("object")?,
                reason: Some(entry.required("reason")?),
                until: entry.read("until", day)?,
                context: entry.optional("context")?,
                location: Some(file.at(node.line)),
            });
        }
    }
    Ok(all)
}

fn day(text: &str) -> Result<Date, String> {
    let day = text.parse::<Date>().ok().filter(|day| day.to_string() == text);
    day.ok_or_else(|| format!("{text:?} is not a day in the form YYYY-MM-DD"))
}

/// A mapping that has no unknown field.
struct Mapping<'a> {
    file: &'a Location,
    node: &'a Node<'a>,
}

impl<'a> Mapping<'a> {
    fn new(file: &'a Location, node: &'a Node<'a>, fields: &[&str]) -> Result<Self> {
        if !matches!(node.data, Data::Object(_)) {
            let (place, found) = (file.at(node.line), node.data.kind());
            bail!("{place}: expected the fields {}, but found {found}", list(fields));
        }
        let unknown = node.fields().iter().filter(|(key, _)| !fields.contains(&&**key));
        let Some((key, value)) = unknown.min_by_key(|(_, value)| value.key_line) else {
            return Ok(Self { file, node });
        };
        let hint = match nearest(key, fields.iter().copied()).first() {
            Some(near) => format!("did you mean {near}?"),
            None => format!("the fields are {}", list(fields)),
        };
        bail!("{}: unknown field {key:?}; {hint}", file.at(value.key_line))
    }

    fn list(&self, key: &str) -> Result<&'a [Node<'a>]> {
        match self.node.field(key) {
            None | Some(Node { data: Data::Null, .. }) => Ok(&[]),
            Some(Node { data: Data::List(items), .. }) => Ok(items),
            Some(other) => bail!("{}: {key} must be a list", self.file.at(other.key_line)),
        }
    }

    fn required<T: FromStr<Err: Display>>(&self, key: &str) -> Result<T> {
        let place = self.file.at(self.node.line);
        self.optional(key)?.with_context(|| format!("{place}: the entry has no {key}"))
    }

    fn optional<T: FromStr<Err: Display>>(&self, key: &str) -> Result<Option<T>> {
        self.read(key, str::parse)
    }

    /// A field without a value is a mistake: taken as absent, it would widen its entry.
    fn read<T, E: Display>(&self, key: &str, parse: fn(&str) -> Result<T, E>) -> Result<Option<T>> {
        let Some(node) = self.node.field(key) else { return Ok(None) };
        let place = self.file.at(node.key_line);
        let text = match &node.data {
            Data::Text(text) => text.trim(),
            // As it was written: 4.10 is not 4.1.
            Data::Number(_, spelling) | Data::Bool(_, spelling) => spelling,
            Data::Null => "",
            other => bail!("{place}: {key} must be a string, but is {}", other.kind()),
        };
        if text.is_empty() {
            bail!("{place}: {key} is empty");
        }
        parse(text).map(Some).map_err(|error| anyhow!("{place}: {key}: {error}"))
    }
}
