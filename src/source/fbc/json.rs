//! Builds a document's tree with serde_json.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::node::{Fault, MOST_DEPTH, MOST_NODES, Node, Value, line_after};

pub enum Failure {
    /// The text ends inside the value, which more text may mend.
    Incomplete(Fault),
    Invalid(Fault),
}

/// The first value of `text`, which starts on `line`, and the number of bytes up to its end.
pub fn parse(text: &[u8], line: u32) -> Result<(Node<'_>, usize), Failure> {
    let mut builder = Builder { unseen: text, line, nodes: 0, depth: 0, refusal: None };
    let mut deserializer = serde_json::Deserializer::from_slice(text);
    match (&mut builder).deserialize(&mut deserializer) {
        Ok(node) => Ok((node, deserializer.into_iter::<de::IgnoredAny>().byte_offset())),
        Err(error) if error.is_eof() => {
            let message = format!("the file ends inside the JSON value that starts on line {line}");
            let last_line = line_after(line, text.trim_ascii_end());
            Err(Failure::Incomplete(Fault::syntax(last_line, message)))
        }
        Err(error) => Err(Failure::Invalid(builder.refusal.unwrap_or_else(|| {
            let cause = error.to_string();
            let cause = cause.split(" at line ").next().unwrap_or_default();
            // Column 0 means that the line break itself is at fault.
            let below = error.line().saturating_sub(1 + usize::from(error.column() == 0));
            Fault::syntax(line.saturating_add(below as u32), format!("not valid JSON: {cause}"))
        }))),
    }
}

/// Go reads bytes that are not UTF-8, and half a surrogate pair, as a replacement character,
/// where serde_json fails. Returns the text with those replaced, if it has any.
pub fn with_unicode_mended(text: &[u8]) -> Option<Vec<u8>> {
    static ESCAPE: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let pair = r"ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}";
        Regex::new(&format!(r"(?i-u)\\(?:\\|{pair}|(ud[89a-f][0-9a-f]{{2}}))")).ok()
    });
    let mend = |escape: &Captures| match escape.get(1) {
        Some(_) => br"\ufffd".to_vec(),
        None => escape[0].to_vec(),
    };
    // What follows the last ASCII byte may be a character that is not yet read to its end.
    let whole = text.iter().rposition(u8::is_ascii).map_or(0, |last| last + 1);
    let decoded = String::from_utf8_lossy(&text[..whole]);
    let mended = [&ESCAPE.as_ref()?.replace_all(decoded.as_bytes(), mend), &text[whole..]].concat();
    (mended != text).then_some(mended)
}

/// serde_json tells no positions, but a string that it borrows shows where it has got to. Keys are
/// such strings, so a value has its key's line, and an object that of its first key.
struct Builder<'a> {
    unseen: &'a [u8],
    line: u32,
    nodes: usize,
    depth: usize,
    refusal: Option<Fault>,
}

impl<'a> Builder<'a> {
    fn node<E>(&self, value: Value<'a>) -> Result<Node<'a>, E> {
        Ok(Node { line: self.line, value })
    }
}

impl<'a> DeserializeSeed<'a> for &mut Builder<'a> {
    type Value = Node<'a>;

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<Node<'a>, D::Error> {
        self.nodes += 1;
        if self.nodes > MOST_NODES || self.depth > MOST_DEPTH {
            let refuse = if self.nodes > MOST_NODES { Fault::too_large } else { Fault::too_deep };
            self.refusal = Some(refuse(self.line));
            return Err(de::Error::custom("over a limit"));
        }
        self.depth += 1;
        let node = deserializer.deserialize_any(&mut *self);
        self.depth -= 1;
        node
    }
}

impl<'a> Visitor<'a> for &mut Builder<'a> {
    type Value = Node<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Node<'a>, E> {
        self.node(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Node<'a>, E> {
        self.node(Value::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Node<'a>, E> {
        self.node(Value::Number(value as f64))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Node<'a>, E> {
        self.node(Value::Number(value as f64))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Node<'a>, E> {
        self.node(Value::Number(value))
    }

    fn visit_str<E>(self, text: &str) -> Result<Node<'a>, E> {
        self.node(Value::Text(Cow::Owned(text.to_owned())))
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<Node<'a>, E> {
        let gap = text.as_ptr().addr().wrapping_sub(self.unseen.as_ptr().addr());
        if let Some((passed, rest)) = self.unseen.split_at_checked(gap) {
            self.line = line_after(self.line, passed);
            self.unseen = rest.get(text.len()..).unwrap_or_default();
        }
        self.node(Value::Text(Cow::Borrowed(text)))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Node<'a>, A::Error> {
        let line = self.line;
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(&mut *self)? {
            items.push(item);
        }
        Ok(Node { line, value: Value::List(items) })
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Node<'a>, A::Error> {
        let mut line = self.line;
        let mut fields = Vec::new();
        while let Some(Node { value: Value::Text(key), .. }) = object.next_key_seed(&mut *self)? {
            if fields.is_empty() {
                line = self.line;
            }
            fields.push((key, object.next_value_seed(&mut *self)?));
        }
        Ok(Node { line, value: Value::object(fields) })
    }
}
