//! The fields that the JSON of every command has. A `Report` has the same ones.

use jiff::Timestamp;
use serde::Serialize;

use crate::diagnosis::Report;
use crate::model::{Origin, Reader, Skipped};

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Envelope<T> {
    schema_version: u32,
    /// `None` if no cluster or dump was read.
    #[serde(flatten)]
    pub observed: Option<Observation>,
    #[serde(flatten)]
    pub body: T,
    pub skipped: Vec<Skipped>,
}

/// Which cluster or dump was read, and when.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Observation {
    pub observed_at: Timestamp,
    pub source: Origin,
}

impl<T> Envelope<T> {
    /// For a view of a snapshot. Call it last, when the reader knows all that was skipped.
    pub fn new(reader: &Reader, body: T) -> Self {
        let (observed_at, source) = (reader.snapshot.now, reader.snapshot.origin.clone());
        let observed = Some(Observation { observed_at, source });
        Self { observed, skipped: reader.skipped(), ..Self::local(body) }
    }

    /// For a result that needs no cluster and no dump.
    pub fn local(body: T) -> Self {
        Self { schema_version: Report::SCHEMA_VERSION, observed: None, body, skipped: Vec::new() }
    }

    pub fn with<U>(&self, body: U) -> Envelope<U> {
        let (observed, skipped) = (self.observed.clone(), self.skipped.clone());
        Envelope { schema_version: self.schema_version, observed, body, skipped }
    }
}
