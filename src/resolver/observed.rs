//! An answer together with where and when its facts were read.

use jiff::Timestamp;
use serde::Serialize;

use crate::model::{Origin, Reader, Skipped};

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Observed<T> {
    pub schema_version: u32,
    pub observed_at: Timestamp,
    pub source: Origin,
    #[serde(flatten)]
    pub answer: T,
    pub skipped: Vec<Skipped>,
}

impl<T> Observed<T> {
    pub fn with<U>(&self, answer: U) -> Observed<U> {
        let Self { schema_version, observed_at, source, skipped, .. } = self;
        Observed {
            schema_version: *schema_version,
            observed_at: *observed_at,
            source: source.clone(),
            answer,
            skipped: skipped.clone(),
        }
    }

    pub fn new(reader: &Reader, answer: T) -> Self {
        let (observed_at, source) = (reader.snapshot.now, reader.snapshot.origin.clone());
        Self { schema_version: 1, observed_at, source, answer, skipped: reader.skipped() }
    }
}
