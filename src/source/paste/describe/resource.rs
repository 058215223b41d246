//! The description of a custom resource.
//!
//! It shows neither types nor where the items of a list start. The model's structs supply both,
//! through serde, so a field that is added to the model is read from descriptions too.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::de::value::{Error, MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, Error as _, IntoDeserializer, Visitor};
use serde_json::Value;

use super::labeled::{self, Labeled};
use super::{find, value};
use crate::model::text::mask;
use crate::model::{AnyObject, Kind, ObjectRef, Unreadable};
use crate::source::dump::clock;

/// The object, when it was created, and the newest time that it records.
pub fn read(
    kind: Kind,
    top: &[Labeled],
    metadata: &Value,
    lines: &[&str],
) -> (Result<AnyObject, Unreadable>, Option<Timestamp>, Option<Timestamp>) {
    let stored = find(top, "Metadata").map(|entry| entry.fields()).unwrap_or_default();
    let created = value(&stored, "Creation Timestamp").parse().ok();
    let times = lines.iter().filter_map(|line| labeled::split(line.trim_start()));
    let times = times.filter(|(label, _)| clock::is_past_event(&field_name(label)));
    let newest = times.filter_map(|(_, time)| time.parse().ok()).max();

    let (namespace, name) = (value(top, "Namespace"), value(top, "Name"));
    let object = AnyObject::deserialize_as(kind, Described::Fields(top.to_vec()));
    let object = object.map_err(|error| Unreadable {
        object: ObjectRef::new(kind, namespace, name),
        cause: mask(error.to_string()),
    });
    let object = object.map(|mut object| {
        let pairs =
            |field: &str| serde_json::from_value(metadata[field].clone()).unwrap_or_default();
        let meta = object.meta_mut();
        (meta.name, meta.namespace) = (name.into(), namespace.into());
        (meta.labels, meta.annotations) = (pairs("labels"), pairs("annotations"));
        meta.annotations.retain(|key, _| !key.ends_with("/last-applied-configuration"));
        object
    });
    (object, created, newest)
}

/// Undoes kubectl's `smartLabelFor`: `Current CSV` is `currentCSV`, and `API Version` is `apiVersion`.
fn field_name(label: &str) -> String {
    if label.contains(|c: char| !c.is_alphabetic() && !" -".contains(c)) {
        return label.into();
    }
    let camel_case = |part: &str| {
        let (first, rest) = part.trim().split_once(' ').unwrap_or((part.trim(), ""));
        first.to_lowercase() + &rest.replace(' ', "")
    };
    label.split('-').map(camel_case).collect::<Vec<_>>().join("-")
}

enum Described<'a> {
    Value(Labeled<'a>),
    /// The whole object, or one item of a list of objects.
    Fields(Vec<Labeled<'a>>),
}

impl<'a> Described<'a> {
    fn fields(&self) -> Vec<Labeled<'a>> {
        match self {
            Self::Value(entry) => entry.fields(),
            Self::Fields(fields) => fields.clone(),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Value(entry) => entry.text(),
            Self::Fields(_) => String::new(),
        }
    }

    /// Each item's fields are sorted by name, so an item starts where the order does.
    fn items(&self) -> Vec<Self> {
        let fields = self.fields();
        match self {
            Self::Value(entry) if !starts_with_field(entry, &fields) => {
                let lines = entry.below.iter().filter(|line| line.starts_with(' '));
                lines.map(|line| Self::Value(Labeled::of_text(line.trim()))).collect()
            }
            _ => (fields.chunk_by(|a, b| field_name(a.label) < field_name(b.label)))
                .map(|item| Self::Fields(item.to_vec()))
                .collect(),
        }
    }
}

fn starts_with_field(entry: &Labeled, fields: &[Labeled]) -> bool {
    let first = entry.below.first().zip(fields.first());
    first.is_some_and(|(line, field)| line.trim_start().starts_with(field.label))
}

impl<'de> IntoDeserializer<'de> for Described<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! parse_text {
    ($($method:ident => $visit:ident,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            visitor.$visit(self.text().parse().map_err(Error::custom)?)
        }
    )*};
}

impl<'de> Deserializer<'de> for Described<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match &self {
            Self::Value(entry) if !entry.value.is_empty() || entry.fields().is_empty() => {
                visitor.visit_string(self.text())
            }
            _ => self.deserialize_map(visitor),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        // A line of a long text can look like a field. The real one follows it.
        let set = self.fields().into_iter().filter(|field| field.value != "<nil>");
        let fields: BTreeMap<_, _> = set.map(|f| (field_name(f.label), Self::Value(f))).collect();
        visitor.visit_map(MapDeserializer::new(fields.into_iter()))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_map(visitor)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(SeqDeserializer::new(self.items().into_iter()))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_enum(self.text().into_deserializer())
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    parse_text! {
        deserialize_bool => visit_bool,
        deserialize_i32 => visit_i64,
        deserialize_i64 => visit_i64,
        deserialize_u16 => visit_u64,
        deserialize_u32 => visit_u64,
        deserialize_u64 => visit_u64,
        deserialize_str => visit_string,
        deserialize_string => visit_string,
    }

    serde::forward_to_deserialize_any! {
        i8 i16 u8 f32 f64 char bytes byte_buf unit unit_struct tuple tuple_struct identifier
    }
}
