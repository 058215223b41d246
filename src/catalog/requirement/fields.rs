//! Reads a JSON object as Go does: keys in any case, and `null` or absence as the empty value.

use serde_json::Value;

#[derive(Clone, Copy)]
pub(super) struct JsonFields<'a>(&'a Value);

impl<'a> JsonFields<'a> {
    pub fn of(value: &'a Value) -> Result<Self, String> {
        match value {
            Value::Object(_) | Value::Null => Ok(Self(value)),
            other => Err(format!("{other} is not an object")),
        }
    }

    /// Refuses every key but the `known` ones.
    pub fn only(value: &'a Value, known: &[&str]) -> Result<Self, String> {
        let fields = Self::of(value)?;
        let is_known = |key: &str| known.iter().any(|name| name.eq_ignore_ascii_case(key));
        match fields.pairs().find(|(key, _)| !is_known(key)) {
            Some((key, _)) => Err(format!("unknown field {key:?}")),
            None => Ok(fields),
        }
    }

    pub fn get(self, name: &str) -> Option<&'a Value> {
        let mut set = self.pairs().filter(|(_, value)| !value.is_null());
        set.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    pub fn text(self, name: &str) -> Result<String, String> {
        match self.get(name) {
            None => Ok(String::new()),
            Some(Value::String(text)) => Ok(text.clone()),
            Some(other) => Err(format!("{name} is {other}, not a string")),
        }
    }

    pub fn list(self, name: &str) -> Result<&'a [Value], String> {
        match self.get(name) {
            None => Ok(&[]),
            Some(Value::Array(items)) => Ok(items),
            Some(other) => Err(format!("{name} is {other}, not a list")),
        }
    }

    fn pairs(self) -> impl Iterator<Item = (&'a String, &'a Value)> {
        self.0.as_object().into_iter().flatten()
    }
}

pub(super) fn json(text: &str) -> Result<Value, String> {
    serde_json::from_str(text).map_err(|error| format!("it is not JSON: {error}"))
}
