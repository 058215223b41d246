//! One document, JSON or YAML, as a tree that borrows its text and knows its lines.

use std::borrow::Cow;
use std::io;

use serde::{Serialize, Serializer};

use crate::catalog::blobs::Place;
use crate::catalog::rules::{Problem, Rule};

/// Limits for one document. A file may hold any number of documents.
pub const MOST_BYTES: usize = 64 << 20;
pub const MOST_NODES: usize = 2_000_000;
pub const MOST_DEPTH: usize = 100;

#[derive(Debug, Clone)]
pub struct Node<'a> {
    pub line: u32,
    pub value: Value<'a>,
}

pub type Field<'a> = (Cow<'a, str>, Node<'a>);

#[derive(Debug, Clone)]
pub enum Value<'a> {
    Null,
    Bool(bool),
    /// opm passes every number through a float.
    Number(f64),
    Text(Cow<'a, str>),
    List(Vec<Node<'a>>),
    Object(Vec<Field<'a>>),
}

impl<'a> Value<'a> {
    /// As opm stores an object: sorted by key, and the last of a repeated key wins.
    pub fn object(mut fields: Vec<Field<'a>>) -> Self {
        if !fields.is_sorted_by(|a, b| a.0 < b.0) {
            fields.reverse();
            fields.sort_by(|a, b| a.0.cmp(&b.0));
            fields.dedup_by(|earlier, last| earlier.0 == last.0);
        }
        Self::Object(fields)
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "a boolean",
            Self::Number(_) => "a number",
            Self::Text(_) => "a string",
            Self::List(_) => "a list",
            Self::Object(_) => "an object",
        }
    }
}

/// These accessors take a value of the wrong type for an absent one; `shape` reports it.
impl<'a> Node<'a> {
    pub fn fields(&self) -> &[Field<'a>] {
        match &self.value {
            Value::Object(fields) => fields,
            _ => &[],
        }
    }

    /// Keys match without regard to case, as they do in Go.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let field = self.fields().iter().rfind(|(name, _)| name.eq_ignore_ascii_case(key));
        field.map(|(_, node)| node)
    }

    pub fn as_text(&self) -> &str {
        match &self.value {
            Value::Text(text) => text,
            _ => "",
        }
    }

    pub fn text(&self, key: &str) -> &str {
        self.get(key).map_or("", Self::as_text)
    }

    pub fn list(&self, key: &str) -> &[Self] {
        match self.get(key).map(|node| &node.value) {
            Some(Value::List(items)) => items,
            _ => &[],
        }
    }
}

impl Node<'_> {
    pub fn into_owned(self) -> Node<'static> {
        let own = |text: Cow<str>| Cow::Owned(text.into_owned());
        let value = match self.value {
            Value::Null => Value::Null,
            Value::Bool(value) => Value::Bool(value),
            Value::Number(value) => Value::Number(value),
            Value::Text(text) => Value::Text(own(text)),
            Value::List(items) => Value::List(items.into_iter().map(Self::into_owned).collect()),
            Value::Object(fields) => {
                Value::Object(fields.into_iter().map(|(k, v)| (own(k), v.into_owned())).collect())
            }
        };
        Node { line: self.line, value }
    }
}

impl Serialize for Node<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.value {
            Value::Null => serializer.serialize_unit(),
            Value::Bool(value) => serializer.serialize_bool(*value),
            Value::Number(n) if *n == (*n as i64) as f64 => serializer.serialize_i64(*n as i64),
            Value::Number(n) => serializer.serialize_f64(*n),
            Value::Text(text) => serializer.serialize_str(text),
            Value::List(items) => serializer.collect_seq(items),
            Value::Object(fields) => serializer.collect_map(fields.iter().map(|(k, v)| (k, v))),
        }
    }
}

/// Why a document could not be read.
#[derive(Debug)]
pub struct Fault {
    pub rule: Rule,
    pub line: u32,
    pub message: String,
    pub fix: &'static str,
}

impl Fault {
    pub fn syntax(line: u32, message: impl Into<String>) -> Self {
        let fix = "Mend the text. If the file is not catalog content, list it in .indexignore.";
        Self { rule: Rule::Syntax, line, message: message.into(), fix }
    }

    pub fn unreadable(line: u32, error: &io::Error) -> Self {
        let message = format!("cannot be read: {error}");
        Self { rule: Rule::FileUnreadable, line, message, fix: "Make it readable, or remove it." }
    }

    pub fn too_large(line: u32) -> Self {
        let mebibytes = MOST_BYTES >> 20;
        Self::limit(line, format!("a document exceeds {mebibytes} MiB or {MOST_NODES} values"))
    }

    pub fn too_deep(line: u32) -> Self {
        Self::limit(line, format!("a document is nested more than {MOST_DEPTH} levels deep"))
    }

    fn limit(line: u32, message: String) -> Self {
        let fix = "Make it smaller. If the file is not catalog content, list it in .indexignore.";
        Self { rule: Rule::LimitExceeded, line, message, fix }
    }

    pub fn into_problem(self, file: &Place) -> Problem {
        Problem::new(self.rule, self.message, self.fix).at(file.at(self.line))
    }
}

/// The line after `text`, which starts on `line`.
pub fn line_after(line: u32, text: &[u8]) -> u32 {
    // Sums of bytes compile to wide vector instructions.
    let breaks = |chunk: &[u8]| chunk.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>();
    text.chunks(128).fold(line, |line, chunk| line.saturating_add(breaks(chunk).into()))
}
