//! Whether a wait would end.

use super::Rejection;
use super::simulator::Simulator;
use crate::model::{AnyObject, Lookup, ObjectRef, Until};

impl Simulator<'_> {
    /// With anything unknown the copy is incomplete, and proves no wait endless.
    pub fn wait(&self, object: &ObjectRef, until: &Until) -> Result<(), Rejection> {
        let is_met = match (self.objects().get(object), until) {
            (Lookup::Unknown, _) | (Lookup::Absent, Until::Deleted) => true,
            // The Deployments of a bundle that was installed here are not known.
            (Lookup::Absent, Until::RolledOut) => !self.result.assumptions.is_empty(),
            (Lookup::Absent, _) | (Lookup::Found(_), Until::Deleted) => false,
            (Lookup::Found(AnyObject::Deployment(found)), Until::RolledOut) => {
                found.is_rolled_out()
            }
            (Lookup::Found(_), Until::RolledOut) => true,
            (Lookup::Found(found), Until::Field { path, value }) => has_value(&found, path, value),
        };
        match is_met || !self.result.unknowns.is_empty() {
            true => Ok(()),
            false => Err(Rejection::Timeout(object.clone())),
        }
    }
}

/// A field that the model does not hold is taken to have the value.
fn has_value(object: &AnyObject, path: &str, wanted: &str) -> bool {
    let mut value = &object.to_value();
    for name in path.split('.').skip(1) {
        match value.get(name) {
            Some(field) => value = field,
            None => return !value.is_null(),
        }
    }
    value.as_str().map_or_else(|| value.to_string(), str::to_owned) == wanted
}
