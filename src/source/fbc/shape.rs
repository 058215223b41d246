//! Checks a tree against the types that opm decodes it into.

use std::fmt;

use crate::source::document::scalar::decode_base64;
use crate::source::document::{Data, Node};

/// Null fits every shape, and fields that an object's shape does not name may hold anything.
pub enum Shape {
    Text,
    Bool,
    Integer { bits: i32 },
    Bytes,
    List(&'static Shape),
    TextMap,
    Object(&'static [(&'static str, Shape)]),
}

pub struct Mismatch {
    pub line: u32,
    pub message: String,
    pub fix: &'static str,
}

/// The way from a blob to one of its values, which is spelled out only for a mismatch.
pub enum FieldPath<'a> {
    Root(&'a str),
    Key(&'a FieldPath<'a>, &'a str),
    Index(&'a FieldPath<'a>, usize),
}

impl fmt::Display for FieldPath<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root(name) | Self::Key(Self::Root(""), name) => f.write_str(name),
            Self::Key(parent, key) => write!(f, "{parent}.{key}"),
            Self::Index(parent, index) => write!(f, "{parent}[{index}]"),
        }
    }
}

impl Shape {
    pub fn check(&self, node: &Node, path: &FieldPath, found: &mut Vec<Mismatch>) {
        match (self, &node.data) {
            (_, Data::Null) | (Self::Text, Data::Text(_)) | (Self::Bool, Data::Bool(..)) => {}
            (Self::Integer { bits }, Data::Number(number, _))
                if number.fract() == 0.0
                    && (-2f64.powi(bits - 1)..2f64.powi(bits - 1)).contains(number) => {}
            (Self::Bytes, _) if bytes(node).is_some() => {}
            (Self::List(shape), Data::List(items)) => {
                for (index, item) in items.iter().enumerate() {
                    shape.check(item, &FieldPath::Index(path, index), found);
                }
            }
            (Self::TextMap, Data::Object(fields)) => {
                for (key, value) in fields {
                    Self::Text.check(value, &FieldPath::Key(path, key), found);
                }
            }
            (Self::Object(shapes), Data::Object(fields)) => {
                for (key, value) in fields {
                    if let Some((_, shape)) = shapes.iter().find(|s| s.0.eq_ignore_ascii_case(key))
                    {
                        shape.check(value, &FieldPath::Key(path, key), found);
                    }
                }
            }
            _ => found.push(self.mismatch(node, path)),
        }
    }

    pub fn mismatch(&self, node: &Node, path: &FieldPath) -> Mismatch {
        let (wanted, fix) = match (self, &node.data) {
            (Self::Text, Data::Bool(..) | Data::Number(..)) => ("a string", "Put it in quotes."),
            (Self::Text, _) => ("a string", "Write one string there."),
            (Self::Bool, _) => ("a boolean", "Write true or false, without quotes."),
            (Self::Integer { .. }, _) => ("an integer in range", "Write a whole number, unquoted."),
            (Self::Bytes, _) => ("base64", "Encode it as standard base64, with padding."),
            (Self::List(_), _) => ("a list", "Write a list, even for one item."),
            (Self::TextMap | Self::Object(_), _) => ("an object", "Write keys and values there."),
        };
        let message = format!("{path} is {}, not {wanted}", node.data.kind());
        Mismatch { line: node.line, message, fix }
    }
}

/// Go takes bytes as base64 or as a list of numbers.
pub fn bytes(node: &Node) -> Option<Vec<u8>> {
    let byte = |item: &Node| match item.data {
        Data::Null => Some(0),
        Data::Number(number, _) if f64::from(number as u8) == number => Some(number as u8),
        _ => None,
    };
    match &node.data {
        Data::Null => Some(Vec::new()),
        Data::Text(text) => decode_base64(text),
        Data::List(items) => items.iter().map(byte).collect(),
        _ => None,
    }
}
