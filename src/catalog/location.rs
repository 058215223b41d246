//! Where something is written.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A line of a catalog file, a manifest or any other document.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Location {
    #[serde(serialize_with = "as_text", deserialize_with = "from_text")]
    pub file: Arc<str>,
    /// From 1.
    pub line: u32,
}

fn as_text<S: serde::Serializer>(file: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(file)
}

fn from_text<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Arc<str>, D::Error> {
    String::deserialize(deserializer).map(Arc::from)
}

impl Location {
    /// What stands in place of the name of a file.
    pub const STANDARD_INPUT: &str = "standard input";

    pub fn start_of(file: &str) -> Self {
        Self { file: file.into(), line: 1 }
    }

    /// Another line of the same file.
    pub fn at(&self, line: u32) -> Self {
        Self { file: self.file.clone(), line }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
