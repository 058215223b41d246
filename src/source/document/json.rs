//! Builds a document's tree with serde_json.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{Data, Dialect, Node, ReadError, line_after};
use crate::source::limits::{DEPTH, DOCUMENT_VALUES};

pub enum JsonError {
    /// The text ends inside the value, so more text may complete it.
    Incomplete(ReadError),
    Invalid(ReadError),
}

/// The first value of `text`, which starts on `line`, and the number of bytes up to its end.
pub fn parse(text: &[u8], line: u32, dialect: Dialect) -> Result<(Node<'_>, usize), JsonError> {
    let values_left = if dialect == Dialect::Opm { DOCUMENT_VALUES } else { usize::MAX };
    let mut builder = JsonBuilder { unseen: text, line, values_left, depth: 0, refusal: None };
    let mut deserializer = serde_json::Deserializer::from_slice(text);
    match (&mut builder).deserialize(&mut deserializer) {
        Ok(node) => Ok((node, deserializer.into_iter::<de::IgnoredAny>().byte_offset())),
        Err(error) if error.is_eof() => {
            let message = format!("the file ends inside the JSON value that starts on line {line}");
            let last_line = line_after(line, text.trim_ascii_end());
            Err(JsonError::Incomplete(ReadError::syntax(last_line, message)))
        }
        Err(error) => Err(JsonError::Invalid(builder.refusal.unwrap_or_else(|| {
            let cause = error.to_string();
            let cause = cause.split(" at line ").next().unwrap_or_default();
            // Column 0 means that the line break itself is at error.
            let below = error.line().saturating_sub(1 + usize::from(error.column() == 0));
            ReadError::syntax(line.saturating_add(below as u32), format!("not valid JSON: {cause}"))
        }))),
    }
}

/// Go reads bytes that are not UTF-8, and half a surrogate pair, as a replacement character,
/// where serde_json fails. Returns the text with those replaced, if it has any.
pub(super) fn with_valid_unicode(text: &[u8]) -> Option<Vec<u8>> {
    static ESCAPE: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let pair = r"ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}";
        Regex::new(&format!(r"(?i-u)\\(?:\\|{pair}|(ud[89a-f][0-9a-f]{{2}}))")).ok()
    });
    let replace = |escape: &Captures| match escape.get(1) {
        Some(_) => br"\ufffd".to_vec(),
        None => escape[0].to_vec(),
    };
    // What follows the last ASCII byte may be a character that is not yet read to its end.
    let whole = text.iter().rposition(u8::is_ascii).map_or(0, |last| last + 1);
    let decoded = String::from_utf8_lossy(&text[..whole]);
    let valid =
        [&ESCAPE.as_ref()?.replace_all(decoded.as_bytes(), replace), &text[whole..]].concat();
    (valid != text).then_some(valid)
}

/// serde_json reports no positions, but a string that it borrows shows how far it has read. Keys are
/// such strings, so a value has its key's line, and an object that of its first key.
struct JsonBuilder<'a> {
    unseen: &'a [u8],
    line: u32,
    values_left: usize,
    depth: usize,
    refusal: Option<ReadError>,
}

impl<'a> JsonBuilder<'a> {
    fn node<E>(&self, data: Data<'a>) -> Result<Node<'a>, E> {
        Ok(Node::new(self.line, data))
    }

    /// The text of the number that follows a key. Only a fraction can lose digits when it is parsed.
    fn spelling(&self, number: f64) -> Box<str> {
        let is_numeric = |byte: &&u8| byte.is_ascii_digit() || b".-".contains(byte);
        let ahead = self.unseen.iter().take(64).skip_while(|byte| b"\": ".contains(byte));
        let text: String = ahead.take_while(is_numeric).map(|&byte| char::from(byte)).collect();
        if text.parse() == Ok(number) { text.into() } else { number.to_string().into() }
    }
}

impl<'a> DeserializeSeed<'a> for &mut JsonBuilder<'a> {
    type Value = Node<'a>;

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<Node<'a>, D::Error> {
        if self.values_left == 0 || self.depth > DEPTH {
            let refuse =
                if self.values_left == 0 { ReadError::too_large } else { ReadError::too_deep };
            self.refusal = Some(refuse(self.line));
            return Err(de::Error::custom("over a limit"));
        }
        self.values_left -= 1;
        self.depth += 1;
        let node = deserializer.deserialize_any(&mut *self);
        self.depth -= 1;
        node
    }
}

impl<'a> Visitor<'a> for &mut JsonBuilder<'a> {
    type Value = Node<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Node<'a>, E> {
        self.node(Data::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Node<'a>, E> {
        self.node(Data::Bool(value, value.to_string().into()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Node<'a>, E> {
        self.node(Data::Number(value as f64, value.to_string().into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Node<'a>, E> {
        self.node(Data::Number(value as f64, value.to_string().into()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Node<'a>, E> {
        self.node(Data::Number(value, self.spelling(value)))
    }

    fn visit_str<E>(self, text: &str) -> Result<Node<'a>, E> {
        self.node(Data::Text(Cow::Owned(text.to_owned())))
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<Node<'a>, E> {
        let gap = text.as_ptr().addr().wrapping_sub(self.unseen.as_ptr().addr());
        if let Some((passed, rest)) = self.unseen.split_at_checked(gap) {
            self.line = line_after(self.line, passed);
            self.unseen = rest.get(text.len()..).unwrap_or_default();
        }
        self.node(Data::Text(Cow::Borrowed(text)))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Node<'a>, A::Error> {
        let line = self.line;
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(&mut *self)? {
            items.push(item);
        }
        Ok(Node::new(line, Data::List(items)))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Node<'a>, A::Error> {
        let mut line = self.line;
        let mut fields = Vec::new();
        while let Some(Node { data: Data::Text(key), line: key_line, .. }) =
            object.next_key_seed(&mut *self)?
        {
            if fields.is_empty() {
                line = self.line;
            }
            fields.push((key, Node { key_line, ..object.next_value_seed(&mut *self)? }));
        }
        Ok(Node::new(line, Data::object(fields)))
    }
}
