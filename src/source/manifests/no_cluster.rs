//! Stands in for a cluster when there are only manifests and catalog content.

use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;

use crate::model::{Needs, Origin, Snapshot};
use crate::source::{Scope, Source};

/// A source that knows of no object.
pub struct NoCluster;

impl Source for NoCluster {
    fn read(&mut self, _: &Scope) -> Result<(Snapshot, Option<String>)> {
        let now = Timestamp::from_second(Timestamp::now().as_second())?;
        Ok((Snapshot { now, origin: Origin::Files, ..Snapshot::default() }, None))
    }

    fn fetch(&mut self, _: &mut Snapshot, _: &Needs) {}

    fn await_change(&mut self, _: &Snapshot, _: Duration) -> bool {
        false
    }
}
