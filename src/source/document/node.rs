//! One document, JSON or YAML, as a tree that borrows its text and knows its lines.

use std::borrow::Cow;

use serde::{Serialize, Serializer};
use serde_json::Value as Json;

#[derive(Debug, Clone)]
pub struct Node<'a> {
    pub line: u32,
    /// The line of its key, which is above a block. Without a key, the same as `line`.
    pub key_line: u32,
    pub data: Data<'a>,
}

pub type Member<'a> = (Cow<'a, str>, Node<'a>);

#[derive(Debug, Clone)]
pub enum Data<'a> {
    Null,
    /// With its spelling, such as `yes`.
    Bool(bool, Box<str>),
    /// Go passes every number through a float. With its spelling, since `4.10` is not `4.1`.
    Number(f64, Box<str>),
    Text(Cow<'a, str>),
    List(Vec<Node<'a>>),
    Object(Vec<Member<'a>>),
}

impl<'a> Data<'a> {
    /// As opm stores an object: sorted by key, and the last of a repeated key wins.
    pub fn object(mut fields: Vec<Member<'a>>) -> Self {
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
            Self::Bool(..) => "a boolean",
            Self::Number(..) => "a number",
            Self::Text(_) => "a string",
            Self::List(_) => "a list",
            Self::Object(_) => "an object",
        }
    }
}

/// These accessors treat a value of the wrong type as absent.
impl<'a> Node<'a> {
    pub fn new(line: u32, data: Data<'a>) -> Self {
        Self { line, key_line: line, data }
    }

    /// Keys match exactly, as they do in the API server.
    pub fn field(&self, key: &str) -> Option<&Self> {
        self.fields().iter().find(|(name, _)| name == key).map(|(_, node)| node)
    }

    pub fn fields(&self) -> &[Member<'a>] {
        match &self.data {
            Data::Object(fields) => fields,
            _ => &[],
        }
    }

    /// Keys match without regard to case, as they do in Go.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let field = self.fields().iter().rfind(|(name, _)| name.eq_ignore_ascii_case(key));
        field.map(|(_, node)| node)
    }

    pub fn as_text(&self) -> &str {
        match &self.data {
            Data::Text(text) => text,
            _ => "",
        }
    }

    pub fn text(&self, key: &str) -> &str {
        self.get(key).map_or("", Self::as_text)
    }

    pub fn list(&self, key: &str) -> &[Self] {
        match self.get(key).map(|node| &node.data) {
            Some(Data::List(items)) => items,
            _ => &[],
        }
    }
}

impl Node<'_> {
    pub fn into_owned(self) -> Node<'static> {
        let own = |text: Cow<str>| Cow::Owned(text.into_owned());
        let data = match self.data {
            Data::Null => Data::Null,
            Data::Bool(value, spelling) => Data::Bool(value, spelling),
            Data::Number(value, spelling) => Data::Number(value, spelling),
            Data::Text(text) => Data::Text(own(text)),
            Data::List(items) => Data::List(items.into_iter().map(Self::into_owned).collect()),
            Data::Object(fields) => {
                Data::Object(fields.into_iter().map(|(k, v)| (own(k), v.into_owned())).collect())
            }
        };
        Node { line: self.line, key_line: self.key_line, data }
    }

    /// Frees the tree as it goes, so that a large one is not in memory twice.
    pub fn into_json(self) -> Json {
        match self.data {
            Data::Text(text) => Json::String(text.into_owned()),
            Data::List(items) => items.into_iter().map(Self::into_json).collect(),
            Data::Object(fields) => fields.into_iter().map(|(k, v)| (k, v.into_json())).collect(),
            _ => serde_json::to_value(&self).unwrap_or_default(),
        }
    }
}

impl Serialize for Node<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.data {
            Data::Null => serializer.serialize_unit(),
            Data::Bool(value, _) => serializer.serialize_bool(*value),
            Data::Number(n, _) if *n == (*n as i64) as f64 => serializer.serialize_i64(*n as i64),
            Data::Number(n, _) => serializer.serialize_f64(*n),
            Data::Text(text) => serializer.serialize_str(text),
            Data::List(items) => serializer.collect_seq(items),
            Data::Object(fields) => serializer.collect_map(fields.iter().map(|(k, v)| (k, v))),
        }
    }
}
